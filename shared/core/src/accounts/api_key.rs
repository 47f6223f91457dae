//! API keys and their scopes.

use std::collections::BTreeSet;

use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;

use crate::id::{AccountId, Entropy, KeyId, digest, random};
use crate::settings::KeyPair;
use crate::stored::{Format, UnknownFields, is_default};
use crate::time::{Instant, RETENTION};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    Read,
    Write,
    Endpoints,
    Manage,
}

/// What a key may do, and for how long. Only [`super::Authority`] makes one, and never gives more than it has.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Grant {
    pub(super) scopes: BTreeSet<Scope>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) expires_at: Option<Instant>,
    /// Whether it may act on any account, and not only on its own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) all_accounts: bool,
    /// Whether it is the token of a portal session.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) is_session: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) read_only: bool,
    /// It works only while each of these keys exists.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) ends_with: Vec<KeyId>,
}

impl Grant {
    pub fn scopes(&self) -> &BTreeSet<Scope> {
        &self.scopes
    }

    pub fn expires_at(&self) -> Option<Instant> {
        self.expires_at
    }

    pub fn spans_accounts(&self) -> bool {
        self.all_accounts
    }

    pub fn is_session(&self) -> bool {
        self.is_session
    }

    pub fn ends_with(&self) -> &[KeyId] {
        &self.ends_with
    }
}

/// A key is `rbk_`, its id, `_`, and 24 random bytes in hex. That is too much to guess, so a plain hash is safe.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ApiKey {
    pub id: KeyId,
    pub account: AccountId,
    pub name: Option<String>,
    #[serde(flatten)]
    pub grant: Grant,
    hash: String,
    #[serde(flatten)]
    unknown: UnknownFields,
}

fn hash_matches(text: &str, hash: &str) -> bool {
    digest::<32>(text).as_bytes().ct_eq(hash.as_bytes()).into()
}

impl ApiKey {
    /// Makes a key, and returns its record and its text.
    pub fn issue(
        id: KeyId,
        account: AccountId,
        name: Option<String>,
        grant: Grant,
        entropy: &dyn Entropy,
    ) -> (Self, SecretString) {
        let text = format!("rbk_{id}_{}", hex::encode(random::<24>(entropy)));
        let hash = digest::<32>(&text);
        let key = Self { id, account, name, grant, hash, unknown: UnknownFields::default() };
        (key, text.into())
    }

    pub fn has_expired(&self, now: Instant) -> bool {
        self.grant.expires_at.is_some_and(|at| at <= now)
    }

    /// An expired key stays in its list for a while, where it explains why its requests are refused.
    pub fn retained_until(&self) -> Option<Instant> {
        self.grant.expires_at.map(|at| if self.grant.is_session { at } else { at + RETENTION })
    }

    /// 0.1.0 knows only scopes, so it must refuse a key that has any other term.
    pub fn format(&self) -> Format {
        let Grant { scopes: _, expires_at, all_accounts, is_session, read_only, ends_with } = &self.grant;
        Format::second_if(
            expires_at.is_some() || *all_accounts || *is_session || *read_only || !ends_with.is_empty(),
        )
    }

    pub fn id_in(text: &str) -> Option<KeyId> {
        KeyId::parse(text.strip_prefix("rbk_")?.split_once('_')?.0).ok()
    }

    pub fn matches(&self, text: &str) -> bool {
        hash_matches(text, &self.hash)
    }
}

/// Whether `text` is one of the operator's keys, in constant time.
pub fn is_operator(keys: &KeyPair, text: &str) -> bool {
    std::iter::once(&keys.current)
        .chain(&keys.previous)
        .any(|key| hash_matches(text, &digest::<32>(key.expose_secret())))
}
