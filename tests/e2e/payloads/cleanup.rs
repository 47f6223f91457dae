//! No object is left behind, and none goes while something needs it.

use ringback_test_support::*;

use super::large;
use crate::events::endpoint;

#[tokio::test(start_paused = true)]
async fn an_object_is_deleted_within_a_day_of_its_jobs_expiry_however_long_the_job_waited() {
    for wait in [0, 2 * DAY, 100 * DAY] {
        let rig = Rig::new();
        let job = rig.add(json!({"body": large(0), "delaySeconds": wait})).await;
        for _ in 0..wait / DAY + 30 {
            rig.advance(0).await;
            assert_eq!(rig.read(&job).await["body"], large(0));
            rig.advance(DAY).await;
        }
        assert_eq!((rig.get(&job).await.status, rig.receiver.count()), (404, 1));
        rig.advance(DAY).await;
        assert_eq!(rig.bucket.count(), 0, "after a wait of {wait} s");
        assert!(rig.tap.items().iter().all(|item| item.get("duePk").is_none()), "no check is left");
    }
}

#[tokio::test(start_paused = true)]
async fn the_object_of_a_distant_job_goes_a_month_after_it_is_cancelled() {
    let rig = Rig::new();
    let job = rig.add(json!({"body": large(0), "delaySeconds": 3000 * DAY})).await;
    rig.advance(40 * DAY).await;
    rig.delete(&job).await.is(200);
    for (days, objects) in [(29, 1), (2, 0)] {
        rig.advance(days * DAY).await;
        assert_eq!(rig.bucket.count(), objects);
    }
}

#[tokio::test(start_paused = true)]
async fn an_object_whose_job_was_never_written_goes_within_the_hour_and_a_strangers_stays() {
    let rig = Rig::new();
    let strangers = ringback_core::payload::ObjectName("2020/notes.txt".to_owned());
    ringback_store::Objects::put(&*rig.bucket, &strangers, "".into()).await.unwrap();
    let kept = rig.add(json!({"body": large(0), "delaySeconds": DAY})).await;
    let write = rig.tap.hold("PutItem");
    tokio::select! { _ = rig.add(json!({"body": large(1)})) => panic!("it was written"), () = write.reached.notified() => {} }
    for (minutes, objects) in [(25, 3), (20, 2)] {
        rig.advance(minutes * MINUTE).await;
        assert_eq!(rig.bucket.count(), objects);
    }
    assert_eq!(rig.read(&kept).await["body"], large(0));
    assert!(rig.bucket.objects().contains_key(&strangers));
}

#[tokio::test(start_paused = true)]
async fn a_sweep_goes_through_more_than_a_page() {
    let rig = Rig::new();
    for _ in 0..6 {
        let jobs = vec![rig.job(json!({"body": noise(5200, 0)})); 100];
        rig.post("/scheduled-jobs/batch", json!({"jobs": jobs})).await.is(201);
    }
    rig.deliver().await;
    for (seconds, objects) in [(HOUR, 600), (31 * DAY, 0)] {
        rig.advance(seconds).await;
        assert_eq!(rig.bucket.count(), objects);
    }
}

#[tokio::test(start_paused = true)]
async fn a_replaced_payload_goes_within_minutes() {
    let rig = Rig::new();
    let job = rig.add(json!({"body": large(0), "delaySeconds": HOUR})).await;
    rig.patch(&job, json!({"body": large(1)})).await.is(200);
    rig.advance(MINUTE).await;
    assert_eq!(rig.bucket.count(), 1);
    rig.advance(HOUR).await;
    assert_eq!(rig.receiver.calls()[0].body, large(1));
}

#[tokio::test(start_paused = true)]
async fn a_series_a_replay_and_an_event_keep_their_payloads_for_as_long_as_they_need_them() {
    let rig = Rig::new();
    let series = rig
        .post(
            "/scheduled-jobs",
            rig.job(json!({"body": large(0), "recurrenceSeconds": 40 * DAY, "maxOccurrences": 3})),
        )
        .await
        .is(201);
    let original = rig.add(json!({"body": large(1)})).await;
    let event = rig.post("/events", json!({"event": "a.b", "data": {"text": large(2)}})).await.is(202);
    rig.deliver().await;

    rig.advance(29 * DAY).await;
    let replay = Api::path_of(&rig.act(&format!("{original}/replay")).await.is(201));
    endpoint(&rig, "main", json!({})).await;
    rig.act(&format!("/events/{}/replay", text(&event["event_id"]))).await.is(202);
    rig.deliver().await;
    let calls = rig.receiver.calls();
    assert_eq!(calls.iter().find(|call| call.target == "/main").unwrap().json()["data"]["text"], large(2));

    rig.advance(11 * DAY).await;
    assert_eq!((rig.get(&original).await.status, rig.get(&Api::path_of(&series)).await.status), (404, 404));
    assert_eq!(rig.read(&replay).await["body"], large(1));
    rig.advance(40 * DAY).await;
    assert_eq!(rig.receiver.calls().iter().filter(|call| call.body == large(0)).count(), 3);
    rig.advance(31 * DAY).await;
    assert_eq!(rig.bucket.count(), 0);
}

#[tokio::test(start_paused = true)]
async fn the_object_of_a_record_in_a_later_format_is_kept() {
    let rig = Rig::new();
    rig.add(json!({"body": large(0)})).await;
    rig.deliver().await;
    let mut item = rig.tap.items().into_iter().find(|item| item.get("object").is_some()).unwrap();
    item["v"] = json!({"N": "99"});
    item["objects"] = item.as_object_mut().unwrap().remove("object").unwrap();
    rig.tap.put(&item);
    rig.advance(DAY).await;
    assert_eq!(rig.bucket.count(), 1);
}
