//! A queue together with a destination's limit and an outage.

use std::time::Duration;

use super::*;

#[tokio::test(start_paused = true)]
async fn a_job_keeps_its_queue_its_destination_and_an_outage_and_says_which_holds_it() {
    let rig = rig_with(json!({"ordered": true, "maxPerSecond": 1, "paused": true})).await;
    rig.put("/policy", json!({"outage": {"afterFailures": 2}})).await.is(200);
    for _ in 0..2 {
        rig.add(json!({"callbackUrl": rig.receiver.script("/first", [503]), "maxRetries": 1})).await;
    }
    rig.deliver().await;
    rig.put("/destinations/receiver.test", json!({"maxConcurrent": 1})).await.is(200);
    rig.receiver.script("/hook", [503]);
    let [head, second, ..] = add_each(&rig, ["a0", "a1", "a2", "b0", "b1", "b2"]).await;
    let expect = async |seconds, kind: &str, name: &str| {
        rig.run_for(seconds).await;
        assert_eq!(held_by(&rig, &head).await, json!({"kind": kind, "name": name}));
        let listed = rig.all("/scheduled-jobs").await.into_iter().find(|job| Api::path_of(job) == head);
        assert_eq!(listed.unwrap()["heldBy"]["kind"], kind);
        assert_eq!(held_by(&rig, &second).await["kind"], "order");
    };
    expect(1, "queue", "q").await;
    rig.patch("/queues/q", json!({"paused": false})).await.is(200);
    expect(100, "outage", "receiver.test:443").await;
    assert_eq!(rig.read(&head).await["attemptCount"], 0);
    rig.patch("/destinations/receiver.test", json!({"paused": true})).await.is(200);
    expect(400, "destination", "receiver.test").await;

    let probes = rig.receiver.count();
    assert!(received(&rig)[2..].iter().all(|name| name.ends_with('0')) && probes > 2);
    rig.receiver.script("/hook", [Reply { after: Duration::from_millis(200), ..200.into() }]);
    rig.patch("/destinations/receiver.test", json!({"paused": false})).await.is(200);
    rig.run_for(60).await;
    let calls = &rig.receiver.calls()[probes..];
    assert!(calls.windows(2).all(|pair| pair[1].at - pair[0].at >= Duration::from_millis(200)));
    for key in ["a", "b"] {
        let calls: Vec<_> = calls.iter().filter(|call| call.body.starts_with(key)).collect();
        assert_eq!(calls.iter().map(|call| call.body.clone()).collect::<Vec<_>>(), names(key, 3));
        assert!(calls.windows(2).all(|pair| pair[1].at - pair[0].at >= Duration::from_millis(999)));
    }
    assert_keys_are_idle(&rig);
}

#[tokio::test(start_paused = true)]
async fn a_job_that_its_host_holds_takes_no_room_from_its_key() {
    let rig = rig_with(json!({"maxConcurrent": 1})).await;
    rig.put("/destinations/paused.test", json!({"paused": true})).await.is(200);
    rig.receiver.script("/hook", [Reply::after(1)]);
    add(&rig, "a first", json!({})).await;
    let add_others = async {
        rig.receiver.call(1).await;
        add_batches(&rig, &names("a", 80), json!({"callbackUrl": "https://paused.test/fast"})).await;
        tokio::time::sleep(Duration::from_millis(100)).await;
        add(&rig, "a last", json!({})).await;
    };
    tokio::join!(rig.run_for(5), add_others);
    assert_eq!(received(&rig), ["a first", "a last"]);
    let pending = rig.all("/scheduled-jobs?status=Pending").await;
    assert!(pending.iter().all(|job| job["heldBy"]["kind"] == "destination"));
    rig.delete("/destinations/paused.test").await.is(200);
    rig.run_for(10).await;
    assert_eq!(rig.receiver.count(), 82);
    assert_keys_are_idle(&rig);
}

#[tokio::test(start_paused = true)]
async fn a_slow_key_holds_up_nothing_else_at_its_destination() {
    let rig = rig_with(json!({"maxPerSecond": 0.1})).await;
    rig.put("/destinations/receiver.test", json!({"maxConcurrent": 2, "paused": true})).await.is(200);
    add_batches(&rig, &names("a", 400), json!({})).await;
    rig.run_for(1).await;
    for _ in 0..10 {
        rig.add(json!({"body": "other"})).await;
    }
    rig.run_for(1).await;
    rig.patch("/destinations/receiver.test", json!({"paused": false})).await.is(200);
    rig.run_for(3).await;
    assert_eq!((received_of(&rig, "a").len(), received_of(&rig, "other").len()), (1, 10));
    assert_eq!(rig.read("/queues/q").await["held"], 399);
}

#[tokio::test(start_paused = true)]
async fn many_keys_fill_a_destinations_rate_and_keep_their_own() {
    let rig = rig_with(json!({"maxPerSecond": 1})).await;
    rig.put("/destinations/receiver.test", json!({"maxPerSecond": 20})).await.is(200);
    let keys: Vec<_> = (10..50).map(|key| format!("k{key}")).collect();
    for key in &keys {
        add_batches(&rig, &names(key, 5), json!({"queueKey": key})).await;
    }
    rig.tap.take_seen();
    rig.run_for(20).await;
    let calls = rig.receiver.calls();
    assert_eq!(calls.len(), 200);
    assert!(calls.windows(2).all(|pair| pair[1].at - pair[0].at >= Duration::from_millis(49)));
    assert!(calls[199].at - calls[0].at < Duration::from_secs(15), "{:?}", calls[199].at - calls[0].at);
    for key in &keys {
        let times: Vec<_> =
            calls.iter().filter(|call| call.body.starts_with(key)).map(|call| call.at).collect();
        assert!(times.windows(2).all(|pair| pair[1] - pair[0] >= Duration::from_millis(999)));
    }
    let writes = rig
        .tap
        .take_seen()
        .iter()
        .filter(|(name, _)| matches!(&**name, "PutItem" | "TransactWriteItems"))
        .count();
    assert!(writes < 10 * 200, "{writes} writes: jobs are being moved to and fro");
    assert_keys_are_idle(&rig);
}

#[tokio::test(start_paused = true)]
async fn a_key_that_waits_for_its_rate_keeps_no_room_at_its_destination() {
    let rig = rig_with(json!({"maxPerSecond": 1})).await;
    rig.put("/destinations/receiver.test", json!({"maxConcurrent": 1})).await.is(200);
    add_batches(&rig, &names("a", 30), json!({})).await;
    rig.run_for(1).await;
    crate::destinations::add_many(&rig, 20).await;
    rig.run_for(4).await;
    assert_eq!(rig.receiver.count() - received_of(&rig, "a").len(), 20);
    assert!((4..=6).contains(&received_of(&rig, "a").len()));
}

#[tokio::test(start_paused = true)]
async fn a_fast_key_fills_a_destination_that_has_little_room() {
    let rig = rig_with(json!({"maxPerSecond": 200})).await;
    rig.put("/destinations/receiver.test", json!({"maxConcurrent": 10})).await.is(200);
    rig.receiver.script("/hook", [Reply { after: Duration::from_millis(20), ..200.into() }]);
    add_batches(&rig, &names("a", 200), json!({})).await;
    rig.run_for(4).await;
    assert_eq!(rig.receiver.count(), 200);
}

#[tokio::test(start_paused = true)]
async fn more_paused_queues_than_fit_in_a_transaction_hold_up_nothing_else_at_a_destination() {
    let rig = Rig::new();
    rig.put("/destinations/receiver.test", json!({"paused": true})).await.is(200);
    let queues = names("q", 120);
    for queue in &queues {
        rig.put(&format!("/queues/{queue}"), json!({})).await.is(200);
        rig.add(json!({"queue": queue})).await;
    }
    rig.run_for(1).await;
    rig.add(json!({"body": "other"})).await;
    for queue in &queues {
        rig.patch(&format!("/queues/{queue}"), json!({"paused": true})).await.is(200);
        rig.add(json!({"queue": queue})).await;
    }
    rig.patch("/destinations/receiver.test", json!({"paused": false})).await.is(200);
    rig.run_for(5).await;
    assert_eq!(received(&rig), ["other"]);
    assert_eq!(rig.read("/queues/q119").await["held"], 2);
}

#[tokio::test(start_paused = true)]
async fn a_probe_whose_key_is_busy_waits_there_and_leaves_the_rest_with_their_outage() {
    let rig = rig_with(json!({"maxConcurrent": 1})).await;
    rig.put("/policy", json!({"outage": {"afterFailures": 2}})).await.is(200);
    rig.receiver.script("/down", [503]);
    add_batches(&rig, &names("a", 60), json!({"callbackUrl": "https://down.test/down", "maxRetries": 1}))
        .await;
    rig.run_for(20).await;
    assert_eq!(rig.receiver.count(), 2);
    rig.receiver.script("/hook", [Reply::after(13)]);
    add(&rig, "a slow", json!({})).await;
    let look = async {
        tokio::time::sleep(Duration::from_secs(12)).await;
        assert_eq!(rig.read("/queues/q").await["held"], 1);
    };
    tokio::join!(rig.run_for(15), look);
    assert_eq!(rig.receiver.count(), 4, "the probe follows as soon as its key has room");
}
