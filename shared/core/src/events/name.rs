//! The names of events, and the patterns by which endpoints subscribe to them.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct EventName(String);

impl EventName {
    pub fn parse(text: &str) -> Result<Self, String> {
        let is_word = |word: &str| {
            !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
        };
        if text.len() <= 128 && text.split('.').all(is_word) {
            Ok(Self(text.to_owned()))
        } else {
            Err("must be dotted words of letters, digits, _ and -, like `invoice.paid`, in at most 128 characters".to_owned())
        }
    }

    /// The name of an event that Ringback itself publishes.
    pub fn built_in(name: &'static str) -> Self {
        Self(name.to_owned())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for EventName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// An event's name, `prefix.*`, or `*`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EventPattern(String);

impl EventPattern {
    pub fn parse(text: &str) -> Result<Self, String> {
        if text == "*" || EventName::parse(text.strip_suffix(".*").unwrap_or(text)).is_ok() {
            Ok(Self(text.to_owned()))
        } else {
            Err("must be an event name like `invoice.paid`, a prefix like `invoice.*`, or `*`".to_owned())
        }
    }

    pub(super) fn everything() -> Self {
        Self("*".to_owned())
    }

    pub fn matches(&self, name: &EventName) -> bool {
        self.0.strip_suffix('*').map_or(self.0 == name.as_str(), |prefix| name.as_str().starts_with(prefix))
    }
}

impl fmt::Display for EventPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prefix_matches_whole_words_only() {
        let matches =
            |filter, name| EventPattern::parse(filter).unwrap().matches(&EventName::parse(name).unwrap());
        assert!(matches("key.*", "key.a.b") && matches("*", "a") && matches("a.b", "a.b"));
        assert!(!matches("key.*", "keys.a") && !matches("key.*", "key") && !matches("a.b", "a.b.c"));
        for bad in ["", "key*", "*.paid", "a.*.b", "a..b", "**", ".*"] {
            assert!(EventPattern::parse(bad).is_err(), "{bad}");
        }
    }
}
