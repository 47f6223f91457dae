//! Ordered queues.

use std::time::Duration;

use super::*;

#[tokio::test(start_paused = true)]
async fn a_key_has_one_call_at_a_time_in_order_with_no_wait_between_them() {
    let rig = ordered().await;
    rig.receiver.script("/hook", [Reply::after(1)]);
    let interleaved: Vec<_> =
        names("a", 60).into_iter().zip(names("b", 60)).flat_map(<[_; 2]>::from).collect();
    add_batches(&rig, &interleaved, json!({})).await;
    assert_eq!(rig.read("/queues/q").await["held"], 118);
    rig.run_for(65).await;

    for key in ["a", "b"] {
        assert_eq!(received_of(&rig, key), names(key, 60));
        let calls: Vec<_> =
            rig.receiver.calls().into_iter().filter(|call| call.body.starts_with(key)).collect();
        let gaps = Duration::from_secs(1)..Duration::from_millis(1020);
        assert!(calls.windows(2).all(|pair| gaps.contains(&(pair[1].at - pair[0].at))));
    }
    assert_eq!(rig.read("/queues/q").await["held"], 0);
    assert_keys_are_idle(&rig);
}

#[tokio::test(start_paused = true)]
async fn a_retry_holds_up_its_key_and_no_other_and_a_dead_letter_lets_it_go_on() {
    let rig = ordered().await;
    let head =
        add(&rig, "a1", json!({"callbackUrl": rig.receiver.script("/down", [500]), "maxRetries": 2})).await;
    let [second, _] = add_each(&rig, ["a2", "b1"]).await;
    rig.schedule(rig.job(json!({"queue": "q", "body": "no key"}))).await;
    rig.run_for(30).await;
    assert_eq!((received_of(&rig, "a"), received(&rig).len()), (vec!["a1".to_owned()], 3));
    assert_eq!(held_by(&rig, &head).await, Value::Null);
    assert_has(
        &rig.read(&second).await,
        json!({"status": "Pending", "attemptCount": 0, "heldBy": {"kind": "order", "name": "q"}}),
    );
    let totals = rig.run_for(200).await;
    assert_eq!(received_of(&rig, "a"), ["a1", "a1", "a2"]);
    assert!(totals.lateness_ms.is_empty(), "waiting for a turn is not lateness");

    add_failing_once(&rig, "a3").await;
    add(&rig, "a4", json!({})).await;
    assert_eq!(rig.act(&format!("{head}/replay")).await.is(201)["heldBy"]["kind"], "order");
    rig.run_for(90).await;
    assert_eq!(received_of(&rig, "a")[3..], ["a3", "a3", "a4", "a1"]);
}

#[tokio::test(start_paused = true)]
async fn delayed_jobs_take_their_place_when_they_are_woken() {
    let rig = ordered().await;
    rig.receiver.script("/hook", [Reply::after(1)]);
    add_batches(&rig, &names("a", 40), json!({"delaySeconds": 10})).await;
    add(&rig, "a first", json!({})).await;
    rig.run_for(12).await;
    add(&rig, "a last", json!({})).await;
    rig.run_for(45).await;
    assert_eq!(
        received(&rig),
        [vec!["a first".to_owned()], names("a", 40), vec!["a last".to_owned()]].concat()
    );
    assert!(rig.receiver.calls().windows(2).all(|pair| pair[1].at - pair[0].at >= Duration::from_secs(1)));
    assert_keys_are_idle(&rig);
}

#[tokio::test(start_paused = true)]
async fn cancelled_and_erased_jobs_are_passed_over_however_many_they_are() {
    let rig = ordered().await;
    let head = add_failing_once(&rig, "a head").await;
    add_batches(&rig, &names("a", 70), json!({})).await;
    add(&rig, "a last", json!({"name": "kept"})).await;
    rig.run_for(1).await;
    let others = rig.all("/scheduled-jobs").await.into_iter().filter(|job| job["name"].is_null());
    for path in others.map(|job| Api::path_of(&job)).filter(|path| *path != head) {
        rig.delete(&path).await.is(200);
        rig.act(&format!("{path}/erase")).await.is(204);
    }
    assert_eq!(rig.read("/queues/q").await["held"], 1);
    rig.delete(&head).await.is(200);
    rig.run_for(1).await;
    assert_eq!(received(&rig), ["a head", "a last"]);
    assert_keys_are_idle(&rig);
}

#[tokio::test(start_paused = true)]
async fn only_a_patch_that_postpones_a_job_gives_its_place_up() {
    let rig = ordered().await;
    let head = add_failing_once(&rig, "a1").await;
    let [postponed, moved, due_now, _] = add_each(&rig, ["a2", "a3", "a4", "a5"]).await;
    rig.run_for(1).await;
    assert_eq!(rig.patch(&postponed, json!({"delaySeconds": 5})).await.is(200)["heldBy"], Value::Null);
    rig.patch(&moved, json!({"callbackUrl": "https://other.test/", "expiresAfterSeconds": 600}))
        .await
        .is(200);
    rig.patch(&due_now, json!({"delaySeconds": 0})).await.is(200);
    rig.act(&format!("{due_now}/run")).await.is(200);
    rig.patch(&head, json!({"delaySeconds": 20})).await.is(200);
    rig.run_for(10).await;
    assert_eq!(received(&rig), ["a1"]);
    rig.run_for(15).await;
    assert_eq!(received(&rig), ["a1", "a1", "a3", "a4", "a5", "a2"]);

    let head = add_failing_once(&rig, "b1").await;
    add(&rig, "b2", json!({})).await;
    rig.run_for(1).await;
    rig.patch(&head, json!({"delaySeconds": 600})).await.is(200);
    rig.run_for(1).await;
    assert_eq!(received_of(&rig, "b"), ["b1", "b2"]);
}

#[tokio::test(start_paused = true)]
async fn pausing_a_series_gives_its_place_up_but_not_during_its_call() {
    let rig = ordered().await;
    let series = async |name, url: String| {
        let path = add(&rig, name, json!({"recurrenceSeconds": 3600, "callbackUrl": url})).await;
        format!("/series/{}", text(&rig.read(&path).await["seriesId"]))
    };
    let calling = series("a1", rig.receiver.script("/held", [Reply::held(500), 200.into()])).await;
    let waiting = series("a2", rig.receiver.url("/hook")).await;
    let last = add(&rig, "a3", json!({})).await;
    rig.during_call(async {
        rig.act(&format!("{calling}/pause")).await.is(200);
        rig.act(&format!("{waiting}/pause")).await.is(200);
        assert_eq!(held_by(&rig, &last).await["kind"], "order");
    })
    .await;
    rig.run_for(100).await;
    assert_eq!(received(&rig), ["a1", "a3"]);
    assert_keys_are_idle(&rig);
    add_failing_once(&rig, "a4").await;
    rig.act(&format!("{calling}/resume")).await.is(200);
    rig.run_for(90).await;
    assert_eq!(received(&rig)[2..], ["a4", "a4", "a1"]);
}

#[tokio::test(start_paused = true)]
async fn a_job_expires_on_time_however_far_back_it_waits() {
    let rig = ordered().await;
    let retry =
        json!({"callbackUrl": rig.receiver.script("/down", [500]), "retry": {"waitsSeconds": [3600]}});
    add(&rig, "a head", retry).await;
    add_batches(&rig, &names("a", 300), json!({})).await;
    let expiring = add(&rig, "a expiring", json!({"expiresAfterSeconds": 40})).await;
    let patched = add(&rig, "a patched", json!({})).await;
    rig.patch(&patched, json!({"expiresAfterSeconds": 10})).await.is(200);
    rig.run_for(12).await;
    assert_eq!(rig.read(&patched).await["lastError"]["code"], "expired");
    assert_eq!(rig.read(&expiring).await["status"], "Pending");
    rig.run_for(30).await;
    assert_eq!(rig.read(&expiring).await["lastError"]["code"], "expired");
    assert_eq!(received(&rig), ["a head"]);
}

#[tokio::test(start_paused = true)]
async fn replacing_a_timer_moves_it_to_the_back_of_its_own_line() {
    let rig = ordered().await;
    for name in ["a1", "a2"] {
        assert_eq!(rig.put("/timers/t", job(&rig, name, json!({}))).await.is(200)["heldBy"], Value::Null);
    }
    add(&rig, "a3", json!({})).await;
    for name in ["a4", "a5"] {
        assert_eq!(rig.put("/timers/t", job(&rig, name, json!({}))).await.is(200)["heldBy"]["kind"], "order");
    }
    rig.run_for(1).await;
    assert_eq!(received(&rig), ["a3", "a5"]);
    assert_keys_are_idle(&rig);
}

#[tokio::test(start_paused = true)]
async fn dead_letters_are_replayed_oldest_first() {
    let rig = ordered().await;
    rig.receiver.script("/hook", [500]);
    add_batches(&rig, &names("a", 40), json!({"maxRetries": 1})).await;
    rig.run_for(1).await;
    rig.receiver.script("/hook", [200]);
    assert_eq!(rig.post("/scheduled-jobs/replay", json!({})).await.is(200)["replayed"], 40);
    rig.run_for(1).await;
    assert_eq!(received(&rig)[40..], names("a", 40));
}

#[tokio::test(start_paused = true)]
async fn deleting_the_queue_lets_go_of_what_waits_behind_a_retry() {
    let rig = ordered().await;
    add_failing_once(&rig, "a head").await;
    add_batches(&rig, &names("a", 300), json!({})).await;
    rig.run_for(1).await;
    rig.delete("/queues/q").await.is(200);
    rig.run_for(5).await;
    assert_eq!(rig.receiver.count(), 301);

    // The retry is under whichever queue has the name by then.
    rig.put("/queues/q", json!({"ordered": true, "paused": true})).await.is(200);
    add(&rig, "a new", json!({})).await;
    rig.run_for(90).await;
    rig.patch("/queues/q", json!({"paused": false})).await.is(200);
    rig.run_for(5).await;
    assert_eq!(received(&rig)[301..], ["a new", "a head"]);
    assert_keys_are_idle(&rig);
}

#[tokio::test(start_paused = true)]
async fn a_rate_spaces_the_calls_of_an_ordered_key() {
    let rig = rig_with(json!({"ordered": true, "maxPerSecond": 0.2})).await;
    add_batches(&rig, &names("a", 5), json!({})).await;
    rig.run_for(25).await;
    assert_eq!(received(&rig), names("a", 5));
    assert!(
        rig.receiver.calls().windows(2).all(|pair| (pair[1].at - pair[0].at).as_millis().abs_diff(5000) <= 1)
    );
    assert_keys_are_idle(&rig);
}

#[tokio::test]
async fn order_survives_being_killed_under_load() {
    let receiver = Receiver::on_loopback().await;
    let mut service = Process::dev().await;
    service.put("/queues/q", json!({"ordered": true})).await.is(200);
    let keys = ["a", "b", "c", "d", "e"];
    for round in 0..4 {
        let job = |number: usize| {
            let key = keys[number % 5];
            json!({"callbackUrl": receiver.url(&format!("/{key}")), "queue": "q", "queueKey": key, "payload": number / 5})
        };
        let jobs: Vec<_> = (round * 100..round * 100 + 100).map(job).collect();
        service.patch("/queues/q", json!({"paused": true})).await.is(200);
        service.post("/scheduled-jobs/batch", json!({"jobs": jobs})).await.is(201);
        service.patch("/queues/q", json!({"paused": false})).await.is(200);
        receiver.call(receiver.count() + 20).await;
        service = service.kill_and_restart().await;
        // The leases of the calls that were cut off run out.
        service.advance(2 * MINUTE).await;
    }
    eventually("all jobs to be done", async || {
        service.advance(2 * MINUTE).await;
        (service.all("/scheduled-jobs?status=Done&limit=100").await.len() == 400).then_some(())
    })
    .await;
    for key in keys {
        let calls = receiver.calls().into_iter().filter(|call| call.target == format!("/{key}"));
        let mut numbers: Vec<_> = calls.map(|call| call.json().as_u64().unwrap()).collect();
        numbers.dedup();
        assert_eq!(numbers, (0..80).collect::<Vec<_>>(), "{key}");
    }
}

#[tokio::test]
async fn a_turn_that_comes_while_the_first_wake_up_is_still_being_handled_is_not_lost() {
    let receiver = Receiver::on_loopback().await;
    let service = Process::dev().await;
    service.put("/queues/q", json!({"ordered": true})).await.is(200);
    let job = |key, url| json!({"callbackUrl": url, "queue": "q", "queueKey": key, "delaySeconds": 3600, "timeoutSeconds": 300});
    let mut jobs = vec![job("a", receiver.url("/a")); 5];
    jobs.push(job("b", receiver.script("/b", [Reply::held(200)])));
    service.post("/scheduled-jobs/batch", json!({"jobs": jobs})).await.is(201);
    let woken = async {
        receiver.call(6).await;
        receiver.release();
    };
    tokio::join!(service.advance(HOUR), woken);
    assert_eq!(service.logged("overdue work was enqueued again"), [] as [Value; 0]);
}
