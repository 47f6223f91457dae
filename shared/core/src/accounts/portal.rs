//! The settings of the portal, the page on which a customer looks after its endpoints.

use std::fmt;

use serde::{Deserialize, Serialize};
use url::Url;

use crate::stored::UnknownFields;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PortalSettings {
    pub title: Option<String>,
    /// They may frame the page, and call a session's routes from a browser.
    pub origins: Vec<Origin>,
    #[serde(flatten)]
    pub unknown: UnknownFields,
}

/// A scheme, a host and a port, written as a browser writes them in `Origin`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin(String);

impl Origin {
    pub fn parse(text: &str) -> Result<Self, String> {
        // An origin goes into a content security policy, where other characters that a host may have are syntax.
        let is_plain = |origin: &str| {
            origin.len() <= 270 && origin.chars().all(|c| c.is_ascii_alphanumeric() || "-._:/[]".contains(c))
        };
        let url = Url::parse(text.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let origin = url.and_then(|url| {
            let origin = url.origin().ascii_serialization();
            (url.as_str() == format!("{origin}/") && is_plain(&origin)).then_some(origin)
        });
        origin.map(Self).ok_or_else(|| {
            "must be an origin like https://app.example.com, with no path or wildcard".to_owned()
        })
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_origin_is_written_as_a_browser_sends_it() {
        for (text, written) in [
            (" HTTPS://App.Example.com:443/ ", "https://app.example.com"),
            ("http://localhost:3000", "http://localhost:3000"),
            ("https://bücher.test", "https://xn--bcher-kva.test"),
        ] {
            assert_eq!(Origin::parse(text).unwrap().as_str(), written);
        }
        for text in [
            "*",
            "null",
            "a.test",
            "https://*.a.test",
            "https://a.test/app",
            "https://u@a.test",
            "https://a.test;sandbox",
            "https://a.test?",
            "ftp://a.test",
        ] {
            assert!(Origin::parse(text).is_err(), "{text}");
        }
    }
}
