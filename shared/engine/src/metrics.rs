//! CloudWatch metrics in the embedded format: one log line an invocation, with one dimension, so their
//! cost does not grow with accounts or receivers.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use ringback_core::time::Instant;
use serde_json::{Value, json};

/// The format's limit on the values of one metric in one line.
const MOST_SAMPLES: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Count {
    Delivered,
    FailedAttempts,
    DeadLetters,
    FailedEventDeliveries,
    LostAttempts,
    Ticks,
    Rescued,
}

#[derive(Default)]
struct Values {
    counts: BTreeMap<Count, u64>,
    lateness_ms: Vec<i64>,
}

/// What happened in one invocation.
#[derive(Default)]
pub struct Tally(Mutex<Values>);

impl Tally {
    fn values(&self) -> MutexGuard<'_, Values> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn add(&self, count: Count, amount: u64) {
        if amount > 0 {
            *self.values().counts.entry(count).or_default() += amount;
        }
    }

    pub fn add_lateness(&self, millis: i64) {
        self.values().lateness_ms.push(millis);
    }

    /// The log line, unless nothing happened. Many latenesses are thinned evenly, keeping the worst.
    pub fn line(&self, stack: &str, now: Instant) -> Option<Value> {
        let Values { counts, mut lateness_ms } = std::mem::take(&mut *self.values());
        lateness_ms.sort_unstable_by(|a, b| b.cmp(a));
        let samples: Vec<_> =
            lateness_ms.iter().step_by(lateness_ms.len().div_ceil(MOST_SAMPLES).max(1)).collect();
        let mut metrics: Vec<_> =
            counts.iter().map(|(count, value)| (format!("{count:?}"), "Count", json!(value))).collect();
        metrics
            .extend((!samples.is_empty()).then(|| ("Lateness".to_owned(), "Milliseconds", json!(samples))));
        let declared: Vec<_> =
            metrics.iter().map(|(name, unit, _)| json!({"Name": name, "Unit": unit})).collect();
        let directive = json!({"Namespace": "Ringback", "Dimensions": [["Stack"]], "Metrics": declared});
        let mut line =
            json!({"_aws": {"Timestamp": now.millis(), "CloudWatchMetrics": [directive]}, "Stack": stack});
        for (name, _, value) in metrics {
            line[name] = value;
        }
        (!declared.is_empty()).then_some(line)
    }

    pub fn emit(&self, now: Instant) {
        if let Some(line) =
            self.line(&std::env::var("RINGBACK_STACK").unwrap_or_else(|_| "ringback".to_owned()), now)
        {
            println!("{line}");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_declares_what_it_holds_and_keeps_to_a_hundred_samples() {
        let tally = Tally::default();
        let now = Instant::from_millis(7);
        tally.add(Count::Rescued, 0);
        assert_eq!(tally.line("prod", now), None);

        tally.add(Count::DeadLetters, 2);
        (1..=500).for_each(|millis| tally.add_lateness(millis));
        let line = tally.line("prod", now).unwrap();
        let declared =
            json!([{"Name": "DeadLetters", "Unit": "Count"}, {"Name": "Lateness", "Unit": "Milliseconds"}]);
        assert_eq!(line["_aws"]["CloudWatchMetrics"][0]["Metrics"], declared);
        assert_eq!(
            (&line["Stack"], &line["DeadLetters"], &line["Lateness"][0]),
            (&json!("prod"), &json!(2), &json!(500))
        );
        assert_eq!(line["Lateness"].as_array().unwrap().len(), 100);
    }
}
