//! Serving over TLS on loopback, with a certificate that `openssl` makes for each run.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;

use axum::Router;
use axum::serve::Listener;
use tempfile::TempDir;
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::aws_lc_rs;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::server::TlsStream;

use crate::sink::listen;

/// Debian's root certificates. A function reads all of its system's as it starts, so that time is measured too.
const SYSTEM_ROOTS: &str = "/etc/ssl/certs/ca-certificates.crt";

pub struct Tls {
    acceptor: TlsAcceptor,
    folder: TempDir,
}

struct TlsListener(TcpListener, TlsAcceptor);

impl Listener for TlsListener {
    type Io = TlsStream<TcpStream>;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Self::Io, SocketAddr) {
        loop {
            let (stream, address) = Listener::accept(&mut self.0).await;
            stream.set_nodelay(true).unwrap();
            // A client closes a connection that it has begun and no longer needs.
            if let Ok(stream) = self.1.accept(stream).await {
                return (stream, address);
            }
        }
    }

    fn local_addr(&self) -> std::io::Result<SocketAddr> {
        self.0.local_addr()
    }
}

impl Tls {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let arguments = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out certificate.pem -subj /CN=bench \
                         -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE";
        let made = Command::new("openssl").args(arguments.split(' ')).current_dir(&folder).output();
        assert!(made.expect("the benchmark needs openssl").status.success());
        let certificate = std::fs::read(folder.path().join("certificate.pem")).unwrap();
        let builder = ServerConfig::builder_with_provider(aws_lc_rs::default_provider().into());
        let config =
            builder.with_safe_default_protocol_versions().unwrap().with_no_client_auth().with_single_cert(
                vec![CertificateDer::from_pem_slice(&certificate).unwrap()],
                PrivateKeyDer::from_pem_file(folder.path().join("key.pem")).unwrap(),
            );
        let tls = Self { acceptor: Arc::new(config.unwrap()).into(), folder };
        std::fs::write(tls.roots(), [std::fs::read(SYSTEM_ROOTS).unwrap(), certificate].concat()).unwrap();
        tls
    }

    /// A file for `SSL_CERT_FILE`.
    pub fn roots(&self) -> PathBuf {
        self.folder.path().join("roots.pem")
    }

    /// Serves on a free loopback port, and returns its URL.
    pub fn serve(&self, router: Router) -> String {
        let listener = listen();
        let url = format!("https://{}", listener.local_addr().unwrap());
        tokio::spawn(axum::serve(TlsListener(listener, self.acceptor.clone()), router).into_future());
        url
    }
}
