//! Timers: jobs under the caller's own key.

use ringback_test_support::*;

#[tokio::test(start_paused = true)]
async fn putting_a_timer_again_moves_it() {
    let rig = Rig::new();
    rig.get("/timers/order:123").await.problem(404, "not_found");
    let first =
        rig.put("/timers/order:123", rig.job(json!({"delaySeconds": 60, "payload": 1}))).await.is(200);
    assert_has(&first, json!({"timerKey": "order:123", "correlationId": "order:123", "status": "Pending"}));
    let second =
        rig.put("/timers/order:123", rig.job(json!({"delaySeconds": 120, "payload": 2}))).await.is(200);
    assert_eq!(rig.read("/timers/order:123").await, second);

    rig.advance(HOUR).await;
    assert_eq!(rig.receiver.calls().iter().map(Call::json).collect::<Vec<_>>(), [2]);
    assert_eq!(
        column(&rig.all("/scheduled-jobs?correlationId=order:123").await, "status"),
        json!(["Cancelled", "Done"])
    );
    assert_eq!(rig.read("/timers/order:123").await["status"], "Done");
    rig.jump(30 * DAY);
    rig.get("/timers/order:123").await.problem(404, "not_found");
    rig.put("/timers/order:123", rig.job(json!({}))).await.is(200);
    rig.put("/timers/.hidden", rig.job(json!({}))).await.refuses("key", "not starting with a dot");
}

#[tokio::test(start_paused = true)]
async fn the_list_holds_unfinished_timers_by_key() {
    let rig = Rig::new();
    for (key, delay) in
        [("cart:2", 60), ("cart:10", 60), ("cart:done", 0), ("cart:gone", 60), ("Cart:1", 60), ("carts", 60)]
    {
        rig.put(&format!("/timers/{key}"), rig.job(json!({"delaySeconds": delay}))).await.is(200);
    }
    rig.deliver().await;
    for key in ["cart:gone", "cart:gone", "never"] {
        rig.delete(&format!("/timers/{key}")).await.is(204);
    }
    assert_eq!(
        column(&rig.all("/timers?prefix=cart:&limit=1").await, "timerKey"),
        json!(["cart:10", "cart:2"])
    );
    assert_eq!(rig.all("/timers").await.len(), 4);
    assert_eq!(rig.read("/timers/cart:gone").await["status"], "Cancelled");
}

#[tokio::test(start_paused = true)]
async fn if_none_match_keeps_an_unfinished_job() {
    let rig = Rig::new();
    let put =
        async || rig.with("if-none-match", "*").put("/timers/t", rig.job(json!({"delaySeconds": 60}))).await;
    let first = put().await.is(200);
    put().await.problem(412, "precondition_failed");
    assert_eq!(rig.read("/timers/t").await, first);
    rig.advance(60).await;
    put().await.is(200);
    rig.delete("/timers/t").await.is(204);
    put().await.is(200);
}

#[tokio::test(start_paused = true)]
async fn a_job_replaced_during_its_call_finishes_and_never_touches_its_replacement() {
    for (answer, status) in [(200, "Done"), (500, "Cancelled")] {
        let rig = Rig::new();
        rig.receiver.script("/hook", [Reply::held(answer)]);
        let old = rig.put("/timers/t", rig.job(json!({"recurrenceSeconds": 60}))).await.is(200);
        let new = rig.during_call(rig.put("/timers/t", rig.job(json!({"delaySeconds": DAY})))).await.is(200);
        rig.advance(HOUR).await;
        assert_eq!(rig.read(&format!("/series/{}", text(&old["seriesId"]))).await["status"], "Ended");
        assert_eq!(column(&rig.all("/scheduled-jobs").await, "status"), json!([status, "Pending"]));
        assert_eq!((rig.read("/timers/t").await, rig.receiver.count()), (new, 1));
    }
}

#[tokio::test(start_paused = true)]
async fn the_same_recurring_request_changes_nothing_however_it_is_laid_out() {
    let rig = Rig::new();
    let declared = rig.job(json!({"scheduleTimes": ["09:00", "15:00"], "maxOccurrences": 2, "endAtUtc": "2027-01-05T00:00Z", "headers": {"X-Token": "a"}}));
    let relaid = merged(
        declared.clone(),
        json!({"scheduleTimes": ["15:00", "9:00"], "method": "post", "maxRetries": 5.0}),
    );
    rig.put("/timers/t", declared.clone()).await.is(200);
    // Also once the series has run its course, or every deploy would run it again.
    for (hours, number) in [(0, 1), (8, 2), (48, 2)] {
        rig.advance(hours * HOUR).await;
        let latest = rig.read("/timers/t").await;
        let stored = rig.tap.items();
        assert_eq!(
            (rig.put("/timers/t", relaid.clone()).await.is(200), rig.tap.items()),
            (latest.clone(), stored)
        );
        assert_eq!(latest["occurrenceNumber"], number);
    }
}

#[tokio::test(start_paused = true)]
async fn a_changed_recurring_request_keeps_the_series_id_its_numbering_and_its_pause() {
    let rig = Rig::new();
    let every = |seconds: u64, token: &str| {
        rig.job(json!({"recurrenceSeconds": seconds, "headers": {"X-Token": token}}))
    };
    let first = rig.put("/timers/t", every(60, "a")).await.is(200);
    let series = format!("/series/{}", text(&first["seriesId"]));
    rig.deliver().await;
    rig.act(&format!("{series}/pause")).await.is(200);

    assert_has(
        &rig.put("/timers/t", every(60, "b")).await.is(200),
        json!({"seriesId": first["seriesId"], "occurrenceNumber": 2}),
    );
    rig.put("/timers/t", merged(every(60, "b"), json!({"maxOccurrences": 1})))
        .await
        .refuses("maxOccurrences", "number 2");
    rig.advance(HOUR).await;
    assert_eq!((text(&rig.read(&series).await["status"]), rig.receiver.count()), ("Paused", 1));
    rig.act(&format!("{series}/resume")).await.is(200);
    rig.advance(MINUTE).await;
    assert_eq!(rig.receiver.calls()[1].header("x-token"), "b");

    rig.put("/timers/t", rig.job(json!({"delaySeconds": DAY}))).await.is(200);
    assert_eq!(rig.read(&series).await["status"], "Ended");
}

#[tokio::test(start_paused = true)]
async fn a_recurring_timer_that_was_stopped_starts_afresh_when_put_again() {
    let rig = Rig::new();
    let put = async || rig.put("/timers/t", rig.job(json!({"recurrenceSeconds": 60}))).await.is(200);
    let stops: [fn(&Value) -> String; 3] =
        [|_| "/timers/t".into(), Api::path_of, |job| format!("/series/{}", text(&job["seriesId"]))];
    for stop in stops {
        let job = put().await;
        assert!(rig.delete(&stop(&job)).await.status < 300 && rig.all("/timers").await.is_empty());
        assert_eq!(rig.read(&stops[2](&job)).await["status"], "Ended");
        assert_ne!(put().await["seriesId"], job["seriesId"]);
    }
}
