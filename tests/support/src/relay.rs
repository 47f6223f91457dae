//! A proxy between a client and the service that loses or replaces responses.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use axum::body::{Body, Bytes};
use axum::response::{IntoResponse, Response};
use http::{HeaderMap, Method, StatusCode, Uri};

#[derive(Clone, Copy, Debug)]
pub enum NetworkFault {
    /// The service carries the request out, and the connection then breaks.
    LoseReply,
    /// The service carries the request out, and a gateway then says that it timed out.
    GatewayTimeout,
    /// A gateway refuses the request, and the service never sees it.
    Throttle,
}

#[derive(Clone, Default)]
pub struct Relay {
    pub url: String,
    faults: Arc<Mutex<VecDeque<NetworkFault>>>,
    requests: Arc<Mutex<Vec<HeaderMap>>>,
}

impl Relay {
    pub async fn to(service: &str) -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let relay = Self { url: format!("http://{}", listener.local_addr().unwrap()), ..Self::default() };
        let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
        let own = relay.clone();
        let service = service.to_owned();
        let forward = async move |method: Method, uri: Uri, headers: HeaderMap, body: Bytes| -> Response {
            own.requests.lock().unwrap().push(headers.clone());
            let fault = own.faults.lock().unwrap().pop_front();
            if let Some(NetworkFault::Throttle) = fault {
                return (StatusCode::TOO_MANY_REQUESTS, r#"{"message":"Too Many Requests"}"#).into_response();
            }
            let answer =
                client.request(method, format!("{service}{uri}")).headers(headers).body(body).send().await;
            let answer = http::Response::from(answer.unwrap()).map(Body::new);
            match fault {
                None => answer,
                Some(NetworkFault::LoseReply) => {
                    let broken = futures::stream::iter([Err::<Bytes, _>(std::io::Error::other("lost"))]);
                    Body::from_stream(broken).into_response()
                }
                Some(_) => StatusCode::GATEWAY_TIMEOUT.into_response(),
            }
        };
        tokio::spawn(axum::serve(listener, axum::Router::new().fallback(forward)).into_future());
        relay
    }

    /// The next requests meet these faults, one each. Earlier requests are forgotten.
    pub fn inject(&self, faults: &[NetworkFault]) {
        *self.faults.lock().unwrap() = faults.iter().copied().collect();
        self.requests.lock().unwrap().clear();
    }

    /// The headers of each request.
    pub fn requests(&self) -> Vec<HeaderMap> {
        self.requests.lock().unwrap().clone()
    }
}

/// A loopback port that refuses connections, for as long as the socket is held.
pub fn closed_port() -> (tokio::net::TcpSocket, String) {
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let url = format!("http://{}", socket.local_addr().unwrap());
    (socket, url)
}
