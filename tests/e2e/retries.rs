//! Time passing, on the real binary's movable clock: retries, retention, restarts and dead workers.

use ringback_engine::{Clock, SystemClock};
use ringback_test_support::*;

/// Moves the clock to each retry in turn, and returns the waits in seconds after each failed attempt.
async fn waits(service: &Process, path: &str, pointer: &str, attempts: usize) -> Vec<i64> {
    let mut waits = Vec::new();
    for number in 1..attempts {
        let found = service.until(path, &format!("{pointer}/attemptCount"), number).await;
        let next = &found.pointer(pointer).unwrap()["nextAttemptAtUtc"];
        let history = match found.pointer(&format!("{pointer}/attempts")) {
            Some(attempts) => attempts.as_array().unwrap().clone(),
            None => service.all(&format!("{path}/attempts")).await,
        };
        let last = &history[number - 1];
        let ended = instant(&last["startedAtUtc"]).millis() + last["durationMs"].as_i64().unwrap();
        waits.push((instant(next).millis() - ended + 500) / 1000);
        service.post("/dev/clock", json!({"toUtc": next})).await.is(200);
    }
    waits
}

#[tokio::test]
async fn a_job_waits_1_2_4_up_to_60_minutes_and_is_dead_lettered_after_max_retries_attempts() {
    let service = Process::dev().await;
    let receiver = Receiver::on_loopback().await;
    let url = receiver.script("/down", [Reply::saying(500, "no luck")]);
    let created = service
        .post("/scheduled-jobs", json!({"callbackUrl": url, "maxRetries": 9, "correlationId": "order-1"}))
        .await
        .is(201);
    let job = Api::path_of(&created);
    assert_eq!(waits(&service, &job, "", 9).await, [1, 2, 4, 8, 16, 32, 60, 60].map(|minutes| minutes * 60));

    let dead = service.until(&job, "/status", "DeadLetter").await;
    assert_has(
        &dead,
        json!({"attemptCount": 9, "lastStatusCode": 500, "nextAttemptAtUtc": null, "fireAtUtc": created["fireAtUtc"]}),
    );
    assert_eq!(dead["lastError"]["code"], "http_status");
    let attempts = service.all(&format!("{job}/attempts?limit=4")).await;
    assert_eq!(column(&attempts, "number"), json!([1, 2, 3, 4, 5, 6, 7, 8, 9]));
    assert_eq!(column(&attempts[5..], "responseExcerpt"), json!([null, "no luck", "no luck", "no luck"]));

    service.advance(DAY).await;
    service
        .until(&service.schedule(json!({"callbackUrl": receiver.url("/after")})).await, "/status", "Done")
        .await;
    let numbers: Vec<_> =
        receiver.calls().iter().map(|call| call.header("ringback-attempt").to_owned()).collect();
    assert_eq!(numbers, ["1", "2", "3", "4", "5", "6", "7", "8", "9", "1"]);

    let all_logged = async || Some(service.logged("attempt")).filter(|lines| lines.len() == 10);
    let lines = eventually("a line for each attempt", all_logged).await;
    assert_has(
        &lines[8],
        json!({"jobId": created["id"], "correlationId": "order-1", "attempt": 9, "statusCode": 500}),
    );
    assert_has(
        &service.logged("dead letter")[0],
        json!({"level": "ERROR", "jobId": created["id"], "correlationId": "order-1"}),
    );
}

#[tokio::test]
async fn an_event_gets_six_attempts_and_then_silence() {
    let service = Process::dev().await;
    let receiver = Receiver::on_loopback().await;
    let endpoint = service.post("/endpoints", json!({"url": receiver.script("/down", [503])})).await.is(201);
    let envelope = service.post("/events", json!({"event": "invoice.paid", "data": {"n": 1}})).await;
    let event = format!("/events/{}", text(&envelope.is(202)["event_id"]));
    assert_eq!(waits(&service, &event, "/deliveries/0", 6).await, [5, 30, 120, 600, 3600]);
    service.until(&event, "/deliveries/0/status", "failed").await;

    service.advance(7 * DAY).await;
    service
        .until(&service.schedule(json!({"callbackUrl": receiver.url("/after")})).await, "/status", "Done")
        .await;
    assert_eq!(receiver.count(), 7);
    for (number, call) in (1..).zip(&receiver.calls()[..6]) {
        assert_eq!((call.header("x-ringback-attempt"), &call.body), (&*format!("{number}"), &envelope.text));
        assert!(call.verifies(text(&endpoint["secret"])));
    }
}

#[tokio::test]
async fn a_retry_long_after_has_the_same_identity_and_a_real_timestamp() {
    let service = Process::dev().await;
    let receiver = Receiver::on_loopback().await;
    let secret = service.signing_secret().await;
    let job = service
        .schedule(json!({"callbackUrl": receiver.script("/flaky", [500, 200]), "payload": {"n": 1}}))
        .await;
    service.until(&job, "/attemptCount", 1).await;
    let signed_at = |call: &Call| call.header("webhook-timestamp").parse::<i64>().unwrap();
    let first = signed_at(&receiver.call(1).await);
    eventually("the next real second", async || (SystemClock.real().seconds() > first).then_some(())).await;
    service.advance(HOUR).await;
    assert_has(&service.until(&job, "/status", "Done").await, json!({"attemptCount": 2, "lastError": null}));

    let calls = receiver.calls();
    for name in ["webhook-id", "ringback-idempotency-key", "ringback-scheduled-at"] {
        assert_eq!(calls[0].header(name), calls[1].header(name));
    }
    assert!(signed_at(&calls[1]) > first);
    // The verifier refuses a timestamp five minutes from the real time, and the service's clock is an hour ahead.
    assert!(calls.iter().all(|call| call.verifies(&secret) && call.body == r#"{"n":1}"#));
}

#[tokio::test]
async fn a_finished_job_vanishes_after_30_days_and_an_unfinished_one_never() {
    let service = Process::dev().await;
    let receiver = Receiver::on_loopback().await;
    let done = service.schedule(json!({"callbackUrl": receiver.url("/")})).await;
    let waiting =
        service.schedule(json!({"callbackUrl": receiver.url("/"), "delaySeconds": 400 * DAY})).await;
    service.until(&done, "/status", "Done").await;

    service.advance(30 * DAY - 10 * MINUTE).await;
    assert_eq!(service.all("/scheduled-jobs").await.len(), 2);
    service.advance(10 * MINUTE).await;
    service.get(&done).await.problem(404, "not_found");
    service.get(&format!("{done}/attempts")).await.problem(404, "not_found");
    service.advance(300 * DAY).await;
    assert_eq!(service.all("/scheduled-jobs").await.iter().map(Api::path_of).collect::<Vec<_>>(), [waiting]);
}

#[tokio::test]
async fn jobs_and_the_moved_clock_survive_a_restart() {
    let service = Process::dev().await;
    let receiver = Receiver::on_loopback().await;
    service.advance(DAY).await;
    // The first was in the queue that is lost, and the second is yet to be found by the poller.
    let soon = service.schedule(json!({"callbackUrl": receiver.url("/soon"), "delaySeconds": 100})).await;
    let later = service.schedule(json!({"callbackUrl": receiver.url("/later"), "delaySeconds": HOUR})).await;
    let before = instant(&service.read("/dev/clock").await["nowUtc"]);

    let service = service.kill_and_restart().await;
    assert!(instant(&service.read("/dev/clock").await["nowUtc"]) >= before);
    service.post("/dev/clock", json!({"toUtc": service.read(&soon).await["fireAtUtc"]})).await.is(200);
    service.until(&soon, "/status", "Done").await;
    assert_eq!(service.read(&later).await["status"], "Pending");
    service.advance(HOUR).await;
    service.until(&later, "/status", "Done").await;
    assert_eq!(receiver.count(), 2);
}

#[tokio::test]
async fn a_call_cut_off_by_a_killed_worker_is_made_again_and_not_counted() {
    let service = Process::dev().await;
    let receiver = Receiver::on_loopback().await;
    let url = receiver.script("/slow", [Reply::held(200), 200.into()]);
    let job = service.schedule(json!({"callbackUrl": url, "maxRetries": 1, "timeoutSeconds": 120})).await;
    let first = receiver.call(1).await;

    let service = service.kill_and_restart().await;
    assert_eq!(service.read(&job).await["status"], "Firing");
    service.advance(120 + 3 * MINUTE).await;
    assert_eq!(service.until(&job, "/status", "Done").await["attemptCount"], 1);
    let second = receiver.call(2).await;
    assert_eq!(second.header("ringback-idempotency-key"), first.header("ringback-idempotency-key"));
    assert_eq!(second.header("ringback-attempt"), "1");
}

#[tokio::test]
async fn moving_the_clock_past_a_live_calls_lease_does_not_repeat_it() {
    let service = Process::dev().await;
    let receiver = Receiver::on_loopback().await;
    let job = service
        .schedule(json!({"callbackUrl": receiver.script("/slow", [Reply::held(200)]), "timeoutSeconds": 120}))
        .await;
    receiver.call(1).await;
    service.advance(HOUR).await;
    service
        .until(&service.schedule(json!({"callbackUrl": receiver.url("/after")})).await, "/status", "Done")
        .await;
    receiver.release();
    service.until(&job, "/status", "Done").await;
    assert_eq!(receiver.count(), 2);
}

#[tokio::test]
async fn a_series_ended_during_a_call_stays_ended_after_a_restart() {
    for (answer, status) in [(Some(200), "Done"), (Some(500), "Cancelled"), (None, "Cancelled")] {
        let service = Process::dev().await;
        let receiver = Receiver::on_loopback().await;
        let url = receiver.script("/slow", [Reply::held(answer.unwrap_or(200))]);
        let request = json!({"callbackUrl": url, "recurrenceSeconds": 60, "timeoutSeconds": 120});
        let job = service.post("/scheduled-jobs", request).await.is(201);
        receiver.call(1).await;
        service.delete(&format!("/series/{}", text(&job["seriesId"]))).await.is(200);
        if answer.is_some() {
            receiver.release();
            service.until(&Api::path_of(&job), "/status", status).await;
        }

        let service = service.kill_and_restart().await;
        service.advance(HOUR).await;
        service.until(&Api::path_of(&job), "/status", status).await;
        assert_eq!((service.all("/scheduled-jobs").await.len(), receiver.count()), (1, 1));
    }
}

#[tokio::test]
async fn the_clock_moves_only_forward_and_only_for_the_operator() {
    let service = Process::dev().await;
    service
        .post("/dev/clock", json!({"toUtc": "2020-01-01T00:00Z"}))
        .await
        .refuses("toUtc", "only moves forward");
    service.post("/dev/clock", json!({"advanceSeconds": -1})).await.refuses("advanceSeconds", "from 0");
    service.act("/dev/clock").await.refuses("advanceSeconds", "toUtc");
    let key =
        service.post("/api-keys", json!({"scopes": ["read", "write", "endpoints", "manage"]})).await.is(201);
    service.with_key(text(&key["key"])).get("/dev/clock").await.problem(403, "forbidden");
}
