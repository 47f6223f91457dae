//! The verifier.

use std::time::UNIX_EPOCH;

use http::HeaderMap;
use ringback_client::*;

use super::*;

#[test]
fn the_standard_webhooks_test_vector_verifies_and_nothing_near_it_does() {
    const SIGNATURE: &str = "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=";
    let id = "msg_p5jXN8AQM9LWM0D4loKWxJek";
    let time = "1614265330";
    let body = r#"{"test": 2432232314}"#;
    let verifier = Verifier::new("whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw\n").unwrap();
    let verify = |values: [&str; 3], body: &str, now: u64| {
        let names =
            ["webhook-id", "webhook-timestamp", "webhook-signature"].map(|name| name.parse().unwrap());
        let headers: HeaderMap = names.into_iter().zip(values.map(|value| value.parse().unwrap())).collect();
        verifier.verify_at(&headers, body.as_bytes(), UNIX_EPOCH + Duration::from_secs(now)).map(drop)
    };
    let then = 1_614_265_330;
    assert_eq!(verify([id, time, &format!("v2,a v1,YQ== {SIGNATURE}")], body, then + 300), Ok(()));
    for now in [then + 301, then - 301] {
        assert_eq!(verify([id, time, SIGNATURE], body, now), Err(SignatureError::Stale));
    }
    for (values, body) in [
        (["other", time, SIGNATURE], body),
        ([id, "1614265331", SIGNATURE], body),
        ([id, time, SIGNATURE], r#"{"test":2432232314}"#),
        ([id, time, "v1,"], body),
        ([id, time, "v1,g0hM9SsE"], body),
    ] {
        assert_eq!(verify(values, body, then), Err(SignatureError::Mismatch), "{values:?}");
    }
    assert_eq!(verifier.verify(&HeaderMap::new(), b""), Err(SignatureError::Missing));
    assert!(Verifier::new("").is_err() && Verifier::new("whsec_").is_err());
}

#[tokio::test]
async fn all_secrets_verify_during_a_rotation_whatever_their_form() {
    let (_service, receiver, client) = start().await;
    let secrets =
        ["a plain secret, in ünïcode", "whsec_not base64 at all!", "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaS"];
    for (count, secret) in secrets.into_iter().enumerate() {
        client.signing_secret().rotate(&Rotation::default().secret(secret)).await.unwrap();
        client.jobs().create(&NewJob::new(receiver.url("/")).method("GET")).await.unwrap();
        let call = receiver.call(count + 1).await;
        let verifies =
            secrets.map(|secret| Verifier::new(secret).unwrap().verify(&call.headers, b"").is_ok());
        assert_eq!(verifies, [true, count > 0, count > 1]);
    }
}
