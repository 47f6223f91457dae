//! The custom headers of a job or an endpoint.

use std::fmt;

use http::HeaderName;
use serde::{Deserialize, Serialize};

use crate::id::{AccountId, Entropy};
use crate::vault::{DecryptError, Sealed, Vault};

/// What a caller reads in place of a credential, and may send back in order to keep the stored value.
pub const REDACTED: &str = "[redacted]";
/// The limit on all names and values together.
pub const MAX_HEADER_BYTES: usize = 8192;
const SET_BY_HTTP: &[&str] = &[
    "connection",
    "content-length",
    "expect",
    "host",
    "keep-alive",
    "proxy-authenticate",
    "proxy-authorization",
    "proxy-connection",
    "te",
    "trailer",
    "transfer-encoding",
    "upgrade",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HeadersTooLarge {
    pub bytes: usize,
}

/// Why headers cannot be stored, although each is valid by itself.
#[derive(Clone, Debug, PartialEq)]
pub enum HeadersError {
    /// Ringback sets these itself.
    Reserved(Vec<String>),
    /// Those that were sent redacted cannot be given their stored values.
    NotRestored { not_stored: Vec<String>, too_large: Option<HeadersTooLarge> },
}

fn context(account: &AccountId) -> String {
    format!("{account} headers")
}

/// Names and values that HTTP can carry. They are sorted by name, and no name comes twice.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CustomHeaders(Vec<(String, String)>);

impl CustomHeaders {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// The headers as they read back: values that look like credentials are hidden.
    pub fn redacted(&self) -> impl Iterator<Item = (&str, &str)> {
        self.iter().map(|(name, value)| {
            let lower = name.to_ascii_lowercase();
            let secret = ["authorization", "cookie", "key", "token", "secret", "password"];
            (name, if secret.iter().any(|word| lower.contains(word)) { REDACTED } else { value })
        })
    }

    /// Puts the stored value into each header whose value is [`REDACTED`].
    pub fn restore_redacted(mut self, stored: &Self) -> Result<Self, HeadersError> {
        let mut not_stored = Vec::new();
        for (name, value) in self.0.iter_mut().filter(|(_, value)| value == REDACTED) {
            match stored.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
                Some((_, kept)) => kept.clone_into(value),
                None => not_stored.push(name.clone()),
            }
        }
        match self.check_size().err() {
            None if not_stored.is_empty() => Ok(self),
            too_large => Err(HeadersError::NotRestored { not_stored, too_large }),
        }
    }

    /// The headers as they are stored. With none, nothing is.
    pub(crate) fn seal(&self, account: &AccountId, vault: &Vault, entropy: &dyn Entropy) -> Option<Sealed> {
        (!self.is_empty()).then(|| vault.seal(&context(account), self, entropy))
    }

    pub(crate) fn open(
        sealed: Option<&Sealed>,
        account: &AccountId,
        vault: &Vault,
    ) -> Result<Self, DecryptError> {
        sealed.map_or_else(|| Ok(Self::default()), |sealed| vault.open(&context(account), sealed))
    }

    pub fn check_size(&self) -> Result<(), HeadersTooLarge> {
        let bytes = self.iter().map(|(name, value)| name.len() + value.len()).sum();
        if bytes > MAX_HEADER_BYTES { Err(HeadersTooLarge { bytes }) } else { Ok(()) }
    }

    /// Adds a header. The error continues a sentence that starts with the header's name.
    pub fn insert(&mut self, name: &str, value: &str) -> Result<(), String> {
        let value = value.trim_matches([' ', '\t']);
        if HeaderName::from_bytes(name.as_bytes()).is_err() {
            return Err("is not a header name; use letters, digits and hyphens".into());
        }
        if SET_BY_HTTP.iter().any(|known| known.eq_ignore_ascii_case(name)) {
            return Err("belongs to the connection and cannot be set; remove it".into());
        }
        if !value.chars().all(|c| c.is_ascii_graphic() || c == ' ' || c == '\t') {
            return Err("must be printable ASCII; percent-encode the value or move it to the payload".into());
        }
        if self.iter().any(|(known, _)| known.eq_ignore_ascii_case(name)) {
            return Err("is given twice; join the values with a comma".into());
        }
        let position = self.0.partition_point(|(known, _)| known.as_str() < name);
        self.0.insert(position, (name.to_owned(), value.to_owned()));
        Ok(())
    }
}

impl fmt::Debug for CustomHeaders {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter().map(|(name, _)| name)).finish()
    }
}
