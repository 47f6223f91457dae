//! The parts of the local service, wired together.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use axum::Router;
use axum::extract::{Request, State};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::Response;
use ringback_api::{ApiError, App, BadRoute};
use ringback_core::delivery::wake::{DIRECT_WITHIN, LONGEST_DELAY};
use ringback_core::settings::Settings;
use ringback_embedded::Embedded;
use ringback_engine::counters::Counters;
use ringback_engine::tick::Tick;
use ringback_engine::worker::Worker;
use ringback_engine::{Clock, Engine, Keyring, SystemClock, SystemEntropy};
use ringback_outbound::{Outbound, Resolver};
use tokio::task::JoinSet;

use crate::clock::MovableClock;
use crate::payload_folder::PayloadFolder;
use crate::ticker::Ticker;
use crate::timer_queue::TimerQueue;
use crate::{Folder, dev_routes};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// The outbound guard is on, and the clock is the real one.
    Serve,
    /// Loopback may be called, and the clock can be moved.
    Dev { demo: bool },
}

pub struct Service {
    pub app: App,
    pub folder: Folder,
    storage: Embedded,
    queue: Arc<TimerQueue>,
    ticker: Arc<Ticker>,
    mode: Mode,
    /// Stopped when this is dropped.
    _tasks: JoinSet<()>,
}

impl Service {
    /// `max_calls` limits the concurrent calls to receivers, and therefore the open sockets.
    pub async fn start(
        folder: Folder,
        mut settings: Settings,
        mode: Mode,
        resolver: Arc<dyn Resolver>,
        max_calls: usize,
    ) -> anyhow::Result<Self> {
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
        let queue = Arc::new(TimerQueue::new(max_calls));
        let new_store = storage.stores(Arc::new(PayloadFolder::new(folder.payloads())));
        let engine = Engine {
            store: new_store(),
            queue: queue.clone(),
            outbound: Outbound::new(settings.guard.clone(), resolver),
            clock,
            entropy: Arc::new(SystemEntropy),
            settings: Arc::new(settings),
            keyring: Arc::new(Keyring::new(folder.encryption_keys.clone())),
            caches: Arc::default(),
            line_locks: Arc::default(),
            wakes_within: DIRECT_WITHIN,
        };
        engine.vault().await.with_context(|| format!("cannot open {}", database.display()))?;
        Tick { engine: &engine, stop_at: None, counters: &Counters::default() }.refill_queue().await?;

        let worker_engine = Engine { wakes_within: LONGEST_DELAY, ..engine.clone() };
        let new_worker = move || Worker::new(Engine { store: new_store(), ..worker_engine.clone() });
        let ticker = Arc::new(Ticker::new(engine.clone(), queue.clone(), movable));
        let mut tasks = JoinSet::new();
        tasks.spawn(queue.clone().dispatch(new_worker));
        tasks.spawn(ticker.clone().each_minute(storage.clone()));
        Ok(Self {
            app: App::new(engine, folder.operator_keys.clone()),
            folder,
            storage,
            queue,
            ticker,
            mode,
            _tasks: tasks,
        })
    }

    pub fn router(&self) -> Result<Router, BadRoute> {
        let extra = if self.mode == Mode::Serve {
            Default::default()
        } else {
            dev_routes::routes(self.ticker.clone())
        };
        let router = ringback_api::router(self.app.clone(), extra)?;
        Ok(router.layer(from_fn_with_state(self.storage.clone(), sync_before_answering)))
    }

    /// Lets the calls under way finish, and starts no more.
    pub async fn stop(&self) -> anyhow::Result<()> {
        self.queue.close();
        self.queue.wait_until_idle(Duration::MAX).await;
        Ok(self.storage.sync().await?)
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
