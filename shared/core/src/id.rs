//! Identifiers: ULIDs that Ringback makes, and names that callers choose.

use std::fmt;

use base64::Engine as _;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use ulid::Ulid;

use crate::form::{Given, Input, Rejection};
use crate::time::Instant;

/// A source of random bytes, fit for keys.
pub trait Entropy: Send + Sync {
    fn fill(&self, bytes: &mut [u8]);
}

pub fn random<const N: usize>(entropy: &dyn Entropy) -> [u8; N] {
    let mut bytes = [0; N];
    entropy.fill(&mut bytes);
    bytes
}

/// A short, stable, lower-case hex stand-in for `text`, `BYTES` bytes strong.
pub fn digest<const BYTES: usize>(text: impl AsRef<[u8]>) -> String {
    hex::encode(&Sha256::digest(text)[..BYTES])
}

/// A run of consecutive ULIDs. Starting again from a stored run gives the same ids, which is what lets
/// a repeated request finish the first one's work rather than do it twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ids {
    pub at: Instant,
    next: u128,
}

impl Ids {
    pub fn new(at: Instant, entropy: &dyn Entropy) -> Self {
        // 79 of a ULID's 80 random bits, so that counting up never reaches the time.
        Self { at, next: u128::from_be_bytes(random(entropy)) >> 49 }
    }

    pub fn take<T: From<Ulid>>(&mut self) -> T {
        self.next += 1;
        Ulid::from_parts(self.at.millis().unsigned_abs(), self.next).into()
    }
}

/// Implements the conversions shared by every type that is a checked string.
macro_rules! checked_string {
    ($name:ident, $schema:tt) => {
        impl TryFrom<String> for $name {
            type Error = String;
            fn try_from(text: String) -> Result<Self, String> {
                Self::parse(&text)
            }
        }

        impl From<$name> for String {
            fn from(value: $name) -> Self {
                value.to_string()
            }
        }

        impl $crate::form::Input for $name {
            fn read(given: &$crate::form::Given<'_>) -> Result<Self, $crate::form::Rejection> {
                Ok(Self::parse(&given.string()?)?)
            }

            fn schema() -> serde_json::Value {
                serde_json::json!($schema)
            }
        }
    };
}
pub(crate) use checked_string;

/// The round trip refuses a first character above 7, which decoding silently wraps.
pub(crate) fn parse_ulid(text: &str) -> Option<Ulid> {
    Ulid::from_string(text).ok().filter(|ulid| ulid.to_string().eq_ignore_ascii_case(text))
}

macro_rules! ulid_id {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(try_from = "String", into = "String")]
        pub struct $name(Ulid);

        impl $name {
            pub fn parse(text: &str) -> Result<Self, String> {
                parse_ulid(text).map(Self).ok_or_else(|| "is not an id; ids are 26 letters and digits".to_owned())
            }

            pub fn created_at(self) -> Instant {
                Instant::from_millis(self.0.timestamp_ms().cast_signed())
            }
        }

        impl From<Ulid> for $name {
            fn from(ulid: Ulid) -> Self {
                Self(ulid)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        checked_string!($name, {"type": "string", "pattern": "^[0-7][0-9A-HJKMNP-TV-Z]{25}$"});
    )*};
}

ulid_id!(JobId, SeriesId, EventId, KeyId);

macro_rules! chosen_id {
    ($name:ident, $pattern:literal, $longest:literal, $punctuation:literal) => {
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(try_from = "String", into = "String")]
        pub struct $name(String);

        impl $name {
            pub fn parse(text: &str) -> Result<Self, String> {
                let allowed = |c: char| c.is_ascii_alphanumeric() || $punctuation.contains(c);
                if (1..=$longest).contains(&text.len()) && text.chars().all(allowed) && !text.starts_with('.') {
                    return Ok(Self(text.to_owned()));
                }
                let dot = if allowed('.') { ", not starting with a dot" } else { "" };
                Err(format!("must be 1 to {} ASCII letters, digits or any of {}{dot}", $longest, $punctuation))
            }

            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        checked_string!($name, {"type": "string", "pattern": $pattern});
    };
}

chosen_id!(AccountId, "^[A-Za-z0-9_-]{1,64}$", 64, "_-");
chosen_id!(EndpointId, "^[A-Za-z0-9_-]{1,64}$", 64, "_-");
chosen_id!(TimerKey, "^[A-Za-z0-9_:@-][A-Za-z0-9._:@-]{0,127}$", 128, "._:@-");
chosen_id!(SpenderId, "^[A-Za-z0-9_:@-][A-Za-z0-9._:@-]{0,127}$", 128, "._:@-");

impl Default for AccountId {
    fn default() -> Self {
        Self("default".to_owned())
    }
}

impl From<Ulid> for EndpointId {
    fn from(ulid: Ulid) -> Self {
        Self(ulid.to_string())
    }
}

/// A random value that is only ever compared: a lease's holder, an item's revision, an endpoint's epoch.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Token(pub String);

impl Token {
    pub fn new(entropy: &dyn Entropy) -> Self {
        Self(BASE64_URL_SAFE_NO_PAD.encode(random::<9>(entropy)))
    }
}

/// A caller's own label that travels in a header, so it must be printable ASCII.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Label(pub String);

impl Input for Label {
    fn read(given: &Given<'_>) -> Result<Self, Rejection> {
        let text = given.string()?;
        let printable = text.chars().all(|c| c.is_ascii_graphic() || c == ' ');
        if (1..=255).contains(&text.len()) && printable && text.trim() == text {
            Ok(Self(text))
        } else {
            Err("is sent in a header, so it must be 1 to 255 printable ASCII characters with no space at either end"
                .into())
        }
    }

    fn schema() -> Value {
        json!({"type": "string", "maxLength": 255, "pattern": "^[!-~]([ -~]*[!-~])?$"})
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Counter, at};

    #[test]
    fn ulids_are_read_in_any_case_but_never_wrapped() {
        let id = JobId::parse("01arz3ndektsv4rrffq69g5fav").unwrap();
        assert_eq!(id.to_string(), "01ARZ3NDEKTSV4RRFFQ69G5FAV");
        assert!(JobId::parse("81ARZ3NDEKTSV4RRFFQ69G5FAV").is_err());
    }

    #[test]
    fn a_run_of_ids_ascends_and_repeats() {
        let mut run = Ids::new(at("2027-01-01T00:00Z"), &Counter::default());
        let mut again = run;
        let first: JobId = run.take();
        let second: JobId = run.take();
        assert!(first < second);
        assert_eq!(first, again.take());
        assert_eq!(second.created_at(), at("2027-01-01T00:00Z"));
    }

    #[test]
    fn chosen_ids_keep_to_their_alphabet_and_length() {
        assert!(TimerKey::parse("order:123@eu.west").is_ok());
        assert!(TimerKey::parse(&"k".repeat(128)).is_ok());
        for bad in ["", ".hidden", "a#b", "a/b", "é", &"k".repeat(129)] {
            assert!(TimerKey::parse(bad).is_err(), "{bad}");
        }
        assert!(AccountId::parse("a.b").is_err());
    }
}
