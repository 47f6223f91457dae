//! Opens a connection to a receiver: to an address that the guard allows, and with TLS for https.

use std::net::SocketAddr;
use std::sync::{Arc, OnceLock};
use std::task::{Context, Poll};
use std::time::Duration;

use futures::FutureExt;
use futures::future::{BoxFuture, select};
use http::Uri;
use http::uri::Scheme;
use hyper_rustls::{HttpsConnector, MaybeHttpsStream};
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::connect::dns::Name;
use hyper_util::rt::TokioIo;
use ringback_core::delivery::address::Purpose;
use rustls::ClientConfig;
use rustls_platform_verifier::BuilderVerifierExt;
use tokio::net::TcpStream;
use tokio::sync::watch;
use tower::{BoxError, Service, ServiceExt, service_fn};

use crate::resolve::{AddressChecker, Unreachable};
use crate::status_line::Recording;

/// A gateway on the way may forget a connection that is silent for the whole of a long call.
const KEEPALIVE: Duration = Duration::from_secs(15);

/// How long a connection may go on being opened after its call has got another one or has ended.
const TIME_TO_FINISH: Duration = Duration::from_secs(2);

tokio::task_local! {
    /// Its sender is dropped once the request that is being sent needs no connection any more.
    pub(crate) static REQUEST: watch::Receiver<()>;
}

type Stream = TokioIo<Recording<TokioIo<MaybeHttpsStream<TokioIo<TcpStream>>>>>;

#[derive(Debug, thiserror::Error)]
#[error("the service has no root certificates; its operator must install them or set SSL_CERT_FILE")]
pub(crate) struct NoRootCertificates;

#[derive(Clone)]
pub(crate) struct Connector {
    checker: Arc<AddressChecker>,
    purpose: Purpose,
    /// Made on first use, because loading the system's certificates is slow, and plain http must work without any.
    tls: Arc<OnceLock<Arc<ClientConfig>>>,
}

impl Connector {
    /// A connector for the calls of jobs.
    pub fn new(checker: Arc<AddressChecker>) -> Self {
        Self { checker, purpose: Purpose::Job, tls: Arc::default() }
    }

    pub fn with_purpose(&self, purpose: Purpose) -> Self {
        Self { purpose, ..self.clone() }
    }

    fn tls_config(&self) -> Result<Arc<ClientConfig>, BoxError> {
        if let Some(config) = self.tls.get() {
            return Ok(config.clone());
        }
        let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
        let builder = ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
        let mut config =
            builder.with_platform_verifier().map_err(|_| NoRootCertificates)?.with_no_client_auth();
        config.alpn_protocols = vec![b"http/1.1".to_vec()];
        Ok(self.tls.get_or_init(|| Arc::new(config)).clone())
    }

    async fn connect(self, uri: Uri) -> Result<Stream, BoxError> {
        let is_https = uri.scheme() == Some(&Scheme::HTTPS);
        let port = uri.port_u16().unwrap_or(if is_https { 443 } else { 80 });
        let descriptor = self.checker.descriptors.take(1).await?;
        // If a host has IPv6 and IPv4 addresses and the first kind is slow, both are tried at once, with a socket each.
        let second_descriptor = self.checker.descriptors.take_spare();
        let is_one_at_a_time = second_descriptor.is_none();
        let checker = self.checker.clone();
        let purpose = self.purpose;
        // The guard is applied again here, because a name may resolve differently the second time.
        let resolver = service_fn(move |name: Name| {
            let checker = checker.clone();
            async move {
                let mut addresses = checker.addresses(name.as_str(), port, is_https, purpose).await?;
                addresses.sort_by_key(|address| is_one_at_a_time && address.is_ipv6());
                Ok::<_, Unreachable>(addresses.into_iter().map(move |address| SocketAddr::new(address, port)))
            }
        });
        let mut tcp = HttpConnector::new_with_resolver(resolver);
        tcp.enforce_http(false);
        if is_one_at_a_time {
            tcp.set_happy_eyeballs_timeout(None);
        }
        tcp.set_nodelay(true);
        tcp.set_keepalive(Some(KEEPALIVE));
        tcp.set_keepalive_interval(Some(KEEPALIVE));
        let connecting = if is_https {
            HttpsConnector::from((tcp, self.tls_config()?)).call(uri)
        } else {
            tcp.map_response(MaybeHttpsStream::Http).map_err(BoxError::from).call(uri).boxed()
        };
        Ok(TokioIo::new(Recording::new(TokioIo::new(connecting.await?), descriptor)))
    }
}

impl Service<Uri> for Connector {
    type Response = Stream;
    type Error = BoxError;
    type Future = BoxFuture<'static, Result<Stream, BoxError>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), BoxError>> {
        Poll::Ready(Ok(()))
    }

    /// If an idle connection turns up first, hyper finishes opening this one in the background, with no time-out.
    fn call(&mut self, uri: Uri) -> Self::Future {
        let connecting = self.clone().connect(uri).boxed();
        let Ok(mut request) = REQUEST.try_with(Clone::clone) else { return connecting };
        let abandoned = async move {
            let _ = request.changed().await;
            tokio::time::sleep(TIME_TO_FINISH).await;
            Err("no call needs this connection any more".into())
        };
        select(connecting, abandoned.boxed()).map(|first| first.factor_first().0).boxed()
    }
}

#[cfg(test)]
mod tests {
    use std::net::{IpAddr, Ipv4Addr};

    use ringback_core::delivery::address::Guard;
    use ringback_core::delivery::{FailureCode, Reach};

    use super::*;
    use crate::descriptors::Descriptors;
    use crate::{Resolver, failure};

    struct Loopback;

    #[async_trait::async_trait]
    impl Resolver for Loopback {
        async fn resolve(&self, _: &str) -> std::io::Result<Vec<IpAddr>> {
            Ok(vec![Ipv4Addr::LOCALHOST.into()])
        }
    }

    #[tokio::test]
    async fn the_guard_checks_the_address_and_the_port_that_a_name_has_when_it_is_connected_to() {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let port = listener.local_addr().unwrap().port();
        let mut lenient = Guard::default();
        lenient.allow_loopback();
        let on_runtime_port = Guard { runtime_api_port: Some(port), ..lenient.clone() };
        let for_jobs = Guard { allowed_for_jobs: lenient.allowed.clone(), ..Guard::default() };
        let refused = Some(FailureCode::AddressRefused);
        for (guard, purpose, expected) in [
            (Guard::default(), Purpose::Job, refused),
            (on_runtime_port, Purpose::Job, refused),
            (lenient, Purpose::Endpoint, None),
            (for_jobs.clone(), Purpose::Job, None),
            (for_jobs, Purpose::Endpoint, refused),
        ] {
            let connector = Connector::new(Arc::new(AddressChecker::new(
                guard,
                Arc::new(Loopback),
                Descriptors::new(10),
            )))
            .with_purpose(purpose);
            let connected = connector.connect(format!("http://a.test:{port}/").parse().unwrap()).await;
            assert_eq!(connected.err().map(|error| failure::of_connecting(&*error).failure.code), expected);
        }
    }

    #[tokio::test]
    async fn a_connection_beyond_the_limit_is_a_shortage_until_another_is_closed() {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let uri: Uri = format!("http://{}/", listener.local_addr().unwrap()).parse().unwrap();
        let mut guard = Guard::default();
        guard.allow_loopback();
        let connector =
            Connector::new(Arc::new(AddressChecker::new(guard, Arc::new(Loopback), Descriptors::new(1))));
        let first = connector.clone().connect(uri.clone()).await.unwrap();
        let refusal = connector.clone().connect(uri.clone()).await.err().unwrap();
        assert_eq!(failure::of_connecting(&*refusal).reach, Reach::NoResources);
        drop(first);
        assert!(connector.connect(uri).await.is_ok());
    }

    #[tokio::test(start_paused = true)]
    async fn a_connection_that_its_request_no_longer_needs_is_given_up() {
        let checker = Arc::new(AddressChecker::new(Guard::default(), Arc::new(Silent), Descriptors::new(10)));
        let (request, is_sent) = watch::channel(());
        let uri = "http://silent.test/".parse().unwrap();
        let mut connecting = REQUEST.sync_scope(is_sent, || Connector::new(checker.clone()).call(uri));
        assert!(tokio::time::timeout(Duration::from_secs(300), &mut connecting).await.is_err());
        drop(request);
        assert!(tokio::time::timeout(TIME_TO_FINISH * 2, connecting).await.unwrap().is_err());
        assert!(checker.descriptors.take(10).await.is_ok());
    }

    /// Resolves only `known.test`, and never answers for another host.
    struct Silent;

    #[async_trait::async_trait]
    impl Resolver for Silent {
        async fn resolve(&self, host: &str) -> std::io::Result<Vec<IpAddr>> {
            if host == "known.test" { Loopback.resolve(host).await } else { std::future::pending().await }
        }
    }

    #[tokio::test(start_paused = true)]
    async fn look_ups_that_hang_leave_descriptors_for_a_host_that_has_resolved_before() {
        let mut guard = Guard::default();
        guard.allow_loopback();
        let checker = AddressChecker::new(guard, Arc::new(Silent), Descriptors::new(30));
        let look_up = async |host: String| checker.addresses(&host, 80, false, Purpose::Job).await;
        look_up("known.test".to_owned()).await.unwrap();
        let mut hanging: futures::stream::FuturesUnordered<_> =
            (0..40).map(|number| look_up(format!("{number}.test"))).collect();
        for _ in 0..35 {
            assert!(matches!(
                futures::StreamExt::next(&mut hanging).await,
                Some(Err(Unreachable::NoResources(_)))
            ));
        }
        assert!(look_up("known.test".to_owned()).await.is_ok());
        assert!(checker.descriptors.take(20).await.is_ok());
    }
}
