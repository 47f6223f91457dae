//! How an outage goes together with deadlines, destination limits, series and `Retry-After`.

use std::time::Duration;

use ringback_test_support::*;

use super::{HOST, add_numbered, assert_all, hook_calls, outages, rig_with, take_down};
use crate::events::{endpoint, publish, statuses};
use crate::retry_rules::gaps;

#[tokio::test(start_paused = true)]
async fn what_has_been_held_too_long_fails_and_can_be_sent_again() {
    let rig = rig_with(json!({"holdSeconds": 600})).await;
    endpoint(&rig, "hook", json!({"events": ["a.b"]})).await;
    take_down(&rig, 503).await;
    let early = add_numbered(&rig, 30, json!({})).await;
    let event = publish(&rig, "a.b").await;
    let later = rig.add(json!({"delaySeconds": 100})).await;
    rig.run_for(599).await;
    assert_all(&rig, &early, json!({"status": "Pending"})).await;
    assert_eq!(rig.read(&event).await["deliveries"][0]["heldBy"], json!({"kind": "outage", "name": HOST}));

    rig.run_for(4).await;
    assert_all(&rig, &early, json!({"status": "DeadLetter", "attemptCount": 0, "heldBy": null})).await;
    assert_eq!(rig.read(&early[0]).await["lastError"]["code"], "receiver_down");
    assert_eq!(rig.read(&event).await["deliveries"][0]["lastError"]["code"], "receiver_down");
    assert_eq!(rig.read("/endpoints/hook").await["health"]["lastError"]["code"], "receiver_down");
    assert_eq!(rig.read(&later).await["status"], "Pending");
    rig.run_for(100).await;
    assert_eq!(rig.read(&later).await["status"], "DeadLetter");

    rig.receiver.script("/hook", [200]);
    rig.receiver.script("/first", [200]);
    assert_eq!(rig.post("/scheduled-jobs/replay", json!({})).await.is(200)["replayed"], 36);
    assert_eq!(rig.act("/endpoints/hook/recover").await.is(200)["replayed"], 1);
    rig.run_for(6 * MINUTE).await;
    assert_eq!(rig.all("/scheduled-jobs?status=Done").await.len(), 36);
    assert_eq!((statuses(&rig, &event).await, outages(&rig).await), (json!(["delivered"]), json!([])));
}

#[tokio::test(start_paused = true)]
async fn a_delivery_that_arrives_as_a_probe_is_held_no_longer_than_any_other() {
    let rig = rig_with(json!({"holdSeconds": 60})).await;
    take_down(&rig, 503).await;
    for _ in 0..3 {
        rig.run_for(5 * MINUTE).await;
        let job = rig.add(json!({})).await;
        rig.run_for(62).await;
        assert_eq!(rig.read(&job).await["lastError"]["code"], "receiver_down");
    }
}

#[tokio::test(start_paused = true)]
async fn a_held_job_still_expires_and_can_be_cancelled_or_moved() {
    let rig = rig_with(json!({})).await;
    take_down(&rig, 503).await;
    let jobs = add_numbered(&rig, 20, json!({})).await;
    let expiring = rig.add(json!({"expiresAfterSeconds": 100})).await;
    rig.run_for(102).await;
    assert_eq!(rig.read(&expiring).await["lastError"]["code"], "expired");
    assert_has(&rig.delete(&jobs[10]).await.is(200), json!({"status": "Cancelled", "heldBy": null}));
    rig.patch(&jobs[11], json!({"callbackUrl": "https://other.test/moved"})).await.is(200);
    rig.deliver().await;
    assert_eq!(rig.read(&jobs[11]).await["status"], "Done");
}

#[tokio::test(start_paused = true)]
async fn a_series_waits_with_its_one_owed_occurrence() {
    let rig = rig_with(json!({})).await;
    take_down(&rig, 503).await;
    let job = rig.add(json!({"recurrenceSeconds": 60, "delaySeconds": 0})).await;
    let of_series = format!("/scheduled-jobs?seriesId={}", text(&rig.read(&job).await["seriesId"]));
    rig.run_for(20 * MINUTE).await;
    assert_eq!(column(&rig.all(&of_series).await, "status"), json!(["Pending"]));
    rig.receiver.script("/hook", [200]);
    rig.act(&format!("/outages/{HOST}/probe")).await.is(202);
    rig.deliver().await;
    assert_eq!(column(&rig.all(&of_series).await, "status"), json!(["Done", "Pending"]));
}

#[tokio::test(start_paused = true)]
async fn a_probe_comes_no_sooner_than_the_receiver_has_asked() {
    let rig = rig_with(json!({})).await;
    take_down(&rig, Reply::with(429, "retry-after", "900")).await;
    add_numbered(&rig, 2, json!({})).await;
    rig.run_for(31 * MINUTE).await;
    assert_eq!(gaps(&rig, "/hook"), [900, 900]);
}

#[tokio::test(start_paused = true)]
async fn probes_and_the_recovery_obey_the_limit_of_their_destination() {
    let rig = rig_with(json!({})).await;
    take_down(&rig, 200).await;
    rig.put("/destinations/receiver.test", json!({"paused": true, "maxPerSecond": 2})).await.is(200);
    let jobs = add_numbered(&rig, 20, json!({})).await;
    rig.act(&format!("/outages/{HOST}/probe")).await.is(202);
    rig.run_for(10 * MINUTE).await;
    assert!(hook_calls(&rig).is_empty());

    rig.patch("/destinations/receiver.test", json!({"paused": false})).await.is(200);
    rig.run_for(40).await;
    let calls = hook_calls(&rig);
    assert!(calls.windows(2).all(|pair| pair[1].at - pair[0].at >= Duration::from_millis(499)));
    assert!(calls.iter().map(|call| call.body.parse::<usize>().unwrap()).eq(0..20));
    assert_all(&rig, &jobs, json!({"status": "Done"})).await;
}

#[tokio::test(start_paused = true)]
async fn what_waits_behind_a_limit_spends_no_attempt_once_its_receiver_is_down() {
    let rig = rig_with(json!({})).await;
    rig.put("/destinations/receiver.test", json!({"maxConcurrent": 1})).await.is(200);
    rig.receiver.script("/hook", [Reply { after: Duration::from_secs(1), ..503.into() }]);
    for _ in 0..30 {
        rig.add(json!({"maxRetries": 1})).await;
    }
    rig.run_for(1).await;
    let last = Api::path_of(rig.all("/scheduled-jobs?status=Pending").await.last().unwrap());
    assert_eq!(rig.read(&last).await["heldBy"], json!({"kind": "destination", "name": "receiver.test"}));
    rig.run_for(25).await;
    assert_eq!(rig.receiver.count(), 5);
    let held = rig.all("/scheduled-jobs?status=Pending").await;
    assert_eq!(column(&held, "heldBy"), json!(vec![json!({"kind": "outage", "name": HOST}); 25]));
}
