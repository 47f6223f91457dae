//! Cron expressions as people paste them. The core's own tests go through each field and each form.

use ringback_test_support::*;

async fn preview(rig: &Rig, timing: Value) -> ApiResponse {
    rig.post("/schedules/preview", merged(json!({"count": 6}), timing)).await
}

fn in_utc(cron: &str) -> Value {
    json!({"cron": cron, "timeZone": "UTC"})
}

/// The day and the time of each occurrence, in January 2027.
fn days_and_times(preview: &Value) -> String {
    let occurrences = preview["occurrences"].as_array().unwrap().iter();
    occurrences.map(|occurrence| &text(&occurrence["fireAtUtc"])[8..16]).collect::<Vec<_>>().join(" ")
}

#[tokio::test(start_paused = true)]
async fn a_range_wraps_around_the_end_of_its_field() {
    let rig = Rig::new();
    for (cron, expected) in [
        ("0 22-2 * * *", "04T01:00 04T02:00 04T22:00 04T23:00 05T00:00 05T01:00"),
        ("0 9 * * FRI-MON", "04T09:00 08T09:00 09T09:00 10T09:00 11T09:00 15T09:00"),
        ("50-10/10 1 * * *", "04T01:00 04T01:10 04T01:50 05T01:00 05T01:10 05T01:50"),
    ] {
        assert_eq!(days_and_times(&preview(&rig, in_utc(cron)).await.is(200)), expected, "{cron}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_zone_prefix_is_read_and_must_agree_with_the_time_zone() {
    let rig = Rig::new();
    for timing in [
        json!({"cron": "CRON_TZ=Asia/Tokyo 0 6 * * *"}),
        json!({"cron": " TZ=asia/tokyo\t0 6 * * *\n", "timeZone": "Asia/Tokyo"}),
    ] {
        let job = rig.post("/scheduled-jobs", rig.job(timing)).await.is(201);
        assert_has(
            &job,
            json!({"cron": "0 6 * * *", "timeZone": "Asia/Tokyo", "fireAtUtc": "2027-01-04T21:00:00Z"}),
        );
    }
    preview(&rig, in_utc("CRON_TZ=Asia/Tokyo 0 6 * * *")).await.refuses("timeZone", "the zone Asia/Tokyo");
    let misspelt = preview(&rig, json!({"cron": "TZ=Tokyo 0 6 * * *"})).await;
    misspelt.refuses("cron", "`Tokyo`, which is not an IANA zone");
    assert_eq!(misspelt.is(422)["errors"].as_array().unwrap().len(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_series_runs_by_eventbridges_dialect_in_which_2_is_monday() {
    let rig = Rig::new();
    rig.add(in_utc("cron(0 12 ? * 2 *)")).await;
    rig.advance(12 * HOUR).await;
    let jobs = rig.all("/scheduled-jobs").await;
    assert_eq!(column(&jobs, "fireAtUtc"), json!(["2027-01-04T12:00:00Z", "2027-01-11T12:00:00Z"]));
    assert_eq!(jobs[1]["cron"], "cron(0 12 ? * 2 *)");
}

#[tokio::test(start_paused = true)]
async fn a_refusal_names_the_field_the_value_and_what_to_write() {
    let rig = Rig::new();
    for (cron, causes) in [
        ("*/90 * * * *", &["minute", "90", "recurrenceSeconds: 5400"][..]),
        ("cron(0 12 ? * 2 2028)", &["year", "2028"]),
        ("rate(5 minutes)", &["recurrenceSeconds: 300"]),
        ("@every 5m", &["recurrenceSeconds: 300"]),
        ("0 0 12 * * ?", &["Seconds", "years", "`0 12 * * *`"]),
        ("0 25 * * *", &["hour", "25", "0 to 23"]),
    ] {
        let job = rig.job(in_utc(cron));
        let answers = [
            preview(&rig, in_utc(cron)).await,
            rig.post("/scheduled-jobs", job.clone()).await,
            rig.put("/timers/t", job.clone()).await,
        ];
        for cause in causes {
            answers.iter().for_each(|answer| answer.refuses("cron", cause));
            rig.post("/scheduled-jobs/batch", json!({"jobs": [job]})).await.refuses("jobs[0].cron", cause);
        }
    }
    preview(&rig, in_utc("*/60 * * * *")).await.is(200);
}

#[tokio::test(start_paused = true)]
async fn the_description_makes_plain_that_either_day_field_matches() {
    let rig = Rig::new();
    let answer = preview(&rig, in_utc("0 0 1-7 * */7")).await.is(200);
    assert_eq!(days_and_times(&answer), "05T00:00 06T00:00 07T00:00 10T00:00 17T00:00 24T00:00");
    assert_eq!(answer["description"], "At 00:00, either on days 1 to 7 of the month or on Sunday, in UTC.");
}
