//! Races, with one side stopped just before its write while the other runs whole, in both orders.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use ringback_engine::Engine;
use ringback_engine::counters::Counters;
use ringback_engine::worker::Worker;
use ringback_outbound::{Outbound, Resolver};
use ringback_test_support::*;
use tokio::time::{sleep, timeout};

use crate::series::{occurrences, start};

#[tokio::test(start_paused = true)]
async fn a_cancel_that_beats_the_claim_means_no_call() {
    let rig = Rig::new();
    let job = rig.add(json!({})).await;
    let ((), cancel) = rig.race(rig.deliver(), "PutItem", rig.delete(&job)).await;
    rig.advance(HOUR).await;
    assert_eq!((cancel.status, rig.receiver.count()), (200, 0));
}

#[tokio::test(start_paused = true)]
async fn a_cancel_that_loses_to_the_claim_does_not_answer_200() {
    let rig = Rig::new();
    let job = rig.add(json!({})).await;
    let (cancel, ()) = rig.race(rig.delete(&job), "PutItem", rig.deliver()).await;
    assert_eq!((cancel.status, rig.receiver.count()), (409, 1));
}

#[tokio::test(start_paused = true)]
async fn a_worker_that_thaws_after_its_lease_does_not_call_a_job_cancelled_meanwhile() {
    let rig = Rig::new();
    rig.receiver.script("/hook", [500]);
    let job = rig.add(json!({"body": noise(9000, 0)})).await;
    // It freezes with the job claimed, reading the payload.
    let meanwhile = async {
        rig.advance(3 * MINUTE).await;
        rig.delete(&job).await.is(200);
    };
    rig.race_in_bucket(rig.deliver(), "get", meanwhile).await;
    assert_eq!((text(&rig.read(&job).await["status"]), rig.receiver.count()), ("Cancelled", 1));
}

#[tokio::test(start_paused = true)]
async fn a_worker_that_freezes_again_while_it_renews_its_lease_calls_under_a_fresh_one() {
    let rig = Rig::new();
    rig.receiver.script("/hook", [Reply::held(200), 200.into()]);
    let job = rig.add(json!({})).await;
    let claim_and_renewal = [rig.tap.hold("PutItem"), rig.tap.hold("PutItem")];
    let freezes = async {
        for write in claim_and_renewal {
            write.reached.notified().await;
            rig.jump(2 * MINUTE);
            write.resume.notify_one();
        }
    };
    tokio::join!(freezes, rig.during_call(rig.advance(0)));
    assert_eq!((text(&rig.read(&job).await["status"]), rig.receiver.count()), ("Done", 1));
}

struct SlowDns(Arc<dyn Resolver>);

#[async_trait::async_trait]
impl Resolver for SlowDns {
    async fn resolve(&self, host: &str) -> std::io::Result<Vec<IpAddr>> {
        sleep(Duration::from_secs(2)).await;
        self.0.resolve(host).await
    }
}

#[tokio::test(start_paused = true)]
async fn a_worker_that_freezes_while_it_looks_the_host_up_does_not_call_a_job_cancelled_meanwhile() {
    let rig = Rig::new();
    rig.receiver.script("/hook", [500]);
    let job = rig.add(json!({})).await;
    let engine = rig.worker.engine.clone();
    let counters = Counters::default();
    let outbound = Outbound::new(engine.settings.guard.clone(), Arc::new(SlowDns(rig.world.clone())));
    let worker =
        Worker::new(Engine { outbound: outbound.with_transport(Arc::new(rig.receiver.clone())), ..engine });
    let mut frozen = Box::pin(worker.run(rig.take_due(), None, &counters));
    timeout(Duration::from_secs(1), &mut frozen).await.unwrap_err();

    sleep(Duration::from_secs(3 * MINUTE)).await;
    rig.advance(0).await;
    rig.delete(&job).await.is(200);
    frozen.await;
    assert_eq!((text(&rig.read(&job).await["status"]), rig.receiver.count()), ("Cancelled", 1));
}

#[tokio::test(start_paused = true)]
async fn ending_a_series_against_a_settle_leaves_nothing_to_fire() {
    for (settle_first, expected) in [(true, json!(["Done", "Cancelled"])), (false, json!(["Done"]))] {
        let rig = Rig::new();
        let series = start(&rig, json!({"recurrenceSeconds": 60})).await;
        let ended = match settle_first {
            true => rig.race(rig.delete(&series), "TransactWriteItems", rig.deliver()).await.0,
            false => rig.race(rig.deliver(), "TransactWriteItems", rig.delete(&series)).await.1,
        };
        rig.advance(HOUR).await;
        assert_eq!((text(&ended.is(200)["status"]), rig.receiver.count()), ("Ended", 1));
        assert_eq!(column(&occurrences(&rig, &series).await, "status"), expected);
    }
}

#[tokio::test(start_paused = true)]
async fn pausing_a_series_against_a_settle_leaves_one_paused_successor() {
    for settle_first in [true, false] {
        let rig = Rig::new();
        let series = start(&rig, json!({"recurrenceSeconds": 60})).await;
        let pause = format!("{series}/pause");
        let paused = match settle_first {
            true => rig.race(rig.act(&pause), "TransactWriteItems", rig.deliver()).await.0,
            false => rig.race(rig.deliver(), "TransactWriteItems", rig.act(&pause)).await.1,
        };
        rig.advance(HOUR).await;
        assert_eq!(paused.is(200)["status"], "Paused");
        assert_eq!(column(&occurrences(&rig, &series).await, "status"), json!(["Done", "Pending"]));
        rig.act(&format!("{series}/resume")).await.is(200);
        rig.advance(MINUTE).await;
        assert_eq!(rig.receiver.count(), 2);
    }
}

#[tokio::test(start_paused = true)]
async fn a_patch_beats_a_wake_up_that_is_already_queued_or_being_claimed() {
    for being_claimed in [false, true] {
        let rig = Rig::new();
        let job = rig.add(json!({})).await;
        let patch = rig.patch(&job, json!({"delaySeconds": 100}));
        if being_claimed { rig.race(rig.deliver(), "PutItem", patch).await.1 } else { patch.await }.is(200);
        rig.advance(99).await;
        assert_eq!(rig.receiver.count(), 0);
        rig.advance(1).await;
        assert_eq!(rig.receiver.count(), 1);
    }
}

#[tokio::test(start_paused = true)]
async fn a_patch_of_the_request_during_a_claim_is_what_is_sent() {
    let rig = Rig::new();
    let job = rig.add(json!({"payload": "old"})).await;
    rig.race(rig.deliver(), "PutItem", rig.patch(&job, json!({"payload": "new"}))).await.1.is(200);
    assert_eq!(rig.receiver.calls().iter().map(Call::json).collect::<Vec<_>>(), ["new"]);
}

#[tokio::test(start_paused = true)]
async fn twenty_concurrent_puts_leave_one_job_waiting_under_the_key() {
    for recurrence in [Value::Null, json!(DAY)] {
        let rig = Rig::new();
        let puts = (0..20).map(|n| {
            rig.put(
                "/timers/t",
                rig.job(json!({"delaySeconds": 60, "payload": n, "recurrenceSeconds": recurrence})),
            )
        });
        assert!(join_all(puts).await.iter().all(|answer| answer.status == 200));
        let latest = rig.read("/timers/t").await;
        assert_eq!(column(&rig.all("/scheduled-jobs?status=Pending").await, "id"), json!([latest["id"]]));
        assert_eq!(rig.all("/scheduled-jobs?status=Cancelled").await.len(), 19);
        assert_eq!(rig.all("/series").await.len(), usize::from(!recurrence.is_null()));
        rig.advance(HOUR).await;
        assert_eq!(
            rig.receiver.calls().iter().map(Call::json).collect::<Vec<_>>(),
            [latest["payload"].clone()]
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_claim_and_a_settle_repeated_after_lost_replies_give_one_call_one_successor_and_one_event() {
    // Once, the SDK repeats the write. Four times, the SDK gives up and the worker must look for itself.
    for lost in [1, 4] {
        let rig = Rig::new();
        let series = start(&rig, json!({"recurrenceSeconds": HOUR, "reportResult": true})).await;
        for operation in ["PutItem", "TransactWriteItems"].repeat(lost) {
            rig.tap.lose_reply(operation);
        }
        rig.deliver().await;
        rig.tap.take_seen();
        let jobs = occurrences(&rig, &series).await;
        assert_eq!((column(&jobs, "attemptCount"), rig.receiver.count()), (json!([1, 0]), 1));
        assert_eq!(
            (rig.all("/events").await.len(), &rig.read(&series).await["currentJobId"]),
            (1, &jobs[1]["id"])
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_timer_that_is_seen_before_its_job_is_not_taken_for_free() {
    let rig = Rig::new();
    let job = Api::path_of(&rig.put("/timers/k", rig.job(json!({"delaySeconds": HOUR}))).await.is(200));
    let timer = rig.tap.items().into_iter().find(|item| text(&item["pk"]["S"]).contains("#timer#"));
    rig.tap.answer("GetItem", 200, json!({"Item": timer}));
    rig.tap.answer("GetItem", 200, json!({}));
    rig.delete("/timers/k").await.is(204);
    assert_eq!(rig.read(&job).await["status"], "Cancelled");
}

#[tokio::test(start_paused = true)]
async fn a_transaction_that_is_cancelled_by_throttling_is_sent_again() {
    let rig = Rig::new();
    let reasons = json!([{"Code": "None"}, {"Code": "ThrottlingError"}]);
    let cancelled = json!({"__type": "TransactionCanceledException", "CancellationReasons": reasons});
    let throttle =
        |times| (0..times).for_each(|_| rig.tap.answer("TransactWriteItems", 400, cancelled.clone()));
    throttle(4);
    rig.put("/timers/k", rig.job(json!({}))).await.problem(503, "unavailable");
    throttle(3);
    rig.put("/timers/k", rig.job(json!({}))).await.is(200);
}
