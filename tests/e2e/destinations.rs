//! Destination limits, with several workers.

use std::time::Duration;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use ringback_test_support::*;

use crate::events::endpoint;

/// Lets `seconds` pass, giving each wake-up to a worker of its own as it comes due.
pub async fn run_workers(rig: &Rig, seconds: u64) {
    let mut workers = FuturesUnordered::new();
    let end = tokio::time::Instant::now() + Duration::from_secs(seconds);
    while tokio::time::Instant::now() < end || !workers.is_empty() {
        workers.extend(rig.take_due().into_iter().map(|wake| rig.work(vec![wake])));
        tokio::select! { Some(()) = workers.next() => {}, () = tokio::time::sleep(Duration::from_millis(10)) => {} }
    }
}

pub async fn add_many(rig: &Rig, count: usize) {
    for jobs in vec![rig.job(json!({})); count].chunks(100) {
        rig.post("/scheduled-jobs/batch", json!({"jobs": jobs})).await.is(201);
    }
}

#[tokio::test(start_paused = true)]
async fn calls_are_spaced_evenly_across_workers_and_other_hosts_are_not_held() {
    let rig = Rig::new();
    let saved = rig.put("/destinations/Receiver.TEST", json!({"maxPerSecond": 4})).await.is(200);
    assert_eq!(
        saved,
        json!({"host": "receiver.test", "maxPerSecond": 4, "maxConcurrent": null, "paused": false})
    );
    add_many(&rig, 30).await;
    let free = rig.schedule(json!({"callbackUrl": "https://other.test/free"})).await;
    run_workers(&rig, 10).await;

    let times: Vec<_> =
        rig.receiver.calls().iter().filter(|call| call.target == "/hook").map(|call| call.at).collect();
    let gaps: Vec<_> = times.windows(2).map(|pair| (pair[1] - pair[0]).as_millis()).collect();
    assert!(gaps.len() == 29 && gaps.iter().all(|gap| (249..=251).contains(gap)), "{gaps:?}");
    assert_eq!(rig.read(&free).await["latenessMs"], 0);
    assert!(rig.all("/scheduled-jobs").await.iter().all(|job| job["attemptCount"] == 1));
}

#[tokio::test(start_paused = true)]
async fn no_more_calls_are_under_way_than_allowed() {
    let rig = Rig::new();
    rig.put("/destinations/receiver.test:443", json!({"maxConcurrent": 3})).await.is(200);
    rig.receiver.script("/hook", [Reply::after(2)]);
    add_many(&rig, 12).await;
    run_workers(&rig, 10).await;
    let times: Vec<_> = rig.receiver.calls().iter().map(|call| call.at).collect();
    assert_eq!(times.len(), 12);
    assert!(times.windows(4).all(|four| four[3] - four[0] >= Duration::from_secs(2)));
    assert!(times[11] - times[0] < Duration::from_secs(7), "room is used as soon as it is free");
}

#[tokio::test(start_paused = true)]
async fn a_pause_holds_jobs_and_events_for_as_long_as_it_lasts_and_drops_none() {
    let rig = Rig::new();
    rig.put("/destinations/receiver.test", json!({"paused": true})).await.is(200);
    endpoint(&rig, "main", json!({})).await;
    rig.post("/events", json!({"event": "a.b", "data": {}})).await.is(202);
    let held = rig.add(json!({})).await;
    let cancelled = rig.add(json!({})).await;
    let moved = rig.add(json!({})).await;
    for _ in 0..3 {
        rig.advance(9 * DAY).await;
    }
    assert_has(&rig.read(&held).await, json!({"status": "Pending", "attemptCount": 0}));
    assert_eq!((rig.all("/events?status=pending").await.len(), rig.receiver.count()), (1, 0));
    assert_eq!(rig.world.wakes.lock().unwrap().len(), 1, "only the limiter is woken");

    rig.delete(&cancelled).await.is(200);
    rig.patch(&moved, json!({"callbackUrl": "https://other.test/"})).await.is(200);
    rig.deliver().await;
    assert_eq!(rig.receiver.count(), 1);
    rig.delete("/destinations/receiver.test").await.is(200);
    rig.deliver().await;
    assert_eq!((text(&rig.read(&held).await["status"]), rig.receiver.count()), ("Done", 3));
    assert!(rig.all("/destinations").await.is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_raised_limit_applies_to_what_is_already_held() {
    let rig = Rig::new();
    rig.put("/destinations/receiver.test", json!({"maxPerSecond": 0.001})).await.is(200);
    add_many(&rig, 20).await;
    run_workers(&rig, 30).await;
    assert_eq!(rig.receiver.count(), 1);
    rig.put("/destinations/receiver.test", json!({"maxPerSecond": 100})).await.is(200);
    run_workers(&rig, 1).await;
    assert_eq!(rig.receiver.count(), 20);
}

#[tokio::test(start_paused = true)]
async fn a_limit_belongs_to_one_account_and_the_most_specific_one_applies() {
    let rig = Rig::new();
    rig.put("/accounts/other", json!({})).await.is(200);
    rig.put("/destinations/receiver.test", json!({"paused": true})).await.is(200);
    rig.put("/destinations/receiver.test:8443", json!({})).await.is(200);
    rig.with("ringback-account", "other").schedule(rig.job(json!({}))).await;
    rig.schedule(json!({"callbackUrl": "https://receiver.test:8443/"})).await;
    rig.add(json!({})).await;
    rig.deliver().await;
    assert_eq!((rig.receiver.count(), rig.all("/scheduled-jobs?status=Pending").await.len()), (2, 1));
    rig.put("/destinations/receiver.test", json!({"maxPerSecond": 0}))
        .await
        .refuses("maxPerSecond", "`paused`");
    rig.put("/destinations/*.test", json!({})).await.refuses("host", "wildcard");
}
