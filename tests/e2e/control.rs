//! Changing, running and replaying jobs.

use futures::future::join_all;
use ringback_test_support::*;

#[tokio::test(start_paused = true)]
async fn patch_changes_only_what_it_names_and_only_while_pending() {
    let rig = Rig::new();
    let job = rig.add(json!({"name": "kept", "delaySeconds": HOUR, "payload": 1})).await;
    let changed = rig.patch(&job, json!({"delaySeconds": 10, "body": "two", "name": null})).await.is(200);
    assert_has(
        &changed,
        json!({"name": "kept", "fireAtUtc": "2027-01-04T00:00:10Z", "payload": null, "body": "two"}),
    );
    rig.patch(&job, json!({"cron": "@daily"})).await.refuses("cron", "belongs to a series");
    rig.patch(&job, json!({"callbackUrl": "http://10.0.0.1/"})).await.refuses("callbackUrl", "private");
    rig.advance(10).await;
    rig.advance(HOUR).await;
    assert_eq!(rig.receiver.calls().iter().map(|call| &call.body).collect::<Vec<_>>(), ["two"]);
    rig.patch(&job, json!({"name": "late"})).await.problem(409, "wrong_state");
}

#[tokio::test(start_paused = true)]
async fn patch_cannot_pass_a_series_end_or_leave_no_attempt() {
    let rig = Rig::new();
    rig.receiver.script("/hook", [500]);
    let job = rig.add(json!({"recurrenceSeconds": 60, "endAtUtc": "2027-01-04T01:00Z"})).await;
    rig.deliver().await;
    rig.patch(&job, json!({"delaySeconds": HOUR + 1})).await.refuses("delaySeconds", "`endAtUtc`");
    rig.patch(&job, json!({"maxRetries": 1})).await.refuses("maxRetries", "has had 1");
    rig.patch(&job, json!({"fireAtUtc": "2027-01-04T01:00Z", "maxRetries": 2})).await.is(200);
}

#[tokio::test(start_paused = true)]
async fn a_cancel_with_fields_is_refused() {
    let rig = Rig::new();
    let job = rig.add(json!({"delaySeconds": HOUR})).await;
    rig.send("DELETE", &job, r#"{"dryRun": true}"#).await.refuses("dryRun", "not known");
    assert_eq!(rig.read(&job).await["status"], "Pending");
    rig.send("DELETE", &job, "{}").await.is(200);
}

#[tokio::test(start_paused = true)]
async fn stored_headers_stay_on_their_origin() {
    let rig = Rig::new();
    let with_token = json!({"delaySeconds": 60, "headers": {"X-Token": "hush"}});
    let stays = rig.add(with_token.clone()).await;
    let leaves = rig.add(with_token).await;
    let as_read = json!({"X-Token": "[redacted]", "X-New": "1"});
    rig.patch(&stays, json!({"callbackUrl": rig.receiver.url("/other"), "headers": as_read})).await.is(200);
    let elsewhere = json!({"callbackUrl": "https://elsewhere.test/", "delaySeconds": 61});
    rig.patch(&leaves, merged(elsewhere.clone(), json!({"headers": as_read})))
        .await
        .refuses("headers.X-Token", "real one");
    assert_eq!(rig.patch(&leaves, elsewhere).await.is(200)["headers"], json!({}));

    rig.advance(60).await;
    rig.advance(1).await;
    let calls = rig.receiver.calls();
    assert_eq!((calls[0].header("x-token"), calls[0].header("x-new")), ("hush", "1"));
    assert!(!calls[1].headers.contains_key("x-token"));
}

#[tokio::test(start_paused = true)]
async fn run_fires_a_pending_job_now_and_a_retry_without_moving_its_time() {
    let rig = Rig::new();
    rig.receiver.script("/hook", [500, 200]);
    let job = rig.add(json!({"delaySeconds": DAY})).await;
    let run = format!("{job}/run");
    let keyed = rig.with("idempotency-key", "k");
    for _ in 0..2 {
        keyed.act(&run).await.is(200);
        rig.advance(1).await;
    }
    assert_eq!(rig.receiver.count(), 1);
    rig.act(&run).await.is(200);
    rig.deliver().await;
    assert_has(
        &rig.read(&job).await,
        json!({"status": "Done", "attemptCount": 2, "fireAtUtc": "2027-01-04T00:00:00Z"}),
    );
    rig.act(&run).await.problem(409, "wrong_state");
}

#[tokio::test(start_paused = true)]
async fn running_an_occurrence_makes_an_extra_job_and_leaves_the_series_alone() {
    let rig = Rig::new();
    let job =
        rig.add(json!({"scheduleTimes": ["10:00"], "idempotencyKey": "K", "body": "x".repeat(5000)})).await;
    let before = rig.read(&job).await;
    assert_has(
        &rig.act(&format!("{job}/run")).await.is(201),
        json!({"seriesId": null, "scheduleTimes": null}),
    );
    rig.deliver().await;
    let call = rig.receiver.call(1).await;
    assert!(
        call.body.len() == 5000 && call.header("ringback-idempotency-key") != "K",
        "a receiver must not take it for the occurrence"
    );
    assert_eq!(rig.read(&job).await, before);
}

#[tokio::test(start_paused = true)]
async fn a_replay_is_a_new_job_with_the_originals_identity() {
    let rig = Rig::new();
    rig.signing_secret().await;
    let original =
        rig.post("/scheduled-jobs", rig.job(json!({"headers": {"X-Token": "hush"}}))).await.is(201);
    let mut job = original.clone();
    rig.act(&format!("{}/replay", Api::path_of(&job))).await.problem(409, "wrong_state");
    for _ in 0..2 {
        rig.advance(HOUR).await;
        let replay = rig.act(&format!("{}/replay", Api::path_of(&job))).await.is(201);
        assert_has(
            &replay,
            json!({"replayOf": job["id"], "status": "Pending", "idempotencyKey": original["id"]}),
        );
        job = replay;
    }
    rig.deliver().await;
    let call = rig.receiver.call(3).await;
    assert_eq!(
        ["webhook-id", "ringback-job-id", "x-token"].map(|name| call.header(name)),
        [text(&original["id"]), text(&job["id"]), "hush"]
    );
}

#[tokio::test(start_paused = true)]
async fn bulk_replay_leaves_out_what_should_not_be_sent_again() {
    let rig = Rig::new();
    rig.receiver.script("/hook", [500]);
    let failing = |name: &str, more: Value| rig.job(merged(json!({"name": name, "maxRetries": 1}), more));
    rig.schedule(failing("plain", json!({}))).await;
    rig.schedule(failing("other host", json!({"callbackUrl": "https://other.test/hook"}))).await;
    rig.schedule(failing("expired", json!({"expiresAfterSeconds": 60}))).await;
    rig.schedule(failing("occurrence", json!({"recurrenceSeconds": DAY}))).await;
    let replayed = rig.schedule(failing("replayed", json!({}))).await;
    for key in ["kept", "replaced", "deleted"] {
        rig.put(&format!("/timers/{key}"), failing(key, json!({}))).await.is(200);
    }
    rig.deliver().await;
    rig.receiver.script("/hook", [200]);
    rig.act(&format!("{replayed}/replay")).await.is(201);
    rig.put("/timers/replaced", rig.job(json!({}))).await.is(200);
    rig.delete("/timers/deleted").await.is(204);
    rig.advance(HOUR).await;

    let bulk = async |selection| rig.post("/scheduled-jobs/replay", selection).await.is(200);
    assert_eq!(bulk(json!({"to": "2027-01-04T00:00Z"})).await["replayed"], 0);
    let answer = bulk(json!({"host": "Receiver.test"})).await;
    assert_has(&answer, json!({"replayed": 2, "skipped": 4, "nextCursor": null}));
    let mut skipped = Vec::new();
    for job in answer["skippedJobs"].as_array().unwrap() {
        let name = rig.read(&Api::path_of(job)).await["name"].take();
        skipped.push(format!("{}: {}", text(&name), text(&job["reason"])));
    }
    skipped.sort();
    assert_eq!(
        skipped,
        ["deleted: timer_gone", "expired: expired", "occurrence: in_series", "replaced: timer_gone"]
    );
    let mut pending = rig.all("/scheduled-jobs?from=2027-01-04T01:00Z&to=2027-01-04T02:00Z").await;
    pending.sort_by_key(|job| job["name"].to_string());
    assert_eq!(column(&pending, "name"), json!(["kept", "plain"]));
    assert_eq!(rig.act("/scheduled-jobs/replay").await.is(200)["replayed"], 1);
    assert_eq!(bulk(json!({})).await["replayed"], 0);
}

#[tokio::test(start_paused = true)]
async fn bulk_replay_selects_a_failed_replay_by_its_original() {
    let rig = Rig::new();
    rig.receiver.script("/hook", [500]);
    rig.add(json!({"maxRetries": 1, "expiresAfterSeconds": 100})).await;
    for key in ["kept", "deleted"] {
        rig.put(&format!("/timers/{key}"), rig.job(json!({"maxRetries": 1}))).await.is(200);
    }
    rig.advance(90).await;
    assert_eq!(rig.act("/scheduled-jobs/replay").await.is(200)["replayed"], 3);
    rig.advance(1).await;
    rig.delete("/timers/deleted").await.is(204);
    rig.advance(90).await;
    assert_eq!(rig.act("/scheduled-jobs/replay").await.is(200)["replayed"], 1);
    assert_eq!(column(&rig.all("/scheduled-jobs?status=Pending").await, "correlationId"), json!(["kept"]));
}

#[tokio::test(start_paused = true)]
async fn bulk_replay_pages_to_an_end_even_if_the_replays_fail_and_the_requests_race() {
    let rig = Rig::new();
    rig.receiver.script("/hook", [500]);
    for _ in 0..2 {
        rig.post("/scheduled-jobs/batch", json!({"jobs": vec![rig.job(json!({"maxRetries": 1})); 55]}))
            .await
            .is(201);
    }
    rig.advance(1).await;
    let keyed = rig.with("idempotency-key", "k");
    let answers = join_all([0, 1].map(|_| keyed.act("/scheduled-jobs/replay"))).await;
    let first = answers[0].is(200);
    assert_eq!((&first["replayed"], &answers[1].is(200)), (&json!(100), &first));
    rig.advance(1).await;
    let second = rig.post("/scheduled-jobs/replay", json!({"cursor": first["nextCursor"]})).await.is(200);
    assert_has(&second, json!({"replayed": 10, "skipped": 0, "nextCursor": null}));
    rig.deliver().await;
    assert_eq!(rig.receiver.count(), 220);
}
