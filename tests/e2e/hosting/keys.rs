//! Keys that expire or span accounts, and what may descend from them. Who may call each route is in `tests/hardening`.

use ringback_test_support::*;

use super::{customer, format_of, new_key, new_session, other_instance};

const ALL_SCOPES: [&str; 4] = ["read", "write", "endpoints", "manage"];

#[tokio::test(start_paused = true)]
async fn a_key_stops_at_its_expiry_although_it_is_cached_and_stays_listed_for_a_month() {
    let rig = Rig::new();
    rig.post("/api-keys", json!({"scopes": ["read"], "expiresAtUtc": "2027-01-04T00:00Z"}))
        .await
        .refuses("expiresAtUtc", "has passed");
    let key =
        new_key(&rig, &rig, json!({"scopes": ["read"], "expiresAtUtc": "2027-01-04T02:00:05+02:00"})).await;
    assert_has(&key.answer, json!({"expiresAtUtc": "2027-01-04T00:00:05Z", "allAccounts": false}));
    rig.jump(4);
    assert_eq!(key.api.read("/me").await["expiresAtUtc"], "2027-01-04T00:00:05Z");
    rig.jump(1);
    key.api.get("/me").await.problem(401, "unauthorized");
    for (seconds, listed) in [(29 * DAY, 1), (DAY, 0)] {
        rig.jump(seconds);
        assert_eq!(rig.all("/api-keys").await.len(), listed);
    }
}

#[tokio::test(start_paused = true)]
async fn nothing_outlives_the_key_that_made_it() {
    let rig = Rig::new();
    let expiry = "2027-01-04T00:10:00Z";
    let maker = new_key(&rig, &rig, json!({"scopes": ALL_SCOPES, "expiresAtUtc": expiry})).await.api;
    maker
        .post("/api-keys", json!({"scopes": ["read"], "expiresAtUtc": "2027-01-04T00:10:00.001Z"}))
        .await
        .refuses("expiresAtUtc", expiry);
    maker
        .post("/portal-sessions", json!({"expiresInSeconds": 601}))
        .await
        .refuses("expiresInSeconds", expiry);
    let child = new_key(&rig, &maker, json!({"scopes": ALL_SCOPES})).await;
    for (made, expected) in [
        (new_key(&rig, &child.api, json!({"scopes": ["read"]})).await, expiry),
        (new_key(&rig, &maker, json!({"scopes": ["read"], "expiresAtUtc": expiry})).await, expiry),
        (new_session(&rig, &maker, json!({})).await, expiry),
        (new_session(&rig, &maker, json!({"expiresInSeconds": 60})).await, "2027-01-04T00:01:00Z"),
    ] {
        assert_eq!(made.answer["expiresAtUtc"], expected);
    }
}

#[tokio::test(start_paused = true)]
async fn only_the_operator_makes_sees_and_revokes_a_key_for_all_accounts() {
    let rig = Rig::new();
    let request = json!({"scopes": ALL_SCOPES, "allAccounts": true});
    let host = new_key(&rig, &rig, request.clone()).await;
    let plain = new_key(&rig, &rig, json!({"scopes": ALL_SCOPES})).await;
    assert_has(
        &host.api.read("/me").await,
        json!({"accountId": "default", "operator": false, "allAccounts": true}),
    );
    for caller in [&host.api, &plain.api] {
        caller.post("/api-keys", request.clone()).await.problem(403, "forbidden");
        assert_eq!(column(&caller.all("/api-keys").await, "id"), json!([plain.answer["id"]]));
        caller.delete(&host.path()).await.problem(404, "not_found");
    }
    assert_eq!(rig.all("/api-keys").await.len(), 2);
    rig.delete(&host.path()).await.is(200);
    host.api.get("/me").await.problem(401, "unauthorized");
}

#[tokio::test(start_paused = true)]
async fn a_refusal_does_not_tell_whether_an_account_exists() {
    let rig = Rig::new();
    customer(&rig, "acme").await;
    let plain = new_key(&rig, &rig, json!({"scopes": ["read"]})).await.api;
    let writer = new_key(&rig, &rig, json!({"scopes": ["write"], "allAccounts": true})).await.api;
    for caller in [&plain, &writer] {
        let refusal = async |id| {
            caller.with("ringback-account", id).get("/scheduled-jobs").await.problem(403, "forbidden")
        };
        assert_eq!(refusal("acme").await, refusal("nobody").await);
    }
    writer
        .with("ringback-account", "nobody")
        .post("/events", json!({"event": "a", "data": {}}))
        .await
        .problem(404, "not_found");
}

#[tokio::test(start_paused = true)]
async fn revoking_a_key_for_all_accounts_ends_all_that_descends_from_it_everywhere_within_30_seconds() {
    let rig = Rig::new();
    let host = new_key(&rig, &rig, json!({"scopes": ALL_SCOPES, "allAccounts": true})).await;
    let in_acme = customer(&host.api, "acme").await;
    let child = new_key(&rig, &in_acme, json!({"scopes": ALL_SCOPES})).await;
    let grandchild = new_key(&rig, &child.api, json!({"scopes": ["endpoints"]})).await;
    let sessions =
        [new_session(&rig, &in_acme, json!({})).await, new_session(&rig, &grandchild.api, json!({})).await];
    let mut callers = Vec::new();
    for made in [&child, &grandchild].into_iter().chain(&sessions) {
        assert_has(&made.api.read("/me").await, json!({"accountId": "acme", "allAccounts": false}));
        let elsewhere =
            other_instance(&rig).with_key(text(made.answer.get("key").unwrap_or(&made.answer["token"])));
        elsewhere.get("/me").await.is(200);
        callers.push((made.api.clone(), elsewhere));
    }
    rig.delete(&host.path()).await.is(200);
    for (here, _) in &callers {
        here.get("/me").await.problem(401, "unauthorized");
    }
    rig.jump(30);
    for (_, elsewhere) in &callers {
        elsewhere.get("/me").await.problem(401, "unauthorized");
    }
    assert!(rig.with("ringback-account", "acme").all("/api-keys").await.is_empty());
}

#[tokio::test(start_paused = true)]
async fn revoking_an_ordinary_key_ends_its_sessions_and_leaves_the_keys_that_it_made() {
    let rig = Rig::new();
    let maker = new_key(&rig, &rig, json!({"scopes": ALL_SCOPES})).await;
    let key = new_key(&rig, &maker.api, json!({"scopes": ["read"]})).await.api;
    let session = new_session(&rig, &maker.api, json!({})).await.api;
    session.get("/me").await.is(200);
    rig.delete(&maker.path()).await.is(200);
    assert_eq!([key.get("/me").await.status, session.get("/me").await.status], [200, 401]);
}

#[tokio::test(start_paused = true)]
async fn a_key_with_any_restriction_is_in_a_format_that_the_first_release_refuses() {
    let rig = Rig::new();
    let host = new_key(&rig, &rig, json!({"scopes": ALL_SCOPES, "allAccounts": true})).await;
    for (made, format) in [
        (&new_key(&rig, &rig, json!({"scopes": ["read"], "allAccounts": false})).await, "1"),
        (&new_key(&rig, &rig, json!({"scopes": ["read"], "expiresAtUtc": "2028-01-01T00:00Z"})).await, "2"),
        (&new_key(&rig, &host.api, json!({"scopes": ["read"]})).await, "2"),
        (&new_session(&rig, &rig, json!({})).await, "2"),
        (&host, "2"),
    ] {
        let id = text(made.answer.get("key").unwrap_or(&made.answer["token"])).split('_').nth(1).unwrap();
        assert_eq!(format_of(&rig, &format!("#key#{id}")), format, "{}", made.answer);
    }
}

#[tokio::test]
async fn a_request_whose_body_is_held_back_does_not_outlast_its_key() {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};

    let service = Process::dev().await;
    let key = service.post("/api-keys", json!({"scopes": ["write"]})).await.is(201);
    let body = r#"{"event": "a", "data": {}}"#;
    let head = format!(
        "POST /events HTTP/1.1\r\nHost: a\r\nConnection: close\r\nExpect: 100-continue\r\nAuthorization: Bearer {}\r\nContent-Length: {}\r\n\r\n",
        text(&key["key"]),
        body.len()
    );
    let mut socket = tokio::net::TcpStream::connect(service.url.trim_start_matches("http://")).await.unwrap();
    socket.write_all(head.as_bytes()).await.unwrap();
    // The service asks for the body only once it has admitted the caller.
    let mut go_ahead = [0; 25];
    socket.read_exact(&mut go_ahead).await.unwrap();
    assert_eq!(&go_ahead, b"HTTP/1.1 100 Continue\r\n\r\n");
    service.delete(&format!("/api-keys/{}", text(&key["id"]))).await.is(200);
    service.advance(30).await;
    socket.write_all(body.as_bytes()).await.unwrap();
    let mut answer = String::new();
    socket.read_to_string(&mut answer).await.unwrap();
    assert!(answer.starts_with("HTTP/1.1 401"), "{answer}");
}
