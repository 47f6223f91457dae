//! What waits behind a limit follows a change from anywhere in the line, not only from its head.

use futures::future::join_all;
use ringback_test_support::*;

use crate::destinations::{add_many, run_workers};
use crate::events::endpoint;

/// A limit on the receiver, with `ahead` jobs and then three events in its backlog.
async fn events_behind(ahead: usize, limit: Value) -> Rig {
    let rig = Rig::new();
    rig.put("/destinations/receiver.test", limit).await.is(200);
    add_many(&rig, ahead).await;
    rig.deliver().await;
    rig.jump(1);
    endpoint(&rig, "main", json!({"url": "https://receiver.test:8443/events"})).await;
    for _ in 0..3 {
        rig.post("/events", json!({"event": "a.b", "data": {}})).await.is(202);
    }
    rig.deliver().await;
    assert_eq!(events_received(&rig), 0);
    rig
}

fn events_received(rig: &Rig) -> usize {
    rig.receiver.calls().iter().filter(|call| call.target == "/events").count()
}

fn items_read(rig: &Rig) -> usize {
    let read = |answer: &Value| answer["Responses"].as_object()?.values().next()?.as_array().map(Vec::len);
    rig.tap.take_seen().iter().filter_map(|(_, answer)| read(answer)).sum()
}

#[tokio::test(start_paused = true)]
async fn events_follow_their_endpoint_to_another_host_from_anywhere_in_the_line() {
    let paused = json!({"paused": true});
    // The longest line takes a sweep more than one step.
    for (ahead, limit) in
        [(5, paused.clone()), (50, paused.clone()), (2100, paused), (50, json!({"maxPerSecond": 0.001}))]
    {
        let rig = events_behind(ahead, limit).await;
        let jobs_sent = rig.receiver.count();
        rig.patch("/endpoints/main", json!({"url": "https://healthy.test/events"})).await.is(200);
        rig.deliver().await;
        assert_eq!((events_received(&rig), rig.receiver.count()), (3, jobs_sent + 3), "{ahead}");
    }
}

#[tokio::test(start_paused = true)]
async fn what_a_new_limit_on_a_port_covers_leaves_the_line_of_its_host() {
    let rig = events_behind(50, json!({"paused": true})).await;
    rig.schedule(json!({"callbackUrl": "https://receiver.test:8443/job"})).await;
    rig.deliver().await;
    rig.put("/destinations/receiver.test:8443", json!({"maxPerSecond": 1})).await.is(200);
    run_workers(&rig, 10).await;
    assert_eq!((events_received(&rig), rig.receiver.count()), (3, 4));
}

#[tokio::test(start_paused = true)]
async fn a_move_is_noticed_within_30_seconds_even_if_its_wake_up_is_lost() {
    let rig = events_behind(50, json!({"paused": true})).await;
    let account_write = rig.tap.hold("TransactWriteItems");
    let interloper = async {
        account_write.reached.notified().await;
        // The limiters of the destination and of its outages cannot be read.
        for _ in 0..2 {
            rig.tap.answer("GetItem", 400, json!({"__type": "AccessDeniedException"}));
        }
        account_write.resume.notify_one();
    };
    let patch = rig.patch("/endpoints/main", json!({"url": "https://healthy.test/events"}));
    tokio::join!(patch, interloper).0.is(200);
    rig.deliver().await;
    assert_eq!(events_received(&rig), 0);
    run_workers(&rig, 29).await;
    assert_eq!(events_received(&rig), 3);
}

#[tokio::test(start_paused = true)]
async fn a_job_expires_on_time_from_the_back_of_the_line_also_with_a_deadline_given_later() {
    let rig = events_behind(50, json!({"paused": true})).await;
    let early = rig.add(json!({"expiresAfterSeconds": 100})).await;
    let patched = rig.add(json!({})).await;
    let late = rig.add(json!({"expiresAfterSeconds": HOUR})).await;
    rig.deliver().await;
    rig.patch(&patched, json!({"expiresAfterSeconds": 200})).await.is(200);
    let mut elapsed = 0;
    for (job, deadline) in [(early, 100), (patched, 200), (late, HOUR)] {
        rig.advance(deadline - elapsed).await;
        assert_eq!(rig.read(&job).await["status"], "Pending");
        run_workers(&rig, 10).await;
        assert_eq!(rig.read(&job).await["lastError"]["code"], "expired", "{deadline}");
        elapsed = deadline + 10;
    }
}

#[tokio::test(start_paused = true)]
async fn a_line_that_nothing_has_changed_is_read_only_at_its_head() {
    let rig = events_behind(50, json!({"paused": true})).await;
    // The sweep for the new endpoint, and its follow-ups.
    for _ in 0..30 {
        rig.advance(MINUTE).await;
    }
    items_read(&rig);
    for _ in 0..10 {
        rig.advance(MINUTE).await;
    }
    assert_eq!(items_read(&rig), 10 * 5);
}

#[tokio::test(start_paused = true)]
async fn a_worker_that_read_the_account_before_an_endpoint_was_made_does_not_cancel_its_events() {
    let rig = Rig::new();
    rig.put("/destinations/receiver.test", json!({"paused": true})).await.is(200);
    rig.add(json!({})).await;
    rig.deliver().await;
    rig.jump(MINUTE);
    let publish = async {
        endpoint(&rig, "main", json!({"url": rig.receiver.url("/events")})).await;
        rig.post("/events", json!({"event": "a.b", "data": {}})).await.is(202);
        rig.deliver().await;
    };
    // The worker has read the account, and is held up before it reads the four partitions of the backlog.
    let holds: Vec<_> = (0..4).map(|_| rig.tap.hold("Query")).collect();
    let interloper = async {
        join_all(holds.iter().map(|hold| hold.reached.notified())).await;
        publish.await;
        holds.iter().for_each(|hold| hold.resume.notify_one());
    };
    tokio::join!(rig.deliver(), interloper);
    rig.delete("/destinations/receiver.test").await.is(200);
    rig.deliver().await;
    assert_eq!(events_received(&rig), 1);
}
