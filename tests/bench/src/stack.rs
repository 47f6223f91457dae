//! The three functions' own code on paused time, with a model of SQS and of Lambda around it.

use std::cell::{Cell, RefCell};
use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use aws_sdk_dynamodb::config::retry::{RetryPartition, TokenBucket};
use aws_smithy_runtime_api::client::http::SharedHttpConnector;
use futures::stream::{FuturesUnordered, StreamExt};
use ringback_core::delivery::wake::{DIRECT_WITHIN, LONGEST_DELAY};
use ringback_core::id::Entropy;
use ringback_core::time::{DAY, HOUR, Instant, MINUTE, RETENTION, SECOND};
use ringback_engine::Engine;
use ringback_engine::counters::Counters;
use ringback_engine::tick::Tick;
use ringback_engine::worker::Worker;
use ringback_store::Store;
use ringback_test_support::capacity::BackPressure;
use ringback_test_support::items::scalar;
use ringback_test_support::{Api, Reply, Rig, Value, json, text};
use sha2::{Digest, Sha256};
use tokio::time::{interval, sleep, timeout};

use super::meter::{Meter, Usage, byte_seconds};
use super::prices::{gigabytes, template_number};
use super::s3::S3;
use super::sqs::{POLLERS, Sqs};

/// Assumed: how long a function waits for a receiver.
pub const RECEIVER_TIME: Duration = Duration::from_millis(200);
const BETWEEN_POLLS: Duration = Duration::from_millis(100);
const WORKER_TIME: Duration = Duration::from_secs(360);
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

pub struct Stack {
    pub rig: Rig,
    /// With an account's own key. The account has a signing secret.
    pub api: Api,
    /// While this is set, no message is received.
    pub stalled: Cell<bool>,
    pub sqs: Arc<Sqs>,
    /// The metrics of each invocation that had any.
    pub metrics: RefCell<Vec<Value>>,
    operator: Api,
    engine: Engine,
    /// The instances of the delivery function that are not running.
    idle_workers: RefCell<Vec<Worker>>,
    /// Whether the table has only the capacity of a new one, and the mapping has yet to scale up.
    is_new: Cell<bool>,
    meter: Meter,
    since: Cell<Instant>,
}

/// A store as one instance of a function has it: with the SDK's retries, and retry tokens of its own.
fn new_store(meter: &Meter, rig: &Rig) -> Store {
    let config = ringback_embedded::sdk_config(SharedHttpConnector::new(meter.clone()))
        .retry_config(ringback_runtime::aws::retries())
        .retry_partition(RetryPartition::custom("bench").token_bucket(TokenBucket::default()).build());
    let objects = Arc::new(S3 { bucket: rig.bucket.clone(), meter: meter.clone() });
    Store::new(aws_sdk_dynamodb::Client::from_conf(config.build()), ringback_embedded::TABLE, Some(objects))
}

impl Stack {
    pub async fn new() -> Self {
        Self::in_account("default").await
    }

    pub async fn in_account(account: &str) -> Self {
        ringback_runtime::logging::start_on(|| LogCounter).unwrap();
        fastrand::seed(0);
        let rig = Rig::new();
        let meter = Meter::new(rig.tap.clone());
        let sqs = Arc::new(Sqs::new(meter.clone()));
        let engine = Engine {
            store: new_store(&meter, &rig),
            queue: sqs.clone(),
            entropy: Arc::new(Seeded::default()),
            wakes_within: DIRECT_WITHIN,
            ..rig.worker.engine.clone()
        };
        let operator = Api::of_engine(engine.clone());
        operator.put(&format!("/accounts/{account}"), json!({})).await.is(200);
        let in_account = operator.with("ringback-account", account);
        in_account.signing_secret().await;
        let key = in_account.post("/api-keys", json!({"scopes": ["read", "write"]})).await.is(201);
        let api = operator.with_key(text(&key["key"]));
        let since = rig.now().into();
        let stack = Self {
            rig,
            api,
            stalled: false.into(),
            sqs,
            metrics: RefCell::default(),
            operator,
            engine,
            idle_workers: RefCell::default(),
            is_new: false.into(),
            meter,
            since,
        };
        stack.tick().await;
        stack.take_usage();
        stack
    }

    /// From now on the table has the partitions of a new one, and the mapping starts from five invocations.
    pub fn make_new(&self, partition_units: f64, back_pressure: BackPressure) {
        self.meter.capacity().limit_to(partition_units, back_pressure);
        self.is_new.set(true);
    }

    /// Moves the clock on by a time that is not counted.
    pub fn skip(&self, seconds: u64) {
        self.rig.jump(seconds);
        self.since.set(self.since.get() + Duration::from_secs(seconds));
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
        if !metrics.is_null() {
            usage.log_bytes += metrics.to_string().len() as f64;
            self.metrics.borrow_mut().push(metrics);
        }
        outcome
    }

    pub async fn post(&self, api: &Api, path: &str, body: Value) {
        self.meter.usage().api_requests += 1.0;
        self.invoke("ApiFunction", &Counters::default(), api.post(path, body))
            .await
            .is(if path == "/events" { 202 } else { 201 });
    }

    /// What one GET with the operator key uses, and its answer.
    pub async fn get(&self, path: &str) -> (Usage, Value) {
        self.take_usage();
        let answer = self.invoke("ApiFunction", &Counters::default(), self.operator.read(path)).await;
        (Usage { api_requests: 1.0, ..self.take_usage() }, answer)
    }

    pub async fn tick(&self) {
        let counters = &Counters::default();
        let tick =
            Tick { engine: &self.engine, stop_at: Some(tokio::time::Instant::now() + TICK_TIME), counters };
        let outcome = self.invoke("PollerFunction", counters, tick.run()).await;
        assert!(outcome.is_ok() || self.is_new.get(), "only throttling fails a tick: {outcome:?}");
    }

    /// What a tick uses an hour from now, when the one before it has caught up on the time that has passed.
    pub async fn tick_at_rest(&self) -> Usage {
        for seconds in [3600, 0] {
            self.rig.jump(seconds);
            self.take_usage();
            self.tick().await;
        }
        self.take_usage()
    }

    async fn deliver(&self, batch: Vec<String>) {
        // One to receive the batch, and one to delete it.
        self.meter.usage().queue_requests += 2.0;
        let bodies = batch.iter().map(String::as_str).collect::<Vec<_>>();
        let counters = &Counters::default();
        let new_worker = || {
            let store = new_store(&self.meter, &self.rig);
            Worker::new(Engine {
                store,
                line_locks: Arc::default(),
                tallies: Arc::default(),
                wakes_within: LONGEST_DELAY,
                ..self.engine.clone()
            })
        };
        let worker = self.idle_workers.borrow_mut().pop().unwrap_or_else(new_worker);
        let received = tokio::time::Instant::now();
        let handler = timeout(WORKER_TIME, worker.handle(&bodies, Some(received + WORKER_TIME), counters));
        let failed =
            self.invoke("DeliveryFunction", counters, handler).await.expect("a worker ran out of time");
        assert!(failed.is_empty() || self.is_new.get(), "only throttling fails a message");
        failed.into_iter().for_each(|index| self.sqs.give_back(batch[index].clone(), received));
        self.idle_workers.borrow_mut().push(worker);
    }

    /// A mapping that has yet to scale up starts with five invocations at once, and adds five each second.
    fn free_pollers(&self, running: usize, busy_for: Duration) -> usize {
        let allowed = POLLERS + (busy_for.as_secs_f64() * 5.0) as usize;
        if self.is_new.get() { allowed.saturating_sub(running).min(POLLERS) } else { POLLERS }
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
            let mut busy_since = tokio::time::Instant::now();
            loop {
                tokio::select! {
                    biased;
                    Some(()) = invocations.next() => {}
                    _ = polls.tick() => if !self.stalled.get() {
                        if invocations.is_empty() {
                            busy_since = tokio::time::Instant::now();
                        }
                        let pollers = self.free_pollers(invocations.len(), busy_since.elapsed());
                        invocations.extend(self.sqs.receive(pollers).into_iter().map(|batch| self.deliver(batch)));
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

    /// The same, with the storage that what has ended will take, and with the deletion of its objects.
    pub async fn finish(&self) -> Usage {
        let now = self.rig.now();
        let items = self.rig.tap.items();
        let seconds = now.since(self.since.get()).as_secs_f64();
        let objects_kept_for = self.delete_objects().await;
        // Each is billed at the length of its text, as if that had not compressed at all.
        let in_objects = items.iter().filter(|item| item.get("object").is_some());
        let object_bytes: f64 = in_objects.map(|item| scalar(&item["length"]).parse::<f64>().unwrap()).sum();
        let kept_as_old_versions = DAY.mul_f64(template_number("Bucket", "NoncurrentDays"));
        let lateness = |item: &Value| {
            let record: Value = serde_json::from_str(scalar(&item["doc"])).ok()?;
            record["delivery"]["attempts"][0]["late"].as_i64()
        };
        let mut lateness_ms: Vec<_> = items.iter().filter_map(lateness).collect();
        lateness_ms.sort_unstable();
        Usage {
            seconds,
            byte_seconds: items.iter().map(|item| byte_seconds(item, now.seconds())).sum(),
            object_byte_seconds: object_bytes * (objects_kept_for + kept_as_old_versions).as_secs_f64(),
            lateness_ms,
            ..self.take_usage()
        }
    }

    /// Runs the ticks that look at the objects, and returns how much later all of those are gone.
    async fn delete_objects(&self) -> Duration {
        let began = self.rig.now();
        for later in [HOUR, RETENTION - HOUR * 12, DAY] {
            if self.rig.bucket.count() > 0 {
                self.rig.jump(later.as_secs());
                self.tick().await;
            }
        }
        assert_eq!(self.rig.bucket.count(), 0, "objects were left behind");
        self.rig.now().since(began)
    }
}
