//! The parts of the local service, wired together.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use axum::Router;
use axum::extract::{Request, State};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::Response;
use ringback_api::{App, Problem};
use ringback_core::settings::Settings;
use ringback_core::wake::{DIRECT_WITHIN, LONGEST_DELAY};
use ringback_delivery::Worker;
use ringback_embedded::Embedded;
use ringback_engine::counters::Counters;
use ringback_engine::{Clock, Engine, Keyring, SystemClock, SystemEntropy};
use ringback_outbound::{Outbound, Resolver};
use ringback_poller::Tick;
use tokio::task::JoinSet;

use crate::clock::MovableClock;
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
    /// `most_calls` bounds the calls under way, and so the sockets.
    pub async fn start(
        folder: Folder,
        mut settings: Settings,
        mode: Mode,
        resolver: Arc<dyn Resolver>,
        most_calls: usize,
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
        let outbound = Outbound::new(settings.guard.clone(), resolver);
        let queue = Arc::new(TimerQueue::new(most_calls));
        let engine = Engine {
            store: storage.store(),
            queue: queue.clone(),
            clock,
            entropy: Arc::new(SystemEntropy),
            settings: Arc::new(settings),
            keyring: Arc::new(Keyring::new(folder.encryption_keys.clone())),
            wakes_within: DIRECT_WITHIN,
        };
        engine.vault().await.with_context(|| format!("cannot open {}", database.display()))?;
        Tick { engine: &engine, stop_at: None, counters: &Counters::default() }.refill_queue().await?;

        let worker = Worker { engine: engine.clone(), outbound: outbound.clone() };
        let new_store = storage.stores();
        let new_worker = move || Worker {
            engine: Engine { store: new_store(), wakes_within: LONGEST_DELAY, ..worker.engine.clone() },
            ..worker.clone()
        };
        let ticker = Arc::new(Ticker::new(engine.clone(), queue.clone(), movable));
        let mut tasks = JoinSet::new();
        tasks.spawn(queue.clone().dispatch(new_worker));
        tasks.spawn(ticker.clone().each_minute(storage.clone()));
        Ok(Self {
            app: App::new(engine, outbound, folder.operator_keys.clone()),
            folder,
            storage,
            queue,
            ticker,
            mode,
            _tasks: tasks,
        })
    }

    pub fn router(&self) -> Router {
        let extra = if self.mode == Mode::Serve {
            Default::default()
        } else {
            dev_routes::routes(self.ticker.clone())
        };
        ringback_api::router(self.app.clone(), extra)
            .layer(from_fn_with_state(self.storage.clone(), sync_before_answering))
    }

    /// Lets the calls under way finish, and starts no more.
    pub async fn stop(&self) -> anyhow::Result<()> {
        self.queue.close();
        self.queue.quiet(Duration::MAX).await;
        Ok(self.storage.sync().await?)
    }
}

/// What the API acknowledges is on disk first. The worker's writes wait for the next sync: if power fails
/// before it, a call is made again.
async fn sync_before_answering(
    State(storage): State<Embedded>,
    request: Request,
    next: Next,
) -> Result<Response, Problem> {
    let changes = !request.method().is_safe();
    let response = next.run(request).await;
    if changes && response.status().is_success() {
        storage.sync().await.map_err(Problem::unavailable)?;
    }
    Ok(response)
}
