//! What happens to a line when its writers meet, or fail.

use super::*;
use crate::destinations::run_workers;

#[tokio::test(start_paused = true)]
async fn a_job_that_joins_while_the_last_one_ends_gets_its_turn() {
    let rig = ordered().await;
    add(&rig, "a1", json!({})).await;
    rig.race(rig.deliver(), "TransactWriteItems", add(&rig, "a2", json!({}))).await;
    rig.deliver().await;
    assert_eq!(received(&rig), ["a1", "a2"]);

    add(&rig, "a3", json!({})).await;
    rig.race(add(&rig, "a4", json!({})), "TransactWriteItems", rig.deliver()).await;
    rig.deliver().await;
    assert_eq!(received(&rig)[2..], ["a3", "a4"]);
    assert_keys_are_idle(&rig);
}

#[tokio::test(start_paused = true)]
async fn a_job_that_is_cancelled_as_it_is_given_the_turn_passes_that_on() {
    let rig = ordered().await;
    let [_, second, _] = add_each(&rig, ["a1", "a2", "a3"]).await;
    rig.race(rig.deliver(), "TransactWriteItems", rig.delete(&second)).await.1.is(200);
    rig.run_for(1).await;
    assert_eq!(received(&rig), ["a1", "a3"]);
    assert_keys_are_idle(&rig);
}

#[tokio::test(start_paused = true)]
async fn a_place_that_does_not_show_yet_is_not_passed_over() {
    let rig = ordered().await;
    add_each(&rig, ["a1", "a2", "a3"]).await;
    let third = rig.tap.items().into_iter().rfind(|item| text(&item["sk"]["S"]).ends_with("00002")).unwrap();
    rig.tap.answer("Query", 200, json!({"Items": [third]}));
    rig.deliver().await;
    rig.run_for(1).await;
    assert_eq!(received(&rig), ["a1", "a2", "a3"]);
}

#[tokio::test(start_paused = true)]
async fn a_repeat_completes_a_batch_in_the_order_given() {
    let rig = ordered().await;
    let batch =
        json!({"jobs": names("a", 9).iter().map(|name| job(&rig, name, json!({}))).collect::<Vec<_>>()});
    let keyed = rig.with("idempotency-key", "k");
    rig.tap.throttle_writes_with(Some(r#""a4""#));
    keyed.post("/scheduled-jobs/batch", batch.clone()).await.problem(503, "unavailable");
    rig.tap.throttle_writes_with(None);
    assert_eq!(rig.all("/scheduled-jobs").await.len(), 4);
    let repeats = (0..3).map(|_| keyed.post("/scheduled-jobs/batch", batch.clone()));
    futures::future::join_all(repeats).await.iter().for_each(|answer| drop(answer.is(201)));
    rig.run_for(1).await;
    assert_eq!(received(&rig), names("a", 9));
}

#[tokio::test(start_paused = true)]
async fn callers_that_share_a_key_each_keep_their_own_order() {
    let rig = ordered().await;
    let caller = async |prefix: char| {
        for name in names(&format!("a{prefix}"), 5) {
            add(&rig, &name, json!({})).await;
        }
    };
    tokio::join!(futures::future::join_all(('a'..='t').map(caller)), run_workers(&rig, 30));
    for prefix in ('a'..='t').map(|prefix| format!("a{prefix}")) {
        assert_eq!(received_of(&rig, &prefix), names(&prefix, 5));
    }
    assert_keys_are_idle(&rig);
}

#[tokio::test(start_paused = true)]
async fn a_turn_whose_wake_up_is_lost_is_rescued() {
    let rig = ordered().await;
    add_each(&rig, ["a1", "a2", "a3"]).await;
    rig.jump(HOUR);
    rig.work(rig.take_due()).await;
    // While the queue is busy, a rescue goes by age. So that must count from the turn, and not from an hour ago.
    assert_eq!(rig.take_due().iter().map(|wake| wake.due).collect::<Vec<_>>(), [rig.now()]);
    rig.advance(MINUTE).await;
    assert_eq!(received(&rig), ["a1", "a2", "a3"]);
}
