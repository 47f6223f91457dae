//! Accounts, API keys, portal sessions, signing secrets and destination limits, as the API shows them.

use ringback_core::accounts::{self, Authority, Limit, Rate, Secret, SigningSecrets};
use ringback_core::id::AccountId;
use ringback_core::jobs::schedule::Zone;
use ringback_core::time::Instant;
use serde::Serialize;
use utoipa::ToSchema;

use crate::time::{Utc, utc};
use crate::words::Word;
use crate::words::view::Scope;

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Account {
    id: String,
    name: Option<String>,
    /// Null for `default`, which has always existed.
    created_at_utc: Option<Utc>,
    /// True from its DELETE until all that it stored is gone.
    erasing: bool,
}

impl From<&accounts::Account> for Account {
    fn from(account: &accounts::Account) -> Self {
        Self {
            id: account.id.to_string(),
            name: account.name.clone(),
            created_at_utc: account.created_at.map(utc),
            erasing: account.is_erasing(),
        }
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ApiKey {
    id: String,
    name: Option<String>,
    scopes: Vec<Scope>,
    /// Shown only in the answer that made it.
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<String>,
    created_at_utc: Utc,
    /// Null if it never expires.
    expires_at_utc: Option<Utc>,
    /// Whether it may name any account in `Ringback-Account`.
    all_accounts: bool,
}

impl ApiKey {
    pub fn new(record: &accounts::ApiKey, text: Option<&str>) -> Self {
        Self {
            id: record.id.to_string(),
            name: record.name.clone(),
            scopes: record.grant.scopes().iter().copied().map(Scope).collect(),
            key: text.map(str::to_owned),
            created_at_utc: utc(record.id.created_at()),
            expires_at_utc: record.grant.expires_at().map(utc),
            all_accounts: record.grant.spans_accounts(),
        }
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PortalSession {
    /// The portal's page, with the token in its fragment.
    url: String,
    /// A key with the scope `endpoints`, which cannot make sessions or set `retry`.
    token: String,
    expires_at_utc: Utc,
}

impl PortalSession {
    /// `origin` is where the caller has reached the service.
    pub fn new(record: &accounts::ApiKey, token: &str, origin: &str) -> Self {
        Self {
            url: format!("{origin}/portal#token={token}"),
            token: token.to_owned(),
            expires_at_utc: utc(record.grant.expires_at().unwrap_or(Instant::MAX)),
        }
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct SigningSecret {
    /// Whether jobs are signed.
    configured: bool,
    /// Shown only in the answer that made it.
    #[serde(skip_serializing_if = "Option::is_none")]
    secret: Option<String>,
    created_at_utc: Option<Utc>,
    /// Until when calls are also signed with the secret before this one.
    overlap_ends_at_utc: Option<Utc>,
}

impl SigningSecret {
    pub fn new(secrets: Option<&SigningSecrets>, secret: Option<&Secret>, now: Instant) -> Self {
        Self {
            configured: secrets.is_some(),
            secret: secret.map(|secret| secret.expose().to_owned()),
            created_at_utc: secrets.map(|secrets| utc(secrets.created_at)),
            overlap_ends_at_utc: secrets.and_then(|secrets| secrets.overlap_ends_at(now)).map(utc),
        }
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Destination {
    /// `host` or `host:port`.
    host: String,
    #[schema(value_type = Option<f64>)]
    max_per_second: Option<serde_json::Number>,
    max_concurrent: Option<u32>,
    paused: bool,
}

/// The rate goes through its text, so that a whole rate reads back as `5`, not `5.0`.
pub(crate) fn rate_as_number(rate: Rate) -> Option<serde_json::Number> {
    rate.0.to_string().parse().ok()
}

impl Destination {
    pub fn new(destination: &accounts::Destination, limit: &Limit) -> Self {
        Self {
            host: destination.to_string(),
            max_per_second: limit.max_per_second.and_then(rate_as_number),
            max_concurrent: limit.max_concurrent,
            paused: limit.paused,
        }
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Me {
    account_id: String,
    /// The id by which the key is revoked. Null for the operator key.
    key_id: Option<String>,
    scopes: Vec<Scope>,
    operator: bool,
    /// Whether it may name any account in `Ringback-Account`, as the operator key may too.
    all_accounts: bool,
    /// Whether it is the token of a portal session.
    portal_session: bool,
    read_only: bool,
    /// Null if it never expires.
    expires_at_utc: Option<Utc>,
    /// The zone of `scheduleTimes` that name none.
    default_time_zone: String,
    /// The service's time.
    now_utc: Utc,
}

impl Me {
    pub fn new(account: &AccountId, authority: &Authority, default_zone: &Zone, now: Instant) -> Self {
        Self {
            account_id: account.to_string(),
            scopes: accounts::Scope::ALL
                .iter()
                .copied()
                .filter(|scope| authority.has_scope(*scope))
                .map(Scope)
                .collect(),
            key_id: authority.key_id().map(|id| id.to_string()),
            operator: authority.is_operator(),
            all_accounts: authority.spans_accounts(),
            portal_session: authority.is_session(),
            read_only: authority.is_read_only(),
            expires_at_utc: authority.expires_at().map(utc),
            default_time_zone: default_zone.to_string(),
            now_utc: utc(now),
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct Health {
    status: &'static str,
    version: &'static str,
}

impl Health {
    pub const OK: Self = Self { status: "ok", version: env!("CARGO_PKG_VERSION") };
}

/// Whose an item is, in a list across accounts.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct InAccount {
    account_id: String,
}

impl From<&AccountId> for InAccount {
    fn from(id: &AccountId) -> Self {
        Self { account_id: id.to_string() }
    }
}
