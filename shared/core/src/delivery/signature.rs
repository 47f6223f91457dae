//! The two signatures on a call: Ringback's own, and the Standard Webhooks one.

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
use subtle::ConstantTimeEq;

use crate::accounts::Secret;

fn hmac(key: &[u8], prefix: &str, body: &[u8]) -> Vec<u8> {
    // HMAC takes a key of any length.
    Hmac::<Sha256>::new_from_slice(key)
        .map(|mac| mac.chain_update(prefix).chain_update(body).finalize().into_bytes().to_vec())
        .unwrap_or_default()
}

/// `t={timestamp},{tag}={hex}`, with one `{tag}=` for each secret.
pub fn timestamped(secrets: &[Secret], tag: &str, timestamp: i64, body: &[u8]) -> String {
    let sign =
        |secret: &Secret| hex::encode(hmac(secret.expose().as_bytes(), &format!("{timestamp}."), body));
    secrets.iter().fold(format!("t={timestamp}"), |header, secret| format!("{header},{tag}={}", sign(secret)))
}

/// The value of `webhook-signature`.
pub fn standard(secrets: &[Secret], id: &str, timestamp: i64, body: &[u8]) -> String {
    let sign = |secret: &Secret| {
        let mac = hmac(&secret.standard_key(), &format!("{id}.{timestamp}."), body);
        format!("v1,{}", BASE64_STANDARD.encode(mac))
    };
    secrets.iter().map(sign).collect::<Vec<_>>().join(" ")
}

/// Whether a `webhook-signature` value holds a signature made with `secret`.
pub fn verifies(secret: &Secret, header: &str, id: &str, timestamp: i64, body: &[u8]) -> bool {
    let expected = standard(std::slice::from_ref(secret), id, timestamp, body);
    header.split(' ').any(|given| given.as_bytes().ct_eq(expected.as_bytes()).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_standard_webhooks_test_vector() {
        let secrets = [Secret::parse("whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw").unwrap()];
        let id = "msg_p5jXN8AQM9LWM0D4loKWxJek";
        let body = br#"{"test": 2432232314}"#;
        let header = standard(&secrets, id, 1_614_265_330, body);
        assert_eq!(header, "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=");
        assert!(verifies(&secrets[0], &format!("v1,other {header}"), id, 1_614_265_330, body));
        assert!(!verifies(&secrets[0], &header, id, 1_614_265_331, body));
    }

    #[test]
    fn bits_left_over_in_a_secrets_last_character_are_ignored() {
        let sign = |secret| standard(&[Secret::parse(secret).unwrap()], "id", 1, b"");
        assert_eq!(sign("whsec_abcdefghijklmnopqr"), sign("whsec_abcdefghijklmnopqg=="));
    }
}
