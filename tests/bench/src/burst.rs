//! Many jobs due at one instant, on a table that has only the capacity of a new one. It needs paused time.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use ringback_core::time::{MINUTE, SECOND};
use ringback_test_support::capacity::BackPressure;
use ringback_test_support::items::scalar;
use ringback_test_support::{Reply, Value, json};
use tokio::time::{Instant, sleep};

use super::prices::template_number;
use super::stack::Stack;
use super::workloads::create_in_batches;

#[derive(Clone, Copy)]
pub struct Burst {
    pub jobs: usize,
    /// How long the receiver takes to answer.
    pub receiver_time: Duration,
    /// The write units a second of each partition.
    pub partition_units: f64,
    pub back_pressure: BackPressure,
}

pub struct Outcome {
    /// Jobs that never reached the receiver.
    pub lost: usize,
    /// Calls beyond the first of each job.
    pub duplicates: usize,
    pub throttled_requests: f64,
    /// From the due instant until the last job's first call.
    pub took: Duration,
    pub most_refused_in_a_minute: f64,
}

impl Outcome {
    pub fn rings_the_alarm(&self) -> bool {
        self.most_refused_in_a_minute > template_number("WritesRefusedAlarm", "Threshold")
    }
}

/// The highest sum that `metric` has in one minute of `lines`.
fn most_in_a_minute(lines: &[Value], metric: &str) -> f64 {
    let mut sums = BTreeMap::<i64, f64>::new();
    for line in lines {
        let minute = line["_aws"]["Timestamp"].as_i64().unwrap() / 60_000;
        *sums.entry(minute).or_default() += line[metric].as_f64().unwrap_or_default();
    }
    sums.into_values().fold(0.0, f64::max)
}

impl Burst {
    /// No worker dies in this, and the receiver accepts every call.
    pub async fn count(self) -> Outcome {
        let stack = Stack::new().await;
        // Half-way between two ticks, so that the rescue first looks while the burst is at its height.
        let lead = MINUTE * 5 + SECOND * 30;
        let due = Instant::now() + lead;
        let timing = json!({"fireAtUtc": (stack.rig.now() + lead).to_string()});
        let url = stack.rig.receiver.script("/burst", [Reply { after: self.receiver_time, ..200.into() }]);
        let create_and_wait = async {
            create_in_batches(&stack, self.jobs, &url, timing).await;
            stack.make_new(self.partition_units, self.back_pressure);
            sleep(lead).await;
            let is_unfinished = |item: &Value| scalar(&item["listPk"]).contains("#open#");
            while stack.rig.tap.items().iter().any(is_unfinished) {
                assert!(due.elapsed() < MINUTE * 60, "the burst is unfinished after an hour");
                sleep(MINUTE * 3).await;
            }
        };
        stack.run(0, create_and_wait).await;

        let calls = stack.rig.receiver.calls();
        let mut called = BTreeSet::new();
        let first_calls = calls.iter().filter(|call| called.insert(call.header("ringback-job-id")));
        let took = first_calls.map(|call| call.at - due).max().unwrap();
        Outcome {
            lost: self.jobs - called.len(),
            duplicates: calls.len() - called.len(),
            throttled_requests: stack.take_usage().throttled_requests,
            took,
            most_refused_in_a_minute: most_in_a_minute(&stack.metrics.take(), "RefusedWrites"),
        }
    }
}
