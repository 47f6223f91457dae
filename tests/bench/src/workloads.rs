//! The workloads, each on a stack of its own. All need paused time.

use std::time::Duration;

use futures::stream::{self, StreamExt};
use ringback_core::time::{Instant, MINUTE, SECOND};
use ringback_store::Key;
use ringback_test_support::{DAY, Value, json, merged};
use tokio::time::{sleep, sleep_until};

use super::queues::{QueueKind, in_queue};
use super::stack::Stack;
use super::{SMALL, Usage, padded};

pub(crate) fn job(url: &str, bytes: usize, timing: Value) -> Value {
    merged(json!({"callbackUrl": url, "payload": padded(json!({}), bytes)}), timing)
}

/// Jobs that are created one by one, at an even rate.
#[derive(Clone, Copy)]
pub struct Flow {
    pub jobs: usize,
    pub per_second: f64,
    pub delay_seconds: u32,
    pub payload_bytes: usize,
    /// Whether each request has an `Idempotency-Key`.
    pub keyed: bool,
    /// Whether one job in ten fails twice before it succeeds.
    pub flaky: bool,
    /// For how long from the start no message is received.
    pub stall: Duration,
    /// The most by which SQS hands a message over later than its delay. With none, workers wait for the longest.
    pub hand_over: Duration,
    /// Each job then has a key that no other has under way.
    pub queue: Option<QueueKind>,
    /// Whether the jobs are in another account than the default one.
    pub is_hosted: bool,
}

impl Flow {
    /// Scheduled far enough ahead that the poller enqueues them.
    pub const STEADY: Self = Self {
        jobs: 6000,
        per_second: 100.0,
        delay_seconds: 300,
        payload_bytes: SMALL,
        keyed: false,
        flaky: false,
        stall: Duration::ZERO,
        hand_over: Duration::ZERO,
        queue: None,
        is_hosted: false,
    };

    pub async fn count(self) -> Usage {
        let stack = &Stack::in_account(if self.is_hosted { "customer" } else { "default" }).await;
        stack.sqs.hand_over_within(self.hand_over);
        if let Some(kind) = self.queue {
            kind.create(stack).await;
        }
        let start = tokio::time::Instant::now();
        let healthy = &healthy(stack);
        let create = |number: usize| async move {
            sleep_until(start + Duration::from_secs_f64(number as f64 / self.per_second)).await;
            let flaky = (self.flaky && number.is_multiple_of(10))
                .then(|| stack.url(&format!("/flaky/{number}"), &[503, 503, 200]));
            let keyed = self.keyed.then(|| stack.api.with("idempotency-key", &format!("{number:036}")));
            let timing = json!({"delaySeconds": self.delay_seconds});
            let job = job(flaky.as_ref().unwrap_or(healthy), self.payload_bytes, timing);
            let job = merged(job, self.queue.map_or(json!({}), |_| in_queue(number % 1000)));
            stack.post(keyed.as_ref().unwrap_or(&stack.api), "/scheduled-jobs", job).await;
        };
        let stall = async {
            stack.stalled.set(true);
            sleep(self.stall).await;
            stack.stalled.set(false);
        };
        let callers = stream::iter(0..self.jobs).for_each_concurrent(100, create);
        let wait = async {
            tokio::join!(stall, callers);
            // A long wait is skipped, as its ticks are those of an idle stack.
            stack.skip(u64::from(self.delay_seconds).saturating_sub(600));
        };
        stack.run(self.jobs, wait).await;
        stack.finish().await
    }
}

fn healthy(stack: &Stack) -> String {
    stack.url("/hooks/reminder", &[200])
}

pub(crate) async fn create_in_batches(stack: &Stack, jobs: usize, url: &str, timing: Value) {
    let job = job(url, SMALL, timing);
    for batch in vec![&job; jobs].chunks(100) {
        stack.post(&stack.api, "/scheduled-jobs/batch", json!({"jobs": batch})).await;
    }
}

fn at(due: Instant) -> Value {
    json!({"fireAtUtc": due.to_string()})
}

pub async fn idle() -> Usage {
    let stack = Stack::new().await;
    // Ten ticks, of which one looks for objects to delete.
    stack.rig.jump(60);
    stack.take_usage();
    stack.run(0, sleep(MINUTE * 10 - SECOND / 1000)).await;
    stack.finish().await
}

/// Created by the hundred, and all due at one instant.
pub async fn burst(jobs: usize) -> Usage {
    let stack = Stack::new().await;
    stack
        .run(jobs, create_in_batches(&stack, jobs, &healthy(&stack), at(stack.rig.now() + MINUTE * 5)))
        .await;
    stack.finish().await
}

/// Series that recur each minute. Their creation is left out.
pub async fn recurring(series: usize, rounds: usize) -> Usage {
    let stack = Stack::new().await;
    create_in_batches(&stack, series, &healthy(&stack), json!({"delaySeconds": 30, "recurrenceSeconds": 60}))
        .await;
    stack.take_usage();
    stack.run(series * rounds, async {}).await;
    stack.finish().await
}

/// The busiest of the partition keys that are `wanted`, and its writes a second if the jobs of `usage` came at `per_second`.
pub fn hottest_key(usage: &Usage, wanted: impl Fn(&str) -> bool, per_second: f64) -> (String, f64) {
    assert_eq!(usage.writes_by_key.values().sum::<f64>(), usage.write_units, "each write has a key");
    let (key, writes) =
        usage.writes_by_key.iter().filter(|(key, _)| wanted(key)).max_by(|a, b| a.1.total_cmp(b.1)).unwrap();
    (key.clone(), writes / usage.callbacks * per_second)
}

/// What it costs to have jobs waiting, and then to enqueue them all.
pub struct Waiting {
    pub tick: Usage,
    pub list_page: Usage,
    /// The ticks from when they come within reach until one finds no more.
    pub enqueuing: Vec<Usage>,
    /// On the real clock: the median of five.
    pub enqueuing_took: Duration,
}

pub async fn waiting(jobs: usize) -> Waiting {
    let stack = Stack::new().await;
    let due = stack.rig.now() + Duration::from_secs(DAY);
    create_in_batches(&stack, jobs, &healthy(&stack), at(due)).await;
    stack.rig.jump(60);
    stack.take_usage();
    stack.tick().await;
    let tick = stack.take_usage();
    stack.api.read("/scheduled-jobs?limit=20").await;
    let list_page = stack.take_usage();

    stack.rig.jump(due.since(stack.rig.now()).as_secs() - 100);
    let mut enqueuing = Vec::new();
    let mut times = Vec::new();
    for _ in 0..5 {
        // Without its watermarks, the poller finds them all again.
        stack.rig.worker.engine.store.delete(&Key::watermarks()).await.unwrap();
        let started = std::time::Instant::now();
        enqueuing = tick_until_all_are_enqueued(&stack).await;
        times.push(started.elapsed());
    }
    times.sort();
    Waiting { tick, list_page, enqueuing, enqueuing_took: times[2] }
}

async fn tick_until_all_are_enqueued(stack: &Stack) -> Vec<Usage> {
    let mut enqueuing = Vec::new();
    loop {
        stack.tick().await;
        let usage = stack.take_usage();
        if usage.wakes == 0.0 {
            return enqueuing;
        }
        enqueuing.push(usage);
    }
}
