//! The parts of the local service, wired together.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use axum::extract::{Request, State};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::Response;
use ringback_api::{ApiError, App, BadRoute};
use ringback_core::delivery::wake::{DIRECT_WITHIN, LONGEST_DELAY};
use ringback_core::settings::Settings;
use ringback_core::time::SECOND;
use ringback_embedded::Embedded;
use ringback_engine::counters::Counters;
use ringback_engine::tick::Tick;
use ringback_engine::worker::Worker;
use ringback_engine::{Clock, Engine, Keyring, SystemClock, SystemEntropy};
use ringback_outbound::{Outbound, Resolver};
use tokio::net::TcpListener;
use tokio::task::JoinSet;

use crate::clock::MovableClock;
use crate::dispatch::TimerQueue;
use crate::metrics::{self, Metrics, Sources};
use crate::payload_folder::PayloadFolder;
use crate::server::Server;
use crate::ticker::Ticker;
use crate::{Folder, Limits, dev_routes};

/// How long requests that are being answered get to finish at a stop.
const REQUEST_GRACE: Duration = Duration::from_secs(5);
/// How long the workers get to store that their calls were cut off.
const TIME_TO_GIVE_BACK: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// The outbound guard is on, and the clock is the real one.
    Serve,
    /// Loopback may be called, and the clock can be moved.
    Dev { demo: bool },
}

/// All that the service is started with.
pub struct Setup {
    pub folder: Folder,
    pub settings: Settings,
    pub mode: Mode,
    pub limits: Limits,
    pub resolver: Arc<dyn Resolver>,
    /// Says how many lines the log has dropped so far.
    pub dropped_log_lines: Box<dyn Fn() -> usize + Send + Sync>,
}

pub struct Service {
    pub app: App,
    pub folder: Arc<Folder>,
    storage: Embedded,
    queue: Arc<TimerQueue>,
    ticker: Arc<Ticker>,
    server: Arc<Server>,
    metrics: Arc<Metrics>,
    mode: Mode,
    /// Stopped when this is dropped.
    tasks: JoinSet<()>,
}

impl Service {
    /// Starts making calls. The API answers only once [`Service::listen`] has been called.
    pub async fn start(setup: Setup) -> anyhow::Result<Self> {
        let Setup { folder, mut settings, mode, limits, resolver, dropped_log_lines } = setup;
        let folder = Arc::new(folder);
        let database = folder.database()?;
        let storage =
            Embedded::open(&database).with_context(|| format!("cannot open {}", database.display()))?;
        let movable = Arc::new(MovableClock::open(folder.clock_offset())?);
        let clock: Arc<dyn Clock> = if mode == Mode::Serve { Arc::new(SystemClock) } else { movable.clone() };
        if mode != Mode::Serve {
            settings.guard.allow_loopback();
        } else if !movable.ahead().is_zero() {
            tracing::warn!(
                seconds = movable.ahead().as_secs(),
                "`dev` moved this folder's clock, so what it planned is that much further off"
            );
        }
        let counters = Arc::<Counters>::default();
        let queue = Arc::new(TimerQueue::new(&limits, counters.clone()));
        let payloads = Arc::new(PayloadFolder::new(folder.path()));
        let new_store = storage.stores(payloads.clone());
        let engine = Engine {
            store: new_store(),
            queue: queue.clone(),
            outbound: Outbound::with_descriptors(
                settings.guard.clone(),
                resolver,
                limits.outbound_descriptors,
            ),
            clock,
            entropy: Arc::new(SystemEntropy),
            settings: Arc::new(settings),
            keyring: Arc::new(Keyring::new(folder.encryption_keys.clone())),
            caches: Arc::default(),
            line_locks: Arc::default(),
            tallies: Arc::default(),
            wakes_within: DIRECT_WITHIN,
        };
        engine.vault().await.with_context(|| format!("cannot open {}", database.display()))?;
        Tick { engine: &engine, stop_at: None, counters: &counters }.refill_queue().await?;

        let worker_engine = Engine { wakes_within: LONGEST_DELAY, ..engine.clone() };
        let new_worker = move || Worker::new(Engine { store: new_store(), ..worker_engine.clone() });
        let ticker = Arc::new(Ticker::new(engine.clone(), queue.clone(), movable, counters.clone()));
        let server = Arc::new(Server::new(limits.connections));
        let metrics = Arc::new(Metrics::new(Sources {
            limits,
            folder: folder.clone(),
            storage: storage.clone(),
            payloads,
            queue: queue.clone(),
            server: server.clone(),
            counters,
            dropped_log_lines,
        })?);
        let mut tasks = JoinSet::new();
        tasks.spawn(queue.clone().dispatch(new_worker));
        tasks.spawn(ticker.clone().each_minute());
        tasks.spawn(ticker.clone().sweep_after_ticks(storage.clone()));
        tasks.spawn(keep_saving_tallies(engine.clone()));
        tasks.spawn(metrics.clone().collect_each_second());
        let app = App::new(engine, folder.operator_keys.clone());
        Ok(Self { app, folder, storage, queue, ticker, server, metrics, mode, tasks })
    }

    pub fn listen(&mut self, listener: TcpListener) -> Result<(), BadRoute> {
        let mut extra = metrics::routes(self.metrics.clone());
        if self.mode != Mode::Serve {
            extra = extra.merge(dev_routes::routes(self.ticker.clone()));
        }
        let router = ringback_api::router(self.app.clone(), extra)?;
        let router = router.layer(from_fn_with_state(self.storage.clone(), sync_before_answering));
        self.tasks.spawn(self.server.clone().run(listener, router));
        Ok(())
    }

    /// Starts no more calls, and gives those under way `grace` to end. The rest are cut off, and are made again after the
    /// next start.
    pub async fn stop(&self, grace: Duration) -> anyhow::Result<()> {
        self.queue.close();
        tokio::join!(self.queue.wait_until_idle(grace), self.server.stop(REQUEST_GRACE.min(grace)));
        self.queue.cut_off_calls();
        self.queue.wait_until_idle(TIME_TO_GIVE_BACK).await;
        self.app.engine.save_tallies().await;
        Ok(self.storage.sync().await?)
    }
}

/// Saves the workers' counts about once a second. That takes a write for each busy account, so with very many it rests longer.
async fn keep_saving_tallies(engine: Engine) {
    loop {
        let began = tokio::time::Instant::now();
        engine.save_tallies().await;
        tokio::time::sleep((began.elapsed() * 20).clamp(SECOND, SECOND * 30)).await;
    }
}

/// Syncs a change to disk before the API acknowledges it. The worker's writes wait for the next sync, so a power
/// failure can cause a call to be repeated.
async fn sync_before_answering(State(storage): State<Embedded>, request: Request, next: Next) -> Response {
    let changes = !request.method().is_safe();
    let response = next.run(request).await;
    if changes
        && response.status().is_success()
        && let Err(error) = storage.sync().await
    {
        return ApiError::unavailable(error).in_place_of(&response);
    }
    response
}
