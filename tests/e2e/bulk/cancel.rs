//! Bulk cancel. That it takes exactly the jobs of each filter is tested with the filters.

use super::*;

#[tokio::test(start_paused = true)]
async fn it_pages_through_what_matches_and_leaves_series_and_calls_under_way_alone() {
    let rig = Rig::new();
    let job = |number: u64| {
        let name = if number.is_multiple_of(5) { "Keep" } else { "Spring campaign" };
        rig.job(json!({"name": name, "delaySeconds": HOUR + number}))
    };
    rig.schedule_all((0..300).map(job)).await;
    let series =
        rig.add(json!({"name": "Spring series", "recurrenceSeconds": DAY, "delaySeconds": DAY})).await;
    let timer = rig.job(json!({"name": "Spring timer", "delaySeconds": DAY}));
    rig.put("/timers/spring", timer).await.is(200);
    let slow = rig.receiver.script("/slow", [Reply::held(200)]);
    let firing = rig.add(json!({"name": "Spring call", "callbackUrl": slow})).await;

    let answers = rig.during_call(rehearse_and_run(&rig, CANCEL, json!({"search": "spring"}))).await;
    assert_eq!(column(&answers, "cancelled"), json!([100, 100, 41]));
    assert_eq!(reasons(&answers), ["firing", "in_series"]);
    assert_eq!(rig.read(&firing).await["status"], "Done");
    assert_eq!(rig.read(&series).await["status"], "Pending");
    assert!(rig.all("/timers").await.is_empty());
    rig.advance(2 * HOUR).await;
    assert_eq!(rig.receiver.count(), 61);
    assert_eq!(
        column(&rig.all("/scheduled-jobs?status=Done&search=keep").await, "name"),
        json!(vec!["Keep"; 60])
    );
}

#[tokio::test(start_paused = true)]
async fn a_job_that_stops_matching_after_it_was_chosen_is_not_cancelled() {
    for (filter, change) in [
        (json!({"search": "old"}), json!({"name": "new"})),
        (json!({"to": "2027-01-05T00:00Z"}), json!({"delaySeconds": 2 * DAY})),
        (json!({"host": "receiver.test"}), json!({"callbackUrl": "https://other.test/"})),
        (json!({"correlationId": "a"}), json!({"correlationId": "b"})),
    ] {
        let rig = Rig::new();
        let job = rig.add(json!({"name": "old", "correlationId": "a", "delaySeconds": HOUR})).await;
        let (answer, changed) = rig.race(rig.post(CANCEL, filter), "PutItem", rig.patch(&job, change)).await;
        changed.is(200);
        assert_eq!((&answer.is(200)["cancelled"], reasons(&[answer.is(200)])), (&json!(0), vec!["changed"]));
        assert_eq!(rig.read(&job).await["status"], "Pending");
    }
}

#[tokio::test(start_paused = true)]
async fn two_at_once_count_each_job_once_and_report_its_result_once() {
    let rig = Rig::new();
    rig.schedule_all(vec![rig.job(json!({"delaySeconds": DAY, "reportResult": true})); 30]).await;
    let cancel = || rig.in_bulk(CANCEL, json!({"all": true}));
    let (first, second) = tokio::join!(cancel(), cancel());
    assert_eq!(sum(&first, "/cancelled") + sum(&second, "/cancelled"), 30);
    assert_eq!(rig.all("/events").await.len(), 30);
}

#[tokio::test(start_paused = true)]
async fn cancelling_the_backlog_of_an_ordered_key_lets_none_of_it_out() {
    let rig = Rig::new();
    rig.put("/queues/invoices", json!({"ordered": true})).await.is(200);
    rig.receiver.script("/hook", [503, 200]);
    let job = |name| rig.job(json!({"queue": "invoices", "name": name}));
    rig.schedule_all(vec![job("stale"); 230]).await;
    rig.schedule(job("fresh")).await;
    // The head now waits for its retry, and holds up the rest.
    rig.deliver().await;

    let rehearsed = rig.in_bulk(CANCEL, json!({"search": "stale", "dryRun": true})).await;
    let mut body = json!({"search": "stale"});
    for expected in &rehearsed {
        assert_eq!(rig.receiver.count(), 1);
        let answer = rig.post(CANCEL, body.clone()).await.is(200);
        assert_eq!(answer["cancelled"], expected["cancelled"]);
        body["cursor"] = answer["nextCursor"].clone();
        rig.run_for(1).await;
    }
    assert_eq!((sum(&rehearsed, "/cancelled"), &body["cursor"]), (230, &Value::Null));
    rig.run_for(5).await;
    assert_eq!(rig.receiver.count(), 2);
    assert_eq!(column(&rig.all("/scheduled-jobs?status=Done").await, "name"), json!(["fresh"]));
}

#[tokio::test(start_paused = true)]
async fn a_head_that_is_postponed_between_the_requests_is_cancelled_and_one_with_nobody_behind_it_does_not_wait()
 {
    let rig = Rig::new();
    rig.put("/queues/invoices", json!({"ordered": true, "paused": true})).await.is(200);
    let job = |key: usize| rig.job(json!({"queue": "invoices", "queueKey": key.to_string()}));
    let head = rig.schedule(job(0)).await;
    rig.jump(1);
    rig.schedule_all((0..110).map(job)).await;
    let first = rig.post(CANCEL, json!({"all": true})).await.is(200);
    assert_eq!(first["cancelled"], 99);
    // It gives up its place, and is still before the cursor.
    rig.patch(&head, json!({"delaySeconds": 60})).await.is(200);
    rig.patch(&head, json!({"fireAtUtc": "2027-01-04T00:00Z"})).await.is(200);
    let rest = rig.in_bulk(CANCEL, json!({"all": true, "cursor": first["nextCursor"]})).await;
    assert_eq!(sum(&rest, "/cancelled"), 12);
    assert_eq!(rig.read("/stats").await["now"]["waiting"], 0);
}
