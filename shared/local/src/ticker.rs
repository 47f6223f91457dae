//! Runs the minute tick, one at a time, and moves the clock between ticks.

use std::sync::Arc;
use std::time::Duration;

use ringback_api::ApiError;
use ringback_core::time::{HOUR, Instant, MINUTE, SECOND};
use ringback_embedded::Embedded;
use ringback_engine::counters::Counters;
use ringback_engine::tick::{Tick, TickError};
use ringback_engine::{Engine, Error, StoreError};
use tokio::sync::{Mutex, watch};

use crate::clock::MovableClock;
use crate::dispatch::TimerQueue;

/// A sweep reads the whole table.
const HOURS_BETWEEN_SWEEPS: u32 = 6;

pub(crate) struct Ticker {
    engine: Engine,
    queue: Arc<TimerQueue>,
    clock: Arc<MovableClock>,
    counters: Arc<Counters>,
    tick_lock: Mutex<()>,
    last_tick: watch::Sender<Instant>,
}

impl Ticker {
    pub fn new(
        engine: Engine,
        queue: Arc<TimerQueue>,
        clock: Arc<MovableClock>,
        counters: Arc<Counters>,
    ) -> Self {
        let last_tick = watch::Sender::new(engine.now());
        Self { engine, queue, clock, counters, tick_lock: Mutex::new(()), last_tick }
    }

    /// A failure is only logged, because the next tick does the work that this one left.
    async fn tick(&self) {
        match (Tick { engine: &self.engine, stop_at: None, counters: &self.counters }).run().await {
            Ok(()) => {}
            // This is what a tick meets during a backup.
            Err(error @ TickError::Engine(Error::Store(StoreError::ObjectsUnavailable(_)))) => {
                tracing::warn!(%error, "a tick left payloads for a later one to delete");
            }
            Err(error) => tracing::error!(%error, "a tick failed"),
        }
        self.last_tick.send_replace(self.engine.now());
    }

    /// Moves the clock by the duration that `by` returns, and runs a tick. It first waits briefly for calls in
    /// progress, so that their retries are scheduled from the time when they really failed. After an error the
    /// clock has not moved, so it is safe to try again.
    pub async fn jump(&self, by: impl FnOnce() -> Duration) -> Result<(), ApiError> {
        let _guard = self.tick_lock.lock().await;
        self.queue.wait_until_idle(SECOND / 2).await;
        self.engine.save_tallies().await;
        self.clock.advance(by()).map_err(ApiError::unavailable)?;
        self.queue.clock_moved();
        self.tick().await;
        Ok(())
    }

    pub async fn each_minute(self: Arc<Self>) {
        let mut minutes = tokio::time::interval(MINUTE);
        minutes.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        loop {
            minutes.tick().await;
            let _guard = self.tick_lock.lock().await;
            self.tick().await;
        }
    }

    /// Deletes what has passed its retention, as DynamoDB's TTL does: soon after the start, and then every few hours by
    /// the service's clock.
    pub async fn sweep_after_ticks(self: Arc<Self>, storage: Embedded) {
        let mut ticks = self.last_tick.subscribe();
        let mut next = self.engine.now() + MINUTE / 2;
        while let Ok(now) = ticks.wait_for(|at| *at >= next).await.map(|at| *at) {
            next = match storage.sweep(now).await {
                Ok(count) => {
                    tracing::info!(count, "expired items were deleted");
                    now + HOUR * HOURS_BETWEEN_SWEEPS
                }
                Err(error) => {
                    tracing::error!(%error, "expired items were not deleted");
                    now + MINUTE * 10
                }
            };
        }
    }
}
