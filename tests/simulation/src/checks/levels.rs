//! Thresholds with levels and periods: each level alerts once for each crossing that a tick saw.

use std::collections::BTreeSet;

use serde_json::Value;

use super::Case;
use super::promise::CROSSING;
use super::thresholds::{amount, subject_of_alert};
use crate::history::{Op, text};

/// What the id of such a threshold starts with.
pub const LEVELLED: &str = "levelled-";
pub const LEVELS: [i64; 3] = [50, 80, 100];

/// A report that was to be stored.
struct Step<'a> {
    /// No other report has the same.
    usage: f64,
    period: &'a str,
    /// Whether it is known to have been evaluated to its end.
    was_evaluated: bool,
}

impl Step<'_> {
    fn reaches(&self, level: i64) -> bool {
        self.usage >= level as f64 * 100.0
    }
}

impl Case<'_> {
    pub(super) fn check_levels(&self) {
        let subjects = self.exchanges.iter().map(|exchange| exchange.target.as_str());
        for subject in subjects.filter(|target| target.contains(LEVELLED)).collect::<BTreeSet<_>>() {
            let steps = self.steps_of(subject);
            let alerts =
                self.audit.events.iter().filter(|event| subject_of_alert(event).as_deref() == Some(subject));
            let alerts: Vec<_> = alerts.map(|event| &event["data"]).collect();
            let causes: BTreeSet<_> = alerts.iter().map(|data| text(&data["usage"])).collect();
            self.world.saw("alerts of levels", alerts.len());
            self.world.saw("levels crossed together", alerts.len() - causes.len());
            for level in LEVELS {
                let own: Vec<_> =
                    alerts.iter().copied().filter(|data| data["threshold_percent"] == level).collect();
                self.check_level(subject, level, &steps, &own);
            }
        }
    }

    /// A report of an earlier period is to change nothing, so it is no step.
    fn steps_of(&self, subject: &str) -> Vec<Step<'_>> {
        let mut steps: Vec<Step<'_>> = Vec::new();
        for exchange in
            self.exchanges.iter().filter(|exchange| exchange.target == subject && exchange.succeeded())
        {
            let stored = steps.last().map_or("", |step| step.period);
            let period = exchange.body["period"].as_str().unwrap_or(stored);
            match (exchange.op, steps.last_mut()) {
                (Op::GetThreshold, Some(last)) => last.was_evaluated |= exchange.reply["judged"] == true,
                _ if period < stored => {}
                _ => {
                    steps.push(Step { usage: amount(&exchange.body).unwrap(), period, was_evaluated: false })
                }
            }
        }
        steps.last_mut().unwrap().was_evaluated = true;
        steps
    }

    fn check_level(&self, subject: &str, level: i64, steps: &[Step<'_>], alerts: &[&Value]) {
        let world = self.world;
        let mut causes = Vec::new();
        for data in alerts {
            let is_cause = |step: &Step<'_>| {
                Some(step.usage) == amount(data) && step.reaches(level) && data["period"] == step.period
            };
            let cause = steps.iter().position(is_cause);
            world.require(cause.is_some(), CROSSING, || format!("no report called for {data}"));
            causes.extend(cause);
        }
        causes.sort_unstable();
        for pair in causes.windows(2) {
            let has_dipped = steps[pair[0]..pair[1]].iter().any(|step| !step.reaches(level));
            let is_new_period = steps[pair[0]].period != steps[pair[1]].period;
            world.saw("levels re-armed by a period", usize::from(is_new_period && !has_dipped));
            world.require(has_dipped || is_new_period, CROSSING, || {
                format!("{subject} alerted twice for {level}")
            });
        }
        for (index, step) in
            steps.iter().enumerate().filter(|(_, step)| step.was_evaluated && step.reaches(level))
        {
            let has_rearmed = |earlier: &Step<'_>| {
                earlier.period != step.period || earlier.was_evaluated && !earlier.reaches(level)
            };
            let armed_from = steps[..index].iter().rposition(has_rearmed).map_or(0, |last| last + 1);
            let has_alerted = causes.iter().any(|cause| (armed_from..=index).contains(cause));
            world.require(has_alerted, CROSSING, || {
                format!("{subject} reached {level} at {}, with no alert", step.usage)
            });
        }
    }
}
