//! Portal sessions, and which other sites may frame the page or call a session's routes.

use ringback_test_support::*;

use super::{customer, new_session};

const APP: &str = "https://app.example.com";

fn header<'a>(response: &'a ApiResponse, name: &str) -> Option<&'a str> {
    response.headers.get(name).map(|value| value.to_str().unwrap())
}

#[tokio::test(start_paused = true)]
async fn a_session_is_an_unlisted_key_for_the_endpoints_of_one_account_that_lasts_an_hour() {
    let rig = Rig::new();
    let acme = customer(&rig, "acme").await;
    let behind_gateway = acme.with("host", "hooks.example.com").with("x-forwarded-proto", "https");
    let session = new_session(&rig, &behind_gateway, json!({})).await;
    let url = format!("https://hooks.example.com/portal#token={}", text(&session.answer["token"]));
    assert_has(&session.answer, json!({"url": url, "expiresAtUtc": "2027-01-04T01:00:00Z"}));
    assert_has(
        &session.api.read("/me").await,
        json!({"accountId": "acme", "scopes": ["endpoints"], "portalSession": true, "readOnly": false}),
    );
    assert!(acme.all("/api-keys").await.is_empty());
    acme.post("/portal-sessions", json!({"expiresInSeconds": 604_801}))
        .await
        .refuses("expiresInSeconds", "604800");
    rig.jump(HOUR);
    session.api.get("/endpoints").await.problem(401, "unauthorized");
}

#[tokio::test(start_paused = true)]
async fn a_session_cannot_set_or_remove_a_retry_rule() {
    let rig = Rig::new();
    let url = rig.receiver.url("/");
    let retry = json!({"waitsSeconds": [1]});
    rig.put("/endpoints/main", json!({"url": url, "retry": retry})).await.is(201);
    let session = new_session(&rig, &rig, json!({})).await.api;
    for (method, path, body) in [
        ("POST", "/endpoints", json!({"url": url, "retry": {}})),
        ("PUT", "/endpoints/main", json!({"url": url, "retry": {}})),
        ("PATCH", "/endpoints/main", json!({"retry": {}})),
        ("PATCH", "/endpoints/main", json!({"clear": ["retry"]})),
    ] {
        session.send(method, path, body.to_string()).await.problem(403, "forbidden");
    }
    assert_eq!(session.put("/endpoints/main", json!({"url": url})).await.is(200)["retry"], retry);
}

#[tokio::test(start_paused = true)]
async fn only_the_policys_origins_may_frame_the_portal_and_nobody_the_dashboard() {
    let rig = Rig::new();
    let ancestors = async |path| {
        let page = rig.get(path).await;
        assert_eq!((page.status, header(&page, "x-frame-options")), (200, None));
        header(&page, "content-security-policy").unwrap().split_once("frame-ancestors ").unwrap().1.to_owned()
    };
    assert_eq!(ancestors("/portal").await, "'none'");
    let portal = json!({"title": "<b>SITE/ & TITLE</b>", "origins": ["HTTPS://App.Example.com/", "http://localhost:3000"]});
    let policy = rig.put("/deployment/policy", json!({"portal": portal})).await.is(200);
    assert_eq!(policy["portal"]["origins"], json!([APP, "http://localhost:3000"]));
    assert_eq!(ancestors("/portal").await, format!("{APP} http://localhost:3000"));
    assert_eq!(ancestors("/dashboard").await, "'none'");
    let page = rig.get("/portal").await.text;
    assert!(page.contains("<h1>&lt;b&gt;SITE&#x2F; &amp; TITLE&lt;&#x2F;b&gt;</h1>"), "{page}");
    assert!(!rig.get("/policy").await.text.contains("example.com"));
    rig.put("/policy", json!({"portal": {}})).await.refuses("portal", "deployment");
    rig.patch("/deployment/policy", json!({"portal": {"origins": ["*"]}}))
        .await
        .refuses("portal.origins[0]", "wildcard");
    rig.patch("/deployment/policy", json!({"clear": ["portal"]})).await.is(200);
    assert_eq!(ancestors("/portal").await, "'none'");
}

#[tokio::test(start_paused = true)]
async fn a_browser_on_one_of_those_origins_may_call_a_sessions_routes_and_no_others() {
    let rig = Rig::new();
    rig.put("/deployment/policy", json!({"portal": {"origins": [APP]}})).await.is(200);
    let session = new_session(&rig, &rig, json!({})).await.api;
    for (origin, method, path, is_allowed) in [
        (APP, "GET", "/endpoints", true),
        (APP, "GET", "/event-types", true),
        (APP, "PATCH", "/endpoints/none", true),
        (APP, "GET", "/events", true),
        (APP, "POST", "/events", false),
        (APP, "POST", "/portal-sessions", false),
        (APP, "GET", "/scheduled-jobs", false),
        (APP, "GET", "/deployment/endpoints", false),
        ("https://app.example.com.evil.test", "GET", "/endpoints", false),
        ("http://app.example.com", "GET", "/endpoints", false),
        ("null", "GET", "/endpoints", false),
    ] {
        let anonymous = rig.with_key("").with("origin", origin);
        let preflight =
            anonymous.with("access-control-request-method", method).send("OPTIONS", path, "").await;
        assert_eq!(preflight.status == 204, is_allowed, "{origin} {method} {path}");
        assert_eq!(header(&preflight, "access-control-allow-methods"), is_allowed.then_some(method));
        // The page must be able to read a refusal too, to learn that its session is over.
        let answers = [
            session.with("origin", origin).send(method, path, "").await,
            anonymous.send(method, path, "").await,
            preflight,
        ];
        for answer in &answers {
            assert_eq!(
                header(answer, "access-control-allow-origin"),
                is_allowed.then_some(APP),
                "{origin} {method} {path}"
            );
            assert_eq!(header(answer, "access-control-allow-credentials"), None);
        }
    }
    assert_eq!(header(&session.get("/endpoints").await, "vary"), Some("Origin"));
    rig.tap.answer("GetItem", 400, json!({"__type": "AccessDeniedException"}));
    let failed = session.with("origin", APP).get("/endpoints").await;
    assert!(failed.problem(503, "unavailable")["requestId"].is_string());
    assert_eq!(header(&failed, "access-control-allow-origin"), Some(APP));
}
