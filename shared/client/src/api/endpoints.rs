//! The URLs that receive an account's events.

use std::collections::BTreeMap;

use http::Method;
use serde::{Deserialize, Serialize};

use crate::fields::{Fields, setters, texts};
use crate::{
    Client, DisabledReason, EndpointHealth, Envelope, List, Replay, Result, RetryRule, Rotation, Secret,
    Timestamp,
};

#[derive(Clone, Copy, Debug)]
pub struct Endpoints<'a>(pub(crate) &'a Client);

impl Endpoints<'_> {
    /// The answer holds the secret. Sent once, as a repeat would make a second endpoint.
    pub async fn create(self, endpoint: &NewEndpoint) -> Result<Endpoint> {
        self.0.request(Method::POST, &["endpoints"]).fields(&endpoint.0).without_retries().send().await
    }

    /// Creates or replaces an endpoint under your own id. Sent once unless you give the secret, as only the
    /// first answer shows a generated one.
    pub async fn put(self, id: &str, endpoint: &NewEndpoint) -> Result<Endpoint> {
        self.0.request(Method::PUT, &["endpoints", id]).making_secret(&endpoint.0).send().await
    }

    pub async fn get(self, id: &str) -> Result<Endpoint> {
        self.0.request(Method::GET, &["endpoints", id]).send().await
    }

    pub fn list(self) -> List<Endpoint> {
        List::new(self.0.request(Method::GET, &["endpoints"]))
    }

    pub async fn update(self, id: &str, changes: &EndpointChanges) -> Result<Endpoint> {
        self.0.request(Method::PATCH, &["endpoints", id]).fields(&changes.0).send().await
    }

    /// Its waiting deliveries are never sent.
    pub async fn delete(self, id: &str) -> Result<()> {
        self.0.request(Method::DELETE, &["endpoints", id]).remove().await
    }

    /// Sent once unless you give the secret, as a second rotation would push out the secret still in use.
    pub async fn rotate_secret(self, id: &str, rotation: &Rotation) -> Result<Endpoint> {
        self.0.request(Method::POST, &["endpoints", id, "secret"]).making_secret(&rotation.0).send().await
    }

    /// Sends it a `ringback.test` event.
    pub async fn test(self, id: &str) -> Result<Envelope> {
        self.0.request(Method::POST, &["endpoints", id, "test"]).with_idempotency_key().send().await
    }

    /// Sends it the events published in this period that it wants and has not accepted.
    pub fn recover(self, id: &str, recovery: &Recovery) -> Replay {
        Replay::new(self.0.request(Method::POST, &["endpoints", id, "recover"]).fields(&recovery.0))
    }
}

/// Which events to recover.
#[derive(Clone, Debug)]
pub struct Recovery(Fields);

impl Recovery {
    /// Those published at this instant or later.
    pub fn since(instant: impl Into<Timestamp>) -> Self {
        Self(Fields::one("from", instant.into()))
    }

    setters! {
        /// Published before this instant.
        to(instant: impl Into<Timestamp>) "to" = instant.into();
    }
}

macro_rules! endpoint_setters {
    () => {
        setters! {
            /// Names, `prefix.*`, or `*` (the default).
            events(filters: impl IntoIterator<Item = impl Into<String>>) "events" = texts(filters);
            /// Disabling cancels the deliveries that wait.
            enabled(enabled: bool) "enabled" = enabled;
            description(text: impl Into<String>) "description" = text.into();
        }
    };
}

#[derive(Clone, Debug)]
pub struct NewEndpoint(Fields);

impl NewEndpoint {
    pub fn new(url: impl Into<String>) -> Self {
        Self(Fields::one("url", url.into()))
    }

    endpoint_setters!();
    setters! {
        /// An existing secret to import. Otherwise one is generated.
        secret(secret: impl Into<String>) "secret" = secret.into();
    }
}

/// Changes to an endpoint. What is not set stays as it is.
#[derive(Clone, Debug, Default)]
pub struct EndpointChanges(Fields);

impl EndpointChanges {
    endpoint_setters!();
    setters! {
        url(url: impl Into<String>) "url" = url.into();
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Endpoint {
    pub id: String,
    pub url: String,
    pub events: Vec<String>,
    pub enabled: bool,
    pub disabled_at_utc: Option<Timestamp>,
    pub disabled_reason: Option<DisabledReason>,
    /// `None` if the service is older than 0.2.
    pub health: Option<EndpointHealth>,
    /// Whether it gets its events one at a time, in the order in which they were published.
    #[serde(default)]
    pub ordered: bool,
    /// Every value reads `[redacted]`.
    #[serde(default)]
    pub headers: BTreeMap<String, String>,
    pub retry: Option<RetryRule>,
    pub description: Option<String>,
    /// Only in the answer that made it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub secret: Option<Secret>,
    /// Until when calls are also signed with the secret before this one.
    pub overlap_ends_at_utc: Option<Timestamp>,
    pub created_at_utc: Timestamp,
}
