//! The API's HTTP server, which no client can keep from answering the others.

mod body;
mod connections;
#[cfg(test)]
mod tests;

use std::convert::Infallible;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use axum::Router;
use axum::http::header::CONNECTION;
use axum::http::{HeaderValue, Request};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpListener;
use tokio::sync::watch;
use tower::ServiceExt;

use connections::{Connection, Connections};

/// How long a client has for the head of its next request, so also how long a connection may be idle.
const HEAD_TIMEOUT: Duration = Duration::from_secs(30);
/// The most that a connection buffers, so also the largest head of a request.
const MAX_BUFFER_BYTES: usize = 128 * 1024;
const AFTER_ACCEPT_ERROR: Duration = Duration::from_millis(100);

pub(crate) struct Server {
    pub connections: Arc<Connections>,
    /// How many answers have had a status from 100 to 199, from 200 to 299, and so on.
    pub answers: [AtomicU64; 5],
    is_stopping: watch::Sender<bool>,
}

impl Server {
    pub fn new(max_connections: usize) -> Self {
        let connections = Arc::new(Connections::new(max_connections));
        Self { connections, answers: Default::default(), is_stopping: watch::Sender::new(false) }
    }

    async fn stop_requested(&self) {
        let _ = self.is_stopping.subscribe().wait_for(|is_stopping| *is_stopping).await;
    }

    /// Accepts connections until it is stopped.
    pub async fn run(self: Arc<Self>, listener: TcpListener, router: Router) {
        let accept = async {
            loop {
                match listener.accept().await {
                    Ok((stream, _)) => {
                        let _ = stream.set_nodelay(true);
                        self.admit(stream, router.clone()).await;
                    }
                    Err(error) => {
                        tracing::warn!(%error, "a connection could not be accepted");
                        tokio::time::sleep(AFTER_ACCEPT_ERROR).await;
                    }
                }
            }
        };
        tokio::select! { () = accept => {}, () = self.stop_requested() => {} }
    }

    /// Waits until there is room for the connection, and then serves it in a task of its own.
    async fn admit(
        self: &Arc<Self>,
        stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
        router: Router,
    ) {
        let connection = self.connections.admit().await;
        tokio::spawn(self.clone().serve(stream, connection, router));
    }

    async fn serve(
        self: Arc<Self>,
        stream: impl AsyncRead + AsyncWrite + Unpin,
        connection: Arc<Connection>,
        router: Router,
    ) {
        let answer = |request| self.answer(request, connection.clone(), router.clone());
        let mut serving = pin!(
            http1::Builder::new()
                .timer(TokioTimer::new())
                .header_read_timeout(HEAD_TIMEOUT)
                .max_buf_size(MAX_BUFFER_BYTES)
                .serve_connection(TokioIo::new(stream), service_fn(answer))
        );
        let serve_until_stopped = async {
            tokio::select! { _ = serving.as_mut() => return, () = self.stop_requested() => {} }
            serving.as_mut().graceful_shutdown();
            let _ = serving.await;
        };
        // A request that has just arrived is read first, and so is not taken for silence.
        tokio::select! { biased; () = serve_until_stopped => {}, () = connection.given_up() => {} }
    }

    async fn answer(
        &self,
        request: Request<Incoming>,
        connection: Arc<Connection>,
        router: Router,
    ) -> Result<axum::response::Response, Infallible> {
        connection.note_working();
        let mut response =
            router.oneshot(request.map(|body| body::limited(body, connection.clone()))).await?;
        connection.note_answered();
        if self.connections.is_full() {
            // Clients that are never idle must take turns with those that wait to connect.
            response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
        }
        if let Some(count) = self.answers.get(usize::from(response.status().as_u16() / 100 - 1)) {
            count.fetch_add(1, Ordering::Relaxed);
        }
        Ok(response)
    }

    /// Accepts no more connections, and waits up to `timeout` for the requests under way.
    pub async fn stop(&self, timeout: Duration) {
        self.is_stopping.send_replace(true);
        let _ = tokio::time::timeout(timeout, self.connections.all_closed()).await;
    }
}
