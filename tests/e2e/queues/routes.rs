//! Making, changing and naming queues.

use super::*;

#[tokio::test(start_paused = true)]
async fn a_queue_is_put_patched_listed_and_deleted() {
    let rig = Rig::new();
    let saved = rig.put("/queues/mail:eu", json!({"maxPerSecond": 5, "maxConcurrent": 3})).await.is(200);
    let settings =
        json!({"name": "mail:eu", "maxPerSecond": 5, "maxConcurrent": 3, "ordered": false, "paused": false});
    assert_has(&saved, settings);
    let patched =
        rig.patch("/queues/mail:eu", json!({"paused": true, "clear": ["maxPerSecond"]})).await.is(200);
    assert_has(&patched, json!({"maxPerSecond": null, "maxConcurrent": 3, "paused": true}));
    assert_eq!(rig.read("/queues/mail:eu").await, merged(patched, json!({"held": 0})));
    assert_has(
        &rig.put("/queues/mail:eu", json!({})).await.is(200),
        json!({"maxConcurrent": null, "paused": false}),
    );
    rig.put("/queues/billing", json!({"ordered": true})).await.is(200);
    assert_eq!(column(&rig.all("/queues?limit=1").await, "name"), json!(["billing", "mail:eu"]));

    assert_eq!(rig.delete("/queues/billing").await.is(200)["ordered"], true);
    for answer in [
        rig.get("/queues/billing").await,
        rig.delete("/queues/billing").await,
        rig.patch("/queues/billing", json!({})).await,
    ] {
        answer.problem(404, "not_found");
    }
    rig.put("/queues/a%20b", json!({})).await.refuses("name", "1 to 128");
    rig.put("/queues/q", json!({"maxConcurrent": 0})).await.refuses("maxConcurrent", "1");
}

#[tokio::test(start_paused = true)]
async fn ordered_cannot_be_changed() {
    let rig = ordered().await;
    for answer in [
        rig.put("/queues/q", json!({"paused": true})).await,
        rig.patch("/queues/q", json!({"ordered": false})).await,
    ] {
        assert!(text(&answer.problem(409, "wrong_state")["detail"]).contains("`ordered: true`"));
    }
    assert_eq!(rig.read("/queues/q").await["paused"], false);
    rig.patch("/queues/q", json!({"ordered": true, "paused": true})).await.is(200);
    rig.put("/queues/plain", json!({})).await.is(200);
    rig.put("/queues/plain", json!({"ordered": true})).await.problem(409, "wrong_state");
}

#[tokio::test(start_paused = true)]
async fn an_account_has_a_thousand_queues_and_a_lost_reply_counts_once() {
    let rig = Rig::new();
    rig.tap.lose_reply("TransactWriteItems");
    for number in 0..1000 {
        rig.put(&format!("/queues/q{number}"), json!({})).await.is(200);
    }
    rig.put("/queues/more", json!({})).await.problem(422, "limit_reached");
    rig.put("/queues/q0", json!({"paused": true})).await.is(200);
    rig.tap.lose_reply("TransactWriteItems");
    rig.delete("/queues/q0").await.is(200);
    rig.put("/queues/more", json!({})).await.is(200);
    rig.put("/queues/q0", json!({})).await.problem(422, "limit_reached");
}

#[tokio::test(start_paused = true)]
async fn a_job_names_a_queue_of_its_own_account_and_keeps_it() {
    let rig = ordered().await;
    let unknown = rig.job(json!({"queue": "other"}));
    rig.post("/scheduled-jobs", unknown.clone()).await.refuses("queue", "PUT /queues/other");
    rig.put("/timers/t", unknown.clone()).await.refuses("queue", "does not exist");
    let batch = json!({"jobs": [job(&rig, "a1", json!({})), unknown]});
    rig.post("/scheduled-jobs/batch", batch).await.refuses("jobs[1].queue", "does not exist");
    rig.post("/scheduled-jobs", rig.job(json!({"queueKey": "a"}))).await.refuses("queueKey", "needs `queue`");
    rig.post("/scheduled-jobs", job(&rig, "a1", json!({"queueKey": "a#b"})))
        .await
        .refuses("queueKey", "1 to 128");
    rig.put("/accounts/other", json!({})).await.is(200);
    let stranger = rig.with("ringback-account", "other");
    stranger.post("/scheduled-jobs", job(&rig, "a1", json!({}))).await.refuses("queue", "does not exist");
    assert!(rig.all("/scheduled-jobs").await.is_empty());

    let path = add(&rig, "a1", json!({"delaySeconds": 60})).await;
    for field in ["queue", "queueKey"] {
        rig.patch(&path, json!({field: "q"})).await.refuses(field, "cannot be changed");
        rig.patch(&path, json!({"clear": [field]})).await.refuses("clear[0]", "cannot be cleared");
    }
    assert_has(&rig.patch(&path, json!({"name": "n"})).await.is(200), json!({"queue": "q", "queueKey": "a"}));
    assert_has(&rig.read(&rig.add(json!({})).await).await, json!({"queue": null, "queueKey": null}));
}

#[tokio::test(start_paused = true)]
async fn a_series_moves_to_another_queue_but_a_run_that_is_owed_stays() {
    let rig = rig_with(json!({"paused": true})).await;
    rig.put("/queues/other", json!({})).await.is(200);
    let first = rig.put("/timers/t", job(&rig, "a1", json!({"recurrenceSeconds": 600}))).await.is(200);
    let series = format!("/series/{}", text(&first["seriesId"]));
    rig.deliver().await;
    let again = rig
        .put("/timers/t", job(&rig, "b1", json!({"recurrenceSeconds": 600, "queue": "other"})))
        .await
        .is(200);
    assert_has(&again, json!({"id": first["id"], "queue": "q", "queueKey": "a", "body": "b1"}));
    assert_has(&rig.read(&series).await, json!({"queue": "other", "queueKey": "b"}));
    rig.patch("/queues/q", json!({"paused": false})).await.is(200);
    rig.run_for(1).await;
    assert_has(
        &rig.read("/timers/t").await,
        json!({"occurrenceNumber": 2, "queue": "other", "queueKey": "b"}),
    );

    rig.patch(&series, json!({"queue": "none"})).await.refuses("queue", "does not exist");
    for (patch, queue, key) in [
        (json!({"queue": "q"}), json!("q"), json!("b")),
        (json!({"clear": ["queueKey"]}), json!("q"), Value::Null),
        (json!({"queueKey": "c"}), json!("q"), json!("c")),
        (json!({"clear": ["queue"]}), Value::Null, Value::Null),
    ] {
        assert_has(&rig.patch(&series, patch).await.is(200), json!({"queue": queue, "queueKey": key}));
        assert_has(&rig.read("/timers/t").await, json!({"queue": queue, "queueKey": key}));
    }
    rig.patch(&series, json!({"queueKey": "c"})).await.refuses("queueKey", "needs `queue`");
}

#[tokio::test(start_paused = true)]
async fn all_that_has_a_queue_or_an_order_is_in_the_second_format() {
    let rig = ordered().await;
    rig.put("/endpoints/e", json!({"url": rig.receiver.url("/e"), "ordered": true})).await.is(201);
    add_each(&rig, ["a1", "a2"]).await;
    add(&rig, "b1", json!({"recurrenceSeconds": 600, "delaySeconds": 600})).await;
    rig.post("/events", json!({"event": "e", "data": {}})).await.is(202);
    let in_first_format: Vec<_> = rig.tap.items().into_iter().filter(|item| item["v"]["N"] == "1").collect();
    let kinds: Vec<_> =
        in_first_format.iter().map(|item| text(&item["pk"]["S"]).split('#').nth(1).unwrap()).collect();
    assert_eq!(kinds.into_iter().collect::<std::collections::BTreeSet<_>>(), ["data-key", "event"].into());
    assert_eq!(in_first_format.len(), 2);
}

#[tokio::test(start_paused = true)]
async fn held_is_counted_up_to_ten_thousand() {
    let rig = rig_with(json!({"paused": true})).await;
    add_batches(&rig, &names("a", 100), json!({})).await;
    rig.run_for(1).await;
    let mut jobs = rig.tap.items();
    jobs.retain(|item| text(&item["pk"]["S"]).contains("#job#") && item["duePk"].is_object());
    // The held jobs are copied in the table, because creating and holding so many would be slow.
    for (copies, held) in [(1..99, 9_900), (99..101, 10_000)] {
        for copy in copies {
            for job in &jobs {
                let pk = format!("{}-{copy}", text(&job["pk"]["S"]));
                rig.tap.put(&merged(job.clone(), json!({"pk": {"S": pk}})));
            }
        }
        assert_eq!(rig.read("/queues/q").await["held"], held);
    }
}
