//! A job's custom headers.

use std::fmt;

use http::HeaderName;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::form::{Faults, Given, Input, Rejection, shorten};
use crate::settings::HeaderNames;

pub const REDACTED: &str = "[redacted]";
const MOST: usize = 32;
const MOST_BYTES: usize = 8192;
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

/// Names and values that HTTP can carry, sorted by name, no name twice.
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

    /// Refuses the headers that Ringback sets itself.
    pub fn check_against(&self, own: &HeaderNames) -> Result<(), Faults> {
        let mut faults = Faults::default();
        for (name, _) in self.iter().filter(|(name, _)| own.contains(name)) {
            faults.add(&format!("headers.{name}"), "is set by Ringback; choose another name");
        }
        faults.or(())
    }

    /// Puts stored values back where a caller sent `[redacted]` as it was read.
    pub fn restore(mut self, stored: &Self) -> Result<Self, Faults> {
        let mut faults = Faults::default();
        for (name, value) in self.0.iter_mut().filter(|(_, value)| value == REDACTED) {
            match stored.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
                Some((_, kept)) => kept.clone_into(value),
                None => faults.add(
                    &format!("headers.{name}"),
                    "is `[redacted]`, but no value is stored, or the URL has moved to another origin; give the real one",
                ),
            }
        }
        if let Err(rejection) = self.check_size() {
            faults.add("headers", rejection);
        }
        faults.or(self)
    }

    fn check_size(&self) -> Result<(), Rejection> {
        let bytes: usize = self.iter().map(|(name, value)| name.len() + value.len()).sum();
        if bytes > MOST_BYTES {
            return Err(format!("take {bytes} bytes together; the limit is {MOST_BYTES}").into());
        }
        Ok(())
    }

    fn add(&mut self, name: &str, given: &Given<'_>) -> Result<(), Rejection> {
        let value = given.string()?;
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
        self.0.push((name.to_owned(), value.to_owned()));
        Ok(())
    }
}

impl Input for CustomHeaders {
    fn read(given: &Given<'_>) -> Result<Self, Rejection> {
        let mut entries = given.object()?;
        entries.retain(|(_, value)| value.raw() != "null");
        if entries.len() > MOST {
            return Err(format!("holds {} headers; the limit is {MOST}", entries.len()).into());
        }
        let mut headers = Self::default();
        let mut faults = Faults::default();
        for (name, value) in &entries {
            if let Err(rejection) = headers.add(name, value) {
                faults.add(&shorten(name), rejection);
            }
        }
        headers.check_size()?;
        headers.0.sort();
        faults.or(headers).map_err(Rejection::Within)
    }

    fn schema() -> Value {
        json!({"type": "object", "additionalProperties": {"type": "string"}, "maxProperties": MOST})
    }
}

impl fmt::Debug for CustomHeaders {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter().map(|(name, _)| name)).finish()
    }
}
