//! SQS delays a message by whole seconds, and the worker waits out the rest.

use std::time::Duration;

use ringback_engine::counters::Counters;
use ringback_queue::Message;
use ringback_test_support::*;

/// Takes all that has been enqueued, and packs it as it would be sent now.
fn messages(rig: &Rig) -> Vec<Message> {
    Message::pack(std::mem::take(&mut *rig.world.wakes.lock().unwrap()), rig.now())
}

async fn handle(rig: &Rig, message: &Message) {
    assert!(rig.worker.handle(&[&message.body], None, &Counters::default()).await.is_empty());
}

#[tokio::test(start_paused = true)]
async fn each_job_of_a_message_is_sent_at_its_own_time_and_none_is_early() {
    let rig = Rig::new();
    let start = (rig.now(), tokio::time::Instant::now());
    let offsets = [2000, 2010, 2400, 2450, 2999];
    for offset in offsets {
        rig.add(
            json!({"fireAtUtc": (start.0 + Duration::from_millis(offset)).to_string(), "payload": offset}),
        )
        .await;
    }
    let [message] = &messages(&rig)[..] else { panic!("they are due within one second") };
    tokio::time::sleep(Duration::from_secs(message.delay_seconds as u64)).await;
    handle(&rig, message).await;
    let sent: Vec<_> = rig.receiver.calls().iter().map(|call| (call.at - start.1).as_millis()).collect();
    assert_eq!((sent, messages(&rig).len()), (vec![2000, 2010, 2450, 2450, 2999], 0));
}

#[tokio::test(start_paused = true)]
async fn a_job_that_is_cancelled_or_moved_while_its_worker_waits_is_not_sent() {
    let rig = Rig::new();
    let soon = json!({"fireAtUtc": (rig.now() + Duration::from_millis(900)).to_string()});
    let jobs = [rig.add(soon.clone()).await, rig.add(soon).await];
    let message = &messages(&rig)[0];
    let change = async {
        tokio::time::sleep(Duration::from_millis(500)).await;
        rig.delete(&jobs[0]).await.is(200);
        rig.patch(&jobs[1], json!({"delaySeconds": 60})).await.is(200);
    };
    tokio::join!(handle(&rig, message), change);
    assert_eq!(rig.receiver.count(), 0);
}

#[tokio::test(start_paused = true)]
async fn a_message_that_is_over_a_second_early_goes_back_to_the_queue() {
    let rig = Rig::new();
    rig.add(json!({"delaySeconds": 2})).await;
    let start = rig.now();
    handle(&rig, &messages(&rig)[0]).await;
    assert_eq!((rig.now(), rig.receiver.count(), messages(&rig)[0].delay_seconds), (start, 0, 2));
}

#[tokio::test(start_paused = true)]
async fn the_wake_up_of_a_retry_does_not_wait_for_the_slow_calls_of_its_batch() {
    let rig = Rig::new();
    let replies = [("/fails", 500.into()), ("/slow", Reply::after(10))];
    for (path, reply) in replies {
        rig.schedule(json!({"callbackUrl": rig.receiver.script(path, [reply])})).await;
    }
    let message = &messages(&rig)[0];
    let meanwhile = async {
        tokio::time::sleep(Duration::from_secs(2)).await;
        messages(&rig).len()
    };
    assert_eq!(tokio::join!(handle(&rig, message), meanwhile).1, 1);
}
