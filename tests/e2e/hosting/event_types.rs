//! Event types, `knownEventsOnly`, and test events.

use ringback_test_support::*;

use super::{customer, format_of, new_session, other_instance};

async fn define(api: &Api, name: &str) {
    api.put(&format!("/event-types/{name}"), json!({"description": "It happened."})).await.is(200);
}

#[tokio::test(start_paused = true)]
async fn a_type_is_for_the_whole_deployment_and_is_listed_among_the_built_in_ones() {
    let rig = Rig::new();
    let session = new_session(&rig, &customer(&rig, "acme").await, json!({"readOnly": true})).await.api;
    define(&rig, "order.paid").await;
    rig.send("PUT", "/event-types/order.paid", r#"{"description": "Paid.", "example": {"z": 1.10, "a": 1}}"#)
        .await
        .is(200);
    assert!(session.get("/event-types/order.paid").await.text.contains(r#""example":{"z": 1.10, "a": 1}"#));
    let types = session.all("/event-types?limit=5").await;
    let names: Vec<_> = types.iter().map(|known| text(&known["name"])).collect();
    assert!(names.is_sorted() && names.len() == 12 && names.contains(&"request.completed"), "{names:?}");
    for known in &types {
        assert!(
            known["example"].is_object() && known["builtIn"] == (known["name"] != "order.paid"),
            "{known}"
        );
    }
    assert_eq!(rig.delete("/event-types/order.paid").await.is(200)["description"], "Paid.");
    rig.delete("/event-types/order.paid").await.problem(404, "not_found");
    assert_eq!(session.all("/event-types").await.len(), 11);
}

#[tokio::test(start_paused = true)]
async fn what_cannot_be_a_type_is_refused_and_there_are_at_most_500() {
    let rig = Rig::new();
    let described = json!({"description": "It happened."});
    rig.put("/event-types/job.dead_lettered", described.clone()).await.problem(409, "wrong_state");
    rig.delete("/event-types/job.dead_lettered").await.problem(409, "wrong_state");
    rig.put("/event-types/order.*", described.clone()).await.refuses("name", "dotted words");
    rig.put("/event-types/a", json!({})).await.refuses("description", "required");
    rig.put("/event-types/a", json!({"description": "", "example": [1]}))
        .await
        .refuses("example", "an object");
    rig.put("/event-types/a", json!({"description": "", "example": {"a": "x".repeat(32 * 1024)}}))
        .await
        .problem(413, "too_large");
    for number in 0..500 {
        define(&rig, &format!("type.{number}")).await;
    }
    rig.put("/event-types/another", described).await.problem(422, "limit_reached");
    define(&rig, "type.0").await;
    rig.delete("/event-types/type.0").await.is(200);
    define(&rig, "another").await;
}

#[tokio::test(start_paused = true)]
async fn with_known_events_only_a_mistyped_name_or_filter_is_refused_with_the_nearest() {
    let rig = Rig::new();
    let event = |name| json!({"event": name, "data": {}});
    let endpoint = |events| json!({"url": rig.receiver.url("/"), "events": events});
    for name in ["invoice.paid", "invoice.voided", "order.shipped"] {
        define(&rig, name).await;
    }
    rig.post("/events", event("invoice.payed")).await.is(202);
    rig.put("/policy", json!({"knownEventsOnly": true})).await.refuses("knownEventsOnly", "deployment");
    rig.put("/deployment/policy", json!({"knownEventsOnly": true})).await.is(200);
    for (given, nearest) in [
        ("invoice.payed", "invoice.paid"),
        ("Invoice.Voided", "invoice.voided"),
        ("order_shipped", "order.shipped"),
    ] {
        rig.post("/events", event(given)).await.refuses("event", &format!("`{nearest}`"));
    }
    rig.post("/endpoints", endpoint(json!(["invoice.*", "orders.*"])))
        .await
        .refuses("events[1]", "`order.shipped`");
    rig.put("/endpoints/main", endpoint(json!(["invoice"]))).await.refuses("events[0]", "`invoice.paid`");
    rig.put("/endpoints/main", endpoint(json!(["*", "invoice.*", "order.shipped", "job.dead_lettered"])))
        .await
        .is(201);
    rig.patch("/endpoints/main", json!({"events": ["oder.shipped"]}))
        .await
        .refuses("events[0]", "`order.shipped`");
    assert_eq!(rig.all("/events").await.len(), 1);

    // On every instance a new type can be used at once, and a deleted one is refused within 30 s.
    let elsewhere = other_instance(&rig);
    let keyed = elsewhere.with("idempotency-key", "k");
    elsewhere.post("/events", event("invoice.paid")).await.is(202);
    define(&rig, "brand.new").await;
    let first = keyed.post("/events", event("brand.new")).await.is(202);
    rig.delete("/event-types/brand.new").await.is(200);
    rig.jump(30);
    elsewhere.post("/events", event("brand.new")).await.refuses("event", "GET /event-types");
    assert_eq!(keyed.post("/events", event("brand.new")).await.is(202), first);
}

#[tokio::test(start_paused = true)]
async fn a_test_sends_the_example_to_one_endpoint_and_is_marked_under_the_signature() {
    let rig = Rig::new();
    rig.send("PUT", "/event-types/order.paid", r#"{"description": "Paid.", "example": {"z": 1.10}}"#)
        .await
        .is(200);
    define(&rig, "no.example").await;
    let tested = rig
        .put("/endpoints/tested", json!({"url": rig.receiver.url("/tested"), "events": ["other"]}))
        .await
        .is(201);
    rig.put("/endpoints/all", json!({"url": rig.receiver.url("/all")})).await.is(201);
    let keyed = rig.with("idempotency-key", "k");
    let envelope = keyed.post("/endpoints/tested/test", json!({"event": "order.paid"})).await.is(202);
    assert_eq!(format_of(&rig, "to#tested"), "2");
    rig.deliver().await;
    let [call] = &rig.receiver.calls()[..] else { panic!("one endpoint is called") };
    assert!(
        call.body.ends_with(r#""test":true,"data":{"z": 1.10}}"#) && call.verifies(text(&tested["secret"]))
    );
    assert_eq!((call.json(), &envelope["event"]), (envelope.clone(), &json!("order.paid")));
    rig.delete("/event-types/order.paid").await.is(200);
    assert_eq!(keyed.post("/endpoints/tested/test", json!({"event": "order.paid"})).await.is(202), envelope);

    rig.post("/endpoints/tested/test", json!({"event": "no.exampel"})).await.refuses("event", "`no.example`");
    for (request, data) in [
        (json!({"event": "no.example"}), json!({})),
        (json!({"event": "ringback.test"}), json!({"endpoint_id": "tested"})),
        (json!({}), json!({"endpoint_id": "tested"})),
    ] {
        assert_has(
            &rig.post("/endpoints/tested/test", request).await.is(202),
            json!({"test": true, "data": data}),
        );
    }
    assert_eq!(rig.post("/events", json!({"event": "real", "data": {}})).await.is(202).get("test"), None);
    rig.post("/events", json!({"event": "real", "data": {}, "test": true}))
        .await
        .refuses("test", "not known");
}
