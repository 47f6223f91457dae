//! Sends one HTTP request, without following redirects or retrying.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use futures::StreamExt;
use futures::stream::{self, BoxStream};
use http::HeaderMap;
use http_body_util::{BodyExt, Full};
use hyper_util::rt::{TokioExecutor, TokioTimer};
use ringback_core::delivery::{CallbackUrl, Failure, Method};

use crate::connector::Connector;
use crate::pool::{MAX_IDLE_PER_RECEIVER, Pool};
use crate::resolve::AddressChecker;
use crate::{failure, status_line};

/// Shorter than Node's five seconds of keep-alive, so that a server does not close as we send.
const IDLE_TIMEOUT: Duration = Duration::from_secs(4);
const MAX_RESPONSE_HEADERS: usize = 1000;

pub struct ReceiverRequest {
    pub url: CallbackUrl,
    pub method: Method,
    pub headers: HeaderMap,
    pub body: Bytes,
}

pub struct ReceiverResponse {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: BoxStream<'static, Result<Bytes, Failure>>,
}

#[async_trait]
pub trait Transport: Send + Sync {
    async fn send(&self, request: ReceiverRequest) -> Result<ReceiverResponse, Failure>;
}

type Client = hyper_util::client::legacy::Client<Connector, Full<Bytes>>;

pub(crate) struct Http {
    connector: Connector,
    pool: Mutex<Pool<OnceLock<Client>>>,
}

impl Http {
    pub fn new(checker: Arc<AddressChecker>) -> Self {
        Self { connector: Connector::new(checker), pool: Mutex::default() }
    }

    /// It is as lenient with a response's headers as it can be made.
    fn new_client(&self) -> Client {
        hyper_util::client::legacy::Client::builder(TokioExecutor::new())
            .pool_timer(TokioTimer::new())
            .pool_idle_timeout(IDLE_TIMEOUT)
            .pool_max_idle_per_host(MAX_IDLE_PER_RECEIVER)
            .http1_allow_obsolete_multiline_headers_in_responses(true)
            .http1_allow_spaces_after_header_name_in_responses(true)
            .http1_ignore_invalid_headers_in_responses(true)
            .http1_max_headers(MAX_RESPONSE_HEADERS)
            .build(self.connector.clone())
    }
}

#[async_trait]
impl Transport for Http {
    async fn send(
        &self,
        ReceiverRequest { url, method, headers, body }: ReceiverRequest,
    ) -> Result<ReceiverResponse, Failure> {
        let request = http::Request::builder().method(method.as_str()).uri(url.url().as_str());
        let mut request = request.body(Full::new(body)).map_err(|error| failure::of_connecting(&error))?;
        *request.headers_mut() = headers;
        let checkout = self.pool.lock().unwrap_or_else(PoisonError::into_inner).check_out(url.receiver());
        let (head, body) = match checkout.client.get_or_init(|| self.new_client()).request(request).await {
            Ok(response) => response.into_parts(),
            Err(error) if error.is_connect() => return Err(failure::of_connecting(&error)),
            Err(error) => {
                let failure = failure::of_exchange(&error);
                let Some(status) = status_line::behind(&error) else { return Err(failure) };
                let body = stream::iter([Err(failure)]).boxed();
                return Ok(ReceiverResponse { status, headers: HeaderMap::new(), body });
            }
        };
        let body = body.into_data_stream().map(move |chunk| {
            // The call counts as under way until its body is dropped.
            let _ = &checkout;
            chunk.map_err(|error| failure::of_exchange(&error))
        });
        Ok(ReceiverResponse { status: head.status.as_u16(), headers: head.headers, body: body.boxed() })
    }
}
