//! The events that are published when a job ends.

use ringback_test_support::*;

use crate::events::endpoint;

/// The `data` of each event with this name that the endpoint `main` has received.
pub fn received(rig: &Rig, name: &str) -> Vec<Value> {
    let envelopes =
        rig.receiver.calls().into_iter().filter(|call| call.target == "/main").map(|call| call.json());
    envelopes.filter(|envelope| envelope["event"] == name).map(|envelope| envelope["data"].clone()).collect()
}

/// The one `request.completed` of a job that meets `reply`, without its id.
async fn result_of(reply: Reply, fields: Value) -> Value {
    let rig = Rig::new();
    endpoint(&rig, "main", json!({})).await;
    rig.receiver.script("/hook", [reply]);
    let job = rig
        .post("/scheduled-jobs", rig.job(merged(json!({"reportResult": true, "maxRetries": 2}), fields)))
        .await
        .is(201);
    for _ in 0..3 {
        rig.advance(HOUR).await;
    }
    rig.delete(&Api::path_of(&job)).await;
    rig.delete(&Api::path_of(&job)).await;
    rig.deliver().await;
    let [data] = &mut received(&rig, "request.completed")[..] else { panic!("there must be exactly one") };
    rig.post("/events", json!({"event": "request.completed", "data": data})).await.is(202);
    assert_eq!(data.as_object_mut().unwrap().remove("request_id").unwrap(), job["id"]);
    data.take()
}

#[tokio::test(start_paused = true)]
async fn each_of_the_four_outcomes_is_reported_once() {
    let completed = result_of(Reply::saying(201, r#"{"answer": 42}"#), json!({})).await;
    assert_eq!(completed, json!({"status": "completed", "response_status": 201, "response": {"answer": 42}}));

    let error = json!({"code": "http_status", "message": "the receiver answered 502"});
    let failed = result_of(Reply::saying(502, "Bad gateway"), json!({})).await;
    assert_eq!(
        failed,
        json!({"status": "failed", "response_status": 502, "response": "Bad gateway", "error": error})
    );
    assert_has(
        &result_of(Reply::held(200), json!({})).await,
        json!({"status": "failed", "response_status": null}),
    );

    let cancelled = result_of(200.into(), json!({"delaySeconds": DAY})).await;
    assert_eq!(cancelled, json!({"status": "cancelled", "response_status": null}));

    let expired = result_of(200.into(), json!({"expiresAfterSeconds": 60})).await;
    assert_eq!((text(&expired["status"]), text(&expired["error"]["code"])), ("expired", "expired"));
}

#[tokio::test(start_paused = true)]
async fn an_answer_that_is_cut_short_or_does_not_fit_is_marked_truncated() {
    let most = "x".repeat(128 * 1024);
    assert_eq!(result_of(Reply::saying(200, most.clone()), json!({})).await["response"], most);
    for reply in [
        Reply::saying(200, most + "x"),
        Reply::saying(200, vec![0; 100_000]),
        Reply { endless: true, ..200.into() },
    ] {
        let expected = json!({"status": "completed", "response_status": 200, "response": null, "response_truncated": true});
        assert_eq!(result_of(reply, json!({})).await, expected);
    }
    let deep = "[".repeat(64) + &"]".repeat(64);
    assert_eq!(result_of(Reply::saying(200, deep.clone()), json!({})).await["response"], deep);
}

#[tokio::test(start_paused = true)]
async fn max_result_bytes_is_the_longest_answer_that_is_passed_on() {
    for most in [0, 10, 2_000_000] {
        let fields = json!({"maxResultBytes": most});
        let answer = noise(most, 0);
        assert!(
            result_of(Reply::saying(200, answer.clone()), fields.clone()).await["response"] == answer,
            "{most}"
        );
        assert_has(
            &result_of(Reply::saying(200, answer + "x"), fields).await,
            json!({"response": null, "response_truncated": true}),
        );
    }
    let rig = Rig::new();
    assert_eq!(rig.read(&rig.add(json!({})).await).await["maxResultBytes"], 131_072);
    rig.post("/scheduled-jobs", rig.job(json!({"maxResultBytes": 2_000_001})))
        .await
        .refuses("maxResultBytes", "2000000");
}

#[tokio::test(start_paused = true)]
async fn a_small_max_result_bytes_does_not_cut_the_excerpt_of_a_failure_short() {
    let rig = Rig::new();
    rig.receiver.script("/hook", [Reply::saying(500, "the database is away")]);
    let job = rig.add(json!({"reportResult": true, "maxResultBytes": 3})).await;
    rig.deliver().await;
    assert_eq!(rig.all(&format!("{job}/attempts")).await[0]["responseExcerpt"], "the database is away");
}

#[tokio::test(start_paused = true)]
async fn a_jobs_end_and_its_events_are_one_write() {
    let rig = Rig::new();
    for n in 0..19 {
        endpoint(&rig, &format!("e{n}"), json!({})).await;
    }
    endpoint(&rig, "main", json!({})).await;
    rig.receiver.script("/hook", [Reply::saying(500, "x".repeat(128 * 1024))]);
    let fields = json!({"name": "Nightly", "maxRetries": 1, "reportResult": true, "recurrenceSeconds": DAY, "body": "x".repeat(256 * 1024)});
    let job = rig.put("/timers/t", rig.job(fields)).await.is(200);

    // The worker dies with that write unsent: the job has not ended, and nothing is published.
    let settle = rig.tap.hold("TransactWriteItems");
    tokio::select! { () = rig.deliver() => panic!("it settled"), () = settle.reached.notified() => {} }
    assert!(rig.read(&Api::path_of(&job)).await["status"] == "Firing" && rig.all("/events").await.is_empty());

    rig.advance(3 * MINUTE).await;
    assert_eq!((rig.all("/events").await.len(), rig.receiver.count()), (2, 2 + 2 * 20));
    let error = json!({"code": "http_status", "message": "the receiver answered 500"});
    let expected = json!({"job_id": job["id"], "name": "Nightly", "series_id": job["seriesId"], "attempts": 1, "error": error});
    assert_eq!(received(&rig, "job.dead_lettered"), [expected]);
}

#[tokio::test(start_paused = true)]
async fn a_failed_event_causes_no_other() {
    let rig = Rig::new();
    endpoint(&rig, "hook", json!({})).await;
    rig.receiver.script("/hook", [500]);
    rig.add(json!({"maxRetries": 1})).await;
    for _ in 0..10 {
        rig.advance(HOUR).await;
    }
    assert_eq!(
        (column(&rig.all("/events?status=failed").await, "event"), rig.all("/events").await.len()),
        (json!(["job.dead_lettered"]), 1)
    );
    assert_eq!(rig.receiver.count(), 1 + 6);
}
