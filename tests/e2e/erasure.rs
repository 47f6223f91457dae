//! Erasing a finished job.

use ringback_test_support::*;

use crate::payloads::large;

async fn erase(rig: &Rig, job: &str) -> ApiResponse {
    rig.act(&format!("{job}/erase")).await
}

#[tokio::test(start_paused = true)]
async fn an_erased_job_leaves_none_of_its_text_and_its_replay_keeps_a_copy() {
    let rig = Rig::new();
    let url = rig.receiver.script("/private", [Reply::saying(500, "private"), 200.into()]);
    let job = rig
        .schedule(
            json!({"callbackUrl": url, "name": "private", "correlationId": "private", "body": large(0)}),
        )
        .await;
    rig.deliver().await;
    rig.advance(2 * MINUTE).await;
    let replay = Api::path_of(&rig.act(&format!("{job}/replay")).await.is(201));

    erase(&rig, &job).await.is(204);
    for path in [job.clone(), format!("{job}/attempts")] {
        rig.get(&path).await.problem(404, "not_found");
    }
    erase(&rig, &job).await.problem(404, "not_found");
    assert_eq!((rig.all("/scheduled-jobs").await.len(), rig.bucket.count()), (1, 1));
    rig.deliver().await;
    assert_eq!(rig.receiver.call(3).await.body, large(0));

    erase(&rig, &replay).await.is(204);
    assert!(rig.bucket.count() == 0 && !json!(rig.tap.items()).to_string().contains("private"));
    rig.advance(MINUTE).await;
    let left: Vec<_> =
        rig.tap.items().into_iter().filter(|item| text(&item["pk"]["S"]).contains("#job#")).collect();
    assert!(
        left.len() == 2 && left.iter().all(|item| item.get("ttl").is_some() && item.get("doc").is_none()),
        "{left:?}"
    );
}

#[tokio::test(start_paused = true)]
async fn an_unfinished_job_is_not_erased() {
    let rig = Rig::new();
    rig.receiver.script("/hook", [Reply::held(200)]);
    let job = rig.add(json!({})).await;
    assert!(
        text(&erase(&rig, &job).await.problem(409, "wrong_state")["detail"])
            .contains("cancels a Pending one")
    );
    rig.during_call(erase(&rig, &job)).await.problem(409, "wrong_state");
    assert_eq!(rig.read(&job).await["status"], "Done");
}

#[tokio::test(start_paused = true)]
async fn a_repeated_key_that_names_an_erased_job_is_refused_and_makes_nothing() {
    let rig = Rig::new();
    let keyed = rig.with("idempotency-key", "k");
    let finished = rig.add(json!({})).await;
    let waiting = rig.add(json!({"delaySeconds": DAY})).await;
    rig.deliver().await;
    for (path, body) in [
        ("/scheduled-jobs".to_owned(), rig.job(json!({}))),
        ("/scheduled-jobs/batch".to_owned(), json!({"jobs": [rig.job(json!({}))]})),
        (format!("{finished}/replay"), json!({})),
        (format!("{waiting}/run"), json!({})),
    ] {
        let answer: Value = serde_json::from_str(&keyed.post(&path, body.clone()).await.text).unwrap();
        rig.deliver().await;
        erase(&rig, &Api::path_of(answer.pointer("/items/0").unwrap_or(&answer))).await.is(204);
        let jobs = rig.all("/scheduled-jobs").await;
        assert!(
            text(&keyed.post(&path, body).await.problem(409, "wrong_state")["detail"]).contains("erased"),
            "{path}"
        );
        assert_eq!(rig.all("/scheduled-jobs").await, jobs);
    }
}

#[tokio::test(start_paused = true)]
async fn if_the_bucket_is_down_the_poller_deletes_the_payload() {
    let rig = Rig::new();
    let job = rig.add(json!({"body": large(0)})).await;
    rig.deliver().await;
    rig.bucket.set_down(true);
    erase(&rig, &job).await.is(204);
    rig.bucket.set_down(false);
    for (seconds, objects) in [(0, 1), (MINUTE, 0)] {
        rig.advance(seconds).await;
        assert_eq!(rig.bucket.count(), objects);
    }
}

#[tokio::test(start_paused = true)]
async fn a_worker_whose_job_is_cancelled_and_erased_before_its_claim_sends_nothing_and_does_not_fail() {
    let rig = Rig::new();
    let job = rig.add(json!({})).await;
    let remove = async {
        rig.delete(&job).await.is(200);
        erase(&rig, &job).await.is(204);
    };
    rig.race(rig.deliver(), "PutItem", remove).await;
    assert_eq!((rig.receiver.count(), rig.get(&job).await.status), (0, 404));
}

#[tokio::test(start_paused = true)]
async fn a_series_and_a_timer_go_on_without_an_erased_occurrence() {
    let rig = Rig::new();
    let twice = rig.job(json!({"body": large(0), "recurrenceSeconds": HOUR, "maxOccurrences": 2}));
    let first = rig.put("/timers/t", twice.clone()).await.is(200);
    rig.deliver().await;
    erase(&rig, &Api::path_of(&first)).await.is(204);
    rig.advance(HOUR).await;
    assert_eq!(rig.receiver.call(2).await.body, large(0));
    erase(&rig, &Api::path_of(&rig.read("/timers/t").await)).await.is(204);
    rig.get("/timers/t").await.problem(404, "not_found");
    rig.put("/timers/t", twice.clone()).await.problem(409, "wrong_state");
    rig.delete("/timers/t").await.is(204);
    rig.put("/timers/t", twice).await.is(200);
}
