//! Workloads in a queue, each on a stack of its own. All need paused time.

use std::time::Duration;

use ringback_test_support::{Reply, Value, json, merged};

use super::stack::Stack;
use super::workloads::{create_in_batches, job};
use super::{SMALL, Usage};

/// The queue that the jobs of a workload are in.
#[derive(Clone, Copy)]
pub enum QueueKind {
    ThreeAtOnce,
    Ordered,
}

impl QueueKind {
    pub(crate) async fn create(self, stack: &Stack) {
        let settings = match self {
            Self::ThreeAtOnce => json!({"maxConcurrent": 3}),
            Self::Ordered => json!({"ordered": true}),
        };
        stack.rig.put("/queues/work", settings).await.is(200);
    }
}

/// The fields that put a job in that queue, under the key with this number.
pub(crate) fn in_queue(key: usize) -> Value {
    json!({"queue": "work", "queueKey": format!("customer-{key}")})
}

/// Creates `each` jobs for each key by batch, all due at once, and waits until they have ended.
async fn run_keys(stack: &Stack, url: &str, keys: usize, each: usize) {
    let create = async {
        for numbers in (0..keys * each).collect::<Vec<_>>().chunks(100) {
            let jobs: Vec<_> =
                numbers.iter().map(|number| job(url, SMALL, in_queue(number / each))).collect();
            stack.post(&stack.api, "/scheduled-jobs/batch", json!({"jobs": jobs})).await;
        }
    };
    stack.run(keys * each, create).await;
}

/// Nearly every job has to wait for others of its key.
pub async fn waiting(kind: QueueKind, keys: usize, each: usize) -> Usage {
    let stack = Stack::new().await;
    kind.create(&stack).await;
    run_keys(&stack, &stack.url("/hooks/reminder", &[200]), keys, each).await;
    stack.finish().await
}

/// All `jobs` have one key and come due at one instant, so that many workers contend for its line.
pub async fn burst_in_one_key(jobs: usize) -> Usage {
    let stack = Stack::new().await;
    stack.rig.put("/queues/work", json!({"maxConcurrent": 100})).await.is(200);
    let url = stack.url("/hooks/reminder", &[200]);
    stack
        .run(jobs, create_in_batches(&stack, jobs, &url, merged(in_queue(0), json!({"delaySeconds": 10}))))
        .await;
    stack.finish().await
}

/// The deliveries a second of one ordered key, and the longest time between two of them.
pub async fn rate_of_one_key(jobs: usize, receiver_time: Duration, hand_over: Duration) -> (f64, Duration) {
    let stack = Stack::new().await;
    stack.sqs.hand_over_within(hand_over);
    QueueKind::Ordered.create(&stack).await;
    let url = stack.rig.receiver.script("/hook", [Reply { after: receiver_time, ..200.into() }]);
    run_keys(&stack, &url, 1, jobs).await;
    let calls = stack.rig.receiver.calls();
    let gaps = calls.windows(2).map(|pair| pair[1].at - pair[0].at);
    ((jobs - 1) as f64 / gaps.clone().sum::<Duration>().as_secs_f64(), gaps.max().unwrap())
}

/// What a tick uses once each of `keys` has had a job that had to wait.
pub async fn tick_after_using(keys: usize) -> Usage {
    let stack = Stack::new().await;
    stack.rig.put("/queues/work", json!({"ordered": true, "maxPerSecond": 1})).await.is(200);
    run_keys(&stack, &stack.rig.receiver.url("/hook"), keys, 2).await;
    assert_eq!(stack.rig.receiver.count(), 2 * keys);
    stack.tick_at_rest().await
}
