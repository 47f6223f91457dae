//! Checking that a call came from Ringback, by its Standard Webhooks signature.

use std::fmt;
use std::time::{Duration, SystemTime};

use base64::Engine as _;
use base64::alphabet::STANDARD;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};
use base64::prelude::BASE64_STANDARD;
use hmac::{Hmac, KeyInit, Mac};
use http::HeaderMap;
use sha2::Sha256;

use crate::{Error, Result};

/// Reads a secret as the published verifiers do, which ignore bits left over in its last character.
const SECRET_BASE64: GeneralPurpose =
    GeneralPurpose::new(&STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));

const TOLERANCE: Duration = Duration::from_secs(300);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SignatureError {
    #[error("The call is not signed.")]
    Missing,
    #[error("The signature does not match the secret and the body.")]
    Mismatch,
    #[error("The signature's time is more than five minutes from now.")]
    Stale,
}

/// Verifies jobs with their account's signing secret, or events with their endpoint's.
#[derive(Clone)]
pub struct Verifier(Hmac<Sha256>);

impl Verifier {
    /// Refuses a secret that is too short to be one, such as an empty setting, with which anyone could sign.
    pub fn new(secret: &str) -> Result<Self> {
        let secret = secret.trim();
        let encoded = secret.strip_prefix("whsec_").map(|rest| rest.trim_end_matches('='));
        let decoded = encoded.and_then(|rest| SECRET_BASE64.decode(rest).ok());
        let mac = Hmac::new_from_slice(decoded.as_deref().unwrap_or(secret.as_bytes())).ok();
        let mac = mac.filter(|_| secret.chars().count() >= 16);
        mac.map(Self).ok_or_else(|| Error::invalid("A signing secret has at least 16 characters."))
    }

    /// `body` is the bytes as they arrived. Returns the `webhook-id`, which identifies duplicates.
    pub fn verify<'a>(&self, headers: &'a HeaderMap, body: &[u8]) -> Result<&'a str, SignatureError> {
        self.verify_at(headers, body, SystemTime::now())
    }

    /// The same, for a call that arrived at `now`.
    pub fn verify_at<'a>(
        &self,
        headers: &'a HeaderMap,
        body: &[u8],
        now: SystemTime,
    ) -> Result<&'a str, SignatureError> {
        let header =
            |name| headers.get(name).and_then(|value| value.to_str().ok()).ok_or(SignatureError::Missing);
        let id = header("webhook-id")?;
        let time = header("webhook-timestamp")?;
        let given = header("webhook-signature")?;
        let mac = self.0.clone().chain_update(format!("{id}.{time}.")).chain_update(body);
        let mut signatures =
            given.split(' ').filter_map(|one| BASE64_STANDARD.decode(one.strip_prefix("v1,")?).ok());
        if !signatures.any(|signature| mac.clone().verify_slice(&signature).is_ok()) {
            return Err(SignatureError::Mismatch);
        }
        let now = now.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        let fresh = time.parse().is_ok_and(|seconds| now.abs_diff(Duration::from_secs(seconds)) <= TOLERANCE);
        if fresh { Ok(id) } else { Err(SignatureError::Stale) }
    }
}

impl fmt::Debug for Verifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Verifier").finish_non_exhaustive()
    }
}
