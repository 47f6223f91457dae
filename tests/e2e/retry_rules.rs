//! Retry rules on policies, jobs and endpoints.

use std::collections::BTreeSet;

use ringback_test_support::*;

use crate::destinations::add_many;
use crate::events::{endpoint, publish, statuses};

/// The seconds between the calls to `target`.
pub fn gaps(rig: &Rig, target: &str) -> Vec<u64> {
    let times: Vec<_> =
        rig.receiver.calls().iter().filter(|call| call.target == target).map(|call| call.at).collect();
    times.windows(2).map(|pair| (pair[1] - pair[0]).as_secs_f64().round() as u64).collect()
}

#[tokio::test(start_paused = true)]
async fn a_job_gets_one_attempt_more_than_it_has_waits_unless_it_has_a_limit() {
    let rig = Rig::new();
    rig.put("/policy", json!({"jobRetry": {"waitsSeconds": [3, 7]}})).await.is(200);
    let cases = [
        ("/policy", json!({}), vec![3, 7]),
        ("/own", json!({"retry": {"waitsSeconds": [20, 1, 2]}}), vec![20, 1, 2]),
        ("/more", json!({"maxRetries": 5}), vec![3, 7, 7, 7]),
        ("/fewer", json!({"maxRetries": 2}), vec![3]),
        ("/other-field", json!({"retry": {"stopOn": ["400"]}}), vec![3, 7]),
        ("/none", json!({"retry": {"waitsSeconds": []}}), vec![]),
    ];
    let mut jobs = Vec::new();
    for (path, fields, _) in &cases {
        jobs.push(
            rig.add(merged(fields.clone(), json!({"callbackUrl": rig.receiver.script(path, [500])}))).await,
        );
    }
    rig.run_for(MINUTE).await;
    for (job, (path, fields, waits)) in jobs.iter().zip(cases) {
        let attempts = waits.len() + 1;
        let expected = json!({"status": "DeadLetter", "maxRetries": attempts, "attemptCount": attempts, "retry": fields["retry"]});
        assert_has(&rig.read(job).await, expected);
        assert_eq!(gaps(&rig, path), waits, "{path}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_new_policy_gives_a_waiting_job_its_waits_but_no_other_limit() {
    let rig = Rig::new();
    rig.receiver.script("/hook", [500]);
    let job = rig.add(json!({"delaySeconds": 10})).await;
    rig.put("/deployment/policy", json!({"jobRetry": {"waitsSeconds": [2]}})).await.is(200);
    rig.run_for(MINUTE).await;
    assert_eq!(gaps(&rig, "/hook"), [2, 2, 2, 2]);
    assert_has(&rig.read(&job).await, json!({"status": "DeadLetter", "maxRetries": 5}));
}

#[tokio::test(start_paused = true)]
async fn a_rule_can_be_patched_and_cleared_and_is_passed_on_in_a_series() {
    let rig = Rig::new();
    let job =
        rig.add(json!({"recurrenceSeconds": 60, "delaySeconds": 1, "retry": {"acceptOn": ["404"]}})).await;
    rig.receiver.script("/hook", [404]);
    rig.run_for(2).await;
    let series = format!("/series/{}", text(&rig.read(&job).await["seriesId"]));
    let next = format!("/scheduled-jobs/{}", text(&rig.read(&series).await["currentJobId"]));
    assert_eq!(rig.read(&next).await["retry"], json!({"acceptOn": ["404"]}));
    rig.patch(&series, json!({"retry": {"jitter": 1}})).await.is(200);
    assert_eq!(rig.read(&next).await["retry"], json!({"jitter": 1.0}));
    assert_eq!(rig.patch(&next, json!({"clear": ["retry"]})).await.is(200)["retry"], Value::Null);
}

#[tokio::test(start_paused = true)]
async fn an_endpoints_rule_wins_over_the_policy_field_by_field_and_outlasts_a_put() {
    let rig = Rig::new();
    rig.put("/policy", json!({"eventRetry": {"waitsSeconds": [4], "stopOn": ["400"]}})).await.is(200);
    let rule = json!({"waitsSeconds": [1, 2, 3]});
    endpoint(&rig, "plain", json!({})).await;
    endpoint(&rig, "own", json!({"retry": rule})).await;
    rig.receiver.script("/plain", [500]);
    let url = rig.receiver.script("/own", [500, 500, 400]);
    assert_eq!(rig.put("/endpoints/own", json!({"url": url})).await.is(200)["retry"], rule);
    let event = publish(&rig, "a.b").await;
    rig.run_for(MINUTE).await;
    assert_eq!((gaps(&rig, "/plain"), gaps(&rig, "/own")), (vec![4], vec![1, 2]));
    assert_eq!(statuses(&rig, &event).await, json!(["failed", "failed"]));
    assert_eq!(rig.patch("/endpoints/own", json!({"clear": ["retry"]})).await.is(200)["retry"], Value::Null);
}

#[tokio::test(start_paused = true)]
async fn an_answer_stops_or_is_accepted_as_the_rule_says() {
    let no_retry = |value| Reply::with(500, "ringback-no-retry", value);
    for (rule, reply, status) in [
        (json!({"stopOn": ["4xx"]}), 422.into(), "DeadLetter"),
        (json!({"stopOn": ["4xx"]}), 408.into(), "Pending"),
        (json!({"stopOn": ["4xx"]}), 429.into(), "Pending"),
        (json!({"stopOn": ["429"]}), 429.into(), "DeadLetter"),
        (json!({"stopOn": ["501"]}), 500.into(), "Pending"),
        (json!({"stopOn": ["4xx"], "acceptOn": ["409"]}), 409.into(), "Done"),
        (json!({"acceptOn": ["307"]}), Reply::with(307, "location", "/elsewhere"), "Done"),
        (json!({}), no_retry("true"), "DeadLetter"),
        (json!({}), no_retry("false"), "Pending"),
        (json!({}), Reply::with(500, "x-ringback-no-retry", "true"), "Pending"),
        (Value::Null, no_retry("true"), "Pending"),
    ] {
        let rig = Rig::new();
        rig.receiver.script("/hook", [reply]);
        let job = rig.add(json!({"retry": rule})).await;
        rig.deliver().await;
        assert_eq!((text(&rig.read(&job).await["status"]), rig.receiver.count()), (status, 1), "{rule}");
    }
}

#[tokio::test(start_paused = true)]
async fn an_endpoint_asks_for_no_retry_under_the_prefix_of_events() {
    let rig = Rig::new();
    endpoint(&rig, "main", json!({"retry": {}})).await;
    rig.receiver.script("/main", [Reply::with(500, "x-ringback-no-retry", "TRUE")]);
    let event = publish(&rig, "a.b").await;
    rig.deliver().await;
    assert_eq!(statuses(&rig, &event).await, json!(["failed"]));
}

#[tokio::test(start_paused = true)]
async fn jitter_only_lengthens_a_wait_and_spreads_retries_out() {
    let rig = Rig::new();
    rig.put("/policy", json!({"jobRetry": {"waitsSeconds": [100], "jitter": 0.5}})).await.is(200);
    rig.receiver.script("/hook", [500]);
    add_many(&rig, 40).await;
    rig.deliver().await;
    let wait = |job: &Value| instant(&job["nextAttemptAtUtc"]).since(rig.now()).as_millis();
    let waits: BTreeSet<_> = rig.all("/scheduled-jobs").await.iter().map(wait).collect();
    assert!(waits.len() > 30 && waits.iter().all(|wait| (100_000..=150_000).contains(wait)), "{waits:?}");
}

#[tokio::test(start_paused = true)]
async fn a_timer_keeps_the_limit_that_a_policy_gave_it_until_it_is_put_with_one_of_its_own() {
    let rig = Rig::new();
    let put = async |more: Value| {
        let request = rig.job(merged(json!({"recurrenceSeconds": HOUR, "delaySeconds": HOUR}), more));
        rig.put("/timers/t", request).await.is(200)
    };
    rig.put("/policy", json!({"jobRetry": {"waitsSeconds": [1]}})).await.is(200);
    let first = put(json!({})).await;
    rig.put("/policy", json!({"jobRetry": {"waitsSeconds": [1, 1]}})).await.is(200);
    assert_eq!((&first["maxRetries"], &put(json!({})).await), (&json!(2), &first));
    assert_eq!(put(json!({"maxRetries": 5})).await["maxRetries"], 5);
}
