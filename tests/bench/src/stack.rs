//! The three functions' own code on paused time, with a model of SQS and of Lambda around it.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::io::Write;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use aws_smithy_runtime_api::client::http::SharedHttpConnector;
use futures::stream::{FuturesUnordered, StreamExt};
use ringback_core::delivery::wake::Wake;
use ringback_core::id::Entropy;
use ringback_core::time::{Instant, MINUTE, SECOND};
use ringback_engine::Engine;
use ringback_engine::counters::Counters;
use ringback_engine::tick::Tick;
use ringback_engine::worker::Worker;
use ringback_queue::{Message, Queue, QueueError};
use ringback_store::Store;
use ringback_test_support::{Api, Reply, Rig, Value, json, text};
use sha2::{Digest, Sha256};
use tokio::time::{interval, sleep};

use super::meter::{Meter, Usage, byte_seconds};
use super::prices::gigabytes;

/// Assumed: how long a function waits for SQS, and for a receiver.
const QUEUE_TIME: Duration = Duration::from_millis(10);
pub const RECEIVER_TIME: Duration = Duration::from_millis(200);
/// Lambda's SQS mapping shares what is visible between its pollers, each taking at most a batch.
const POLLERS: usize = 5;
const BATCH: usize = 10;
const BETWEEN_POLLS: Duration = Duration::from_millis(100);
/// The poller's time-out, less its time to wind down.
const TICK_TIME: Duration = Duration::from_secs(40);

thread_local! {
    static LOGGED: Cell<usize> = const { Cell::new(0) };
}

struct LogCounter;

impl Write for LogCounter {
    fn write(&mut self, line: &[u8]) -> std::io::Result<usize> {
        LOGGED.set(LOGGED.get() + line.len());
        Ok(line.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// Ids decide shards, so they are the same on every run.
#[derive(Default)]
struct Seeded(AtomicU64);

impl Entropy for Seeded {
    fn fill(&self, bytes: &mut [u8]) {
        for chunk in bytes.chunks_mut(32) {
            let block = Sha256::digest(self.0.fetch_add(1, Ordering::Relaxed).to_le_bytes());
            chunk.copy_from_slice(&block[..chunk.len()]);
        }
    }
}

struct Sqs {
    meter: Meter,
    /// By when they become visible, and then in the order they were sent.
    messages: Mutex<BTreeMap<(tokio::time::Instant, u64), String>>,
    sent: AtomicU64,
}

impl Sqs {
    fn visible(&self) -> usize {
        self.messages.lock().unwrap().range(..(tokio::time::Instant::now(), u64::MAX)).count()
    }

    fn receive(&self) -> Vec<Vec<String>> {
        let count = self.visible().min(POLLERS * BATCH);
        let mut messages = self.messages.lock().unwrap();
        let bodies: Vec<_> = (0..count).map(|_| messages.pop_first().unwrap().1).collect();
        bodies.chunks(count.div_ceil(POLLERS).max(1)).map(<[_]>::to_vec).collect()
    }
}

#[async_trait]
impl Queue for Sqs {
    async fn send(&self, wakes: Vec<Wake>, now: Instant) -> Result<(), QueueError> {
        self.meter.usage().wakes += wakes.len() as f64;
        let messages = Message::pack(wakes, now);
        self.meter.usage().queue_requests += messages.len().div_ceil(BATCH) as f64;
        sleep(QUEUE_TIME).await;
        for Message { delay_seconds, body, .. } in messages {
            let visible = tokio::time::Instant::now() + SECOND * delay_seconds as u32;
            self.messages.lock().unwrap().insert((visible, self.sent.fetch_add(1, Ordering::Relaxed)), body);
        }
        Ok(())
    }

    async fn depth(&self) -> Result<u64, QueueError> {
        self.meter.usage().queue_requests += 1.0;
        sleep(QUEUE_TIME).await;
        Ok(self.visible() as u64)
    }
}

pub struct Stack {
    pub rig: Rig,
    /// With an account's own key. The account has a signing secret.
    pub api: Api,
    /// While this is set, no message is received.
    pub stalled: Cell<bool>,
    engine: Engine,
    worker: Worker,
    sqs: Arc<Sqs>,
    meter: Meter,
    since: Cell<Instant>,
}

impl Stack {
    pub async fn new() -> Self {
        ringback_runtime::logging::start_on(|| LogCounter).unwrap();
        let rig = Rig::new();
        let meter = Meter::new(rig.tap.clone());
        let sqs = Arc::new(Sqs { meter: meter.clone(), messages: Mutex::default(), sent: 0.into() });
        let config = ringback_embedded::sdk_config(SharedHttpConnector::new(meter.clone())).build();
        let mut worker = rig.worker.clone();
        worker.engine.store =
            Store::new(aws_sdk_dynamodb::Client::from_conf(config), ringback_embedded::TABLE);
        worker.engine.queue = sqs.clone();
        worker.engine.entropy = Arc::new(Seeded::default());
        let engine =
            Engine { wakes_within: ringback_core::delivery::wake::DIRECT_WITHIN, ..worker.engine.clone() };
        let operator = Api::of_engine(engine.clone());
        operator.signing_secret().await;
        let key = operator.post("/api-keys", json!({"scopes": ["read", "write"]})).await.is(201);
        let api = operator.with_key(text(&key["key"]));
        let since = rig.now().into();
        let stack = Self { rig, api, stalled: false.into(), engine, worker, sqs, meter, since };
        stack.tick().await;
        stack.take_usage();
        stack
    }

    /// A URL that gives these statuses in turn.
    pub fn url(&self, path: &str, statuses: &[u16]) -> String {
        let reply = |status: &u16| Reply { after: RECEIVER_TIME, ..(*status).into() };
        self.rig.receiver.script(path, statuses.iter().map(reply))
    }

    async fn invoke<T>(&self, function: &str, counters: &Counters, handler: impl Future<Output = T>) -> T {
        let started = tokio::time::Instant::now();
        let outcome = handler.await;
        let metrics =
            ringback_runtime::metrics::line(counters, "ringback", self.rig.now()).unwrap_or_default();
        let count = |name: &str| metrics[name].as_f64().unwrap_or_default();
        let mut usage = self.meter.usage();
        usage.invocations += 1.0;
        usage.gb_seconds += started.elapsed().as_secs_f64() * gigabytes(function);
        usage.callbacks += count("Delivered");
        usage.failures += count("DeadLetters") + count("FailedEventDeliveries");
        usage.attempts += count("Delivered") + count("FailedAttempts");
        usage.log_bytes += if metrics.is_null() { 0.0 } else { metrics.to_string().len() as f64 };
        outcome
    }

    pub async fn post(&self, api: &Api, path: &str, body: Value) {
        self.meter.usage().api_requests += 1.0;
        self.invoke("ApiFunction", &Counters::default(), api.post(path, body))
            .await
            .is(if path == "/events" { 202 } else { 201 });
    }

    pub async fn tick(&self) {
        let counters = &Counters::default();
        let tick =
            Tick { engine: &self.engine, stop_at: Some(tokio::time::Instant::now() + TICK_TIME), counters };
        self.invoke("PollerFunction", counters, tick.run()).await.unwrap();
    }

    async fn deliver(&self, batch: Vec<String>) {
        // One to receive the batch, and one to delete it.
        self.meter.usage().queue_requests += 2.0;
        let bodies = batch.iter().map(String::as_str).collect::<Vec<_>>();
        let counters = &Counters::default();
        let failed =
            self.invoke("DeliveryFunction", counters, self.worker.handle(&bodies, None, counters)).await;
        assert_eq!(failed, [0; 0]);
    }

    /// Runs `callers` with the poller and the mapping beside them, and goes on until `callbacks` have ended.
    pub async fn run(&self, callbacks: usize, callers: impl Future<Output = ()>) {
        let ticks = async {
            let mut minutes = interval(MINUTE);
            loop {
                minutes.tick().await;
                self.tick().await;
            }
        };
        let mapping = async {
            let mut polls = interval(BETWEEN_POLLS);
            let mut invocations = FuturesUnordered::new();
            loop {
                tokio::select! {
                    biased;
                    Some(()) = invocations.next() => {}
                    _ = polls.tick() => if !self.stalled.get() {
                        invocations.extend(self.sqs.receive().into_iter().map(|batch| self.deliver(batch)));
                    }
                }
            }
        };
        let finished = async {
            callers.await;
            let give_up_at = self.rig.now() + MINUTE * 120;
            while self.ended() < callbacks as f64 {
                assert!(self.rig.now() < give_up_at, "{} of {callbacks} have ended", self.ended());
                sleep(SECOND).await;
            }
        };
        tokio::select! {
            biased;
            () = ticks => {}
            () = mapping => {}
            () = finished => {}
        }
    }

    fn ended(&self) -> f64 {
        let usage = self.meter.usage();
        usage.callbacks + usage.failures
    }

    /// What has been used since this was last asked.
    pub fn take_usage(&self) -> Usage {
        let mut usage = std::mem::take(&mut *self.meter.usage());
        let now = self.rig.now();
        usage.seconds = now.since(self.since.replace(now)).as_secs_f64();
        usage.log_bytes += LOGGED.take() as f64;
        usage
    }

    /// The same, with the storage that what has ended will take.
    pub fn finish(&self) -> Usage {
        let now = self.rig.now().seconds();
        let stored = self.rig.tap.items().iter().map(|item| byte_seconds(item, now)).sum();
        Usage { byte_seconds: stored, ..self.take_usage() }
    }
}
