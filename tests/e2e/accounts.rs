//! Accounts, keys and signing secrets.

use ringback_test_support::*;

#[tokio::test(start_paused = true)]
async fn the_operator_acts_on_the_account_that_it_names() {
    let rig = Rig::new();
    assert_eq!(rig.read("/accounts/default").await["id"], "default");
    let acme = rig.with("ringback-account", "acme");
    acme.get("/scheduled-jobs").await.problem(404, "not_found");
    rig.with("ringback-account", "").get("/scheduled-jobs").await.refuses("Ringback-Account", "1 to 64");
    rig.put("/accounts/a.b", json!({})).await.refuses("id", "1 to 64");

    rig.put("/accounts/acme", json!({"name": "Acme"})).await.is(200);
    assert_eq!(rig.send("PUT", "/accounts/acme", "").await.is(200)["name"], "Acme");
    rig.put("/accounts/zeta", json!({})).await.is(200);
    rig.put("/accounts/default", json!({"name": "Ours"})).await.is(200);
    for limit in 1..=4 {
        assert_eq!(
            column(&rig.all(&format!("/accounts?limit={limit}")).await, "id"),
            json!(["default", "acme", "zeta"])
        );
    }
    let job = acme.schedule(rig.job(json!({}))).await;
    rig.get(&job).await.problem(404, "not_found");
    assert!(rig.all("/scheduled-jobs").await.is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_key_is_shown_once_stored_as_a_hash_and_gives_only_what_it_has() {
    let rig = Rig::new();
    let made =
        rig.post("/api-keys", json!({"name": "ops", "scopes": ["MANAGE", "read", "read"]})).await.is(201);
    let key = text(&made["key"]);
    let path = format!("/api-keys/{}", text(&made["id"]));
    assert!(
        !json!([rig.tap.items(), rig.all("/api-keys").await]).to_string().contains(&key[key.len() - 20..])
    );

    let api = rig.with("authorization", &format!("bEARER  {key}"));
    assert_has(
        &api.read("/me").await,
        json!({"accountId": "default", "scopes": ["read", "manage"], "operator": false}),
    );
    api.post("/api-keys", json!({"scopes": ["read"]})).await.is(201);
    api.post("/api-keys", json!({"scopes": ["write"]})).await.problem(403, "forbidden");
    api.post("/api-keys", json!({"scopes": ["operator"]})).await.refuses("scopes[0]", "one of");
    api.with("ringback-account", "default").get("/me").await.problem(403, "forbidden");

    let wrong = rig.with_key(&format!("{key}0")).get("/me").await;
    assert_eq!(
        (wrong.problem(401, "unauthorized").get("errors"), wrong.headers["www-authenticate"].as_bytes()),
        (None, &b"Bearer"[..])
    );
    rig.delete(&path).await.is(200);
    api.get("/me").await.problem(401, "unauthorized");
    for open in ["/health", "/openapi.json"] {
        api.get(open).await.is(200);
    }
}

#[tokio::test(start_paused = true)]
async fn a_key_revoked_on_another_instance_stops_within_30_seconds() {
    let rig = Rig::new();
    let made = rig.post("/api-keys", json!({"scopes": ["read"]})).await.is(201);
    let api = rig.with_key(text(&made["key"]));
    api.get("/me").await.is(200);
    let id = ringback_core::id::KeyId::parse(text(&made["id"])).unwrap();
    rig.worker.engine.store.delete(&ringback_store::Key::api_key(id)).await.unwrap();
    rig.jump(30);
    api.get("/me").await.problem(401, "unauthorized");
}

#[tokio::test(start_paused = true)]
async fn a_rotation_signs_with_both_secrets_until_the_overlap_ends() {
    let rig = Rig::new();
    let signed_with = async |secrets: &[&str]| {
        rig.add(json!({"payload": 1})).await;
        rig.deliver().await;
        let call = rig.receiver.calls().pop().unwrap();
        assert_eq!(call.header("ringback-signature"), call.expected_signature("s", secrets));
        assert_eq!(call.header("webhook-signature").split(' ').count(), secrets.len());
        call
    };
    assert_eq!(rig.read("/signing-secret").await["configured"], false);
    // A first secret applies at once, even in a worker that has just seen the account without one.
    rig.add(json!({"payload": 1})).await;
    rig.deliver().await;
    assert!(!rig.receiver.calls().pop().unwrap().headers.contains_key("ringback-signature"));
    let old = rig.signing_secret().await;
    assert!(old.starts_with("whsec_") && old.len() == 6 + 44);
    signed_with(&[&old]).await;

    let new = rig.signing_secret().await;
    assert!(!json!([rig.tap.items(), [rig.read("/signing-secret").await]]).to_string().contains(&new[6..30]));
    rig.jump(DAY - 1);
    let call = signed_with(&[&new, &old]).await;
    assert!(call.verifies(&new) && call.verifies(&old));
    rig.jump(1);
    signed_with(&[&new]).await;

    // Importing twice, as a script that is run again would, does not push the real old secret out.
    let imported = "an existing secret, not base64";
    for _ in 0..2 {
        assert_eq!(
            rig.post("/signing-secret", json!({"secret": imported})).await.is(200)["secret"],
            imported
        );
    }
    signed_with(&[imported, &new]).await;
    rig.post("/signing-secret", json!({"secret": imported, "overlapSeconds": 0})).await.is(200);
    let call = signed_with(&[imported]).await;
    standardwebhooks::Webhook::from_bytes(imported.into()).unwrap().verify(b"1", &call.headers).unwrap();
    rig.post("/signing-secret", json!({"secret": "short"})).await.refuses("secret", "16 to 256");
}
