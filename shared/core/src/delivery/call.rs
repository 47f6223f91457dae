//! One HTTP call: what is sent, and which redirects are followed.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::address::Purpose;
use super::{CallbackUrl, CustomHeaders, Failure, FailureCode};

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
    pub purpose: Purpose,
    pub timeout: Duration,
    /// How much of the response's body to read, if more than an excerpt is wanted.
    pub wanted_bytes: Option<usize>,
    /// The statuses that count as accepted, besides 2xx. A redirect among them is not followed.
    pub accepted_statuses: Vec<u16>,
    /// The name of the header by which a response asks for no retry.
    pub no_retry_header: String,
}

/// Where a call has got to while it follows redirects.
#[derive(Clone, Debug)]
pub struct Hop {
    pub url: CallbackUrl,
    count: u8,
    left_origin: bool,
}

impl Hop {
    pub fn is_redirected(&self) -> bool {
        self.count > 0
    }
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
        if self.accepted_statuses.contains(&status) {
            return Ok(None);
        }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::time::HOUR;

    #[test]
    fn https_never_follows_to_http_or_to_another_scheme() {
        let call = Call {
            url: CallbackUrl::parse("https://a.test/").unwrap(),
            method: Method::Get,
            content_type: None,
            body: String::new(),
            custom_headers: CustomHeaders::default(),
            own_headers: Vec::new(),
            purpose: Purpose::Job,
            timeout: HOUR,
            wanted_bytes: None,
            accepted_statuses: Vec::new(),
            no_retry_header: String::new(),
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
