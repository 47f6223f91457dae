//! Runs the minute tick, one at a time, and moves the clock between ticks.

use std::sync::Arc;
use std::time::Duration;

use ringback_api::ApiError;
use ringback_core::time::{MINUTE, SECOND};
use ringback_embedded::Embedded;
use ringback_engine::Engine;
use ringback_engine::counters::Counters;
use ringback_engine::tick::Tick;
use tokio::sync::Mutex;

use crate::clock::MovableClock;
use crate::timer_queue::TimerQueue;

const TICKS_BETWEEN_SWEEPS: u64 = 360;

pub(crate) struct Ticker {
    engine: Engine,
    queue: Arc<TimerQueue>,
    clock: Arc<MovableClock>,
    tick_lock: Mutex<()>,
}

impl Ticker {
    pub fn new(engine: Engine, queue: Arc<TimerQueue>, clock: Arc<MovableClock>) -> Self {
        Self { engine, queue, clock, tick_lock: Mutex::new(()) }
    }

    /// A failure is only logged, because the next tick does the work that this one left.
    async fn tick(&self) {
        let tick = Tick { engine: &self.engine, stop_at: None, counters: &Counters::default() };
        if let Err(error) = tick.run().await {
            tracing::error!(%error, "a tick failed");
        }
    }

    /// Moves the clock by the duration that `by` returns, and runs a tick. It first waits briefly for calls in
    /// progress, so that their retries are scheduled from the time when they really failed. After an error the
    /// clock has not moved, so it is safe to try again.
    pub async fn jump(&self, by: impl FnOnce() -> Duration) -> Result<(), ApiError> {
        let _guard = self.tick_lock.lock().await;
        self.queue.wait_until_idle(SECOND / 2).await;
        self.clock.advance(by()).map_err(ApiError::unavailable)?;
        self.queue.clock_moved();
        self.tick().await;
        Ok(())
    }

    pub async fn each_minute(self: Arc<Self>, storage: Embedded) {
        let mut minutes = tokio::time::interval(MINUTE);
        minutes.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        for count in 0_u64.. {
            minutes.tick().await;
            let guard = self.tick_lock.lock().await;
            self.tick().await;
            drop(guard);
            if count % TICKS_BETWEEN_SWEEPS == 1 {
                let storage = storage.clone();
                tokio::spawn(async move {
                    storage
                        .sweep()
                        .await
                        .inspect_err(|error| tracing::error!(%error, "expired data was not deleted"))
                });
            }
        }
    }
}
