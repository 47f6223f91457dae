//! `/stats`: what is open now, and what ended in each hour.

use ringback_engine::counters::Counters;
use ringback_queue::Message;
use ringback_test_support::*;

/// The steps in which anything ended.
async fn busy_steps(api: &Api, path: &str) -> Vec<Value> {
    let steps = api.read(path).await["steps"].as_array().unwrap().clone();
    let is_busy = |step: &&Value| {
        ["jobs", "events", "attempts"]
            .iter()
            .any(|kind| step[kind].as_object().unwrap().values().any(|count| count != 0))
    };
    steps.iter().filter(is_busy).cloned().collect()
}

async fn done(api: &Api, path: &str) -> u64 {
    sum(&busy_steps(api, path).await, "/jobs/done")
}

#[tokio::test(start_paused = true)]
async fn now_counts_every_unfinished_job_and_those_whose_time_has_passed() {
    let rig = Rig::new();
    rig.put("/destinations/paused.test", json!({"paused": true})).await.is(200);
    rig.add(json!({"callbackUrl": "https://paused.test/"})).await;
    rig.add(json!({"callbackUrl": rig.receiver.script("/retries", [503])})).await;
    rig.add(json!({"delaySeconds": 1})).await;
    let series =
        rig.post("/scheduled-jobs", rig.job(json!({"recurrenceSeconds": DAY, "delaySeconds": DAY}))).await;
    rig.act(&format!("/series/{}/pause", text(&series.is(201)["seriesId"]))).await.is(200);
    rig.delete(&rig.add(json!({})).await).await.is(200);
    rig.deliver().await;
    rig.add(json!({"callbackUrl": rig.receiver.script("/slow", [Reply::held(200)])})).await;
    let stats = rig.during_call(rig.read("/stats")).await;
    assert_eq!(stats["now"], json!({"waiting": 5, "due": 3, "deadLetters": 0, "capped": false}));
}

#[tokio::test(start_paused = true)]
async fn a_dead_letter_that_has_expired_is_not_counted_although_it_is_still_stored() {
    let rig = Rig::new();
    let job = json!({"callbackUrl": rig.receiver.script("/dead", [500]), "maxRetries": 1});
    for days in [30, 1] {
        rig.put("/policy", json!({"retentionDays": days})).await.is(200);
        rig.schedule_all(vec![job.clone(); 3]).await;
        rig.deliver().await;
    }
    for (seconds, expected) in [(DAY - 1, 6), (1, 3), (29 * DAY, 0)] {
        rig.advance(seconds).await;
        assert_eq!(rig.read("/stats").await["now"]["deadLetters"], expected);
        assert_eq!(rig.all("/scheduled-jobs?resolved=false").await.len(), expected);
    }
}

#[tokio::test(start_paused = true)]
async fn each_count_stops_at_a_hundred_thousand_and_says_so() {
    // Storing that many would take too long, so each of the eight shards is made to answer for its share.
    for (due, later, dead, expected) in [
        (
            12_500,
            0,
            12_500,
            json!({"waiting": 100_000, "due": 100_000, "deadLetters": 100_000, "capped": false}),
        ),
        (10, 12_491, 1, json!({"waiting": 100_000, "due": 80, "deadLetters": 8, "capped": true})),
        (0, 1, 12_501, json!({"waiting": 8, "due": 0, "deadLetters": 100_000, "capped": true})),
    ] {
        let rig = Rig::new();
        rig.tap.answer_counts(move |values| {
            match (text(&values[":partition"]["S"]), values[":from"]["S"].as_str()) {
                (_, None) => 0,
                (partition, _) if partition.contains("#dead#") => dead,
                (_, Some(" ")) => due,
                _ => later,
            }
        });
        assert_eq!(rig.read("/stats").await["now"], expected);
    }

    // Millions that have expired are not all counted.
    let rig = Rig::new();
    rig.tap.answer_counts(|values| match values[":from"]["N"].as_str() {
        Some(from) if from.starts_with('-') => 1_000_000,
        Some(_) => 5,
        None if text(&values[":partition"]["S"]).contains("#dead#") => 1_000_005,
        None => 0,
    });
    assert_has(&rig.read("/stats").await["now"], json!({"deadLetters": 40, "capped": false}));
    let rows: u64 = rig.tap.take_seen().iter().filter_map(|(_, answer)| answer["Count"].as_u64()).sum();
    assert!(rows < 101_000, "{rows}");
}

#[tokio::test(start_paused = true)]
async fn steps_count_jobs_events_and_attempts_by_when_they_ended() {
    let rig = Rig::new();
    for (id, status) in [("good", 200), ("bad", 400)] {
        let url = rig.receiver.script(&format!("/{id}"), [status]);
        let endpoint = json!({"url": url, "events": ["order.*"], "retry": {"stopOn": ["4xx"]}});
        rig.put(&format!("/endpoints/{id}"), endpoint).await.is(201);
    }
    rig.post("/events", json!({"event": "order.paid", "data": {}})).await.is(202);
    rig.deliver().await;
    rig.add(
        json!({"callbackUrl": rig.receiver.script("/flaky", [503, 200]), "retry": {"waitsSeconds": [HOUR]}}),
    )
    .await;
    rig.add(json!({"expiresAfterSeconds": 1})).await;
    rig.delete(&rig.add(json!({})).await).await.is(200);
    rig.advance(2).await;
    rig.advance(HOUR).await;

    let first = json!({
        "fromUtc": "2027-01-04T00:00:00Z", "jobs": {"done": 0, "deadLetter": 1}, "events": {"delivered": 1, "failed": 1},
        "attempts": {"accepted": 1, "failed": 2}, "latenessMs": {"p50": 0, "p99": 2048},
    });
    let second = json!({
        "fromUtc": "2027-01-04T01:00:00Z", "jobs": {"done": 1, "deadLetter": 0}, "events": {"delivered": 0, "failed": 0},
        "attempts": {"accepted": 1, "failed": 0}, "latenessMs": {"p50": null, "p99": null},
    });
    assert_eq!(rig.read("/stats?from=2027-01-04T00:30Z").await["steps"], json!([first, second]));
    assert_eq!(busy_steps(&rig, "/stats?to=2027-01-04T01:00Z").await, std::slice::from_ref(&first));
    let day = merged(
        first,
        json!({"jobs": {"done": 1, "deadLetter": 1}, "attempts": {"accepted": 2, "failed": 2}}),
    );
    assert_eq!(busy_steps(&rig, "/stats?step=Day").await, std::slice::from_ref(&day));

    let expiries = rig.tap.items().into_iter().filter(|item| text(&item["pk"]["S"]).contains("#history#"));
    let expiry = instant(&json!("2027-04-05T00:00Z")).seconds().to_string();
    assert_eq!(column(&Vec::from_iter(expiries), "ttl"), json!(vec![json!({"N": expiry}); 2]));
    rig.jump(90 * DAY);
    assert_eq!(busy_steps(&rig, "/stats?from=2020-01-01T00:00Z&step=day").await, [day]);
    assert!(busy_steps(&rig, "/stats").await.is_empty());
    rig.jump(DAY);
    assert!(busy_steps(&rig, "/stats?from=2020-01-01T00:00Z").await.is_empty());
    rig.get("/stats?step=week").await.refuses("step", "hour, day");
    rig.get("/stats?from=2027-01-05T00:00Z&to=2027-01-04T00:00Z").await.refuses("from", "later than `to`");
}

#[tokio::test(start_paused = true)]
async fn a_job_that_was_held_on_purpose_is_not_late() {
    let rig = Rig::new();
    rig.put("/destinations/receiver.test", json!({"paused": true})).await.is(200);
    rig.add(json!({})).await;
    rig.run_for(10 * MINUTE).await;
    rig.delete("/destinations/receiver.test").await.is(200);
    rig.run_for(MINUTE).await;
    let steps = busy_steps(&rig, "/stats").await;
    assert_eq!((sum(&steps, "/jobs/done"), &steps[0]["latenessMs"]["p99"]), (1, &Value::Null));
}

#[tokio::test(start_paused = true)]
async fn each_account_has_its_own_counts_and_the_deployment_has_their_sum() {
    let rig = Rig::new();
    let accounts = ["default", "acme", "globex"].map(|id| rig.with("ringback-account", id));
    for (jobs, id) in [(2, "acme"), (4, "globex"), (1, "default")] {
        rig.put(&format!("/accounts/{id}"), json!({})).await.is(200);
        rig.with("ringback-account", id).schedule_all(vec![rig.job(json!({})); jobs]).await;
    }
    assert_eq!(accounts[1].read("/stats").await["now"]["waiting"], 2);
    rig.deliver().await;
    for (account, expected) in accounts.iter().zip([1, 2, 4]) {
        assert_eq!(done(account, "/stats").await, expected);
    }

    // The tally of this job is stored only after its account has been erased and made again.
    accounts[1].schedule(rig.job(json!({}))).await;
    rig.worker.run(rig.take_due(), None, &Counters::default()).await;
    rig.delete("/accounts/acme").await.is(202);
    rig.advance(10 * MINUTE).await;
    crate::hosting::account_erasure::assert_nothing_left_of(&rig, "acme");
    rig.put("/accounts/acme", json!({})).await.is(200);
    rig.worker.engine.save_tallies().await;
    assert_eq!(done(&accounts[1], "/stats").await, 0);
    assert_eq!(done(&rig, "/deployment/stats").await, 8);
}

#[tokio::test(start_paused = true)]
async fn a_tally_that_was_refused_is_stored_later_and_one_whose_answer_was_lost_is_not_stored_again() {
    let rig = Rig::new();
    let deliver_one = async || {
        rig.add(json!({})).await;
        rig.deliver().await;
        rig.tap.take_seen();
        done(&rig, "/stats").await
    };
    rig.tap.lose_reply("UpdateItem");
    assert_eq!(deliver_one().await, 1);
    let refuse = || rig.tap.answer("UpdateItem", 400, json!({"__type": "ThrottlingException"}));
    refuse();
    assert_eq!(deliver_one().await, 2);
    (0..3).for_each(|_| refuse());
    assert_eq!(deliver_one().await, 2);
    assert_eq!(deliver_one().await, 4);
}

#[tokio::test(start_paused = true)]
async fn an_outcome_that_was_stored_although_every_answer_was_lost_is_counted_once() {
    let rig = Rig::new();
    rig.add(json!({"callbackUrl": rig.receiver.script("/slow", [Reply::held(200)])})).await;
    rig.during_call(async { (0..4).for_each(|_| rig.tap.lose_reply("PutItem")) }).await;
    rig.tap.take_seen();
    assert_eq!(done(&rig, "/stats").await, 1);
}

#[tokio::test(start_paused = true)]
async fn an_invocation_stores_its_counts_while_a_slow_call_keeps_it_running_and_again_at_its_end() {
    let rig = Rig::new();
    rig.add(json!({})).await;
    rig.add(json!({"callbackUrl": rig.receiver.script("/slow", [Reply::after(200)]), "timeoutSeconds": 300}))
        .await;
    let messages = Message::pack(rig.take_due(), rig.now());
    let bodies: Vec<_> = messages.iter().map(|Message { body, .. }| body.as_str()).collect();
    let after_a_minute = async {
        tokio::time::sleep(std::time::Duration::from_secs(MINUTE)).await;
        done(&rig, "/stats").await
    };
    let counters = Counters::default();
    let (_, meanwhile) = tokio::join!(rig.worker.handle(&bodies, None, &counters), after_a_minute);
    assert_eq!((meanwhile, done(&rig, "/stats").await), (1, 2));
}

#[tokio::test]
async fn the_local_service_stores_its_counts_by_itself_and_before_it_stops() {
    let mut service = Process::dev().await;
    let receiver = Receiver::on_loopback().await;
    let job = json!({"callbackUrl": receiver.url("/")});
    service.schedule(job.clone()).await;
    eventually("the first count", async || (done(&service, "/stats").await == 1).then_some(())).await;
    service.until(&service.schedule(job).await, "/status", "Done").await;
    assert!(service.terminate().await.success());
    let service = service.kill_and_restart().await;
    assert_eq!(done(&service, "/stats").await, 2);
}

#[tokio::test(start_paused = true)]
async fn the_operator_is_told_which_accounts_need_attention() {
    let rig = Rig::new();
    let account = async |id| {
        rig.put(&format!("/accounts/{id}"), json!({})).await.is(200);
        rig.with("ringback-account", id)
    };
    let calm = account("calm").await;
    calm.put("/queues/open", json!({})).await.is(200);
    calm.schedule(rig.job(json!({"delaySeconds": 3600}))).await;
    let refused = rig.job(json!({"callbackUrl": rig.receiver.script("/down", [500]), "maxRetries": 1}));
    account("dead").await.schedule(refused).await;
    let held = account("held").await;
    held.put("/queues/exports", json!({"paused": true})).await.is(200);
    held.schedule(rig.job(json!({"queue": "exports"}))).await;
    account("leaving").await.put("/queues/exports", json!({"paused": true})).await.is(200);
    rig.delete("/accounts/leaving").await.is(202);
    rig.put("/destinations/example.com", json!({"paused": true})).await.is(200);
    rig.run_for(59).await;

    let expected = |overdue| {
        let entry = |id, trouble| {
            let none = json!({
                "accountId": id, "overdue": 0, "deadLetters": 0, "capped": false,
                "pausedDestinations": [], "pausedQueues": [],
            });
            merged(none, trouble)
        };
        [
            entry("default", json!({"pausedDestinations": ["example.com"]})),
            entry("dead", json!({"deadLetters": 1})),
            entry("held", json!({"overdue": overdue, "pausedQueues": ["exports"]})),
        ]
    };
    assert_eq!(rig.all("/deployment/accounts").await, expected(0));
    rig.run_for(2).await;
    assert_eq!(rig.all("/deployment/accounts").await, expected(1));
    let first = rig.read("/deployment/accounts?limit=2").await;
    assert_eq!(first["items"], json!(expected(1)[..1]));
    let rest = rig.read(&format!("/deployment/accounts?cursor={}", text(&first["nextCursor"]))).await;
    assert_eq!(rest["items"], json!(expected(1)[1..]));
}
