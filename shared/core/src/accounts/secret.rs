//! Signing secrets and their rotation.

use std::time::Duration;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};

use crate::id::{AccountId, Entropy, random};
use crate::stored::UnknownFields;
use crate::time::{DAY, Instant};
use crate::vault::{DecryptError, Sealed, Vault};

#[derive(Clone, Debug)]
pub struct Secret(SecretString);

impl Secret {
    pub fn generate(entropy: &dyn Entropy) -> Self {
        Self(format!("whsec_{}", BASE64_STANDARD.encode(random::<32>(entropy))).into())
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        if !(16..=256).contains(&text.chars().count()) {
            return Err("must be 16 to 256 characters".to_owned());
        }
        if text.trim() != text || text.chars().any(char::is_control) {
            return Err("has a space at one end or a control character; check how it was copied".to_owned());
        }
        Ok(Self(text.into()))
    }

    pub fn expose(&self) -> &str {
        self.0.expose_secret()
    }
}

/// A request to make or replace a secret.
pub struct Rotation {
    /// A secret to import in place of a generated one.
    pub secret: Option<Secret>,
    /// How long calls are also signed with the old secret.
    pub overlap: Duration,
}

impl Rotation {
    pub const DEFAULT_OVERLAP: Duration = DAY;
}

/// The secret in force, and the one before it while they overlap.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SigningSecrets {
    current: Sealed,
    pub created_at: Instant,
    previous: Option<(Sealed, Instant)>,
    #[serde(flatten)]
    unknown: UnknownFields,
}

fn context(account: &AccountId) -> String {
    format!("{account} secret")
}

impl SigningSecrets {
    pub fn new(
        secret: &Secret,
        account: &AccountId,
        now: Instant,
        vault: &Vault,
        entropy: &dyn Entropy,
    ) -> Self {
        Self {
            current: vault.seal(&context(account), &secret.expose(), entropy),
            created_at: now,
            previous: None,
            unknown: UnknownFields::default(),
        }
    }

    /// Returns these secrets as the replacement of `old`, whose secret goes on signing for `overlap`.
    ///
    /// If the new secret is the one already in force, the overlap that is running is kept, though for no longer than
    /// `overlap`. So repeating a request does not push out the secret that receivers may still be using.
    pub fn replacing(
        mut self,
        old: &Self,
        overlap: Duration,
        account: &AccountId,
        vault: &Vault,
    ) -> Result<Self, DecryptError> {
        let until = self.created_at + overlap;
        let open = |sealed| vault.open::<String>(&context(account), sealed);
        if open(&self.current)? == open(&old.current)? {
            self = old.clone();
            self.previous = self.previous.map(|(sealed, end)| (sealed, end.min(until)));
        } else {
            self.previous = Some((old.current.clone(), until));
            self.unknown = old.unknown.clone();
        }
        self.previous.take_if(|_| overlap.is_zero());
        Ok(self)
    }

    pub fn overlap_ends_at(&self, now: Instant) -> Option<Instant> {
        self.previous.as_ref().map(|(_, until)| *until).filter(|until| now < *until)
    }

    /// The secrets to sign with, newest first.
    pub fn open(
        &self,
        account: &AccountId,
        now: Instant,
        vault: &Vault,
    ) -> Result<Vec<Secret>, DecryptError> {
        let previous = self.previous.iter().filter(|(_, until)| now < *until).map(|(sealed, _)| sealed);
        let open = |sealed| vault.open::<String>(&context(account), sealed).map(|text| Secret(text.into()));
        std::iter::once(&self.current).chain(previous).map(open).collect()
    }
}
