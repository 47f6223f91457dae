//! The receiver of the timed parts. It does as little as it can, since it shares the machine.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::Router;
use axum::body::Bytes;
use axum::extract::DefaultBodyLimit;
use http::HeaderMap;
use ringback_bench::{SMALL, padded};
use ringback_core::accounts::Secret;
use ringback_core::delivery::signature;
use ringback_core::time::Instant;
use ringback_engine::{Clock, SystemClock};
use ringback_test_support::{Value, json};
use serde::Deserialize;
use tokio::net::{TcpListener, TcpSocket};
use tokio::time::sleep;

pub const SECRET: &str = "whsec_YS1zaWduaW5nLXNlY3JldC1mb3ItdGhlLWJlbmNobWFyaw==";
/// Arrivals have ended once none has come for this long.
const SILENCE: Duration = Duration::from_secs(30);

#[derive(Deserialize)]
struct Payload {
    number: usize,
    due: i64,
}

#[derive(Clone, Copy)]
struct Arrival {
    number: usize,
    late_ms: f64,
    genuine: bool,
}

pub struct Sink {
    pub url: String,
    payload_bytes: usize,
    arrivals: Arc<Mutex<Vec<Arrival>>>,
}

/// Listens on a free loopback port, with room for a burst of connections.
pub fn listen() -> TcpListener {
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    socket.listen(4096).unwrap()
}

/// Serves plain HTTP, and returns the address.
pub fn serve(router: Router) -> String {
    let listener = listen();
    let address = listener.local_addr().unwrap().to_string();
    tokio::spawn(axum::serve(listener, router).into_future());
    address
}

impl Sink {
    /// It answers 200, after `pause`.
    pub fn start(pause: Option<Duration>) -> Self {
        Self::serving(|router| format!("http://{}", serve(router)), pause, SMALL)
    }

    /// `serve` starts a server, and returns its URL.
    pub fn serving(
        serve: impl FnOnce(Router) -> String,
        pause: Option<Duration>,
        payload_bytes: usize,
    ) -> Self {
        let arrivals = Arc::<Mutex<Vec<Arrival>>>::default();
        let kept = arrivals.clone();
        let secret = Arc::new(Secret::parse(SECRET).unwrap());
        let receive = async move |headers: HeaderMap, body: Bytes| {
            let now = SystemClock.now();
            let Payload { number, due } = serde_json::from_slice(&body).unwrap();
            let [signature, id, time] = ["webhook-signature", "webhook-id", "webhook-timestamp"]
                .map(|name| headers[name].to_str().unwrap());
            let genuine = body.len() == payload_bytes
                && signature::verifies(&secret, signature, id, time.parse().unwrap(), &body);
            let late_ms = (now.micros() - due * 1000) as f64 / 1000.0;
            kept.lock().unwrap().push(Arrival { number, late_ms, genuine });
            if let Some(pause) = pause {
                sleep(pause).await;
            }
        };
        let url = serve(Router::new().fallback(receive).layer(DefaultBodyLimit::disable()));
        Self { url: format!("{url}/hooks/reminder"), payload_bytes, arrivals }
    }

    pub fn job(&self, number: usize, due: Instant) -> Value {
        let payload = padded(json!({"number": number, "due": due.millis()}), self.payload_bytes);
        json!({"callbackUrl": self.url, "fireAtUtc": due.to_string(), "payload": payload})
    }

    /// Bodies for `POST /scheduled-jobs/batch`, with a job for each instant.
    pub fn batches(&self, dues: impl IntoIterator<Item = Instant>) -> impl Iterator<Item = Value> {
        let mut jobs = dues.into_iter().enumerate().map(|(number, due)| self.job(number, due));
        std::iter::from_fn(move || Some(jobs.by_ref().take(100).collect::<Vec<_>>()))
            .take_while(|jobs| !jobs.is_empty())
            .map(|jobs| json!({"jobs": jobs}))
    }

    /// The numbers of the jobs that have come and have not been collected, in the order they came.
    pub fn numbers(&self) -> Vec<usize> {
        self.arrivals.lock().unwrap().iter().map(|arrival| arrival.number).collect()
    }

    pub fn count(&self) -> usize {
        self.arrivals.lock().unwrap().len()
    }

    /// Waits for `expected` jobs, and returns how late each was, in the order they came. A figure would mean
    /// nothing after a loss, a duplicate or a wrong signature, so those stop the benchmark.
    pub async fn collect(&self, expected: usize) -> Vec<f64> {
        let mut seen = 0;
        let mut heard = tokio::time::Instant::now();
        while seen < expected && heard.elapsed() < SILENCE {
            sleep(Duration::from_millis(100)).await;
            if self.count() > seen {
                seen = self.count();
                heard = tokio::time::Instant::now();
            }
        }
        sleep(Duration::from_millis(300)).await;
        let arrivals = std::mem::take(&mut *self.arrivals.lock().unwrap());
        let mut numbers: Vec<_> = arrivals.iter().map(|arrival| arrival.number).collect();
        numbers.sort_unstable();
        assert!(numbers.into_iter().eq(0..expected), "{} calls came for {expected} jobs", arrivals.len());
        assert!(arrivals.iter().all(|arrival| arrival.genuine), "a call was not as signed");
        arrivals.iter().map(|arrival| arrival.late_ms).collect()
    }
}
