//! Large payloads: their limit, where they are kept, and that they arrive.

mod cleanup;
mod failures;

use ringback_test_support::*;

use crate::events::endpoint;

const MOST: usize = 2 * 1024 * 1024;

/// Text that is kept as an object.
pub fn large(seed: u64) -> String {
    noise(9000, seed)
}

/// A JSON object of this many bytes, written in a way that no serializer would write it.
fn awkward_json(bytes: usize) -> String {
    let start = "{ \"é\" : 1.10,\n\t\"\\u0041\": \"";
    format!("{start}{}\"}}", noise(bytes - start.len() - 2, 0))
}

fn job_with(field: &str, url: &str, json: &str) -> String {
    format!(r#"{{"callbackUrl": "{url}", "delaySeconds": 3600, "{field}": {json}}}"#)
}

#[tokio::test]
async fn two_mebibytes_arrive_byte_for_byte_after_a_kill() {
    let service = Process::dev().await;
    let receiver = Receiver::on_loopback().await;
    let secret = service.signing_secret().await;
    let payload = awkward_json(MOST);
    let job = service
        .send("POST", "/scheduled-jobs", job_with("payload", &receiver.url("/"), &payload))
        .await
        .is(201);

    let service = service.kill_and_restart().await;
    service.advance(HOUR).await;
    let call = receiver.call(1).await;
    assert!(call.body == payload && call.verifies(&secret));
    service.until(&Api::path_of(&job), "/status", "Done").await;
    assert!(service.get(&Api::path_of(&job)).await.text.contains(&payload));

    let periods = || std::fs::read_dir(service.data().join("payloads")).unwrap().count();
    assert_eq!(periods(), 1);
    service.advance(31 * DAY).await;
    assert_eq!(periods(), 0);
}

#[tokio::test(start_paused = true)]
async fn the_limit_is_on_the_payload_as_it_is_written() {
    let rig = Rig::new();
    let url = rig.receiver.url("/hook");
    let text = |bytes: usize| format!(r#""{}{}""#, r#"\""#.repeat(1000), "x".repeat(bytes - 2000));
    let event = |data: String| format!(r#"{{"event": "a.b", "data": {data}}}"#);
    for more in [0, 1] {
        for (path, body, status) in [
            ("/scheduled-jobs", job_with("payload", &url, &awkward_json(MOST + more)), 201),
            ("/scheduled-jobs", job_with("body", &url, &text(MOST + more)), 201),
            ("/events", event(awkward_json(MOST + more)), 202),
        ] {
            rig.tap.take_seen();
            let response = rig.send("POST", path, body).await;
            assert_eq!(response.status, [status, 413][more], "{path}");
            assert!(more == 0 || rig.tap.take_seen().is_empty(), "a refusal reads and writes nothing");
        }
    }
    assert_eq!(rig.bucket.count(), 2);
}

#[tokio::test(start_paused = true)]
async fn a_payload_is_kept_in_the_cheapest_place_that_holds_it() {
    for (body, attribute, format) in
        [(noise(4096, 0), "text", "1"), ("x".repeat(MOST), "zstd", "2"), (large(0), "object", "2")]
    {
        let rig = Rig::new();
        let job = rig.add(json!({"body": body, "delaySeconds": 60})).await;
        assert!(rig.patch(&job, json!({"name": "kept"})).await.is(200)["body"] == body);
        rig.advance(60).await;
        assert!(rig.receiver.calls()[0].body == body && rig.read(&job).await["body"] == body);
        let items = rig.tap.items();
        let [item] =
            &Vec::from_iter(items.iter().filter(|item| text(&item["pk"]["S"]).contains("#job#")))[..]
        else {
            panic!("a job is one item")
        };
        assert_eq!((item.get(attribute).is_some(), text(&item["v"]["N"])), (true, format));
        assert_eq!(rig.bucket.count(), usize::from(attribute == "object"));
    }
}

#[tokio::test(start_paused = true)]
async fn without_a_bucket_a_large_payload_is_an_item_that_expires_with_its_job() {
    let rig = Rig::without_bucket();
    let parts = || rig.tap.items().into_iter().filter(|item| item["sk"]["S"] == "text").collect::<Vec<_>>();
    let job = rig.add(json!({"delaySeconds": 60, "body": large(0)})).await;
    assert_eq!(parts()[0].get("ttl"), None);
    rig.patch(&job, json!({"body": "small"})).await.is(200);
    assert!(parts().is_empty());

    for seed in [1, 2] {
        rig.patch(&job, json!({"body": large(seed)})).await.is(200);
    }
    assert_eq!(rig.patch(&job, json!({"name": "kept"})).await.is(200)["body"], large(2));
    rig.advance(60).await;
    assert_eq!(rig.receiver.calls()[0].body, large(2));
    assert_eq!(parts()[0]["ttl"]["N"], (rig.now().seconds() + 30 * DAY as i64).to_string());
    assert!(rig.tap.items().iter().all(|item| item["v"]["N"] == "1"));

    rig.act(&format!("{job}/erase")).await.is(204);
    assert!(parts().is_empty());
    rig.post("/scheduled-jobs", rig.job(json!({"body": noise(300_000, 0)}))).await.problem(500, "internal");
}

#[tokio::test(start_paused = true)]
async fn lists_load_no_payload_and_copies_are_made_without_loading() {
    let rig = Rig::new();
    endpoint(&rig, "main", json!({})).await;
    rig.receiver.script("/hook", [500]);
    rig.put("/timers/t", rig.job(json!({"body": large(0), "recurrenceSeconds": DAY, "delaySeconds": DAY})))
        .await
        .is(200);
    rig.add(json!({"body": large(1), "maxRetries": 1})).await;
    rig.post("/events", json!({"event": "a.b", "data": {"text": large(2)}})).await.is(202);
    rig.deliver().await;
    rig.jump(1);
    rig.bucket.take_seen();
    for list in ["/scheduled-jobs", "/series", "/timers", "/events"] {
        assert!(!rig.all(list).await.is_empty(), "{list}");
    }
    assert_eq!(rig.act("/scheduled-jobs/replay").await.is(200)["replayed"], 1);
    assert_eq!(rig.bucket.take_seen(), ["copy"]);
}

#[tokio::test(start_paused = true)]
async fn giving_the_same_payload_again_stores_nothing() {
    let rig = Rig::new();
    let body = json!({"body": large(0)});
    let job = rig
        .post("/scheduled-jobs", rig.job(merged(body.clone(), json!({"recurrenceSeconds": DAY}))))
        .await
        .is(201);
    let before = (rig.tap.items(), rig.bucket.objects());
    rig.patch(&Api::path_of(&job), body.clone()).await.is(200);
    rig.patch(&format!("/series/{}", text(&job["seriesId"])), body).await.is(200);
    assert!(before == (rig.tap.items(), rig.bucket.objects()));
}
