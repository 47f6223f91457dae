//! Endpoints, publishing, replay and recovery.

use ringback_test_support::*;

/// Saves an endpoint whose path is its id, and returns its secret.
pub async fn endpoint(rig: &Rig, id: &str, more: Value) -> String {
    let fields = merged(json!({"url": rig.receiver.url(&format!("/{id}"))}), more);
    text(&rig.put(&format!("/endpoints/{id}"), fields).await.is(201)["secret"]).to_owned()
}

/// Publishes an event, and returns its path.
pub async fn publish(rig: &Rig, name: &str) -> String {
    format!(
        "/events/{}",
        text(&rig.post("/events", json!({"event": name, "data": {}})).await.is(202)["event_id"])
    )
}

pub async fn statuses(rig: &Rig, event: &str) -> Value {
    column(rig.read(event).await["deliveries"].as_array().unwrap(), "status")
}

#[tokio::test(start_paused = true)]
async fn an_event_reaches_each_enabled_matching_endpoint_as_it_was_written() {
    let rig = Rig::new();
    let secret = endpoint(&rig, "all", json!({})).await;
    for (id, fields) in [
        ("prefix", json!({"events": ["invoice.*"]})),
        ("other", json!({"events": ["invoice"]})),
        ("off", json!({"enabled": false})),
    ] {
        endpoint(&rig, id, fields).await;
    }
    let data = r#"{ "z": 1.10, "a": 9007199254740993 }"#;
    let keyed = rig.with("idempotency-key", "k");
    let body = format!(
        r#"{{"event":"invoice.paid","data":{data},"occurred_at":"2026-08-28T09:00:00.1234567+02:00"}}"#
    );
    let answer = keyed.send("POST", "/events", body.clone()).await;
    let id = text(&answer.is(202)["event_id"]).to_owned();
    let envelope = format!(
        r#"{{"event_id":"{id}","event":"invoice.paid","occurred_at":"2026-08-28T07:00:00.123456Z","data":{data}}}"#
    );
    assert_eq!([&answer.text, &keyed.send("POST", "/events", body).await.text], [&envelope; 2]);

    rig.deliver().await;
    let mut calls = rig.receiver.calls();
    calls.sort_by_key(|call| call.target.clone());
    assert_eq!(
        calls.iter().map(|call| (&*call.target, &call.body)).collect::<Vec<_>>(),
        [("/all", &envelope), ("/prefix", &envelope)]
    );
    assert_eq!(["x-ringback-event-id", "webhook-id"].map(|name| calls[0].header(name)), [&id; 2]);
    assert_eq!(calls[0].header("x-ringback-signature"), calls[0].expected_signature("v1", &[&secret]));
    assert!(calls[0].verifies(&secret) && !calls[1].verifies(&secret));
    assert_eq!(statuses(&rig, &format!("/events/{id}")).await, json!(["delivered", "delivered"]));
    rig.jump(30 * DAY);
    rig.get(&format!("/events/{id}")).await.problem(404, "not_found");
}

#[tokio::test(start_paused = true)]
async fn an_endpoint_is_checked_when_saved() {
    let rig = Rig::new();
    rig.world.hosts.lock().unwrap().insert("nowhere.test", vec![]);
    for (fields, field, cause) in [
        (json!({"url": "http://a.test/"}), "url", "https is required"),
        (json!({"url": "http://nowhere.test/"}), "url", "must be https"),
        (json!({"url": "https://nowhere.test/"}), "url", "does not resolve"),
        (json!({"url": "https://a.test/", "events": ["a.b", "*.paid"]}), "events[1]", "`invoice.*`"),
    ] {
        rig.post("/endpoints", fields).await.refuses(field, cause);
    }
    let made = rig.post("/endpoints", json!({"url": "https://a.test/"})).await.is(201);
    let path = format!("/endpoints/{}", text(&made["id"]).to_lowercase());
    rig.patch(&path, json!({"url": "http://a.test/"})).await.refuses("url", "https");
    assert_has(&rig.read(&path).await, json!({"id": made["id"], "events": ["*"], "enabled": true}));
}

#[tokio::test(start_paused = true)]
async fn saving_an_endpoint_twice_leaves_one_with_its_secret_and_its_deliveries() {
    let rig = Rig::new();
    let old = endpoint(&rig, "main", json!({"description": "dropped"})).await;
    publish(&rig, "a.b").await;
    let saved = rig.put("/endpoints/main", json!({"url": rig.receiver.url("/moved")})).await.is(200);
    assert_eq!((saved.get("secret"), &saved["description"]), (None, &Value::Null));
    assert_eq!(rig.all("/endpoints").await, [saved]);

    let new = text(&rig.act("/endpoints/main/secret").await.is(200)["secret"]).to_owned();
    assert!(!json!(rig.tap.items()).to_string().contains(&new[6..30]));
    rig.deliver().await;
    let call = rig.receiver.call(1).await;
    assert_eq!(
        (&*call.target, call.header("x-ringback-signature")),
        ("/moved", &*call.expected_signature("v1", &[&new, &old]))
    );
}

#[tokio::test(start_paused = true)]
async fn what_waits_for_a_deleted_or_disabled_endpoint_is_never_sent_even_if_it_comes_back() {
    let rig = Rig::new();
    for id in ["deleted", "disabled"] {
        endpoint(&rig, id, json!({})).await;
    }
    let event = publish(&rig, "a.b").await;
    rig.delete("/endpoints/deleted").await.is(200);
    rig.patch("/endpoints/disabled", json!({"enabled": false})).await.is(200);
    assert_eq!(statuses(&rig, &event).await, json!(["cancelled", "cancelled"]));
    endpoint(&rig, "deleted", json!({})).await;
    rig.patch("/endpoints/disabled", json!({"enabled": true})).await.is(200);
    rig.advance(DAY).await;
    assert_eq!((statuses(&rig, &event).await, rig.receiver.count()), (json!(["cancelled", "cancelled"]), 0));
    assert!(rig.tap.items().iter().all(|item| item.get("duePk").is_none()), "both deliveries have ended");
}

#[tokio::test(start_paused = true)]
async fn an_endpoint_deleted_just_before_the_claim_is_not_called() {
    let rig = Rig::new();
    endpoint(&rig, "main", json!({})).await;
    let event = publish(&rig, "a.b").await;
    rig.race(rig.deliver(), "PutItem", rig.delete("/endpoints/main")).await.1.is(200);
    assert_eq!((statuses(&rig, &event).await, rig.receiver.count()), (json!(["cancelled"]), 0));
}

#[tokio::test(start_paused = true)]
async fn a_test_event_goes_to_its_endpoint_alone_whatever_its_filters() {
    let rig = Rig::new();
    endpoint(&rig, "picky", json!({"events": []})).await;
    endpoint(&rig, "all", json!({})).await;
    assert_eq!(rig.act("/endpoints/picky/test").await.is(202)["event"], "ringback.test");
    rig.deliver().await;
    assert_eq!(rig.receiver.calls().iter().map(|call| &call.target).collect::<Vec<_>>(), ["/picky"]);
    rig.patch("/endpoints/picky", json!({"enabled": false})).await.is(200);
    rig.act("/endpoints/picky/test").await.problem(409, "wrong_state");
}

#[tokio::test(start_paused = true)]
async fn events_are_listed_newest_first_by_every_filter() {
    let rig = Rig::new();
    endpoint(&rig, "up", json!({})).await;
    endpoint(&rig, "down", json!({"events": ["b.*"]})).await;
    rig.receiver.script("/down", [500]);
    for name in ["a.1", "b.2", "a.1", "b.4"] {
        publish(&rig, name).await;
        rig.advance(1).await;
    }
    for (query, expected) in [
        ("", json!(["b.4", "a.1", "b.2", "a.1"])),
        ("event=a.1", json!(["a.1", "a.1"])),
        ("from=2027-01-04T00:00:01Z&to=2027-01-04T00:00:03Z", json!(["a.1", "b.2"])),
        ("endpointId=down", json!(["b.4", "b.2"])),
        ("status=PENDING", json!(["b.4", "b.2"])),
        ("endpointId=up&status=pending", json!([])),
    ] {
        let items = rig.all(&format!("/events?limit=1&{query}")).await;
        assert!(items.iter().all(|item| item.get("data").is_none()));
        assert_eq!(column(&items, "event"), expected, "{query}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_replay_is_a_fresh_round_with_the_same_bytes() {
    let rig = Rig::new();
    for id in ["a", "b"] {
        endpoint(&rig, id, json!({})).await;
    }
    let event = publish(&rig, "a.b").await;
    rig.deliver().await;
    rig.receiver.script("/b", [500]);
    rig.post(&format!("{event}/replay"), json!({"endpointId": "b"})).await.is(202);
    for _ in 0..8 {
        rig.advance(HOUR).await;
    }
    assert_eq!((statuses(&rig, &event).await, rig.receiver.count()), (json!(["delivered", "failed"]), 2 + 6));
    assert_eq!(
        column(rig.act(&format!("{event}/replay")).await.is(202)["deliveries"].as_array().unwrap(), "status"),
        json!(["pending", "pending"])
    );
    rig.deliver().await;
    let calls = rig.receiver.calls();
    assert!(calls.len() == 10 && calls.iter().all(|call| call.body == calls[0].body));
    rig.post(&format!("{event}/replay"), json!({"endpointId": "c"})).await.problem(404, "not_found");
}

#[tokio::test(start_paused = true)]
async fn a_replay_during_the_last_attempt_is_still_a_fresh_round() {
    let rig = Rig::new();
    endpoint(&rig, "main", json!({})).await;
    let replies =
        [500, 500, 500, 500, 500].map(Reply::from).into_iter().chain([Reply::held(500), 200.into()]);
    rig.receiver.script("/main", replies);
    let event = publish(&rig, "a.b").await;
    for seconds in [0, 5, 30, 120, 600] {
        rig.advance(seconds).await;
    }
    rig.jump(HOUR);
    rig.tick().await;
    rig.during_call(rig.act(&format!("{event}/replay"))).await.is(202);
    rig.advance(5).await;
    assert_eq!((statuses(&rig, &event).await, rig.receiver.count()), (json!(["delivered"]), 7));
}

#[tokio::test(start_paused = true)]
async fn recovery_sends_what_was_not_accepted_and_is_not_on_its_way() {
    let rig = Rig::new();
    let enable =
        async |enabled: bool| rig.patch("/endpoints/main", json!({"enabled": enabled})).await.is(200);
    endpoint(&rig, "main", json!({"events": ["e.*"]})).await;
    rig.receiver.script("/main", [500]);
    publish(&rig, "e.too_old").await;
    rig.advance(60).await;
    publish(&rig, "e.failed").await;
    for _ in 0..6 {
        rig.advance(HOUR).await;
    }
    rig.receiver.script("/main", [200]);
    publish(&rig, "e.accepted").await;
    rig.deliver().await;
    publish(&rig, "e.cancelled").await;
    enable(false).await;
    // What counts is when it was published, not when it is said to have occurred.
    rig.post("/events", json!({"event": "e.while_disabled", "data": {}, "occurred_at": "2020-01-01T00:00Z"}))
        .await
        .is(202);
    publish(&rig, "unwanted.one").await;
    let recover = async || rig.post("/endpoints/main/recover", json!({"from": "2027-01-04T00:01Z"})).await;
    recover().await.problem(409, "wrong_state");
    enable(true).await;
    publish(&rig, "e.on_its_way").await;

    let before = rig.receiver.count();
    assert_eq!(recover().await.is(200), json!({"replayed": 3, "nextCursor": null}));
    assert_eq!(recover().await.is(200)["replayed"], 0);
    rig.deliver().await;
    let mut sent: Vec<_> =
        rig.receiver.calls()[before..].iter().map(|call| text(&call.json()["event"]).to_owned()).collect();
    sent.sort();
    assert_eq!(sent, ["e.cancelled", "e.failed", "e.on_its_way", "e.while_disabled"]);
}

#[tokio::test(start_paused = true)]
async fn the_largest_event_fans_out_to_the_most_endpoints_of_the_largest_kind() {
    let rig = Rig::new();
    let mut filters: Vec<_> = (1..64).map(|n| format!("{n:x>128}")).collect();
    filters.push("*".into());
    for n in 0..20 {
        let url = format!("{:\"<2048}", rig.receiver.url(&format!("/{n}?")));
        endpoint(&rig, &format!("{n:x>64}"), json!({"url": url, "events": filters, "description": "😀".repeat(256), "secret": "😀".repeat(256)})).await;
        rig.post(&format!("/endpoints/{n:x>64}/secret"), json!({"secret": "😁".repeat(256)})).await.is(200);
    }
    rig.post("/endpoints", json!({"url": "https://a.test/"})).await.problem(422, "limit_reached");
    let data = json!({"x": "y".repeat(2 * 1024 * 1024 - 8)});
    rig.post("/events", json!({"event": "big.one", "data": data})).await.is(202);
    rig.deliver().await;
    assert!(
        rig.receiver.count() == 20 && rig.receiver.calls().iter().all(|call| call.json()["data"] == data)
    );
    rig.post("/events", json!({"event": "big.one", "data": {"xx": data["x"]}}))
        .await
        .problem(413, "too_large");
}

#[tokio::test(start_paused = true)]
async fn catalogue_events_are_checked_by_shape_and_extra_fields_pass() {
    let rig = Rig::new();
    let low = json!({"balance": "-4.20", "threshold": "20", "currency": "USD", "extra": [1]});
    let spend = json!({"group_id": "g", "group_name": "G", "usage": "8", "spend_limit": "10", "threshold_percent": 80, "currency": "USD"});
    let completed = json!({"request_id": "r", "status": "completed", "response_status": null});
    let publish = async |name, data: &Value, more| {
        rig.post("/events", json!({"event": name, "data": merged(data.clone(), more)})).await
    };
    for (name, data) in [
        ("account.balance_low", &low),
        ("group.spend_limit_threshold_reached", &spend),
        ("request.completed", &completed),
    ] {
        assert_eq!(&publish(name, data, json!({})).await.is(202)["data"], data);
    }
    for (name, data, more, field, cause) in [
        ("account.balance_low", &low, json!({"balance": 4.2}), "data.balance", "in a string"),
        ("account.balance_low", &low, json!({"balance": "4,20"}), "data.balance", "with a dot"),
        ("account.balance_low", &low, json!({"threshold": "2e1"}), "data.threshold", "plain decimal"),
        ("key.spend_limit_threshold_reached", &spend, json!({}), "data.key_id", "required"),
        (
            "group.spend_limit_threshold_reached",
            &spend,
            json!({"threshold_percent": 80.5}),
            "data.threshold_percent",
            "whole",
        ),
        ("request.completed", &completed, json!({"status": "done"}), "data.status", "one of"),
        ("request.completed", &completed, json!({"error": "no"}), "data.error", "`completed`"),
        ("job.dead_lettered", &low, json!({}), "data.job_id", "required"),
        ("not a name", &low, json!({}), "event", "dotted words"),
    ] {
        publish(name, data, more).await.refuses(field, cause);
    }
    rig.post("/events", json!({"event": "a.b", "data": []})).await.refuses("data", "an object");
}

#[tokio::test(start_paused = true)]
async fn an_id_that_overflows_a_ulid_is_not_another_endpoints() {
    let rig = Rig::new();
    let endpoint = rig.post("/endpoints", json!({"url": rig.receiver.url("/")})).await.is(201);
    let id = text(&endpoint["id"]);
    rig.get(&format!("/endpoints/{}", id.to_lowercase())).await.is(200);
    rig.delete(&format!("/endpoints/8{}", &id[1..])).await.problem(404, "not_found");
}

#[tokio::test(start_paused = true)]
async fn a_replay_says_how_many_deliveries_it_started_and_each_keeps_three_accepted_answers() {
    let rig = Rig::new();
    let url = rig.receiver.script("/hook", [Reply::saying(200, "thanks")]);
    for id in ["a", "b"] {
        rig.put(&format!("/endpoints/{id}"), json!({"url": url})).await.is(201);
    }
    let event = rig.post("/events", json!({"event": "order.paid", "data": {}})).await.is(202);
    let path = format!("/events/{}", text(&event["event_id"]));
    let replay = async |body| {
        rig.deliver().await;
        rig.post(&format!("{path}/replay"), body).await.is(202)["queued"].take()
    };
    assert_eq!(replay(json!({})).await, 2);
    assert_eq!(replay(json!({"endpointId": "a"})).await, 1);
    for (disabled, queued) in [("b", 1), ("a", 0)] {
        rig.deliver().await;
        rig.patch(&format!("/endpoints/{disabled}"), json!({"enabled": false})).await.is(200);
        assert_eq!(replay(json!({})).await, queued);
    }
    let attempts = rig.read(&path).await["deliveries"][0]["attempts"].take();
    assert_eq!(
        column(attempts.as_array().unwrap(), "responseExcerpt"),
        json!([null, "thanks", "thanks", "thanks"])
    );
}
