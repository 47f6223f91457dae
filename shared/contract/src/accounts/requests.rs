//! Requests about accounts, API keys, signing secrets and destination limits.

use std::time::Duration;

use ringback_core::accounts::{ApiKeySpec, Destination, Limit, Rate, Rotation, Scope, Secret};
use serde_json::{Value, json};

use crate::fields::{
    FromField, FromFields, Integer, List, NamedSchemas, RawField, Text, ValueError, parsed_text,
};

parsed_text!(Secret as "Secret", {"type": "string", "minLength": 16, "maxLength": 256});
parsed_text!(Destination, {"type": "string", "examples": ["api.example.com", "api.example.com:8443"]});

#[derive(FromFields)]
#[fields(example = json!({"name": "Acme Ltd"}))]
pub struct AccountDetails {
    /// A description. If absent, the stored one stays.
    pub name: Option<Text<256>>,
}

#[derive(FromFields)]
#[fields(example = json!({"name": "Backend", "scopes": ["read", "write"]}))]
pub struct NewApiKey {
    /// What the key is for.
    name: Option<Text<256>>,
    /// Only scopes that the calling key holds.
    scopes: List<Scope, 1, 20>,
}

impl From<NewApiKey> for ApiKeySpec {
    fn from(key: NewApiKey) -> Self {
        Self { name: key.name.map(|name| name.0), scopes: key.scopes.0.into_iter().collect() }
    }
}

#[derive(FromFields)]
#[fields(example = json!({"overlapSeconds": 3600}))]
pub struct SecretRotation {
    /// An existing secret to import. One is generated if absent.
    secret: Option<Secret>,
    /// How long calls are also signed with the old secret. Default 86,400.
    overlap_seconds: Option<Integer<0, 604_800>>,
}

impl From<SecretRotation> for Rotation {
    fn from(rotation: SecretRotation) -> Self {
        let overlap = rotation.overlap_seconds.map(|seconds| Duration::from_secs(seconds.0.into()));
        Self { secret: rotation.secret, overlap: overlap.unwrap_or(Self::DEFAULT_OVERLAP) }
    }
}

#[derive(FromFields)]
#[fields(example = json!({"maxPerSecond": 10, "maxConcurrent": 4}))]
pub struct DestinationLimit {
    /// Calls are spaced evenly at this rate, with no burst.
    max_per_second: Option<Rate>,
    /// The most calls under way at once.
    max_concurrent: Option<Integer<1, 1000>>,
    /// Holds every call until it is set to false.
    paused: Option<bool>,
}

impl From<DestinationLimit> for Limit {
    fn from(limit: DestinationLimit) -> Self {
        Self::new(limit.max_per_second, limit.max_concurrent.map(|max| max.0), limit.paused.unwrap_or(false))
    }
}

impl FromField for Rate {
    fn read(raw: &RawField<'_>) -> Result<Self, ValueError> {
        let rate = Some(raw.number()?).filter(|rate| (0.0001..=100_000.0).contains(rate));
        rate.map(Self).ok_or_else(|| "must be from 0.0001 to 100000; to stop calls, set `paused`".into())
    }

    fn schema(_: &mut NamedSchemas) -> Value {
        json!({"type": "number", "minimum": 0.0001, "maximum": 100_000})
    }
}
