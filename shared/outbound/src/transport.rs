//! Sends one HTTP request, without following redirects or retrying.

use std::error::Error;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use futures::StreamExt;
use futures::stream::{self, BoxStream};
use http::HeaderMap;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use ringback_core::delivery::CallbackUrl;
use ringback_core::delivery::Method;
use ringback_core::delivery::{Failure, FailureCode};

use crate::pool::{MAX_IDLE_PER_RECEIVER, Pool};
use crate::resolve::{AddressChecker, Unreachable};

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

/// Applies the guard again when reqwest connects, because a name may resolve differently the second time. reqwest
/// passes a resolver only the name, so the port is fixed for each client.
struct GuardedResolver {
    checker: Arc<AddressChecker>,
    port: u16,
}

impl Resolve for GuardedResolver {
    fn resolve(&self, name: Name) -> Resolving {
        let checker = self.checker.clone();
        let port = self.port;
        Box::pin(async move {
            let addresses = checker.addresses(name.as_str(), port, false).await?;
            Ok(Box::new(addresses.into_iter().map(|address| SocketAddr::new(address, 0))) as Addrs)
        })
    }
}

/// Indexed by whether the URL is https, then by whether it uses the port of Lambda's Runtime API. Each client is
/// built on first use, because loading the system's certificates is slow, and plain http must work without any.
type Clients = [[OnceLock<reqwest::Client>; 2]; 2];

pub(crate) struct Http {
    checker: Arc<AddressChecker>,
    pool: Mutex<Pool<Clients>>,
}

impl Http {
    pub fn new(checker: Arc<AddressChecker>) -> Self {
        Self { checker, pool: Mutex::default() }
    }

    fn client<'a>(&self, clients: &'a Clients, url: &CallbackUrl) -> reqwest::Result<&'a reqwest::Client> {
        let runtime_port = self.checker.guard.runtime_api_port.filter(|port| *port == url.port());
        let slot = &clients[usize::from(url.is_https())][usize::from(runtime_port.is_some())];
        if let Some(client) = slot.get() {
            return Ok(client);
        }
        let builder = reqwest::Client::builder()
            .dns_resolver(Arc::new(GuardedResolver {
                checker: self.checker.clone(),
                port: runtime_port.unwrap_or(0),
            }))
            .no_proxy()
            .pool_max_idle_per_host(MAX_IDLE_PER_RECEIVER)
            .redirect(reqwest::redirect::Policy::none())
            .retry(reqwest::retry::never())
            // Shorter than Node's five seconds of keep-alive, so that a server does not close as we send.
            .pool_idle_timeout(Duration::from_secs(4));
        let client = if url.is_https() { builder } else { builder.tls_certs_only([]) }.build()?;
        Ok(slot.get_or_init(|| client))
    }
}

/// Describes an error by its root cause. reqwest's own text holds the URL, which may hold a credential.
fn failure(error: reqwest::Error) -> Failure {
    let error = error.without_url();
    let causes: Vec<_> =
        std::iter::successors(Some(&error as &dyn Error), |error| (*error).source()).collect();
    if let Some(unreachable) = causes.iter().find_map(|cause| cause.downcast_ref::<Unreachable>()) {
        return unreachable.clone().into();
    }
    let stage = if error.is_connect() { "could not connect" } else { "the exchange broke off" };
    Failure::new(
        FailureCode::Connection,
        format!("{stage}: {}", causes.last().map(ToString::to_string).unwrap_or_default()),
    )
}

#[async_trait]
impl Transport for Http {
    async fn send(
        &self,
        ReceiverRequest { url, method, headers, body }: ReceiverRequest,
    ) -> Result<ReceiverResponse, Failure> {
        let checkout = self.pool.lock().unwrap_or_else(PoisonError::into_inner).check_out(url.receiver());
        let method = method.as_str().parse().unwrap_or_default();
        let request = self
            .client(&checkout.clients, &url)
            .map_err(failure)?
            .request(method, url.url().clone())
            .headers(headers)
            .body(body);
        let mut response = request.send().await.map_err(failure)?;
        let status = response.status().as_u16();
        let headers = std::mem::take(response.headers_mut());
        let body = stream::try_unfold((response, checkout), |(mut response, checkout)| async {
            Ok(response.chunk().await.map_err(failure)?.map(|chunk| (chunk, (response, checkout))))
        });
        Ok(ReceiverResponse { status, headers, body: body.boxed() })
    }
}
