//! Destinations, and the limits that protect them.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::delivery::CallbackUrl;
use crate::stored::{UnknownFields, stored_as_text};

/// `host` or `host:port`, in the form that URLs are compared in.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Destination {
    host: String,
    pub port: Option<u16>,
}

impl Destination {
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let url = CallbackUrl::parse(&format!("http://{text}")).ok();
        let url = url.filter(|url| !text.contains(['/', '?', '#', '@', '*']) && !url.host().is_empty());
        let url = url.ok_or(
            "must be a host or host:port, such as api.example.com, with no scheme, path or wildcard",
        )?;
        let has_port = text.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
        Ok(Self { host: url.host().to_owned(), port: has_port.then(|| url.port()) })
    }

    fn from_stored(text: &str) -> Option<Self> {
        let with_port = text.rsplit_once(':').and_then(|(host, port)| Some((host, Some(port.parse().ok()?))));
        let (host, port) = with_port.unwrap_or((text, None));
        Some(Self { host: host.to_owned(), port })
    }

    /// The host and port that `url` is called at.
    pub fn receiver_of(url: &CallbackUrl) -> Self {
        Self { host: url.host().to_owned(), port: Some(url.port()) }
    }

    /// The same host, on any port.
    pub fn without_port(&self) -> Self {
        Self { host: self.host.clone(), port: None }
    }

    pub fn covers(&self, url: &CallbackUrl) -> bool {
        self.host == url.host() && self.port.is_none_or(|port| port == url.port())
    }

    pub(super) fn has_host_of(&self, other: &Self) -> bool {
        self.host == other.host
    }
}

impl fmt::Display for Destination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.host)?;
        self.port.map_or(Ok(()), |port| write!(f, ":{port}"))
    }
}

stored_as_text!(Destination);

/// Calls a second; a fraction means fewer than one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rate(pub f64);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Limit {
    pub max_per_second: Option<Rate>,
    pub max_concurrent: Option<u32>,
    pub paused: bool,
    #[serde(flatten)]
    unknown: UnknownFields,
}

/// A part of a limit that a patch can remove.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LimitField {
    MaxPerSecond,
    MaxConcurrent,
    Paused,
}

/// Changes to a limit. `None` leaves a field as it is.
#[derive(Clone, Debug)]
pub struct LimitPatch {
    pub max_per_second: Option<Rate>,
    pub max_concurrent: Option<u32>,
    pub paused: Option<bool>,
    pub clear: Vec<LimitField>,
}

impl Limit {
    pub(crate) fn new(max_per_second: Option<Rate>, max_concurrent: Option<u32>, paused: bool) -> Self {
        Self { max_per_second, max_concurrent, paused, unknown: UnknownFields::default() }
    }

    pub fn apply(&mut self, patch: &LimitPatch) {
        for field in &patch.clear {
            match field {
                LimitField::MaxPerSecond => self.max_per_second = None,
                LimitField::MaxConcurrent => self.max_concurrent = None,
                LimitField::Paused => self.paused = false,
            }
        }
        self.max_per_second = patch.max_per_second.or(self.max_per_second);
        self.max_concurrent = patch.max_concurrent.or(self.max_concurrent);
        self.paused = patch.paused.unwrap_or(self.paused);
    }

    /// The least time between the starts of two calls.
    pub fn spacing(&self) -> Duration {
        self.max_per_second.map_or(Duration::ZERO, |rate| Duration::from_micros((1e6 / rate.0).ceil() as u64))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_destination_is_written_one_way() {
        for (text, written) in
            [("API.Example.com.", "api.example.com"), ("a.test:80", "a.test:80"), ("[::1]", "[::1]")]
        {
            assert_eq!(Destination::parse(text).unwrap().to_string(), written);
        }
        for text in ["", "https://a.test", "a.test/hook", "*.a.test", "a.test:99999"] {
            assert!(Destination::parse(text).is_err(), "{text}");
        }
    }
}
