//! What 0.1.0 stored from requests that are now refused or answered differently.
//!
//! `corrected.jsonl` holds the items that 0.1.0 wrote for [`requests`], at the time at which a rig starts.

use ringback_test_support::*;

fn requests(rig: &Rig) -> [(&'static str, Value); 5] {
    let hourly = json!({"cron": "*/90 * * * *", "timeZone": "UTC"});
    [
        ("/timers/step", rig.job(hourly.clone())),
        ("/timers/short", rig.job(merged(hourly, json!({"maxOccurrences": 1})))),
        (
            "/timers/weekly",
            rig.job(json!({"recurrenceSeconds": 7 * DAY, "delaySeconds": 60, "payload": "x".repeat(5000)})),
        ),
        (
            "/timers/plain",
            rig.job(json!({"recurrenceSeconds": 7 * DAY, "correlationId": "own", "headers": {"A": "b"}})),
        ),
        ("/thresholds/balance", json!({"balance": 100, "threshold": 20, "asOfUtc": "2099-01-01T00:00Z"})),
    ]
}

fn rig_with_stored_items() -> Rig {
    let rig = Rig::new();
    include_str!("corrected.jsonl")
        .lines()
        .for_each(|line| rig.tap.put(&serde_json::from_str(line).unwrap()));
    rig
}

async fn put_again(rig: &Rig, path: &str, change: Value) -> ApiResponse {
    let (_, request) = requests(rig).into_iter().find(|(known, _)| *known == path).unwrap();
    rig.put(path, merged(request, change)).await
}

#[tokio::test(start_paused = true)]
async fn a_series_with_an_expression_that_is_now_refused_goes_on_and_can_be_put_again() {
    let rig = rig_with_stored_items();
    let first = rig.read("/timers/step").await;
    assert_eq!(put_again(&rig, "/timers/step", json!({})).await.is(200), first);
    rig.advance(HOUR).await;
    let changed = put_again(&rig, "/timers/step", json!({"maxRetries": 9})).await.is(200);
    assert_has(&changed, json!({"seriesId": first["seriesId"], "cron": "*/90 * * * *"}));
    rig.advance(HOUR).await;
    rig.patch(&format!("/series/{}", text(&first["seriesId"])), json!({"name": "Hourly"})).await.is(200);
    rig.advance(HOUR).await;
    let done = rig.all("/scheduled-jobs?correlationId=step&status=Done").await;
    assert_eq!(
        column(&done, "fireAtUtc"),
        json!(["2027-01-04T01:00:00Z", "2027-01-04T02:00:00Z", "2027-01-04T03:00:00Z"])
    );

    // The expression is the stored one also once its series has ended, but not under another key or after a delete.
    put_again(&rig, "/timers/short", json!({"maxOccurrences": 2})).await.is(200);
    put_again(&rig, "/timers/step", json!({"cron": "*/91 * * * *"})).await.refuses("cron", "5460");
    rig.put("/timers/other", requests(&rig)[0].1.clone()).await.refuses("cron", "5400");
    rig.delete("/timers/step").await.is(204);
    put_again(&rig, "/timers/step", json!({})).await.refuses("cron", "5400");
}

#[tokio::test(start_paused = true)]
async fn an_interval_that_was_stored_without_its_start_keeps_its_grid_unless_that_changes() {
    for (path, change, next) in [
        ("/timers/weekly", json!({"name": "New"}), "2027-01-11T00:01:00Z"),
        ("/timers/weekly", json!({"delaySeconds": 120}), "2027-01-05T00:02:00Z"),
        ("/timers/weekly", json!({"delaySeconds": null}), "2027-01-05T00:00:00Z"),
        ("/timers/plain", json!({"name": "New"}), "2027-01-11T00:00:00Z"),
        ("/timers/plain", json!({"delaySeconds": 60}), "2027-01-05T00:01:00Z"),
    ] {
        let rig = rig_with_stored_items();
        rig.advance(DAY).await;
        assert_eq!(put_again(&rig, path, change.clone()).await.is(200)["fireAtUtc"], next, "{path} {change}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_stored_report_from_the_far_future_blocks_no_alert() {
    let rig = rig_with_stored_items();
    assert_eq!(rig.all("/thresholds").await[0]["asOfUtc"], "2099-01-01T00:00:00Z");
    put_again(&rig, "/thresholds/balance", json!({"balance": 1, "asOfUtc": "2027-01-04T00:00Z"}))
        .await
        .is(200);
    rig.tick().await;
    assert_eq!(column(&rig.all("/events").await, "event"), json!(["account.balance_low"]));
}

#[tokio::test(start_paused = true)]
async fn an_interval_that_was_stored_without_its_start_keeps_its_grid_through_a_patch_and_the_next_deploy() {
    let rig = rig_with_stored_items();
    rig.advance(DAY).await;
    let series = format!("/series/{}", text(&rig.read("/timers/weekly").await["seriesId"]));
    rig.patch(&series, json!({"name": "By hand"})).await.is(200);
    let job = put_again(&rig, "/timers/weekly", json!({})).await.is(200);
    assert_has(&job, json!({"name": null, "fireAtUtc": "2027-01-11T00:01:00Z"}));
}
