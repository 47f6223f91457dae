//! What lets the stored format grow while releases run side by side.
//!
//! - A stored name is never changed or given another meaning. Where the Rust name differs, `rename` holds it.
//! - A new field has a default, and is left out while it holds that default.
//! - Every stored struct has an [`UnknownFields`], so an older release keeps a field that a newer one added. The
//!   fields of an enum's variant are frozen, so a new one goes in the struct around the enum.
//! - Reading a stored value never calls its `parse`, which is for input and may become stricter.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The oldest release that can handle an item or a queue message without harm.
///
/// A record needs a newer format only if an older release could not read it, as with a new enum variant, or would
/// do harm by ignoring one of its fields, as with a restriction on an API key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Format(pub u32);

impl Format {
    /// The format of 0.1.0.
    pub const FIRST: Self = Self(1);
    /// Adds excluded dates, cron expressions that wrap or are in EventBridge's dialect, secrets in bare base64,
    /// policies, retry rules, outages, compressed payloads, `maxResultBytes`, erasure, queues, ordered endpoints,
    /// restricted keys, event types, the headers of endpoints, `reportTo`, levels and periods, and other retentions.
    pub const SECOND: Self = Self(2);
    /// The newest format that this release handles.
    pub const NEWEST: Self = Self::SECOND;

    pub fn second_if(uses_something_newer: bool) -> Self {
        if uses_something_newer { Self::SECOND } else { Self::FIRST }
    }

    pub fn check_supported(self) -> Result<(), UnsupportedFormat> {
        if (Self::FIRST..=Self::NEWEST).contains(&self) { Ok(()) } else { Err(UnsupportedFormat(self)) }
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("its format is version {}, and this release reads up to version {}", .0.0, Format::NEWEST.0)]
pub struct UnsupportedFormat(Format);

/// The fields of a stored struct that this release does not know. Declare it with `#[serde(flatten)]`.
///
/// They go wherever the struct goes, so a series' next occurrence and a job's replay inherit those of the request.
/// A whole number in one is kept exactly only if it fits in 64 bits.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct UnknownFields(BTreeMap<String, Value>);

/// Lets a record leave out a field that holds its default, which keeps a small job under 1 KB.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Stores a type as the text that it displays, and reads it back with its `from_stored`.
macro_rules! stored_as_text {
    ($name:ident) => {
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Self::from_stored(&String::deserialize(deserializer)?)
                    .ok_or_else(|| serde::de::Error::custom(concat!("not a stored ", stringify!($name))))
            }
        }
    };
}
pub(crate) use stored_as_text;

#[cfg(test)]
mod tests {
    use serde::de::DeserializeOwned;
    use serde_json::json;

    use super::*;
    use crate::accounts::Destination;
    use crate::delivery::CallbackUrl;
    use crate::events::{Amount, Currency, EventName, EventPattern};
    use crate::id::{AccountId, TimerKey};
    use crate::jobs::schedule::Cron;

    #[track_caller]
    fn assert_refused_as_input_but_read<T: Serialize + DeserializeOwned, E>(
        parse: fn(&str) -> Result<T, E>,
        text: &str,
    ) {
        assert!(parse(text).is_err());
        assert_eq!(json!(serde_json::from_value::<T>(json!(text)).unwrap()), text);
    }

    #[test]
    fn a_stored_value_is_not_validated_as_input() {
        assert_refused_as_input_but_read(CallbackUrl::parse, "https://a.test/a/../b");
        assert_refused_as_input_but_read(Destination::parse, "*.a.test:8443");
        assert_refused_as_input_but_read(Cron::parse, &format!("{}1 * * * *", "0,".repeat(300)));
        assert_refused_as_input_but_read(Amount::parse, "-1234567890123456789.5000000000");
        assert_refused_as_input_but_read(Currency::parse, "€");
        assert_refused_as_input_but_read(EventName::parse, "a..b");
        assert_refused_as_input_but_read(EventPattern::parse, "key*");
        assert_refused_as_input_but_read(AccountId::parse, "a.b");
        assert_refused_as_input_but_read(TimerKey::parse, &"k".repeat(129));
    }

    #[test]
    fn every_format_up_to_the_newest_is_supported() {
        assert!((1..=Format::NEWEST.0).all(|version| Format(version).check_supported().is_ok()));
        assert!(Format(0).check_supported().is_err());
        assert!(Format(Format::NEWEST.0 + 1).check_supported().is_err());
    }
}
