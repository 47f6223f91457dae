//! API keys, and the secret that jobs are signed with.

use std::time::Duration;

use http::Method;
use serde::{Deserialize, Serialize};

use crate::fields::{Fields, setters};
use crate::values::words;
use crate::{Client, List, Result, Secret, Timestamp};

#[derive(Clone, Copy, Debug)]
pub struct ApiKeys<'a>(pub(crate) &'a Client);

impl ApiKeys<'_> {
    /// The answer holds the key. Sent once, as a repeat would make a second key.
    pub async fn create(self, key: &NewApiKey) -> Result<ApiKey> {
        self.0.request(Method::POST, &["api-keys"]).fields(&key.0).without_retries().send().await
    }

    pub fn list(self) -> List<ApiKey> {
        List::new(self.0.request(Method::GET, &["api-keys"]))
    }

    /// It stops working within 30 seconds.
    pub async fn revoke(self, id: &str) -> Result<()> {
        self.0.request(Method::DELETE, &["api-keys", id]).remove().await
    }
}

#[derive(Clone, Debug)]
pub struct NewApiKey(Fields);

impl NewApiKey {
    pub fn new(scopes: &[Scope]) -> Self {
        Self(Fields::one("scopes", scopes))
    }

    setters! {
        name(name: impl Into<String>) "name" = name.into();
    }
}

words!(
    /// No scope implies another.
    Scope { Read = "read", Write = "write", Endpoints = "endpoints", Manage = "manage" }
);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ApiKey {
    pub id: String,
    pub name: Option<String>,
    pub scopes: Vec<Scope>,
    pub expires_at_utc: Option<Timestamp>,
    /// Whether it may act on any account.
    #[serde(default)]
    pub all_accounts: bool,
    /// Only in the answer that made it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<Secret>,
    pub created_at_utc: Timestamp,
}

#[derive(Clone, Copy, Debug)]
pub struct SigningSecrets<'a>(pub(crate) &'a Client);

impl SigningSecrets<'_> {
    /// Makes the first secret or the next. Sent once unless you give the secret, as a second rotation would push
    /// out the secret still in use.
    pub async fn rotate(self, rotation: &Rotation) -> Result<SigningSecret> {
        self.0.request(Method::POST, &["signing-secret"]).making_secret(&rotation.0).send().await
    }

    /// Whether one is set; never the secret.
    pub async fn get(self) -> Result<SigningSecret> {
        self.0.request(Method::GET, &["signing-secret"]).send().await
    }

    /// Jobs go unsigned from then on.
    pub async fn delete(self) -> Result<()> {
        self.0.request(Method::DELETE, &["signing-secret"]).remove().await
    }
}

/// How to replace an account's or an endpoint's secret.
#[derive(Clone, Debug, Default)]
pub struct Rotation(pub(crate) Fields);

impl Rotation {
    setters! {
        /// An existing secret to import. Otherwise one is generated.
        secret(secret: impl Into<String>) "secret" = secret.into();
        /// How long calls are also signed with the old secret, in whole seconds. Default a day.
        overlap(overlap: Duration) "overlapSeconds" = overlap.as_secs_f64();
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SigningSecret {
    /// Whether jobs are signed.
    pub configured: bool,
    /// Only in the answer that made it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub secret: Option<Secret>,
    pub created_at_utc: Option<Timestamp>,
    /// Until when calls are also signed with the secret before this one.
    pub overlap_ends_at_utc: Option<Timestamp>,
}
