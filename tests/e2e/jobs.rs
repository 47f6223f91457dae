//! Creating, reading, listing and cancelling jobs.

use futures::future::join_all;
use ringback_test_support::*;

#[tokio::test(start_paused = true)]
async fn a_job_reads_back_with_its_defaults_and_without_its_credentials() {
    let rig = Rig::new();
    let headers = json!({"authorization": "hush-1", "Cookie": "hush-2", "X-API-Key": "hush-3", "X-Source": "hush-shown"});
    let job =
        rig.read(&rig.add(json!({"delaySeconds": 90.0005, "headers": headers, "name": null})).await).await;
    let expected = json!({
        "status": "Pending", "method": "POST", "maxRetries": 5, "timeoutSeconds": 15, "name": null, "attemptCount": 0,
        "fireAtUtc": "2027-01-04T00:01:30.001Z", "nextAttemptAtUtc": "2027-01-04T00:01:30.001Z", "createdAtUtc": "2027-01-04T00:00:00Z",
        "idempotencyKey": job["id"], "latenessMs": null, "seriesId": null, "timerKey": null, "completedAtUtc": null,
        "headers": {"authorization": "[redacted]", "Cookie": "[redacted]", "X-API-Key": "[redacted]", "X-Source": "hush-shown"},
    });
    assert_has(&job, expected);
    assert!(!json!(rig.tap.items()).to_string().contains("hush"), "every header value is encrypted at rest");
    assert_eq!(rig.read(&Api::path_of(&job).to_lowercase()).await, job);
}

#[tokio::test(start_paused = true)]
async fn fire_at_wins_over_a_delay_and_the_past_means_now() {
    let rig = Rig::new();
    for (fields, expected) in [
        (json!({"fireAtUtc": "2027-01-04 09:10+05:30", "delaySeconds": 5}), "2027-01-04T03:40:00Z"),
        (json!({"fireAtUtc": "1999-01-01T00:00:00"}), "2027-01-04T00:00:00Z"),
        (json!({}), "2027-01-04T00:00:00Z"),
        (json!({"fireAtUtc": "2037-01-04T00:00:00Z"}), "2037-01-04T00:00:00Z"),
    ] {
        assert_eq!(rig.read(&rig.add(fields).await).await["fireAtUtc"], expected);
    }
}

#[tokio::test(start_paused = true)]
async fn bad_input_is_refused_by_name_and_stores_nothing() {
    let rig = Rig::new();
    rig.get("/me").await.is(200);
    let api = rig.with("idempotency-key", "k");
    let stored = rig.tap.items();
    for (fields, field, cause) in [
        (json!({"delaySecond": 60}), "delaySecond", "did you mean `delaySeconds`"),
        (json!({"callbackUrl": null}), "callbackUrl", "required"),
        (json!({"callbackUrl": "https://me:pw@a.test/"}), "callbackUrl", "`headers`"),
        (json!({"delaySeconds": -1}), "delaySeconds", "from 0"),
        (json!({"fireAtUtc": "2027-06-01"}), "fireAtUtc", "no time"),
        (json!({"fireAtUtc": "2037-01-05T00:00Z"}), "fireAtUtc", "10 years"),
        (json!({"method": "TRACE"}), "method", "one of"),
        (json!({"maxRetries": 101}), "maxRetries", "0 to 100"),
        (json!({"timeoutSeconds": 0}), "timeoutSeconds", "1 to 300"),
        (json!({"payload": 1, "body": "1"}), "body", "`payload`"),
        (json!({"correlationId": "a\nb"}), "correlationId", "header"),
        (json!({"headers": {"X-City": "東京"}}), "headers.X-City", "ASCII"),
        (json!({"headers": {"X-A": "1\r\nX-B: 2"}}), "headers.X-A", "ASCII"),
        (json!({"headers": {"X A": "1"}}), "headers.X A", "not a header name"),
        (json!({"headers": {"HOST": "a"}}), "headers.HOST", "cannot be set"),
        (json!({"headers": {"Transfer-Encoding": "chunked"}}), "headers.Transfer-Encoding", "cannot be set"),
        (json!({"headers": {"Webhook-Id": "a"}}), "headers.Webhook-Id", "set by Ringback"),
        (json!({"headers": {"X-A": "1", "x-a": "2"}}), "headers.x-a", "twice"),
    ] {
        api.post("/scheduled-jobs", rig.job(fields)).await.refuses(field, cause);
    }
    api.send("POST", "/scheduled-jobs", "callbackUrl=x").await.problem(400, "unreadable_body");
    api.post("/scheduled-jobs?delaySeconds=60", rig.job(json!({})))
        .await
        .refuses("delaySeconds", "not known");
    api.get("/scheduled-jobs?limit=101").await.refuses("limit", "1 to 100");
    api.get("/scheduled-jobs?state=Done").await.refuses("state", "did you mean `status`");
    api.get("/scheduled-jobs/nonsense").await.problem(404, "not_found");
    assert_eq!(rig.tap.items(), stored);
}

#[tokio::test(start_paused = true)]
async fn max_retries_of_zero_means_one_attempt() {
    let rig = Rig::new();
    rig.receiver.script("/hook", [404]);
    let job = rig.add(json!({"maxRetries": 0})).await;
    rig.advance(0).await;
    assert_has(&rig.read(&job).await, json!({"status": "DeadLetter", "attemptCount": 1}));
}

#[tokio::test(start_paused = true)]
async fn cancelling_works_while_pending_even_between_retries_and_in_no_other_state() {
    let rig = Rig::new();
    rig.receiver.script("/hook", [Reply::held(500), 200.into()]);
    let job = rig.add(json!({})).await;
    rig.during_call(rig.delete(&job)).await.problem(409, "wrong_state");
    let cancelled = rig.delete(&job).await.is(200);
    assert_has(&cancelled, json!({"status": "Cancelled", "attemptCount": 1, "nextAttemptAtUtc": null}));
    rig.advance(DAY).await;
    assert_eq!((rig.delete(&job).await.is(200), rig.receiver.count()), (cancelled, 1));

    let done = rig.add(json!({})).await;
    rig.deliver().await;
    rig.delete(&done).await.problem(409, "wrong_state");
}

#[tokio::test(start_paused = true)]
async fn paging_gives_every_match_once_in_order_ties_included() {
    let rig = Rig::new();
    let jobs: Vec<_> = (0..90)
        .map(|n| {
            rig.job(
                json!({"delaySeconds": n / 30 * HOUR, "correlationId": format!("c{}", n % 2), "payload": n}),
            )
        })
        .collect();
    let created = rig.post("/scheduled-jobs/batch", json!({"jobs": jobs})).await.is(201)["items"]
        .as_array()
        .unwrap()
        .clone();
    rig.deliver().await;
    for job in &created[40..45] {
        rig.delete(&Api::path_of(job)).await.is(200);
    }
    let ids = |wanted: fn(usize) -> bool| -> Vec<_> {
        (0..90).filter(|n| wanted(*n)).map(|n| created[n]["id"].clone()).collect()
    };
    for (query, mut expected) in [
        ("", ids(|_| true)),
        ("status=done", ids(|n| n < 30)),
        ("status=CANCELLED", ids(|n| (40..45).contains(&n))),
        ("status=Firing", ids(|_| false)),
        ("status=Pending&correlationId=c1", ids(|n| n >= 30 && n % 2 == 1 && !(40..45).contains(&n))),
        ("from=2027-01-04T06:30:00+05:30&to=2027-01-04T02:00Z", ids(|n| (30..60).contains(&n))),
        ("from=2027-01-05T00:00Z&to=2027-01-04T00:00Z", ids(|_| false)),
    ] {
        assert_eq!(
            column(&rig.all(&format!("/scheduled-jobs?limit=7&{query}")).await, "id"),
            json!(expected),
            "{query}"
        );
        expected.reverse();
        assert_eq!(
            column(&rig.all(&format!("/scheduled-jobs?limit=29&order=desc&{query}")).await, "id"),
            json!(expected),
            "{query}"
        );
    }
    let page = rig.read("/scheduled-jobs").await;
    assert_eq!(page["items"].as_array().unwrap().len(), 50);
    assert!(["payload", "body", "headers"].iter().all(|field| page["items"][0].get(field).is_none()));
    assert_eq!(rig.read("/scheduled-jobs?limit=90").await["nextCursor"], Value::Null);

    let cursor = text(&page["nextCursor"]);
    rig.get(&format!("/series?cursor={cursor}")).await.refuses("cursor", "this route");
    rig.put("/accounts/other", json!({})).await.is(200);
    rig.with("ringback-account", "other")
        .get(&format!("/scheduled-jobs?cursor={cursor}"))
        .await
        .refuses("cursor", "this account");
}

#[tokio::test(start_paused = true)]
async fn an_idempotency_key_creates_once_for_a_day_even_in_a_race() {
    let rig = Rig::new();
    let api = rig.with("idempotency-key", "order-1");
    let job = rig.job(json!({"delaySeconds": 2 * DAY, "recurrenceSeconds": 60}));
    let answers = join_all((0..10).map(|_| api.post("/scheduled-jobs", job.clone()))).await;
    let first = answers[0].is(201);
    assert!(answers.iter().all(|answer| answer.is(201) == first));
    api.post("/scheduled-jobs", rig.job(json!({}))).await.problem(409, "idempotency_key_reused");
    rig.jump(DAY - 1);
    assert_eq!(api.post("/scheduled-jobs", job.clone()).await.is(201), first);
    assert_eq!((rig.all("/scheduled-jobs").await.len(), rig.all("/series").await.len()), (1, 1));

    // It is bound to its route and its account, and lapses.
    api.post("/events", json!({"event": "a.b", "data": {}})).await.is(202);
    rig.put("/accounts/other", json!({})).await.is(200);
    assert_ne!(
        api.with("ringback-account", "other").post("/scheduled-jobs", job.clone()).await.is(201)["id"],
        first["id"]
    );
    rig.jump(1);
    assert_ne!(api.post("/scheduled-jobs", job.clone()).await.is(201)["id"], first["id"]);
    rig.with("idempotency-key", "a b")
        .post("/scheduled-jobs", job)
        .await
        .refuses("Idempotency-Key", "visible ASCII");
}

#[tokio::test(start_paused = true)]
async fn one_invalid_job_refuses_a_batch_naming_its_index() {
    let rig = Rig::new();
    let batch = |bad: Value| json!({"jobs": [rig.job(json!({})), rig.job(bad)]});
    rig.post("/scheduled-jobs/batch", batch(json!({"maxRetries": "5"})))
        .await
        .refuses("jobs[1].maxRetries", "number");
    rig.post("/scheduled-jobs/batch", batch(json!({"callbackUrl": "http://10.0.0.1/"})))
        .await
        .refuses("jobs[1].callbackUrl", "private");
    rig.post("/scheduled-jobs/batch", json!({"jobs": []})).await.refuses("jobs", "1 to 100");
    assert!(rig.all("/scheduled-jobs").await.is_empty());
}

#[tokio::test(start_paused = true)]
async fn the_same_key_completes_a_batch_that_was_cut_off() {
    let rig = Rig::new();
    let series = rig.job(json!({"name": "second", "recurrenceSeconds": 60}));
    let api = rig.with("idempotency-key", "k");
    let batch = json!({"jobs": [rig.job(json!({"name": "first"})), series]});
    let _never_resumed = rig.tap.hold("TransactWriteItems");
    let cut_off = tokio::time::timeout(
        std::time::Duration::from_secs(30),
        api.post("/scheduled-jobs/batch", batch.clone()),
    )
    .await;
    assert!(cut_off.is_err() && rig.all("/scheduled-jobs").await.len() == 1);

    let items = api.post("/scheduled-jobs/batch", batch).await.is(201)["items"].take();
    assert_eq!(column(items.as_array().unwrap(), "name"), json!(["first", "second"]));
    assert_eq!(json!(rig.all("/scheduled-jobs").await), items);
}

#[tokio::test(start_paused = true)]
async fn headers_that_were_read_back_redacted_are_refused_in_a_new_job() {
    let rig = Rig::new();
    let job = rig.add(json!({"headers": {"Authorization": "Bearer s3cret"}})).await;
    let copy = rig.job(json!({"headers": rig.read(&job).await["headers"]}));
    rig.post("/scheduled-jobs", copy.clone()).await.refuses("headers.Authorization", "give the real one");
    rig.put("/timers/t", copy).await.refuses("headers.Authorization", "give the real one");
}
