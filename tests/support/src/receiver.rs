//! A receiver that records its calls and answers from a script. It listens on a loopback port, or is the rig's
//! transport.

use std::collections::{BTreeMap, VecDeque};
use std::convert::Infallible;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use axum::body::{Body, Bytes};
use axum::extract::DefaultBodyLimit;
use futures::stream::{self, BoxStream, StreamExt};
use hmac::{Hmac, KeyInit, Mac};
use http::{HeaderMap, Method, Uri};
use ringback_core::delivery::NoResponse;
use ringback_outbound::{ReceiverRequest, ReceiverResponse, Transport};
use tokio::sync::watch;

use super::{Value, eventually};

#[derive(Clone, Debug)]
pub struct Call {
    pub method: String,
    /// The path and query.
    pub target: String,
    pub headers: HeaderMap,
    pub body: String,
    pub at: tokio::time::Instant,
}

impl Call {
    #[track_caller]
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).unwrap_or_else(|| panic!("no {name} in {:?}", self.headers)).to_str().unwrap()
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap()
    }

    /// Whether the published Standard Webhooks library accepts it.
    pub fn verifies(&self, secret: &str) -> bool {
        standardwebhooks::Webhook::new(secret).unwrap().verify(self.body.as_bytes(), &self.headers).is_ok()
    }

    /// What a `t=...,{tag}=...` header must be for these secrets.
    pub fn expected_signature(&self, tag: &str, secrets: &[&str]) -> String {
        let time = self.header("webhook-timestamp");
        let sign = |secret: &&str| {
            let mac = Hmac::<sha2::Sha256>::new_from_slice(secret.as_bytes()).unwrap();
            format!(
                ",{tag}={}",
                hex::encode(mac.chain_update(format!("{time}.{}", self.body)).finalize().into_bytes())
            )
        };
        format!("t={time}{}", secrets.iter().map(sign).collect::<String>())
    }
}

#[derive(Clone, Default)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
    pub after: Duration,
    /// Not answered until [`Receiver::release`].
    pub held: bool,
    /// The body is repeated for ever or, if it is empty, never comes.
    pub endless: bool,
}

impl From<u16> for Reply {
    fn from(status: u16) -> Self {
        Self { status, ..Self::default() }
    }
}

impl Reply {
    pub fn with(status: u16, name: &'static str, value: &str) -> Self {
        Self {
            headers: HeaderMap::from_iter([(name.parse().unwrap(), value.parse().unwrap())]),
            ..status.into()
        }
    }

    pub fn saying(status: u16, body: impl Into<Vec<u8>>) -> Self {
        Self { body: body.into(), ..status.into() }
    }

    pub fn held(status: u16) -> Self {
        Self { held: true, ..status.into() }
    }

    pub fn after(seconds: u64) -> Self {
        Self { after: Duration::from_secs(seconds), ..200.into() }
    }

    fn chunks(&self) -> BoxStream<'static, Bytes> {
        match (self.endless, Bytes::from(self.body.clone())) {
            (true, body) if body.is_empty() => stream::pending().boxed(),
            (true, body) => stream::repeat(body).boxed(),
            (false, body) => stream::iter([body]).boxed(),
        }
    }
}

#[derive(Clone, Default)]
pub struct Receiver {
    base: String,
    calls: Arc<Mutex<Vec<Call>>>,
    scripts: Arc<Mutex<BTreeMap<String, VecDeque<Reply>>>>,
    released: watch::Sender<bool>,
}

impl Receiver {
    pub async fn on_loopback() -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let receiver = Self { base: format!("http://{}", listener.local_addr().unwrap()), ..Self::default() };
        let own = receiver.clone();
        let answer = async move |method: Method, uri: Uri, headers: HeaderMap, body: Bytes| {
            let reply = own.answer(method.as_str(), &uri, headers, &body).await;
            let body = Body::from_stream(reply.chunks().map(Ok::<_, Infallible>));
            (http::StatusCode::from_u16(reply.status).unwrap(), reply.headers, body)
        };
        tokio::spawn(
            axum::serve(listener, axum::Router::new().fallback(answer).layer(DefaultBodyLimit::disable()))
                .into_future(),
        );
        receiver
    }

    pub(super) fn on_the_rig() -> Self {
        Self { base: "https://receiver.test".to_owned(), ..Self::default() }
    }

    pub fn url(&self, path: &str) -> String {
        format!("{}{path}", self.base)
    }

    /// Has `path` answer with each reply in turn, and with the last from then on. Returns its URL.
    /// A path with no script answers 200.
    pub fn script(&self, path: &str, replies: impl IntoIterator<Item = impl Into<Reply>>) -> String {
        self.scripts.lock().unwrap().insert(path.to_owned(), replies.into_iter().map(Into::into).collect());
        self.url(path)
    }

    pub fn release(&self) {
        self.released.send_replace(true);
    }

    pub fn calls(&self) -> Vec<Call> {
        self.calls.lock().unwrap().clone()
    }

    pub fn count(&self) -> usize {
        self.calls.lock().unwrap().len()
    }

    /// Waits for call number `number`, counting from 1.
    pub async fn call(&self, number: usize) -> Call {
        eventually(&format!("call {number}"), async || self.calls.lock().unwrap().get(number - 1).cloned())
            .await
    }

    async fn answer(&self, method: &str, uri: &Uri, headers: HeaderMap, body: &[u8]) -> Reply {
        let target = uri.path_and_query().unwrap().to_string();
        let body = String::from_utf8(body.into()).unwrap();
        self.calls.lock().unwrap().push(Call {
            method: method.to_owned(),
            target,
            headers,
            body,
            at: tokio::time::Instant::now(),
        });
        let next = |script: &mut VecDeque<Reply>| {
            if script.len() > 1 { script.pop_front() } else { script.front().cloned() }
        };
        let reply =
            self.scripts.lock().unwrap().get_mut(uri.path()).and_then(next).unwrap_or_else(|| 200.into());
        if !reply.after.is_zero() {
            tokio::time::sleep(reply.after).await;
        }
        self.released.subscribe().wait_for(|released| *released || !reply.held).await.unwrap();
        reply
    }
}

#[async_trait]
impl Transport for Receiver {
    async fn send(&self, mut request: ReceiverRequest) -> Result<ReceiverResponse, NoResponse> {
        request.headers.insert("host", request.url.host().parse().unwrap());
        let uri = request.url.url().as_str().parse().unwrap();
        let reply = self.answer(request.method.as_str(), &uri, request.headers, &request.body).await;
        Ok(ReceiverResponse {
            status: reply.status,
            body: reply.chunks().map(Ok).boxed(),
            headers: reply.headers,
        })
    }
}
