//! Sends one request, and retries it when that is safe.

use std::time::{Duration, SystemTime};

use http::header::{AUTHORIZATION, CONTENT_TYPE, RETRY_AFTER};
use http::{HeaderValue, Method};
use serde::de::{DeserializeOwned, IgnoredAny};
use url::Url;

use crate::fields::Fields;
use crate::{Client, Error, ErrorCode, Result};

const FIRST_WAIT: Duration = Duration::from_millis(250);
/// The longest wait between attempts. If `Retry-After` asks for more, the client gives up.
const LONGEST_WAIT: Duration = Duration::from_secs(30);

/// What happens if the service gets a request twice.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Repeat {
    Harmless,
    /// The second is harmless, since both have the same `Idempotency-Key`.
    Idempotent,
    /// The second is a 404, which then means success.
    FindsItGone,
    Harmful,
}

#[derive(Clone, Debug)]
pub(crate) struct Request {
    client: Client,
    method: Method,
    path: Vec<String>,
    /// The query of a GET, and the body of a POST, PUT or PATCH.
    fields: Fields,
    headers: Vec<(&'static str, String)>,
    repeat: Repeat,
}

impl Client {
    pub(crate) fn request(&self, method: Method, path: &[&str]) -> Request {
        Request {
            client: self.clone(),
            method,
            path: path.iter().map(ToString::to_string).collect(),
            fields: Fields::default(),
            headers: self.account.iter().map(|id| ("Ringback-Account", id.clone())).collect(),
            repeat: Repeat::Harmless,
        }
    }
}

pub(crate) fn random_key() -> String {
    format!("{:032x}", rand::random::<u128>())
}

impl Request {
    pub fn fields(self, fields: &Fields) -> Self {
        Self { fields: self.fields.merged(fields.clone()), ..self }
    }

    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.push((name, value.to_owned()));
        self
    }

    /// Sends an `Idempotency-Key` with it.
    pub fn with_idempotency_key(self) -> Self {
        Self { repeat: Repeat::Idempotent, ..self }
    }

    /// Retries the request only if it cannot have reached the service.
    pub fn without_retries(self) -> Self {
        Self { repeat: Repeat::Harmful, ..self }
    }

    /// Sends fields that may include a `secret`. Without one the request is not retried, because the service
    /// generates a new secret each time or shows it only once.
    pub fn making_secret(self, fields: &Fields) -> Self {
        if fields.has("secret") { self } else { self.without_retries() }.fields(fields)
    }

    /// The same request for the page at `cursor`. Its body differs, so it cannot have the caller's key.
    pub fn at(mut self, cursor: String) -> Self {
        self.client.idempotency_key = None;
        self.fields(&Fields::one("cursor", cursor))
    }

    /// Sends a request that removes something, and discards the response body, since a retry would get a 404 instead of that body.
    pub async fn remove(self) -> Result<()> {
        Self { repeat: Repeat::FindsItGone, ..self }.send::<IgnoredAny>().await.map(drop)
    }

    pub async fn send<T: DeserializeOwned>(mut self) -> Result<T> {
        if self.repeat == Repeat::Idempotent {
            let key = self.client.idempotency_key.take().unwrap_or_else(random_key);
            self.headers.push(("Idempotency-Key", key));
        }
        let mut attempts = 1;
        let mut backoff = FIRST_WAIT;
        let mut may_have_arrived = false;
        loop {
            let (mut error, asked) = match exchange(self.build()?).await {
                Ok(RawResponse { status: status @ 200..=299, body, .. }) => return parse(status, &body),
                Ok(RawResponse { status, body, wait }) => {
                    (parse(status, &body).map_or_else(|e| e, Error::Api), wait)
                }
                Err(error) => (Error::Transport { sent: !error.is_connect(), source: error.into() }, None),
            };
            if may_have_arrived
                && self.repeat == Repeat::FindsItGone
                && error.code() == Some(&ErrorCode::NotFound)
            {
                return parse(204, b"");
            }
            may_have_arrived |= !error.changed_nothing();
            let wait = backoff.mul_f64(0.5 + rand::random::<f64>() / 2.0).max(asked.unwrap_or_default());
            let safe = self.repeat != Repeat::Harmful || !may_have_arrived;
            if !(error.is_transient() && safe && attempts < self.client.max_attempts && wait <= LONGEST_WAIT)
            {
                if let Error::Transport { sent, .. } = &mut error {
                    *sent = may_have_arrived;
                }
                return Err(error);
            }
            tokio::time::sleep(wait).await;
            attempts += 1;
            backoff = LONGEST_WAIT.min(backoff * 2);
        }
    }

    fn url(&self) -> Result<Url> {
        // A URL path cannot hold these segments, so the request would reach another route.
        let lost =
            |part: &&String| matches!(part.as_str(), "" | "." | "..") || part.contains(char::is_control);
        if let Some(part) = self.path.iter().find(lost) {
            return Err(Error::invalid(format!("{part:?} is not an id or a key.")));
        }
        let mut url = self.client.url.clone();
        if let Ok(mut path) = url.path_segments_mut() {
            path.pop_if_empty().extend(&self.path);
        }
        for (name, value) in self.fields.to_query().filter(|_| self.method == Method::GET) {
            url.query_pairs_mut().append_pair(name, &value);
        }
        Ok(url)
    }

    fn build(&self) -> Result<reqwest::RequestBuilder> {
        let Client { http, authorization, timeout, .. } = &self.client;
        let mut request = http
            .request(self.method.clone(), self.url()?)
            .header(AUTHORIZATION, authorization)
            .timeout(*timeout);
        for (name, value) in &self.headers {
            let refusal = |_| Error::invalid(format!("{value:?} cannot be sent as {name}."));
            request = request.header(*name, HeaderValue::from_str(value).map_err(refusal)?);
        }
        Ok(match self.method {
            Method::GET | Method::DELETE => request,
            _ => request.header(CONTENT_TYPE, "application/json").body(self.fields.to_json()),
        })
    }
}

struct RawResponse {
    status: u16,
    /// What `Retry-After` asks for.
    wait: Option<Duration>,
    body: Vec<u8>,
}

async fn exchange(request: reqwest::RequestBuilder) -> reqwest::Result<RawResponse> {
    let response = request.send().await?;
    let until = |date| httpdate::parse_http_date(date).ok()?.duration_since(SystemTime::now()).ok();
    let asked = response.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok());
    let wait = asked.and_then(|text| text.parse().ok().map(Duration::from_secs).or_else(|| until(text)));
    Ok(RawResponse { status: response.status().as_u16(), wait, body: response.bytes().await?.into() })
}

fn parse<T: DeserializeOwned>(status: u16, body: &[u8]) -> Result<T> {
    serde_json::from_slice(if status == 204 { b"null" } else { body }).map_err(|error| {
        // A success may hold a secret, which must not end up in a log.
        let excerpt = if status < 300 { error.to_string() } else { String::from_utf8_lossy(body).into() };
        Error::UnexpectedAnswer { status, excerpt: excerpt.chars().take(200).collect() }
    })
}
