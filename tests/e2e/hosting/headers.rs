//! The headers of an endpoint.

use ringback_test_support::*;

use super::format_of;

/// The value of `X-Gateway` in the endpoint's next call.
async fn sent(rig: &Rig) -> Option<String> {
    rig.act("/endpoints/main/test").await.is(202);
    rig.deliver().await;
    rig.receiver
        .calls()
        .pop()
        .unwrap()
        .headers
        .get("x-gateway")
        .map(|value| value.to_str().unwrap().to_owned())
}

#[tokio::test(start_paused = true)]
async fn they_are_sent_stored_encrypted_and_never_shown() {
    let rig = Rig::new();
    let made = rig
        .put("/endpoints/main", json!({"url": "https://a.test/", "headers": {"X-Gateway": "open-sesame"}}))
        .await
        .is(201);
    assert_eq!(sent(&rig).await.as_deref(), Some("open-sesame"));
    for shown in [made, rig.read("/endpoints/main").await, rig.all("/endpoints").await.remove(0)] {
        assert_eq!(shown["headers"], json!({"X-Gateway": "[redacted]"}));
    }
    assert!(!json!(rig.tap.items()).to_string().contains("open-sesame"));
    assert_eq!(format_of(&rig, "#account#"), "2");
    rig.patch("/endpoints/main", json!({"clear": ["headers"]})).await.is(200);
    assert_eq!(format_of(&rig, "#account#"), "1");
}

#[tokio::test(start_paused = true)]
async fn they_stay_while_the_origin_does() {
    for (method, change, expected) in [
        ("PUT", json!({"url": "https://a.test/other"}), Some("old")),
        ("PATCH", json!({"url": "https://a.test/other"}), Some("old")),
        (
            "PUT",
            json!({"url": "https://a.test/", "headers": {"x-gateway": "[redacted]", "A": "b"}}),
            Some("old"),
        ),
        ("PATCH", json!({"headers": {"X-Gateway": "[redacted]"}}), Some("old")),
        ("PATCH", json!({"url": "https://b.test/", "headers": {"X-Gateway": "new"}}), Some("new")),
        ("PUT", json!({"url": "https://b.test/"}), None),
        ("PATCH", json!({"url": "https://a.test:8443/"}), None),
        ("PUT", json!({"url": "https://a.test/", "headers": {}}), None),
        ("PATCH", json!({"clear": ["headers"]}), None),
    ] {
        let rig = Rig::new();
        rig.put("/endpoints/main", json!({"url": "https://a.test/", "headers": {"X-Gateway": "old"}}))
            .await
            .is(201);
        rig.send(method, "/endpoints/main", change.to_string()).await.is(200);
        assert_eq!(sent(&rig).await.as_deref(), expected, "{method} {change}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_stored_value_cannot_be_led_to_another_origin() {
    let rig = Rig::new();
    rig.put("/endpoints/main", json!({"url": "https://a.test/moved", "headers": {"X-Gateway": "old"}}))
        .await
        .is(201);
    for method in ["PUT", "PATCH"] {
        let moved = json!({"url": "https://b.test/", "headers": {"X-Gateway": "[redacted]"}});
        rig.send(method, "/endpoints/main", moved.to_string())
            .await
            .refuses("headers.X-Gateway", "another origin");
    }
    rig.receiver.script("/moved", [Reply::with(307, "location", "https://b.test/")]);
    assert_eq!((sent(&rig).await, rig.receiver.count()), (None, 2));
}

#[tokio::test(start_paused = true)]
async fn they_are_under_the_rules_of_a_jobs() {
    let rig = Rig::new();
    for (name, value, field, cause) in [
        ("webhook-signature", "a", "headers.webhook-signature", "set by Ringback"),
        ("X-Ringback-Event-ID", "a", "headers.X-Ringback-Event-ID", "set by Ringback"),
        ("Host", "a", "headers.Host", "connection"),
        ("A", "b\r\nC: d", "headers.A", "printable"),
        ("A", "[redacted]", "headers.A", "no value is stored"),
        ("A", &"x".repeat(8192), "headers", "8192"),
    ] {
        rig.post("/endpoints", json!({"url": "https://a.test/", "headers": {name: value}}))
            .await
            .refuses(field, cause);
    }
    assert!(rig.all("/endpoints").await.is_empty());
}
