//! Secrets: rotations in a row, importing one as base64, and repeating the create of an endpoint.

use ringback_test_support::*;

const BARE: &str = "MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";
const ROTATIONS: [&str; 2] = ["/signing-secret", "/endpoints/main/secret"];

async fn rig_with_endpoint() -> Rig {
    let rig = Rig::new();
    rig.put("/endpoints/main", json!({"url": rig.receiver.url("/")})).await.is(201);
    rig
}

/// A call that is signed with the secrets that `rotation` changes.
async fn signed_call(rig: &Rig, rotation: &str) -> Call {
    match rotation {
        "/signing-secret" => drop(rig.add(json!({"payload": {}})).await),
        _ => drop(rig.act("/endpoints/main/test").await.is(202)),
    }
    rig.deliver().await;
    rig.receiver.calls().pop().unwrap()
}

#[tokio::test(start_paused = true)]
async fn each_old_secret_signs_until_its_overlap_ends_or_that_of_the_latest_rotation() {
    for rotation in ROTATIONS {
        let rig = rig_with_endpoint().await;
        let mut secrets = Vec::new();
        // Each step rotates with an overlap, waits, and lists which secrets then sign.
        for (overlap, wait, signing) in [
            (0, 0, &[0][..]),
            (7 * DAY, DAY, &[0, 1]),
            (7 * DAY, 6 * DAY - 1, &[0, 1, 2]),
            (7 * DAY, 1, &[1, 2, 3]),
            (7 * DAY, 0, &[1, 2, 3, 4]),
            (7 * DAY, 0, &[1, 2, 3, 4, 5]),
            (7 * DAY, 0, &[2, 3, 4, 5, 6]),
            (HOUR, HOUR - 1, &[3, 4, 5, 6, 7]),
            (7 * DAY, 1, &[7, 8]),
            (0, 0, &[9]),
        ] {
            secrets
                .push(rig.post(rotation, json!({"overlapSeconds": overlap})).await.is(200)["secret"].take());
            rig.jump(wait);
            let call = signed_call(&rig, rotation).await;
            let verified: Vec<_> =
                (0..secrets.len()).filter(|index| call.verifies(text(&secrets[*index]))).collect();
            assert_eq!(verified, signing, "{rotation}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_secret_that_is_imported_as_base64_verifies_as_the_libraries_read_it() {
    for rotation in ROTATIONS {
        let rig = rig_with_endpoint().await;
        for (secret, encoding, verifies) in [
            (BARE, None, false),
            (BARE, Some("base64"), true),
            (&format!("whsec_{BARE}"), Some("BASE64"), true),
        ] {
            let import = json!({"secret": secret, "secretEncoding": encoding, "overlapSeconds": 0});
            assert_eq!(rig.post(rotation, import).await.is(200)["secret"], secret);
            assert_eq!(signed_call(&rig, rotation).await.verifies(BARE), verifies);
        }
        rig.post(rotation, json!({"secretEncoding": "base64"}))
            .await
            .refuses("secretEncoding", "needs `secret`");
        rig.post(rotation, json!({"secret": BARE, "secretEncoding": "hex"}))
            .await
            .refuses("secretEncoding", "base64");
        let plain = json!({"secret": "a plain secret, not base64", "secretEncoding": "base64"});
        rig.post(rotation, plain).await.refuses("secret", "is not base64");
    }
}

#[tokio::test(start_paused = true)]
async fn an_endpoint_can_be_made_with_a_base64_secret_which_keeps_its_reading_through_a_rotation() {
    let rig = Rig::new();
    let endpoint = json!({"url": rig.receiver.url("/"), "secret": BARE, "secretEncoding": "base64"});
    rig.put("/endpoints/main", endpoint.clone()).await.is(201);
    rig.post("/endpoints", endpoint).await.is(201);
    rig.act("/endpoints/main/secret").await.is(200);
    rig.post("/events", json!({"event": "a", "data": {}})).await.is(202);
    rig.deliver().await;
    assert_eq!(rig.receiver.calls().iter().filter(|call| call.verifies(BARE)).count(), 2);
}

#[tokio::test(start_paused = true)]
async fn a_repeated_create_makes_one_endpoint_and_shows_its_secret_while_that_is_current() {
    let rig = Rig::new();
    let api = rig.with("idempotency-key", "once");
    let create = async || api.post("/endpoints", json!({"url": rig.receiver.url("/")})).await;
    let (first, second) = tokio::join!(create(), create());
    let first = first.is(201);
    assert!(first["secret"].is_string());
    assert_eq!([second.is(201), create().await.is(201)], [first.clone(), first.clone()]);
    assert_eq!(rig.all("/endpoints").await.len(), 1);
    assert!(!json!(rig.tap.items()).to_string().contains(text(&first["secret"])));
    api.post("/endpoints", json!({"url": rig.receiver.url("/other")}))
        .await
        .problem(409, "idempotency_key_reused");

    let path = format!("/endpoints/{}", text(&first["id"]));
    rig.act(&format!("{path}/secret")).await.is(200);
    let repeat = create().await.is(201);
    assert_eq!((&repeat["id"], &repeat["secret"]), (&first["id"], &Value::Null));
    rig.delete(&path).await.is(200);
    create().await.problem(409, "wrong_state");
    assert!(rig.all("/endpoints").await.is_empty());
}

#[tokio::test(start_paused = true)]
async fn the_advice_on_a_password_in_a_url_can_be_followed() {
    let rig = rig_with_endpoint().await;
    let url = "https://user:password@receiver.test/";
    rig.post("/endpoints", json!({"url": url})).await.refuses("url", "in `headers`");
    rig.patch("/endpoints/main", json!({"url": url})).await.refuses("url", "in `headers`");
    rig.patch("/endpoints/main", json!({"headers": {"Authorization": "Basic YTpi"}})).await.is(200);
    assert_eq!(signed_call(&rig, ROTATIONS[1]).await.header("authorization"), "Basic YTpi");
    rig.post("/scheduled-jobs", json!({"callbackUrl": url})).await.refuses("callbackUrl", "in `headers`");
}

#[tokio::test(start_paused = true)]
async fn putting_an_endpoint_with_the_secret_that_it_has_shortens_no_overlap() {
    let rig = rig_with_endpoint().await;
    let rotated = rig.post(ROTATIONS[1], json!({"overlapSeconds": 7 * DAY})).await.is(200);
    let endpoint = json!({"url": rig.receiver.url("/"), "secret": rotated["secret"]});
    assert_eq!(
        rig.put("/endpoints/main", endpoint).await.is(200)["overlapEndsAtUtc"],
        "2027-01-11T00:00:00Z"
    );
}

#[tokio::test(start_paused = true)]
async fn if_none_match_makes_a_first_secret_and_never_rotates() {
    let rig = Rig::new();
    let careful = rig.with("if-none-match", "*");
    careful.act("/signing-secret").await.is(200);
    let made = rig.read("/signing-secret").await;
    rig.jump(10);
    careful.act("/signing-secret").await.problem(412, "precondition_failed");
    assert_eq!(rig.read("/signing-secret").await, made);
}
