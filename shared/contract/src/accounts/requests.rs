//! Requests about accounts, API keys, portal sessions, signing secrets and destination limits.

use std::time::Duration;

use ringback_core::accounts::{
    ApiKeySpec, Destination, LimitField, LimitPatch, Rate, Rotation, Scope, Secret, SessionSpec,
};
use ringback_core::time::Instant;
use serde_json::{Value, json};

use crate::fields::{
    Clear, Clearable, FieldReader, FromField, FromFields, Integer, List, NamedSchemas, RawField, Text,
    ValueError, check_clear, parsed_text,
};
use crate::words::words;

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
    /// When it stops working. It cannot be later than the calling key's expiry, which is also the default.
    expires_at_utc: Option<Instant>,
    /// Lets it name any account in `Ringback-Account`. Only the operator key makes such a key. Default false.
    all_accounts: Option<bool>,
}

impl From<NewApiKey> for ApiKeySpec {
    fn from(key: NewApiKey) -> Self {
        Self {
            name: key.name.map(|name| name.0),
            scopes: key.scopes.0.into_iter().collect(),
            expires_at: key.expires_at_utc,
            all_accounts: key.all_accounts.unwrap_or_default(),
        }
    }
}

#[derive(FromFields)]
#[fields(example = json!({"expiresInSeconds": 900, "readOnly": false}))]
pub struct NewPortalSession {
    /// How long it lasts. It cannot outlast the calling key. Default 3,600, or what is left of that key if that is less.
    expires_in_seconds: Option<Integer<1, 604_800>>,
    /// Its token can read, and can change nothing. Default false.
    read_only: Option<bool>,
}

impl From<NewPortalSession> for SessionSpec {
    fn from(session: NewPortalSession) -> Self {
        Self {
            lifetime: session.expires_in_seconds.map(|seconds| Duration::from_secs(seconds.0.into())),
            read_only: session.read_only.unwrap_or_default(),
        }
    }
}

#[derive(Clone, Copy)]
enum SecretEncoding {
    Base64,
}

words!(SecretEncoding { Base64 = "base64" });

/// The fields with which a secret is imported, wherever one can be.
#[derive(FromFields)]
#[fields(check = check_encoding)]
pub(crate) struct ImportedSecret {
    /// An existing secret to import. One is generated if absent.
    secret: Option<Secret>,
    /// `base64` says that `secret` is a key in base64, with or without `whsec_`, as Standard Webhooks libraries read it.
    secret_encoding: Option<SecretEncoding>,
}

fn check_encoding(fields: &mut FieldReader<'_>) {
    if fields.valid("secretEncoding").is_none() {
        return;
    }
    if !fields.has("secret") {
        fields.reject("secretEncoding", "needs `secret`; leave both out to have a secret generated");
    }
    if fields.valid_as::<Secret>("secret").is_some_and(|secret| secret.in_base64().is_none()) {
        fields.reject(
            "secret",
            "is not base64, which has only letters, digits, + and /, and = at its end; leave out `secretEncoding` if it is plain text",
        );
    }
}

impl From<ImportedSecret> for Option<Secret> {
    fn from(imported: ImportedSecret) -> Self {
        match imported.secret_encoding {
            Some(SecretEncoding::Base64) => imported.secret?.in_base64(),
            None => imported.secret,
        }
    }
}

#[derive(FromFields)]
#[fields(example = json!({"overlapSeconds": 3600}))]
pub struct SecretRotation {
    #[fields(flatten)]
    secret: ImportedSecret,
    /// How long calls are also signed with the old secret. Default 86,400.
    overlap_seconds: Option<Integer<0, 604_800>>,
}

impl From<SecretRotation> for Rotation {
    fn from(rotation: SecretRotation) -> Self {
        let overlap = rotation.overlap_seconds.map(|seconds| Duration::from_secs(seconds.0.into()));
        Self { secret: rotation.secret.into(), overlap: overlap.unwrap_or(Self::DEFAULT_OVERLAP) }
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

impl DestinationLimit {
    fn into_patch(self, clear: Vec<LimitField>) -> LimitPatch {
        let Self { max_per_second, max_concurrent, paused } = self;
        LimitPatch { max_per_second, max_concurrent: max_concurrent.map(|max| max.0), paused, clear }
    }
}

/// A whole limit replaces the stored one, so whatever it leaves out is removed.
impl From<DestinationLimit> for LimitPatch {
    fn from(limit: DestinationLimit) -> Self {
        limit.into_patch(LimitField::all().into_iter().map(|(_, field)| field).collect())
    }
}

impl Clearable for LimitField {
    const SCHEMA_NAME: Option<&'static str> = Some("LimitField");

    fn all() -> Vec<(&'static str, Self)> {
        vec![
            ("maxPerSecond", Self::MaxPerSecond),
            ("maxConcurrent", Self::MaxConcurrent),
            ("paused", Self::Paused),
        ]
    }
}

#[derive(FromFields)]
#[fields(check = check_clear, example = json!({"paused": false}))]
pub struct DestinationChanges {
    #[fields(flatten)]
    limit: DestinationLimit,
    /// Parts of the limit to remove.
    clear: Option<Clear<LimitField>>,
}

impl From<DestinationChanges> for LimitPatch {
    fn from(changes: DestinationChanges) -> Self {
        changes.limit.into_patch(changes.clear.unwrap_or_default().0)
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
