//! Patching a series, skipping an occurrence, and excluded dates.

use ringback_test_support::*;

pub fn series_of(job: &Value) -> String {
    format!("/series/{}", text(&job["seriesId"]))
}

async fn new_series(rig: &Rig, fields: Value) -> String {
    series_of(&rig.post("/scheduled-jobs", rig.job(fields)).await.is(201))
}

async fn current_job(rig: &Rig, series: &str) -> String {
    format!("/scheduled-jobs/{}", text(&rig.read(series).await["currentJobId"]))
}

fn daily(more: Value) -> Value {
    merged(json!({"cron": "0 9 * * *", "timeZone": "UTC"}), more)
}

#[tokio::test(start_paused = true)]
async fn a_patch_changes_this_occurrence_and_all_later_ones_and_keeps_the_rest() {
    let rig = Rig::new();
    let fields = json!({"name": "Report", "payload": "x".repeat(5000), "headers": {"X-Token": "hush"}, "idempotencyKey": "k"});
    let series = new_series(&rig, daily(fields)).await;
    rig.advance(9 * HOUR).await;
    let before = rig.read(&series).await;

    let patch =
        json!({"callbackUrl": rig.receiver.url("/new"), "headers": {"X-Token": "[redacted]", "X-More": "1"}});
    let changed = rig.patch(&series, patch).await.is(200);
    assert_eq!(changed, merged(before, json!({"callbackUrl": rig.receiver.url("/new")})));
    for number in [2, 3] {
        rig.advance(DAY).await;
        let call = rig.receiver.call(number).await;
        assert_eq!((call.target.as_str(), call.body.len()), ("/new", 5002));
        let sent = ["x-token", "x-more", "ringback-idempotency-key"].map(|name| call.header(name));
        assert_eq!(sent, ["hush", "1", &format!("k:{number}")]);
    }

    rig.patch(&series, json!({"callbackUrl": "https://other.test/", "clear": ["name", "payload"]}))
        .await
        .is(200);
    rig.advance(DAY).await;
    assert_has(
        &rig.read(&current_job(&rig, &series).await).await,
        json!({"headers": {}, "name": null, "payload": null}),
    );
    assert!(!rig.receiver.call(4).await.headers.contains_key("x-token"));
    let history = rig.all(&format!("/scheduled-jobs?seriesId={}", text(&changed["id"]))).await;
    assert_eq!(column(&history, "status"), json!(["Done", "Done", "Done", "Done", "Pending"]));
}

#[tokio::test(start_paused = true)]
async fn a_patch_keeps_what_was_changed_on_the_waiting_occurrence_alone() {
    let rig = Rig::new();
    let series = new_series(&rig, daily(json!({"payload": 1}))).await;
    let job = current_job(&rig, &series).await;
    rig.patch(&job, json!({"payload": 2, "fireAtUtc": "2027-01-04T08:00Z"})).await.is(200);
    rig.patch(&series, json!({"name": "New"})).await.is(200);
    assert_has(
        &rig.read(&job).await,
        json!({"name": "New", "payload": 2, "fireAtUtc": "2027-01-04T08:00:00Z"}),
    );
    rig.advance(8 * HOUR).await;
    let next = rig.read(&current_job(&rig, &series).await).await;
    assert_has(&next, json!({"name": "New", "payload": 1, "fireAtUtc": "2027-01-05T09:00:00Z"}));
}

#[tokio::test(start_paused = true)]
async fn naming_a_rule_replaces_the_rule_and_keeps_the_fields_that_still_apply() {
    let rig = Rig::new();
    let series = new_series(&rig, daily(json!({"maxOccurrences": 9, "excludeDates": ["2027-01-05"]}))).await;
    for (patch, expected) in [
        (
            json!({"timeZone": "Asia/Tokyo"}),
            json!({"cron": "0 9 * * *", "nextFireAtUtc": "2027-01-06T00:00:00Z"}),
        ),
        (
            json!({"scheduleTimes": ["10:00"], "scheduleDaysOfWeek": [5]}),
            json!({"cron": null, "timeZone": "Asia/Tokyo", "nextFireAtUtc": "2027-01-08T01:00:00Z"}),
        ),
        (
            json!({"scheduleTimes": ["11:00"]}),
            json!({"scheduleDaysOfWeek": [5], "nextFireAtUtc": "2027-01-08T02:00:00Z"}),
        ),
        (json!({"clear": ["scheduleDaysOfWeek"]}), json!({"nextFireAtUtc": "2027-01-04T02:00:00Z"})),
        (
            json!({"cron": "TZ=UTC 0 7 * * *"}),
            json!({"scheduleTimes": null, "timeZone": "UTC", "excludeDates": ["2027-01-05"], "maxOccurrences": 9}),
        ),
        (
            json!({"recurrenceSeconds": 600, "delaySeconds": 60, "clear": ["maxOccurrences"]}),
            json!({"timeZone": null, "excludeDates": null, "maxOccurrences": null, "nextFireAtUtc": "2027-01-04T00:01:00Z"}),
        ),
    ] {
        assert_has(&rig.patch(&series, patch).await.is(200), expected);
    }
    rig.advance(MINUTE).await;
    assert_eq!(rig.receiver.count(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_patch_that_does_not_fit_is_refused_and_changes_nothing() {
    let rig = Rig::new();
    let series = new_series(&rig, json!({"recurrenceSeconds": DAY})).await;
    rig.deliver().await;
    let stored = rig.tap.items();
    for (patch, field, cause) in [
        (json!({"cron": "0 9 * * *"}), "timeZone", "is required with `cron`"),
        (json!({"cron": "*/90 * * * *", "timeZone": "UTC"}), "cron", "5400"),
        (json!({"cron": "0 9 31 2 *", "timeZone": "UTC"}), "cron", "never fire"),
        (json!({"cron": "0 9 * * *", "recurrenceSeconds": 60}), "cron", "one rule"),
        (json!({"timeZone": "UTC"}), "timeZone", "applies only"),
        (json!({"excludeDates": ["2027-12-25"]}), "excludeDates", "applies only"),
        (json!({"scheduleDaysOfWeek": [1]}), "scheduleDaysOfWeek", "needs `scheduleTimes`"),
        (json!({"maxOccurrences": 1}), "maxOccurrences", "number 2"),
        (json!({"endAtUtc": "2027-01-04T12:00Z"}), "endAtUtc", "2027-01-05T00:00:00Z"),
        (json!({"callbackUrl": "http://10.0.0.1/"}), "callbackUrl", "refused"),
        (json!({"headers": {"X-Token": "[redacted]"}}), "headers.X-Token", "no value is stored"),
        (json!({"headers": {"webhook-id": "1"}}), "headers.webhook-id", "set by Ringback"),
        (json!({"clear": ["recurrenceSeconds"]}), "clear[0]", "cannot be cleared"),
    ] {
        rig.patch(&series, patch).await.refuses(field, cause);
    }
    for no_change in [json!({}), json!({"recurrenceSeconds": DAY, "name": null, "clear": ["payload"]})] {
        rig.patch(&series, no_change).await.is(200);
    }
    assert_eq!(rig.tap.items(), stored);
    rig.delete(&series).await.is(200);
    rig.patch(&series, json!({"name": "Late"})).await.problem(409, "wrong_state");
}

#[tokio::test(start_paused = true)]
async fn after_a_patch_the_timers_old_request_is_a_change_again() {
    let rig = Rig::new();
    let declared = rig.job(daily(json!({"payload": 1})));
    let series = series_of(&rig.put("/timers/t", declared.clone()).await.is(200));
    rig.patch(&series, json!({"payload": 2, "clear": ["correlationId"]})).await.is(200);
    assert_has(&rig.read("/timers/t").await, json!({"payload": 2, "correlationId": "t"}));
    let restored = rig.put("/timers/t", declared).await.is(200);
    assert_eq!((&restored["payload"], series_of(&restored)), (&json!(1), series));
}

#[tokio::test(start_paused = true)]
async fn a_skip_goes_on_at_the_next_slot_and_uses_up_no_occurrence() {
    let rig = Rig::new();
    let declared = rig.job(daily(json!({"maxOccurrences": 2, "payload": "x".repeat(5000)})));
    let series = series_of(&rig.put("/timers/t", declared.clone()).await.is(200));
    let skip = &format!("{series}/skip");
    for next in ["2027-01-05T09:00:00Z", "2027-01-06T09:00:00Z"] {
        assert_has(&rig.act(skip).await.is(200), json!({"nextFireAtUtc": next, "occurrenceNumber": 1}));
    }
    // Neither a deploy nor a patch brings a skipped slot back.
    assert_eq!(rig.put("/timers/t", declared).await.is(200)["fireAtUtc"], "2027-01-06T09:00:00Z");
    let patched = rig.patch(&series, json!({"name": "New", "excludeDates": ["2027-12-25"]})).await.is(200);
    assert_eq!(patched["nextFireAtUtc"], "2027-01-06T09:00:00Z");
    let patched = rig.patch(&series, json!({"cron": "0 9 * * MON-FRI"})).await.is(200);
    assert_eq!(patched["nextFireAtUtc"], "2027-01-06T09:00:00Z");
    for _ in 0..5 {
        rig.advance(DAY).await;
    }
    let jobs = rig.all("/scheduled-jobs").await;
    assert_eq!(column(&jobs, "status"), json!(["Cancelled", "Cancelled", "Done", "Done"]));
    assert!(rig.receiver.calls().iter().all(|call| call.body.len() == 5002));
    rig.act(skip).await.problem(409, "wrong_state");
}

#[tokio::test(start_paused = true)]
async fn a_skip_is_refused_once_the_occurrence_has_started_or_while_the_series_is_paused() {
    let rig = Rig::new();
    rig.receiver.script("/hook", [Reply::held(500), 200.into()]);
    let series = new_series(&rig, json!({"recurrenceSeconds": DAY})).await;
    let refusal =
        async || rig.act(&format!("{series}/skip")).await.problem(409, "wrong_state")["detail"].take();
    assert!(text(&rig.during_call(refusal()).await).contains("has started"));
    assert!(text(&refusal().await).contains("has started"));
    rig.advance(MINUTE).await;
    rig.act(&format!("{series}/pause")).await.is(200);
    assert!(text(&refusal().await).contains("is paused"));
}

#[tokio::test(start_paused = true)]
async fn a_skip_is_made_once_for_its_key_and_ends_a_series_with_no_slot_left() {
    let rig = Rig::new();
    let declared = rig.job(daily(json!({"endAtUtc": "2027-01-05T12:00Z"})));
    let skip = &format!("{}/skip", series_of(&rig.put("/timers/t", declared.clone()).await.is(200)));
    for (key, expected) in [
        ("a", json!({"status": "Active", "nextFireAtUtc": "2027-01-05T09:00:00Z"})),
        ("b", json!({"status": "Ended", "nextFireAtUtc": null})),
    ] {
        let api = rig.with("idempotency-key", key);
        let (first, second) = tokio::join!(api.act(skip), api.act(skip));
        for answer in [first, second, api.act(skip).await] {
            assert_has(&answer.is(200), expected.clone());
        }
    }
    // The series has run its course, so the next deploy does not start it again.
    assert_eq!(rig.put("/timers/t", declared).await.is(200)["status"], "Cancelled");
    assert!(rig.all("/timers").await.is_empty());
}

#[tokio::test(start_paused = true)]
async fn excluded_dates_are_days_in_the_rules_zone_and_use_up_no_occurrence() {
    let rig = Rig::new();
    let timing = json!({
        "scheduleTimes": ["00:00", "23:59"], "timeZone": "Pacific/Auckland", "maxOccurrences": 3,
        "excludeDates": ["2027-01-06", " 2027-01-05 ", "2027-01-05", "2020-02-29"],
    });
    let expected = ["2027-01-04T10:59:00Z", "2027-01-06T11:00:00Z", "2027-01-07T10:59:00Z"];
    let preview = rig.post("/schedules/preview", timing.clone()).await.is(200);
    assert_eq!(column(preview["occurrences"].as_array().unwrap(), "fireAtUtc"), json!(expected));

    let series = new_series(&rig, timing).await;
    assert_eq!(rig.read(&series).await["excludeDates"], json!(["2020-02-29", "2027-01-05", "2027-01-06"]));
    for _ in 0..24 * 4 {
        rig.advance(HOUR).await;
    }
    assert_eq!(column(&rig.all("/scheduled-jobs?status=Done").await, "fireAtUtc"), json!(expected));
}

#[tokio::test(start_paused = true)]
async fn excluding_a_date_moves_the_waiting_occurrence_and_clearing_it_moves_that_back() {
    let rig = Rig::new();
    let series = new_series(&rig, daily(json!({}))).await;
    for (patch, next) in [
        (json!({"excludeDates": ["2027-01-04"]}), "2027-01-05T09:00:00Z"),
        (json!({"clear": ["excludeDates"]}), "2027-01-04T09:00:00Z"),
    ] {
        assert_eq!(rig.patch(&series, patch).await.is(200)["nextFireAtUtc"], next);
    }
}

#[tokio::test(start_paused = true)]
async fn excluded_dates_need_a_calendar_rule_and_must_be_dates() {
    let rig = Rig::new();
    let create = async |fields| rig.post("/scheduled-jobs", rig.job(fields)).await;
    for date in ["2027-02-30", "25-12-27", "12/25/2027", "2027-12-25T00:00Z", ""] {
        create(daily(json!({"excludeDates": [date]}))).await.refuses("excludeDates[0]", "like 2027-12-25");
    }
    create(daily(json!({"excludeDates": vec!["2027-12-25"; 366]}))).await.is(201);
    create(daily(json!({"excludeDates": vec!["2027-12-25"; 367]}))).await.refuses("excludeDates", "366");
    for rule in [json!({}), json!({"recurrenceSeconds": DAY})] {
        create(merged(rule, json!({"excludeDates": ["2027-12-25"]})))
            .await
            .refuses("excludeDates", "applies only");
    }
}

#[tokio::test(start_paused = true)]
async fn a_postponed_occurrence_stays_unless_its_own_date_is_excluded() {
    let rig = Rig::new();
    let series = new_series(&rig, daily(json!({"excludeDates": ["2027-01-05"]}))).await;
    rig.patch(&current_job(&rig, &series).await, json!({"fireAtUtc": "2027-01-06T18:00Z"})).await.is(200);
    rig.advance(12 * HOUR).await;
    for (date, next) in [("2027-12-25", "2027-01-06T18:00:00Z"), ("2027-01-06", "2027-01-05T09:00:00Z")] {
        assert_eq!(rig.patch(&series, json!({"excludeDates": [date]})).await.is(200)["nextFireAtUtc"], next);
    }
}
