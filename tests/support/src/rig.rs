//! The handlers in the test's own task. Its tests run with `start_paused`, so waiting takes no time.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::ops::Deref;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use aws_smithy_runtime_api::client::http::SharedHttpConnector;
use futures::StreamExt;
use futures::stream::FuturesUnordered;
use ringback_core::delivery::wake::{DIRECT_WITHIN, LONGEST_DELAY, Wake};
use ringback_core::settings::{KeyPair, Settings};
use ringback_core::time::{Instant, MINUTE, PreciseInstant};
use ringback_embedded::Database;
use ringback_engine::counters::{Counters, Totals};
use ringback_engine::tick::Tick;
use ringback_engine::worker::Worker;
use ringback_engine::{Clock, Engine, Keyring, SystemClock, SystemEntropy};
use ringback_outbound::{Outbound, Resolver};
use ringback_queue::{Queue, QueueError};
use ringback_store::Store;

use super::tap::Tap;
use super::{Api, Bucket, ENCRYPTION_KEY, Receiver, Value, json, merged};

/// The clock, the queue and DNS.
pub struct World {
    /// The service's time and the test's paused time at the same moment.
    origin: Mutex<(PreciseInstant, tokio::time::Instant)>,
    pub wakes: Mutex<Vec<Wake>>,
    /// Every other name has a public address, to which nothing ever connects.
    pub hosts: Mutex<BTreeMap<&'static str, Vec<IpAddr>>>,
    pub looked_up: Mutex<Vec<String>>,
}

impl Clock for World {
    fn now(&self) -> PreciseInstant {
        let (then, since) = *self.origin.lock().unwrap();
        then + since.elapsed()
    }

    fn real(&self) -> Instant {
        SystemClock.real()
    }
}

#[async_trait]
impl Queue for World {
    async fn send(&self, wakes: Vec<Wake>, _: Instant) -> Result<(), QueueError> {
        self.wakes.lock().unwrap().extend(wakes);
        Ok(())
    }

    async fn depth(&self) -> Result<u64, QueueError> {
        Ok(0)
    }
}

#[async_trait]
impl Resolver for World {
    async fn resolve(&self, host: &str) -> std::io::Result<Vec<IpAddr>> {
        self.looked_up.lock().unwrap().push(host.to_owned());
        Ok(self.hosts.lock().unwrap().get(host).cloned().unwrap_or_else(|| vec![[8, 8, 8, 8].into()]))
    }
}

pub struct Rig {
    api: Api,
    pub worker: Worker,
    pub world: Arc<World>,
    pub tap: Tap,
    pub bucket: Arc<Bucket>,
    pub receiver: Receiver,
}

impl Deref for Rig {
    type Target = Api;
    fn deref(&self) -> &Api {
        &self.api
    }
}

impl Default for Rig {
    fn default() -> Self {
        Self::new()
    }
}

impl Rig {
    /// Starts at midnight UTC on Monday 4 January 2027.
    pub fn new() -> Self {
        Self::on(Database::in_memory().unwrap())
    }

    pub fn on(database: Database) -> Self {
        Self::start(database, true)
    }

    /// A stack that has not been given a bucket, which stores large payloads as 0.1.0 does.
    pub fn without_bucket() -> Self {
        Self::start(Database::in_memory().unwrap(), false)
    }

    fn start(database: Database, has_bucket: bool) -> Self {
        let origin =
            Mutex::new((PreciseInstant::parse("2027-01-04T00:00Z").unwrap(), tokio::time::Instant::now()));
        let world = Arc::new(World {
            origin,
            wakes: Mutex::default(),
            hosts: Mutex::default(),
            looked_up: Mutex::default(),
        });
        let tap = Tap::on(database);
        let receiver = Receiver::on_the_rig();
        let config = ringback_embedded::sdk_config(SharedHttpConnector::new(tap.clone()))
            .retry_config(ringback_runtime::aws::retries())
            .timeout_config(aws_sdk_dynamodb::config::timeout::TimeoutConfig::disabled());
        let settings = Settings::read(|_| None).unwrap();
        let bucket = Arc::<Bucket>::default();
        let client = aws_sdk_dynamodb::Client::from_conf(config.build());
        let engine = Engine {
            store: Store::new(client, ringback_embedded::TABLE, has_bucket.then(|| bucket.clone() as _)),
            queue: world.clone(),
            outbound: Outbound::new(settings.guard.clone(), world.clone())
                .with_transport(Arc::new(receiver.clone())),
            clock: world.clone(),
            entropy: Arc::new(SystemEntropy),
            settings: Arc::new(settings),
            keyring: Arc::new(Keyring::new(KeyPair::encryption(ENCRYPTION_KEY).unwrap())),
            caches: Arc::default(),
            line_locks: Arc::default(),
            tallies: Arc::default(),
            wakes_within: DIRECT_WITHIN,
        };
        let api = Api::of_engine(engine.clone());
        let worker = Worker::new(Engine { wakes_within: LONGEST_DELAY, ..engine });
        Self { api, worker, world, tap, bucket, receiver }
    }

    pub fn now(&self) -> Instant {
        self.world.now().instant()
    }

    /// A job for the receiver's `/hook`, with `more` fields.
    pub fn job(&self, more: Value) -> Value {
        merged(json!({"callbackUrl": self.receiver.url("/hook")}), more)
    }

    /// Schedules [`Rig::job`], and returns its path.
    pub async fn add(&self, more: Value) -> String {
        self.schedule(self.job(more)).await
    }

    pub async fn tick(&self) {
        Tick { engine: &self.worker.engine, stop_at: None, counters: &Counters::default() }
            .run()
            .await
            .unwrap();
    }

    /// Takes the wake-ups that are due out of the queue.
    pub fn take_due(&self) -> Vec<Wake> {
        self.world.wakes.lock().unwrap().extract_if(.., |wake| wake.due <= self.now()).collect()
    }

    pub async fn work(&self, wakes: Vec<Wake>) {
        assert!(self.worker.run(wakes, None, &Counters::default()).await.is_empty());
        self.worker.engine.save_tallies().await;
    }

    /// Handles wake-ups until none is due.
    pub async fn deliver(&self) {
        while let Some(wakes) = Some(self.take_due()).filter(|wakes| !wakes.is_empty()) {
            self.work(wakes).await;
        }
    }

    /// Moves the service's clock, and nothing else.
    pub fn jump(&self, seconds: u64) {
        let mut origin = self.world.origin.lock().unwrap();
        origin.0 = origin.0 + Duration::from_secs(seconds);
    }

    /// Moves the clock, ticks, and delivers what is due.
    pub async fn advance(&self, seconds: u64) {
        self.jump(seconds);
        self.tick().await;
        self.deliver().await;
    }

    /// Lets `seconds` pass as they would in service: with a tick each minute, and a worker for whatever comes due.
    /// Returns the metrics of that time. Calls that are under way at its end are let finish.
    pub async fn run_for(&self, seconds: u64) -> Totals {
        let counters = &Counters::default();
        let work = async |wakes| assert!(self.worker.run(wakes, None, counters).await.is_empty());
        let end = self.now() + Duration::from_secs(seconds);
        let mut next_tick = self.now();
        let mut workers = FuturesUnordered::new();
        while self.now() < end {
            if self.now() >= next_tick {
                next_tick = next_tick + MINUTE;
                let tick = Tick { engine: &self.worker.engine, stop_at: None, counters };
                let mut tick = std::pin::pin!(tick.run());
                // The workers go on meanwhile, as the tick may wait for a storage request that one of them has begun.
                loop {
                    tokio::select! { outcome = &mut tick => break outcome.unwrap(), Some(()) = workers.next() => {} }
                }
            }
            workers.extend(Some(self.take_due()).filter(|wakes| !wakes.is_empty()).map(work));
            let next_wake = self.world.wakes.lock().unwrap().iter().map(|wake| wake.due).min();
            let idle = next_wake.unwrap_or(end).min(next_tick).min(end).since(self.now());
            // A worker may send a wake-up at any moment.
            let wait = if workers.is_empty() { idle } else { idle.min(Duration::from_millis(10)) };
            tokio::select! { Some(()) = workers.next() => {}, () = tokio::time::sleep(wait) => {} }
        }
        workers.collect::<()>().await;
        self.worker.engine.save_tallies().await;
        counters.take()
    }

    /// Runs `first` until it sends `operation`, then all of `second`, then the rest of `first`.
    pub async fn race<A, B>(
        &self,
        first: impl Future<Output = A>,
        operation: &'static str,
        second: impl Future<Output = B>,
    ) -> (A, B) {
        self.tap.hold(operation).race(first, second).await
    }

    /// Runs `first` until it reaches `point` in the bucket, then all of `second`, then the rest of `first`.
    pub async fn race_in_bucket<A>(
        &self,
        first: impl Future<Output = A>,
        point: &'static str,
        second: impl Future,
    ) -> A {
        self.bucket.hold(point).race(first, second).await.0
    }

    /// Delivers what is due, and runs `meanwhile` while the next call waits for its held reply.
    pub async fn during_call<T>(&self, meanwhile: impl Future<Output = T>) -> T {
        let next = self.receiver.count() + 1;
        let interloper = async {
            self.receiver.call(next).await;
            let outcome = meanwhile.await;
            self.receiver.release();
            outcome
        };
        tokio::join!(self.deliver(), interloper).1
    }
}
