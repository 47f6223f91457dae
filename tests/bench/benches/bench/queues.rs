//! Queues: the real binary on the real clock, and the model of AWS.

use std::iter::repeat_n;
use std::time::Duration;

use ringback_bench::queues;
use ringback_core::time::SECOND;
use ringback_engine::{Clock, SystemClock};
use ringback_test_support::{Process, Value, eventually, json};

use crate::cost::reads;
use crate::report::{Report, Sample};
use crate::scheduler::{Scheduler, ringback};
use crate::sink::Sink;

/// Adds jobs that are all due after `delay`. The key of each is what is left of its number after dividing by `keys`.
async fn add(service: &mut Process, sink: &Sink, jobs: usize, keys: usize, delay: Duration) {
    let in_queue = |mut batch: Value| {
        for job in batch["jobs"].as_array_mut().unwrap() {
            job["queueKey"] =
                json!(format!("key-{}", job["payload"]["number"].as_u64().unwrap() % keys as u64));
            job["queue"] = json!("work");
        }
        batch
    };
    service.add_all(sink.batches(repeat_n(SystemClock.real() + delay, jobs)).map(in_queue)).await;
}

/// Returns how long the answer took.
async fn set_paused(service: &Process, paused: bool) -> Duration {
    let started = std::time::Instant::now();
    service.patch("/queues/work", json!({"paused": paused})).await.is(200);
    started.elapsed()
}

async fn until_held(service: &Process, jobs: usize) {
    eventually("all to be held", async || {
        tokio::time::sleep(SECOND / 2).await;
        (service.read("/queues/work").await["held"] == jobs.min(10_000)).then_some(())
    })
    .await;
    // The count stops at 10,000, so the last may still be on their way.
    tokio::time::sleep(SECOND * 2).await;
}

/// Deliveries a second, from the release of a paused queue to the last arrival. A wrong order stops the benchmark.
async fn ordered_rate(keys: usize, each: usize) -> f64 {
    let sink = Sink::start(None);
    let mut service = ringback().await;
    let jobs = keys * each;
    service.put("/queues/work", json!({"ordered": true, "paused": true})).await.is(200);
    add(&mut service, &sink, jobs, keys, Duration::ZERO).await;
    until_held(&service, jobs).await;
    let started = std::time::Instant::now();
    set_paused(&service, false).await;
    eventually("the last arrival", async || (sink.count() >= jobs).then_some(())).await;
    let seconds = started.elapsed().as_secs_f64();
    let mut next: Vec<_> = (0..keys).collect();
    for number in sink.numbers() {
        assert_eq!(std::mem::replace(&mut next[number % keys], number + keys), number, "out of order");
    }
    sink.collect(jobs).await;
    jobs as f64 / seconds
}

/// Deliveries a second for one key whose limit is no bottleneck, from the instant at which all its jobs are due.
async fn limited_rate(jobs: usize) -> f64 {
    let sink = Sink::start(None);
    let mut service = ringback().await;
    service.put("/queues/work", json!({"maxConcurrent": 100})).await.is(200);
    add(&mut service, &sink, jobs, 1, SECOND * 3).await;
    jobs as f64 * 1000.0 / sink.collect(jobs).await[jobs - 1]
}

pub async fn order(report: &mut Report) {
    let rate = limited_rate(5000).await;
    report.row(
        "5,000 due at once in one key with `maxConcurrent: 100`",
        "at least 100 deliveries a second",
        format!("{rate:.0} a second; each came once"),
        rate >= 100.0,
    );
    for (what, keys, each, least) in
        [("One ordered key", 1, 2000, 100.0), ("1,000 ordered keys together", 1000, 20, 1000.0)]
    {
        let mut rates = Vec::new();
        for _ in 0..3 {
            rates.push(ordered_rate(keys, each).await);
        }
        let rates = Sample::from_iter(rates);
        let figure = format!("{} a second; each came once, in order", rates.spread(0));
        report.row(what, &format!("at least {least} deliveries a second"), figure, rates.median() >= least);
    }
}

/// Each key has had one call, and has a second job that waits for the key's rate when the queue is paused.
pub async fn pause(report: &mut Report) {
    const KEYS: usize = 10_000;
    let sink = Sink::start(None);
    let mut service = ringback().await;
    service.put("/queues/work", json!({"maxPerSecond": 0.01})).await.is(200);
    add(&mut service, &sink, 2 * KEYS, KEYS, Duration::ZERO).await;
    until_held(&service, KEYS).await;
    let to_pause = set_paused(&service, true).await;
    tokio::time::sleep(SECOND * 110).await;
    assert_eq!(sink.count(), KEYS, "the pause holds");
    let released_at = std::time::Instant::now();
    let to_release = set_paused(&service, false).await;
    sink.collect(2 * KEYS).await;
    let [pause_ms, release_ms] = [to_pause, to_release].map(|time| time.as_secs_f64() * 1000.0);
    report.row(
        "Pausing and releasing a queue with 10,000 waiting keys",
        "each answers within 250 ms; no loss, no duplicate",
        format!(
            "{pause_ms:.0} and {release_ms:.0} ms; each came once, all within {:.0} s",
            released_at.elapsed().as_secs_f64()
        ),
        pause_ms.max(release_ms) < 250.0,
    );
}

pub async fn on_aws(report: &mut Report) {
    for (assumed, receiver_time, hand_over) in [
        ("a receiver that answers at once", Duration::ZERO, Duration::ZERO),
        ("a receiver that takes 200 ms", SECOND / 5, Duration::ZERO),
        (
            "a receiver that answers at once, if SQS takes 0 to 1 s to hand a message over",
            Duration::ZERO,
            SECOND,
        ),
    ] {
        let (rate, longest_gap) = queues::rate_of_one_key(300, receiver_time, hand_over).await;
        report.row(
            &format!("One ordered key on AWS, with {assumed}"),
            "no wait for a tick or for a whole second's delay",
            format!("{rate:.1} a second; at most {} ms between two", longest_gap.as_millis()),
            longest_gap < receiver_time + hand_over + SECOND / 2,
        );
    }
    let burst = queues::burst_in_one_key(5000).await;
    report.row(
        "5,000 due at once in one key with `maxConcurrent: 100`, on AWS",
        "none sent twice",
        format!(
            "{} calls within {:.0} s of creation; {:.0} write units each",
            burst.attempts,
            burst.seconds,
            burst.write_units_a_job()
        ),
        burst.attempts == 5000.0,
    );
    let [none, many] =
        [queues::tick_after_using(0).await, queues::tick_after_using(100_000).await].map(|tick| reads(&tick));
    report.row(
        "Reads by one tick, with no key and with 100,000 idle ones",
        "the same",
        format!("{none}; and {many}"),
        none == many,
    );
}
