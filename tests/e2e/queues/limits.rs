//! A rate, a concurrency and a pause.

use std::time::Duration;

use super::*;
use crate::destinations::run_workers;

fn times_of(rig: &Rig, key: &str) -> Vec<tokio::time::Instant> {
    rig.receiver.calls().iter().filter(|call| call.body.starts_with(key)).map(|call| call.at).collect()
}

#[tokio::test(start_paused = true)]
async fn each_key_has_three_calls_at_once_across_workers_and_hosts() {
    let rig = rig_with(json!({"maxConcurrent": 3})).await;
    rig.receiver.script("/hook", [Reply::after(2)]);
    for key in ["a", "b"] {
        add_batches(&rig, &names(key, 6), json!({})).await;
        add_batches(&rig, &names(key, 6), json!({"callbackUrl": "https://other.test/hook"})).await;
    }
    let look = async {
        tokio::time::sleep(Duration::from_secs(1)).await;
        assert_eq!(rig.read("/queues/q").await["held"], 18);
        let pending = rig.all("/scheduled-jobs?status=Pending").await;
        assert!(pending.iter().all(|job| job["heldBy"] == json!({"kind": "queue", "name": "q"})));
    };
    tokio::join!(run_workers(&rig, 10), look);
    for times in [times_of(&rig, "a"), times_of(&rig, "b")] {
        assert_eq!(times.len(), 12);
        assert!(times.windows(4).all(|four| four[3] - four[0] >= Duration::from_secs(2)));
        assert!(times[11] - times[0] < Duration::from_millis(6500), "room is used as soon as it is free");
    }
    assert_keys_are_idle(&rig);
}

#[tokio::test(start_paused = true)]
async fn each_key_has_its_own_rate() {
    let rig = rig_with(json!({"maxPerSecond": 4})).await;
    add_batches(&rig, &[names("a", 30), names("b", 30)].concat(), json!({})).await;
    run_workers(&rig, 10).await;
    for times in [times_of(&rig, "a"), times_of(&rig, "b")] {
        let gaps: Vec<_> = times.windows(2).map(|pair| (pair[1] - pair[0]).as_millis()).collect();
        assert!(gaps.len() == 29 && gaps.iter().all(|gap| (249..=251).contains(gap)), "{gaps:?}");
    }
    assert_keys_are_idle(&rig);
}

#[tokio::test(start_paused = true)]
async fn a_retry_frees_its_room_and_what_expires_or_is_cancelled_leaves_the_line() {
    let rig = rig_with(json!({"maxConcurrent": 1})).await;
    let slow = rig.receiver.script("/slow", [Reply { status: 500, ..Reply::after(10) }]);
    add(&rig, "a1", json!({"callbackUrl": slow})).await;
    let others = async {
        rig.receiver.call(1).await;
        let [cancelled, _] = add_each(&rig, ["a2", "a3"]).await;
        let expiring = add(&rig, "a4", json!({"expiresAfterSeconds": 3})).await;
        rig.until(&cancelled, "/heldBy/kind", "queue").await;
        rig.delete(&cancelled).await.is(200);
        rig.until(&expiring, "/lastError/code", "expired").await;
        assert_eq!(rig.receiver.count(), 1);
    };
    tokio::join!(rig.run_for(15), others);
    assert_eq!(received(&rig), ["a1", "a3"]);
    assert_keys_are_idle(&rig);
}

#[tokio::test(start_paused = true)]
async fn a_new_limit_a_pause_and_a_delete_reach_what_waits_within_thirty_seconds() {
    for (change, delete) in [
        (json!({"maxPerSecond": 50}), false),
        (json!({"clear": ["maxPerSecond"]}), false),
        (json!({"paused": true}), true),
        (json!({}), true),
    ] {
        let rig = rig_with(json!({"maxPerSecond": 0.001})).await;
        add_batches(&rig, &[names("a", 60), names("b", 3)].concat(), json!({})).await;
        rig.run_for(5).await;
        rig.patch("/queues/q", change.clone()).await.is(200);
        if delete {
            rig.run_for(30).await;
            assert_eq!((rig.receiver.count(), rig.read("/queues/q").await["held"].take()), (2, json!(61)));
            rig.delete("/queues/q").await.is(200);
        }
        rig.run_for(30).await;
        assert_eq!(rig.receiver.count(), 63, "{change}");
        assert_keys_are_idle(&rig);
    }
}

/// The storage requests of the next ten minutes.
async fn requests_in_a_while(rig: &Rig) -> usize {
    rig.tap.take_seen();
    rig.run_for(10 * MINUTE).await;
    rig.tap.take_seen().len()
}

#[tokio::test(start_paused = true)]
async fn neither_a_pause_nor_idle_keys_cost_more_with_more_keys() {
    let mut costs = Vec::new();
    for keys in [10, 150] {
        let rig = rig_with(json!({"maxPerSecond": 0.01})).await;
        for key in 0..keys {
            add_batches(&rig, &names("a", 2), json!({"queueKey": format!("key{key}")})).await;
        }
        rig.run_for(1).await;
        rig.tap.take_seen();
        rig.patch("/queues/q", json!({"paused": true})).await.is(200);
        let to_pause = rig.tap.take_seen().len();
        rig.run_for(MINUTE).await;
        let while_paused = requests_in_a_while(&rig).await;
        assert_eq!((rig.receiver.count(), rig.read("/queues/q").await["held"].take()), (keys, json!(keys)));

        rig.tap.take_seen();
        rig.patch("/queues/q", json!({"paused": false})).await.is(200);
        let to_release = rig.tap.take_seen().len();
        rig.run_for(5).await;
        assert_eq!(rig.receiver.count(), 2 * keys);
        assert_keys_are_idle(&rig);
        costs.push((to_pause, while_paused, to_release));
    }
    assert_eq!(costs[0], costs[1]);
}
