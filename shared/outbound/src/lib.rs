//! The HTTP client for calls to receivers. It resolves the host, checks the addresses, sends the request and
//! follows redirects, all within one time-out.

mod connector;
mod descriptors;
mod failure;
mod pool;
mod resolve;
mod status_line;
mod transport;

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures::StreamExt;
use http::header::{ACCEPT, CONTENT_LENGTH, LOCATION, RETRY_AFTER};
use http::{HeaderMap, HeaderName, HeaderValue};
use ringback_core::delivery::CallbackUrl;
use ringback_core::delivery::address::{Guard, Purpose};
use ringback_core::delivery::{Call, Hop, Reply};
use ringback_core::delivery::{EXCERPT_BYTES, Failure, NoResponse, Reach};
use tokio::time::{Instant, timeout, timeout_at};

use descriptors::Descriptors;
use failure::timed_out;
use resolve::{AddressChecker, Unreachable};
pub use resolve::{Resolver, SystemResolver};
pub use transport::{ReceiverRequest, ReceiverResponse, Transport};

/// How long saving a URL waits for its host to resolve.
const SAVE_LOOK_UP_TIMEOUT: Duration = Duration::from_secs(3);
/// How long to wait for a response body that is not needed. Reading it lets the connection be reused.
const UNWANTED_BODY_TIMEOUT: Duration = Duration::from_millis(250);

#[derive(Clone)]
pub struct Outbound {
    checker: Arc<AddressChecker>,
    transport: Arc<dyn Transport>,
}

impl Outbound {
    pub fn new(guard: Guard, resolver: Arc<dyn Resolver>) -> Self {
        Self::with_descriptors(guard, resolver, usize::MAX)
    }

    /// A client whose connections and look-ups hold at most this many file descriptors. A call that would need more
    /// fails with [`Reach::NoResources`].
    pub fn with_descriptors(guard: Guard, resolver: Arc<dyn Resolver>, descriptors: usize) -> Self {
        let checker = Arc::new(AddressChecker::new(guard, resolver, Descriptors::new(descriptors)));
        Self { transport: Arc::new(transport::Http::new(checker.clone())), checker }
    }

    /// Replaces the transport, and keeps the address guard, the time-out and the handling of redirects.
    pub fn with_transport(self, transport: Arc<dyn Transport>) -> Self {
        Self { transport, ..self }
    }

    /// Checks a URL that is being saved. The host of a job's need not resolve yet. The message continues a sentence that
    /// starts with the field's name.
    pub async fn check(&self, url: &CallbackUrl, purpose: Purpose) -> Result<(), String> {
        let look_up = self.checker.addresses(url.host(), url.port(), url.is_https(), purpose);
        match timeout(SAVE_LOOK_UP_TIMEOUT, look_up).await {
            Ok(Ok(_)) => Ok(()),
            Ok(Err(Unreachable::Blocked(why))) => Err(format!("is refused: {why}")),
            _ if purpose == Purpose::Job => Ok(()),
            _ if !url.is_https() => {
                Err("must be https, unless its host is in RINGBACK_ALLOW_NETWORKS".to_owned())
            }
            _ => Err(format!(
                "has the host {}, which does not resolve; check its spelling and its DNS",
                url.host()
            )),
        }
    }

    pub async fn call(&self, mut call: Call) -> Reply {
        let deadline = Instant::now() + call.timeout;
        let body = Bytes::from(std::mem::take(&mut call.body));
        let (mut response, failure) = match self.follow(&call, body, deadline).await {
            Ok(last) => last,
            Err(no_response) => return no_response.into(),
        };
        let header = |name: &str| response.headers.get(name).and_then(|value| value.to_str().ok());
        let mut reply = Reply {
            status: Some(response.status),
            failure,
            is_accepted_by_rule: call.accepted_statuses.contains(&response.status),
            retry_after: header(RETRY_AFTER.as_str()).map(str::to_owned),
            no_retry: header(&call.no_retry_header)
                .is_some_and(|value| value.trim().eq_ignore_ascii_case("true")),
            ..Reply::default()
        };

        let unwanted = call.wanted_bytes.is_none() && reply.error().is_none();
        let deadline = if unwanted { deadline.min(Instant::now() + UNWANTED_BODY_TIMEOUT) } else { deadline };
        let max_bytes = call.wanted_bytes.unwrap_or_default().max(EXCERPT_BYTES);
        while reply.body.len() <= max_bytes && !reply.body_complete {
            match timeout_at(deadline, response.body.next()).await {
                Ok(Some(Ok(chunk))) => reply.body.extend(chunk.iter().take(max_bytes + 1 - reply.body.len())),
                Ok(None) => reply.body_complete = true,
                Ok(Some(Err(_))) | Err(_) => break,
            }
        }
        reply.body.truncate(max_bytes);
        reply
    }

    /// Returns the last response and, if that is a redirect, the reason why it was not followed.
    async fn follow(
        &self,
        call: &Call,
        body: Bytes,
        deadline: Instant,
    ) -> Result<(ReceiverResponse, Option<Failure>), NoResponse> {
        let mut hop = call.first_hop();
        loop {
            let response =
                self.send(call, &hop, body.clone(), deadline).await.map_err(|mut no_response| {
                    // A receiver that has redirected the request has seen it, whatever happens further on.
                    if hop.is_redirected() && no_response.reach == Reach::NotConnected {
                        no_response.reach = Reach::Connected;
                    }
                    no_response
                })?;
            let location =
                response.headers.get(LOCATION).map(|value| String::from_utf8_lossy(value.as_bytes()));
            match call.redirect(&hop, response.status, location.as_deref()) {
                Ok(Some(next)) => hop = next,
                last => return Ok((response, last.err())),
            }
        }
    }

    async fn send(
        &self,
        call: &Call,
        hop: &Hop,
        body: Bytes,
        deadline: Instant,
    ) -> Result<ReceiverResponse, NoResponse> {
        let url = &hop.url;
        let look_up = self.checker.addresses(url.host(), url.port(), url.is_https(), call.purpose);
        timeout_at(deadline, look_up).await.map_err(|_| timed_out(call.timeout, Reach::NotConnected))??;
        // A worker that was frozen resumes here before its time-out fires. By then another worker may hold the
        // lease, or the job may be cancelled, so nothing may be sent.
        if Instant::now() >= deadline {
            return Err(timed_out(call.timeout, Reach::NotTried));
        }
        let response = self.transport.send(build_request(call, hop, body, deadline));
        timeout_at(deadline, response).await.map_err(|_| timed_out(call.timeout, Reach::Connected))?
    }
}

fn build_request(call: &Call, hop: &Hop, body: Bytes, deadline: Instant) -> ReceiverRequest {
    let mut headers = HeaderMap::from_iter([(ACCEPT, HeaderValue::from_static("*/*"))]);
    for (name, value) in call.headers(hop) {
        // Every name and value was checked when it was saved.
        if let (Ok(name), Ok(value)) = (HeaderName::try_from(name), HeaderValue::try_from(value)) {
            headers.insert(name, value);
        }
    }
    if call.method.sends_body() {
        // Some servers refuse a POST with no length, which is how an empty one would be sent.
        headers.insert(CONTENT_LENGTH, body.len().into());
    }
    ReceiverRequest {
        url: hop.url.clone(),
        method: call.method,
        purpose: call.purpose,
        headers,
        body,
        deadline,
        timeout: call.timeout,
    }
}
