//! `retentionDays`.

use ringback_test_support::*;

use crate::payloads::large;

/// Stores a job, a timer, a series and an event that all end now, each with a large payload. Returns their paths.
async fn finish_one_of_each(rig: &Rig, key: &str) -> Vec<String> {
    let timer = format!("/timers/{key}");
    let job = rig
        .put(&timer, rig.job(json!({"body": large(0), "recurrenceSeconds": DAY, "maxOccurrences": 1})))
        .await
        .is(200);
    let cancelled = rig.add(json!({"body": large(1), "delaySeconds": 900 * DAY})).await;
    rig.delete(&cancelled).await.is(200);
    let event = rig.post("/events", json!({"event": "a", "data": {"text": large(2)}})).await.is(202);
    rig.deliver().await;
    vec![
        timer,
        Api::path_of(&job),
        cancelled,
        format!("/series/{}", text(&job["seriesId"])),
        format!("/events/{}", text(&event["event_id"])),
    ]
}

async fn assert_all_answer(rig: &Rig, paths: &[String], status: u16) {
    for path in paths {
        assert_eq!(rig.get(path).await.status, status, "{path} at {}", rig.now());
    }
}

#[tokio::test(start_paused = true)]
async fn what_finishes_is_kept_for_the_days_of_the_policy_at_that_time_with_its_payload() {
    for days in [1, 29, 90] {
        let rig = Rig::new();
        rig.put("/endpoints/main", json!({"url": rig.receiver.url("/")})).await.is(201);
        rig.put("/policy", json!({"retentionDays": days})).await.is(200);
        let paths = finish_one_of_each(&rig, "t").await;
        rig.put("/policy", json!({"retentionDays": 5})).await.is(200);
        let mut with_ttl = rig.tap.items();
        with_ttl.retain(|item| item.get("ttl").is_some() && !text(&item["pk"]["S"]).contains("#history#"));
        let expiry = (rig.now().seconds() + (days * DAY) as i64).to_string();
        assert!(
            with_ttl.len() == 6
                && with_ttl.iter().all(|item| item["ttl"]["N"] == expiry && item["v"]["N"] == "2"),
            "{with_ttl:?}"
        );
        rig.advance(days * DAY - 1).await;
        assert_all_answer(&rig, &paths, 200).await;
        rig.advance(1).await;
        assert_all_answer(&rig, &paths, 404).await;
        rig.advance(MINUTE).await;
        assert_eq!(rig.bucket.count(), 0, "after {days} days");
    }
}

#[tokio::test(start_paused = true)]
async fn it_applies_to_what_waits_and_not_to_what_has_finished() {
    let rig = Rig::new();
    assert_has(&rig.read("/policy").await["effective"], json!({"retentionDays": 30}));
    let earlier = finish_one_of_each(&rig, "t").await;
    let waiting = rig.add(json!({"body": large(3), "delaySeconds": 2 * DAY})).await;
    rig.put("/deployment/policy", json!({"retentionDays": 1})).await.is(200);
    rig.advance(2 * DAY).await;
    assert_eq!(rig.read(&waiting).await["status"], "Done");
    rig.advance(DAY + MINUTE).await;
    assert_all_answer(&rig, &[waiting], 404).await;
    assert_all_answer(&rig, &earlier, 200).await;
    assert_eq!(rig.bucket.count(), 4);
    for days in [0, 366] {
        rig.put("/policy", json!({"retentionDays": days})).await.refuses("retentionDays", "1 to 365");
    }
}

#[tokio::test(start_paused = true)]
async fn an_event_can_be_sent_for_as_long_as_it_is_kept_and_no_longer() {
    for (days, calls) in [(1, 0), (90, 1)] {
        let rig = Rig::new();
        rig.put("/policy", json!({"retentionDays": days})).await.is(200);
        rig.put("/endpoints/main", json!({"url": rig.receiver.url("/")})).await.is(201);
        rig.post("/events", json!({"event": "a", "data": {}})).await.is(202);
        rig.advance(if days == 1 { 2 } else { 60 } * DAY).await;
        assert_eq!(rig.receiver.count(), calls);
    }
}
