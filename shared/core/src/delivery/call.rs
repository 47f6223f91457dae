//! One HTTP call: what is sent, which redirects are followed, and what the response means.

use std::time::{Duration, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use super::{Attempt, CallbackUrl, EXCERPT_BYTES, Failure, FailureCode};
use crate::jobs::CustomHeaders;
use crate::stored::UnknownFields;
use crate::time::{HOUR, Instant, millis};

const MAX_REDIRECTS: u8 = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Method {
    #[default]
    Post,
    Get,
    Head,
    Put,
    Patch,
    Delete,
}

impl Method {
    /// Its name in HTTP.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Post => "POST",
            Self::Get => "GET",
            Self::Head => "HEAD",
            Self::Put => "PUT",
            Self::Patch => "PATCH",
            Self::Delete => "DELETE",
        }
    }

    pub fn sends_body(self) -> bool {
        !matches!(self, Self::Get | Self::Head)
    }
}

#[derive(Clone, Debug)]
pub struct Call {
    pub url: CallbackUrl,
    pub method: Method,
    /// The default `Content-Type`, where there is a body.
    pub content_type: Option<&'static str>,
    pub body: String,
    pub custom_headers: CustomHeaders,
    /// The headers that Ringback adds, such as the signatures.
    pub own_headers: Vec<(String, String)>,
    pub https_only: bool,
    pub timeout: Duration,
    /// How much of the response's body to read, if more than an excerpt is wanted.
    pub wanted_bytes: Option<usize>,
}

/// Where a call has got to while it follows redirects.
#[derive(Clone, Debug)]
pub struct Hop {
    pub url: CallbackUrl,
    count: u8,
    left_origin: bool,
}

impl Call {
    pub fn first_hop(&self) -> Hop {
        Hop { url: self.url.clone(), count: 0, left_origin: false }
    }

    /// The headers for a hop. Where a name comes twice, the later value is the one to send.
    pub fn headers(&self, hop: &Hop) -> impl Iterator<Item = (&str, &str)> {
        let user_agent = ("user-agent", concat!("Ringback/", env!("CARGO_PKG_VERSION")));
        // Content-Type describes the body, so it goes wherever the body goes.
        let follows =
            move |(name, _): &(&str, &str)| !hop.left_origin || name.eq_ignore_ascii_case("content-type");
        std::iter::once(user_agent)
            .chain(self.content_type.map(|value| ("content-type", value)))
            .chain(self.custom_headers.iter().filter(follows))
            .chain(self.own_headers.iter().map(|(name, value)| (name.as_str(), value.as_str())))
    }

    /// Returns the next hop if the response is a redirect, or a failure if that redirect must not be followed.
    pub fn redirect(&self, hop: &Hop, status: u16, location: Option<&str>) -> Result<Option<Hop>, Failure> {
        let (301..=303 | 307 | 308, Some(location)) = (status, location) else { return Ok(None) };
        let refuse = |why: &str| {
            Failure::new(FailureCode::Redirect, format!("a {status} was not followed, as {why}: {location}"))
        };
        let url = hop.url.join(location).map_err(|why| refuse(&format!("its location {why}")))?;
        if status < 307 && self.method.sends_body() {
            return Err(refuse("that would drop the payload; call the new location directly"));
        }
        if hop.url.is_https() && !url.is_https() {
            return Err(refuse("it leads from https to http"));
        }
        if hop.count == MAX_REDIRECTS {
            return Err(refuse("three had been followed already"));
        }
        Ok(Some(Hop {
            left_origin: hop.left_origin || !url.same_origin(&self.url),
            count: hop.count + 1,
            url,
        }))
    }
}

/// The result of a call: the final response, or why there was none.
#[derive(Clone, Debug, Default)]
pub struct Reply {
    pub status: Option<u16>,
    /// Why there was no response, or why its redirect was not followed.
    pub failure: Option<Failure>,
    pub retry_after: Option<String>,
    pub body: Vec<u8>,
    pub body_complete: bool,
}

impl Reply {
    pub fn error(&self) -> Option<Failure> {
        let refused = self.status.filter(|status| !(200..300).contains(status));
        let by_status =
            |status| Failure::new(FailureCode::HttpStatus, format!("the receiver answered {status}"));
        self.failure.clone().or(refused.map(by_status))
    }

    /// How long the receiver asked us to wait. If it gave a date, the wait is measured from `real_now`.
    pub fn retry_after(&self, real_now: Instant) -> Option<Duration> {
        let text = self.retry_after.as_deref().filter(|_| matches!(self.status, Some(429 | 503)))?.trim();
        if !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit()) {
            return Some(text.parse().map_or(HOUR, Duration::from_secs));
        }
        let date = httpdate::parse_http_date(text).ok()?.duration_since(UNIX_EPOCH).ok()?;
        Some(Instant::from_millis(millis(date)).since(real_now))
    }

    pub fn attempt(&self, number: u32, due: Instant, started_at: Instant, took: Duration) -> Attempt {
        let error = self.error();
        let excerpt = &self.body[..self.body.len().min(EXCERPT_BYTES)];
        Attempt {
            number,
            started_at,
            lateness_ms: millis(started_at.since(due)),
            duration_ms: millis(took),
            status: self.status,
            excerpt: (error.is_some() && !excerpt.is_empty())
                .then(|| String::from_utf8_lossy(excerpt).into_owned()),
            error,
            unknown: UnknownFields::default(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::at;

    #[test]
    fn retry_after_is_read_in_each_form_and_only_on_429_and_503() {
        let asked = |status, text: &str| {
            let reply = Reply { status: Some(status), retry_after: Some(text.into()), ..Reply::default() };
            reply.retry_after(at("2027-01-01T00:00Z")).map(|wait| wait.as_secs())
        };
        assert_eq!(asked(429, "120"), Some(120));
        assert_eq!(asked(503, "Fri, 01 Jan 2027 00:10:00 GMT"), Some(600));
        assert_eq!(asked(429, "Thu, 01 Jan 2026 00:10:00 GMT"), Some(0));
        assert_eq!(asked(429, "99999999999999999999999"), Some(3600));
        assert_eq!([asked(429, "later"), asked(429, "-5"), asked(500, "120")], [None; 3]);
    }

    #[test]
    fn https_never_follows_to_http_or_to_another_scheme() {
        let call = Call {
            url: CallbackUrl::parse("https://a.test/").unwrap(),
            method: Method::Get,
            content_type: None,
            body: String::new(),
            custom_headers: CustomHeaders::default(),
            own_headers: Vec::new(),
            https_only: false,
            timeout: HOUR,
            wanted_bytes: None,
        };
        for location in ["http://a.test/", "file:///etc/passwd", "https://user:pass@a.test/"] {
            assert_eq!(
                call.redirect(&call.first_hop(), 307, Some(location)).unwrap_err().code,
                FailureCode::Redirect
            );
        }
        assert!(call.redirect(&call.first_hop(), 301, Some("/moved")).unwrap().is_some());
    }
}
