//! The URL that a callback goes to.

use std::borrow::Cow;
use std::fmt;

use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::id::digest;
use crate::stored::stored_as_text;

const MAX_CHARACTERS: usize = 2048;

/// An http or https URL, kept as the caller wrote it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CallbackUrl {
    written: String,
    url: Url,
}

/// A digest of a host and port. Index rows and messages hold this, as they must carry no user data.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ReceiverId(pub String);

/// Why a URL cannot be called. The text continues a sentence that starts with the URL.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum UrlError {
    #[error("is longer than {MAX_CHARACTERS} characters")]
    TooLong,
    #[error("must start with https:// or http://")]
    NoHttpPrefix,
    #[error("is not an http or https URL")]
    OtherScheme,
    #[error("holds a line break, tab or other control character; percent-encode it")]
    ControlCharacter,
    #[error("has a backslash or a `.` or `..` segment in its path; write the path it stands for")]
    AmbiguousPath,
    #[error("is not a URL: {0}")]
    Malformed(#[from] url::ParseError),
    #[error("must not hold user:password@")]
    Credentials,
    #[error("has a host, port or character that HTTP cannot carry")]
    NotSendable,
}

impl CallbackUrl {
    pub fn parse(text: &str) -> Result<Self, UrlError> {
        let written = text.trim();
        if written.chars().count() > MAX_CHARACTERS {
            return Err(UrlError::TooLong);
        }
        let (scheme, rest) = written.split_once("://").unwrap_or_default();
        if !["http", "https"].iter().any(|known| scheme.eq_ignore_ascii_case(known)) {
            return Err(UrlError::NoHttpPrefix);
        }
        // A URL parser would silently drop or rewrite these, so the call would not go where the caller wrote.
        if written.chars().any(char::is_control) {
            return Err(UrlError::ControlCharacter);
        }
        let path = rest.split(['?', '#']).next().unwrap_or_default().to_ascii_lowercase().replace("%2e", ".");
        if path.contains('\\') || path.split('/').skip(1).any(|segment| matches!(segment, "." | "..")) {
            return Err(UrlError::AmbiguousPath);
        }
        Self::new(written, Url::parse(written)?).check_sendable()
    }

    fn from_stored(text: &str) -> Option<Self> {
        Some(Self::new(text, Url::parse(text).ok()?))
    }

    /// Where a `Location` header in a response from this URL points.
    pub fn join(&self, location: &str) -> Result<Self, UrlError> {
        let url = self.url.join(location)?;
        if !matches!(url.scheme(), "http" | "https") {
            return Err(UrlError::OtherScheme);
        }
        Self::new(url.as_str(), url.clone()).check_sendable()
    }

    fn new(written: &str, mut url: Url) -> Self {
        url.set_fragment(None);
        Self { written: written.to_owned(), url }
    }

    /// The ways in which a person may know it: as it was written, as it is sent, and as a browser shows it.
    pub fn spellings(&self) -> impl Iterator<Item = Cow<'_, str>> {
        let sent = self.url.as_str();
        let has_punycode = self.host().contains("xn--");
        let host = has_punycode.then(|| url::quirks::domain_to_unicode(self.host()));
        let shown = match (host, percent_decode_str(sent).decode_utf8_lossy()) {
            (Some(host), decoded) => decoded.replacen(self.host(), &host, 1).into(),
            (None, decoded) => decoded,
        };
        let others = [sent.into(), shown].into_iter().filter(|spelling| *spelling != self.written);
        std::iter::once(self.written.as_str().into()).chain(others)
    }

    fn check_sendable(self) -> Result<Self, UrlError> {
        let url = &self.url;
        if !url.username().is_empty() || url.password().is_some() {
            return Err(UrlError::Credentials);
        }
        let sendable = url.as_str().parse::<http::Uri>().is_ok() && url.port() != Some(0);
        if !sendable || url.host_str().is_none_or(|host| host.len() > 254) {
            return Err(UrlError::NotSendable);
        }
        Ok(self)
    }

    /// What is sent: no fragment, and the host in its canonical form.
    pub fn url(&self) -> &Url {
        &self.url
    }

    pub fn is_https(&self) -> bool {
        self.url.scheme() == "https"
    }

    /// The host in lower case, without a final dot.
    pub fn host(&self) -> &str {
        self.url.host_str().unwrap_or_default().trim_end_matches('.')
    }

    pub fn port(&self) -> u16 {
        self.url.port_or_known_default().unwrap_or_default()
    }

    pub fn same_origin(&self, other: &Self) -> bool {
        self.url.origin() == other.url.origin()
    }

    pub fn receiver(&self) -> ReceiverId {
        ReceiverId(digest::<4>(format!("{}:{}", self.host(), self.port())))
    }
}

impl fmt::Display for CallbackUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.written.fmt(f)
    }
}

stored_as_text!(CallbackUrl);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn path_and_query_are_sent_as_written_and_the_fragment_is_not() {
        let url = CallbackUrl::parse(" HTTPS://Example.com/a%2Fb//c?x=1&x=%20+2&y=../#part\n").unwrap();
        assert_eq!(url.url().as_str(), "https://example.com/a%2Fb//c?x=1&x=%20+2&y=../");
        assert_eq!(url.to_string(), "HTTPS://Example.com/a%2Fb//c?x=1&x=%20+2&y=../#part");
    }

    #[test]
    fn every_spelling_of_a_host_is_one_host() {
        for (text, host) in [
            ("http://2130706433/", "127.0.0.1"),
            ("http://0x7f.1/", "127.0.0.1"),
            ("http://0177.0.0.1/", "127.0.0.1"),
            ("http://bücher.test/", "xn--bcher-kva.test"),
            ("http://My_App.test./", "my_app.test"),
        ] {
            assert_eq!(CallbackUrl::parse(text).unwrap().host(), host);
        }
    }
}
