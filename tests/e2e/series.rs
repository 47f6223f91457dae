//! Series, from their first occurrence to their end.

use ringback_test_support::*;

/// Starts a series, and returns its path.
pub async fn start(rig: &Rig, fields: Value) -> String {
    format!("/series/{}", text(&rig.post("/scheduled-jobs", rig.job(fields)).await.is(201)["seriesId"]))
}

pub async fn occurrences(rig: &Rig, series: &str) -> Vec<Value> {
    rig.all(&series.replace("/series/", "/scheduled-jobs?seriesId=")).await
}

#[tokio::test(start_paused = true)]
async fn what_fires_is_what_the_preview_said_across_a_clock_change() {
    let rig = Rig::new();
    let timing = json!({"scheduleTimes": ["02:30", "15:00"], "scheduleDaysOfWeek": [0, 1], "fireAtUtc": "2027-03-22T12:00Z", "maxOccurrences": 4});
    let preview = rig.post("/schedules/preview", timing.clone()).await.is(200)["occurrences"]
        .as_array()
        .unwrap()
        .clone();
    let local = [
        "2027-03-22T15:00:00+01:00",
        "2027-03-28T03:00:00+02:00",
        "2027-03-28T15:00:00+02:00",
        "2027-03-29T02:30:00+02:00",
    ];
    assert_eq!(column(&preview, "local"), json!(local));
    assert!(rig.all("/series").await.is_empty());

    let series = start(&rig, merged(timing, json!({"idempotencyKey": "K"}))).await;
    for (count, expected) in preview.iter().enumerate() {
        assert_has(
            &rig.read(&series).await,
            json!({"status": "Active", "timeZone": "Europe/Rome", "nextFireAtUtc": expected["fireAtUtc"]}),
        );
        rig.advance(instant(&expected["fireAtUtc"]).since(rig.now()).as_secs() - 1).await;
        assert_eq!(rig.receiver.count(), count);
        rig.advance(1).await;
    }
    let sent = |name| json!(rig.receiver.calls().iter().map(|call| call.header(name)).collect::<Vec<_>>());
    assert_eq!(sent("ringback-scheduled-at"), column(&preview, "fireAtUtc"));
    assert_eq!(sent("ringback-idempotency-key"), json!(["K", "K:2", "K:3", "K:4"]));
    assert_eq!(column(&occurrences(&rig, &series).await, "occurrenceNumber"), json!([1, 2, 3, 4]));
    assert_has(
        &rig.read(&series).await,
        json!({"status": "Ended", "currentJobId": null, "nextFireAtUtc": null}),
    );
    rig.jump(30 * DAY);
    rig.get(&series).await.problem(404, "not_found");
}

#[tokio::test(start_paused = true)]
async fn a_series_goes_on_after_a_dead_letter_with_no_drift_and_no_overlap() {
    let rig = Rig::new();
    rig.receiver.script("/hook", [500]);
    let series =
        start(&rig, json!({"recurrenceSeconds": 100, "maxRetries": 3, "body": "x".repeat(5000)})).await;
    rig.deliver().await;
    rig.advance(60).await;
    assert_eq!(occurrences(&rig, &series).await.len(), 1);
    rig.advance(120).await;
    let jobs = occurrences(&rig, &series).await;
    assert_eq!(column(&jobs, "status"), json!(["DeadLetter", "Pending"]));
    assert_eq!(jobs[1]["fireAtUtc"], "2027-01-04T00:03:20Z");
    assert_eq!(rig.read(&Api::path_of(&jobs[1])).await["body"], "x".repeat(5000));
}

#[tokio::test(start_paused = true)]
async fn after_an_outage_the_overdue_occurrence_fires_once() {
    let rig = Rig::new();
    let series = start(&rig, json!({"recurrenceSeconds": 60, "delaySeconds": 60})).await;
    rig.advance(10 * MINUTE + 30).await;
    assert_eq!(
        (rig.receiver.count(), text(&rig.read(&series).await["nextFireAtUtc"])),
        (1, "2027-01-04T00:11:00Z")
    );
}

#[tokio::test(start_paused = true)]
async fn a_pause_starts_nothing_and_uses_up_no_occurrence() {
    let rig = Rig::new();
    let series =
        start(&rig, json!({"recurrenceSeconds": 100, "delaySeconds": 100, "maxOccurrences": 1})).await;
    for _ in 0..2 {
        assert_has(
            &rig.act(&format!("{series}/pause")).await.is(200),
            json!({"status": "Paused", "nextFireAtUtc": null}),
        );
    }
    rig.advance(100 * DAY + 50).await;
    assert_has(&occurrences(&rig, &series).await[0], json!({"status": "Pending", "nextAttemptAtUtc": null}));
    assert_eq!(
        (rig.all("/series?status=paused").await.len(), rig.all("/series?status=Active").await.len()),
        (1, 0)
    );

    assert_eq!(rig.act(&format!("{series}/resume")).await.is(200)["nextFireAtUtc"], "2027-04-14T00:01:40Z");
    rig.advance(49).await;
    assert_eq!(rig.receiver.count(), 0);
    rig.advance(1).await;
    assert_eq!(column(&occurrences(&rig, &series).await, "status"), json!(["Done"]));
    rig.act(&format!("{series}/pause")).await.problem(409, "wrong_state");
}

#[tokio::test(start_paused = true)]
async fn a_pause_during_a_call_holds_its_retry() {
    let rig = Rig::new();
    rig.receiver.script("/hook", [Reply::held(500), 200.into()]);
    let series = start(&rig, json!({"recurrenceSeconds": HOUR})).await;
    rig.during_call(rig.act(&format!("{series}/pause"))).await.is(200);
    rig.advance(30 * MINUTE).await;
    assert_eq!(rig.receiver.count(), 1);
    rig.act(&format!("{series}/resume")).await.is(200);
    rig.deliver().await;
    let jobs = occurrences(&rig, &series).await;
    assert_has(&jobs[0], json!({"status": "Done", "attemptCount": 2}));
    assert_eq!(jobs[1]["fireAtUtc"], "2027-01-04T01:00:00Z");
}

#[tokio::test(start_paused = true)]
async fn a_retry_that_expired_during_a_pause_does_not_cost_the_next_slot() {
    let rig = Rig::new();
    rig.receiver.script("/hook", [500, 200]);
    let series = start(&rig, json!({"recurrenceSeconds": HOUR, "expiresAfterSeconds": 600})).await;
    rig.deliver().await;
    rig.act(&format!("{series}/pause")).await.is(200);
    rig.advance(90 * MINUTE).await;
    assert_eq!(rig.act(&format!("{series}/resume")).await.is(200)["nextFireAtUtc"], "2027-01-04T02:00:00Z");
    rig.deliver().await;
    rig.advance(30 * MINUTE).await;
    assert_eq!(column(&occurrences(&rig, &series).await, "status"), json!(["DeadLetter", "Done", "Pending"]));
}

#[tokio::test(start_paused = true)]
async fn resuming_after_the_last_slot_ends_the_series() {
    let rig = Rig::new();
    let series =
        start(&rig, json!({"cron": "@hourly", "timeZone": "UTC", "endAtUtc": "2027-01-04T03:00Z"})).await;
    rig.act(&format!("{series}/pause")).await.is(200);
    rig.advance(DAY).await;
    assert_eq!(rig.act(&format!("{series}/resume")).await.is(200)["status"], "Ended");
    assert_eq!(column(&occurrences(&rig, &series).await, "status"), json!(["Cancelled"]));
}

#[tokio::test(start_paused = true)]
async fn cancelling_the_pending_occurrence_ends_the_series() {
    let rig = Rig::new();
    let series = start(&rig, json!({"recurrenceSeconds": 60})).await;
    rig.deliver().await;
    rig.delete(&format!("/scheduled-jobs/{}", text(&rig.read(&series).await["currentJobId"]))).await.is(200);
    rig.advance(HOUR).await;
    assert_eq!((text(&rig.delete(&series).await.is(200)["status"]), rig.receiver.count()), ("Ended", 1));
}

#[tokio::test(start_paused = true)]
async fn a_series_ended_during_its_call_has_no_retry_and_no_successor() {
    for (answer, status) in [(200, "Done"), (500, "Cancelled")] {
        let rig = Rig::new();
        rig.receiver.script("/hook", [Reply::held(answer)]);
        let series = start(&rig, json!({"recurrenceSeconds": 60})).await;
        assert_eq!(rig.during_call(rig.delete(&series)).await.is(200)["status"], "Ended");
        rig.advance(HOUR).await;
        assert_eq!(
            (column(&occurrences(&rig, &series).await, "status"), rig.receiver.count()),
            (json!([status]), 1)
        );
    }
}

#[tokio::test(start_paused = true)]
async fn patch_changes_one_occurrence_and_not_the_next() {
    let rig = Rig::new();
    let job = rig.add(json!({"recurrenceSeconds": HOUR, "delaySeconds": HOUR, "payload": "usual"})).await;
    rig.patch(&job, json!({"delaySeconds": 90 * MINUTE, "payload": "special"})).await.is(200);
    for _ in 0..4 {
        rig.advance(30 * MINUTE).await;
    }
    let calls: Vec<_> = rig
        .receiver
        .calls()
        .iter()
        .map(|call| json!([call.header("ringback-scheduled-at"), call.json()]))
        .collect();
    assert_eq!(calls, [json!(["2027-01-04T01:30:00Z", "special"]), json!(["2027-01-04T02:00:00Z", "usual"])]);
}

#[tokio::test(start_paused = true)]
async fn an_occurrence_that_is_brought_forward_does_not_fire_at_its_old_time_too() {
    let rig = Rig::new();
    let job = rig.add(json!({"scheduleTimes": ["10:00"], "timeZone": "UTC"})).await;
    for time in ["2027-01-06T12:00Z", "2027-01-04T09:00Z"] {
        rig.patch(&job, json!({"fireAtUtc": time})).await.is(200);
    }
    for hours in [9, 1, 24] {
        rig.advance(hours * HOUR).await;
    }
    let calls = rig.receiver.calls();
    let planned: Vec<_> = calls.iter().map(|call| call.header("ringback-scheduled-at")).collect();
    assert_eq!(planned, ["2027-01-04T09:00:00Z", "2027-01-05T10:00:00Z"]);
}

#[tokio::test(start_paused = true)]
async fn a_rule_that_can_never_fire_is_refused_at_creation() {
    let rig = Rig::new();
    rig.post("/scheduled-jobs", rig.job(json!({"cron": "0 0 30 2 *", "timeZone": "UTC"})))
        .await
        .refuses("cron", "never fire");
    rig.put("/timers/t", rig.job(json!({"recurrenceSeconds": 60, "cron": "@daily", "timeZone": "UTC"})))
        .await
        .refuses("cron", "one rule");
}
