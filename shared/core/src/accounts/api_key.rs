//! API keys and their scopes.

use std::collections::BTreeSet;

use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;

use crate::id::{AccountId, Entropy, KeyId, digest, random};
use crate::settings::KeyPair;
use crate::stored::UnknownFields;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    Read,
    Write,
    Endpoints,
    Manage,
}

/// An API key as a caller asks for it.
pub struct ApiKeySpec {
    pub name: Option<String>,
    pub scopes: BTreeSet<Scope>,
}

/// A key is `rbk_`, its id, `_`, and 24 random bytes in hex. That is too much to guess, so a plain hash is safe.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ApiKey {
    pub id: KeyId,
    pub account: AccountId,
    pub name: Option<String>,
    pub scopes: BTreeSet<Scope>,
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
        spec: ApiKeySpec,
        entropy: &dyn Entropy,
    ) -> (Self, SecretString) {
        let text = format!("rbk_{id}_{}", hex::encode(random::<24>(entropy)));
        let hash = digest::<32>(&text);
        let key = Self {
            id,
            account,
            name: spec.name,
            scopes: spec.scopes,
            hash,
            unknown: UnknownFields::default(),
        };
        (key, text.into())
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
