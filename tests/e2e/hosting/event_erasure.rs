//! Erasing an event.

use ringback_test_support::*;

use crate::payloads::large;

async fn publish(api: &Api, data: Value) -> String {
    format!(
        "/events/{}",
        text(&api.post("/events", json!({"event": "a", "data": data})).await.is(202)["event_id"])
    )
}

async fn erase(rig: &Rig, event: &str) -> ApiResponse {
    rig.act(&format!("{event}/erase")).await
}

fn deliveries_left(rig: &Rig) -> usize {
    rig.tap.items().iter().filter(|item| text(&item["sk"]["S"]).starts_with("to#")).count()
}

#[tokio::test(start_paused = true)]
async fn an_erased_event_leaves_none_of_its_text_and_what_waited_is_never_sent() {
    let rig = Rig::new();
    rig.receiver.script("/failing", [Reply::saying(500, "private")]);
    rig.put("/destinations/paused.test", json!({"paused": true})).await.is(200);
    for (id, url) in [
        ("done", rig.receiver.url("/")),
        ("failing", rig.receiver.url("/failing")),
        ("held", "https://paused.test/".to_owned()),
    ] {
        rig.put(&format!("/endpoints/{id}"), json!({"url": url})).await.is(201);
    }
    let keyed = rig.with("idempotency-key", "k");
    let data = json!({"name": "private", "text": large(0)});
    let event = publish(&keyed, data.clone()).await;
    rig.deliver().await;
    erase(&rig, &event).await.is(204);
    assert!(rig.bucket.count() == 0 && !json!(rig.tap.items()).to_string().contains("private"));
    for answer in
        [rig.get(&event).await, erase(&rig, &event).await, rig.act(&format!("{event}/replay")).await]
    {
        answer.problem(404, "not_found");
    }
    assert!(text(&keyed.post("/events", json!({"event": "a", "data": data})).await.problem(409, "wrong_state")["detail"]).contains("erased"));
    assert_eq!(rig.act("/endpoints/failing/recover").await.is(200)["replayed"], 0);
    rig.delete("/destinations/paused.test").await.is(200);
    rig.run_for(5 * MINUTE).await;
    assert_eq!((rig.receiver.count(), rig.all("/events").await.len(), deliveries_left(&rig)), (2, 0, 0));
}

#[tokio::test(start_paused = true)]
async fn a_call_that_is_under_way_ends_without_a_retry_or_a_trace_and_keeps_its_turn_until_then() {
    let rig = Rig::new();
    let url = rig.receiver.script("/", [Reply { body: "private".into(), ..Reply::held(500) }, 200.into()]);
    rig.put("/endpoints/main", json!({"url": url, "ordered": true})).await.is(201);
    let mut events = Vec::new();
    for number in 0..4 {
        events.push(publish(&rig, json!({"number": number})).await);
    }
    let erase_first_and_third = async {
        erase(&rig, &events[0]).await.is(204);
        erase(&rig, &events[2]).await.is(204);
        rig.deliver().await;
        assert_eq!(rig.receiver.count(), 1);
    };
    rig.during_call(erase_first_and_third).await;
    rig.run_for(5 * MINUTE).await;
    let numbers: Value =
        rig.receiver.calls().iter().map(|call| call.json()["data"]["number"].take()).collect();
    assert_eq!((numbers, deliveries_left(&rig)), (json!([0, 1, 3]), 2));
    assert!(!json!(rig.tap.items()).to_string().contains("private"));
}

#[tokio::test(start_paused = true)]
async fn erasing_the_head_of_a_line_between_its_retries_lets_the_next_go() {
    let rig = Rig::new();
    let url = rig.receiver.script("/", [500, 200]);
    rig.put("/endpoints/main", json!({"url": url, "ordered": true, "retry": {"waitsSeconds": [DAY]}}))
        .await
        .is(201);
    let head = publish(&rig, json!({})).await;
    let next = publish(&rig, json!({})).await;
    rig.deliver().await;
    erase(&rig, &head).await.is(204);
    rig.deliver().await;
    assert_eq!(rig.read(&next).await["deliveries"][0]["status"], "delivered");
}

#[tokio::test(start_paused = true)]
async fn a_worker_that_is_about_to_claim_it_sends_nothing() {
    let rig = Rig::new();
    rig.put("/endpoints/main", json!({"url": rig.receiver.url("/")})).await.is(201);
    let event = publish(&rig, json!({})).await;
    rig.race(rig.deliver(), "PutItem", erase(&rig, &event)).await.1.is(204);
    assert_eq!((rig.receiver.count(), deliveries_left(&rig)), (0, 0));
}
