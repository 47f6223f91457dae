//! `reportTo`: a job in the host's account whose result is published in a customer's.

use ringback_test_support::*;

use super::{customer, format_of, new_key, published};

const COMPLETED: &str = "request.completed";

async fn plain_key(rig: &Rig) -> Api {
    new_key(rig, rig, json!({"scopes": ["read", "write", "endpoints", "manage"]})).await.api
}

#[tokio::test(start_paused = true)]
async fn the_result_goes_to_the_named_account_alone_and_the_dead_letter_stays_at_home() {
    let rig = Rig::new();
    let acme = customer(&rig, "acme").await;
    let endpoint = acme.put("/endpoints/main", json!({"url": rig.receiver.url("/acme")})).await.is(201);
    let host = new_key(&rig, &rig, json!({"scopes": ["write"], "allAccounts": true})).await.api;
    rig.receiver.script("/hook", [Reply::saying(200, r#"{"pages": 12}"#), 500.into()]);
    let job = host
        .post("/scheduled-jobs", rig.job(json!({"reportTo": "acme", "correlationId": "export-7"})))
        .await
        .is(201);
    assert_has(&job, json!({"reportTo": "acme", "reportResult": true}));
    assert_eq!(format_of(&rig, "export-7"), "2");
    rig.deliver().await;
    let call = rig.receiver.call(2).await;
    let expected = json!({"request_id": job["id"], "status": "completed", "response_status": 200, "response": {"pages": 12}, "correlation_id": "export-7"});
    assert!(call.json()["data"] == expected && call.verifies(text(&endpoint["secret"])), "{}", call.body);
    host.schedule(rig.job(json!({"reportTo": "acme", "maxRetries": 1}))).await;
    rig.deliver().await;
    assert_eq!(column(&acme.all("/events").await, "event"), json!([COMPLETED, COMPLETED]));
    assert_eq!(column(&rig.all("/events").await, "event"), json!(["job.dead_lettered"]));
    assert!(acme.all("/scheduled-jobs").await.is_empty());
}

#[tokio::test(start_paused = true)]
async fn no_failure_tells_the_customer_a_url_or_an_address() {
    let rig = Rig::new();
    let acme = customer(&rig, "acme").await;
    let moved = Reply {
        body: "Moved to https://inner.test/".into(),
        ..Reply::with(302, "location", "https://inner.test/")
    };
    rig.receiver.script("/moved", [moved]);
    rig.receiver.script("/hangs", [Reply::held(200)]);
    let mut jobs = Vec::new();
    for url in [
        "https://inner.test/moved",
        "https://inner.test/hangs",
        "https://gone.inner.test/",
        "https://private.inner.test/",
    ] {
        jobs.push(rig.schedule(json!({"callbackUrl": url, "reportTo": "acme", "maxRetries": 1})).await);
    }
    rig.world
        .hosts
        .lock()
        .unwrap()
        .extend([("gone.inner.test", vec![]), ("private.inner.test", vec![[10, 1, 2, 3].into()])]);
    rig.deliver().await;
    let results = published(&acme, COMPLETED).await;
    let mut codes: Vec<_> = results.iter().map(|data| text(&data["error"]["code"])).collect();
    codes.sort_unstable();
    assert_eq!(codes, ["address_refused", "dns", "redirect", "timeout"]);
    let seen = json!(results).to_string();
    assert!(!seen.contains("inner.test") && !seen.contains("10.1.2.3"), "{seen}");
    assert!(
        text(&rig.read(&jobs[3]).await["lastError"]["message"]).contains("10.1.2.3"),
        "the host still sees it"
    );
}

#[tokio::test(start_paused = true)]
async fn a_key_for_one_account_can_neither_name_another_nor_steer_a_job_that_does() {
    let rig = Rig::new();
    customer(&rig, "acme").await;
    let plain = plain_key(&rig).await;
    let reported = |more| rig.job(merged(json!({"reportTo": "acme"}), more));
    let daily = json!({"recurrenceSeconds": DAY, "delaySeconds": DAY});
    let done = rig.schedule(reported(json!({}))).await;
    rig.deliver().await;
    let waiting = rig.schedule(reported(json!({"delaySeconds": DAY}))).await;
    let occurrence = rig.put("/timers/theirs", reported(daily.clone())).await.is(200);
    let own = rig.put("/timers/own", rig.job(daily.clone())).await.is(200);
    let series = |job: &Value| format!("/series/{}", text(&job["seriesId"]));
    let before = rig.all("/scheduled-jobs").await;
    for (method, path, body) in [
        ("POST", "/scheduled-jobs".to_owned(), reported(json!({}))),
        ("POST", "/scheduled-jobs".to_owned(), reported(json!({"reportTo": "nobody"}))),
        ("POST", "/scheduled-jobs".to_owned(), reported(json!({"reportTo": "default"}))),
        (
            "POST",
            "/scheduled-jobs/batch".to_owned(),
            json!({"jobs": [rig.job(json!({})), reported(json!({}))]}),
        ),
        ("PUT", "/timers/new".to_owned(), reported(json!({}))),
        ("PUT", "/timers/theirs".to_owned(), rig.job(daily)),
        ("PATCH", Api::path_of(&own), json!({"reportTo": "acme"})),
        ("PATCH", series(&own), json!({"reportTo": "acme"})),
        ("PATCH", waiting.clone(), json!({"callbackUrl": "https://mine.test/"})),
        ("PATCH", waiting.clone(), json!({"clear": ["reportTo"]})),
        ("PATCH", series(&occurrence), json!({"payload": 1})),
        ("POST", format!("{waiting}/run"), json!({})),
        ("POST", format!("{}/run", Api::path_of(&occurrence)), json!({})),
        ("POST", format!("{done}/replay"), json!({})),
    ] {
        for caller in [plain.clone(), plain.with("idempotency-key", "k")] {
            let answer = caller.send(method, &path, body.to_string()).await;
            assert_eq!(answer.status, 403, "{method} {path}: {}", answer.text);
        }
    }
    assert_eq!(rig.all("/scheduled-jobs").await, before);
    plain.delete(&waiting).await.is(200);
}

#[tokio::test(start_paused = true)]
async fn a_bulk_replay_by_such_a_key_skips_it() {
    let rig = Rig::new();
    let acme = customer(&rig, "acme").await;
    rig.receiver.script("/hook", [500, 500, 200]);
    rig.add(json!({"reportTo": "acme", "maxRetries": 1})).await;
    rig.add(json!({"maxRetries": 1})).await;
    rig.deliver().await;
    rig.jump(1);
    for caller in [&plain_key(&rig).await, &*rig] {
        for dry_run in [true, false] {
            assert_eq!(
                caller.post("/scheduled-jobs/replay", json!({"dryRun": dry_run})).await.is(200)["replayed"],
                1
            );
        }
    }
    rig.deliver().await;
    assert_eq!(column(&published(&acme, COMPLETED).await, "status"), json!(["failed", "completed"]));
}

#[tokio::test(start_paused = true)]
async fn the_account_must_exist_and_the_result_must_be_wanted() {
    let rig = Rig::new();
    customer(&rig, "acme").await;
    let unknown = rig.job(json!({"reportTo": "nobody"}));
    rig.post("/scheduled-jobs", unknown.clone()).await.refuses("reportTo", "does not exist");
    rig.put("/timers/t", unknown.clone()).await.refuses("reportTo", "does not exist");
    rig.post("/scheduled-jobs/batch", json!({"jobs": [rig.job(json!({})), unknown]}))
        .await
        .refuses("jobs[1].reportTo", "does not exist");
    rig.post("/scheduled-jobs", rig.job(json!({"reportTo": "acme", "reportResult": false})))
        .await
        .refuses("reportResult", "reportTo");
    assert!(rig.all("/scheduled-jobs").await.is_empty());
    let job = rig.add(json!({"delaySeconds": DAY})).await;
    rig.patch(&job, json!({"reportTo": "nobody"})).await.refuses("reportTo", "does not exist");
    assert_eq!(rig.patch(&job, json!({"reportTo": "acme"})).await.is(200)["reportResult"], true);
    rig.patch(&job, json!({"clear": ["reportResult"]})).await.refuses("reportResult", "reportTo");
    assert_has(
        &rig.patch(&job, json!({"clear": ["reportTo"]})).await.is(200),
        json!({"reportTo": null, "reportResult": true}),
    );
}

#[tokio::test(start_paused = true)]
async fn an_account_that_is_erased_and_made_again_gets_no_result_until_it_is_named_again() {
    let rig = Rig::new();
    customer(&rig, "acme").await;
    let hourly = rig.job(json!({"reportTo": "acme", "recurrenceSeconds": HOUR, "delaySeconds": HOUR}));
    let first = rig.put("/timers/t", hourly.clone()).await.is(200);
    assert_eq!(rig.put("/timers/t", hourly.clone()).await.is(200)["id"], first["id"]);
    let during = rig.add(json!({"reportTo": "acme", "delaySeconds": MINUTE})).await;
    rig.delete("/accounts/acme").await.is(202);
    rig.post("/scheduled-jobs", hourly.clone()).await.refuses("reportTo", "being erased");
    rig.run_for(11 * MINUTE).await;
    let acme = customer(&rig, "acme").await;
    rig.advance(HOUR).await;
    rig.act(&format!("{during}/replay")).await.is(201);
    rig.deliver().await;
    assert_eq!(
        (rig.receiver.count(), acme.all("/events").await.len(), rig.all("/events").await.len()),
        (3, 0, 0)
    );
    rig.put("/timers/t", hourly).await.is(200);
    rig.advance(HOUR).await;
    assert_eq!(column(&published(&acme, COMPLETED).await, "status"), json!(["completed"]));
}

#[tokio::test(start_paused = true)]
async fn the_end_of_a_job_fits_in_a_transaction_with_three_accounts_full_of_endpoints() {
    let rig = Rig::new();
    let accounts = [(*rig).clone(), customer(&rig, "acme").await, customer(&rig, "operations").await];
    rig.put("/deployment/policy", json!({"noticeAccount": "operations", "retentionDays": 1})).await.is(200);
    for account in &accounts {
        for number in 0..20 {
            account
                .put(
                    &format!("/endpoints/e{number}"),
                    json!({"url": rig.receiver.url("/"), "ordered": number < 5}),
                )
                .await
                .is(201);
        }
        account.put("/destinations/receiver.test", json!({"paused": true})).await.is(200);
        account.post("/events", json!({"event": "first", "data": {}})).await.is(202);
    }
    rig.put("/queues/q", json!({"ordered": true})).await.is(200);
    rig.receiver.script("/hook", [Reply::saying(500, noise(9000, 0))]);
    let fields = json!({"callbackUrl": "https://worker.test/hook", "queue": "q", "maxRetries": 1, "reportTo": "acme", "body": noise(9000, 1)});
    let job = rig.put("/timers/t", merged(fields.clone(), json!({"recurrenceSeconds": DAY}))).await.is(200);
    rig.schedule(fields).await;
    rig.deliver().await;
    assert_eq!(rig.read(&Api::path_of(&job)).await["status"], "DeadLetter");
    for account in &accounts {
        assert_eq!(account.all("/events").await.len(), 3);
    }
}
