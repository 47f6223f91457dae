//! Runs the minute tick, one at a time, and moves the clock between ticks.

use std::sync::Arc;
use std::time::Duration;

use ringback_api::Problem;
use ringback_core::time::{MINUTE, SECOND};
use ringback_embedded::Embedded;
use ringback_engine::Engine;
use ringback_engine::counters::Counters;
use ringback_poller::Tick;
use tokio::sync::Mutex;

use crate::clock::MovableClock;
use crate::timer_queue::TimerQueue;

const TICKS_BETWEEN_SWEEPS: u64 = 360;

pub(crate) struct Ticker {
    engine: Engine,
    queue: Arc<TimerQueue>,
    clock: Arc<MovableClock>,
    turn: Mutex<()>,
}

impl Ticker {
    pub fn new(engine: Engine, queue: Arc<TimerQueue>, clock: Arc<MovableClock>) -> Self {
        Self { engine, queue, clock, turn: Mutex::new(()) }
    }

    /// What a failed tick leaves undone, the next one does.
    async fn tick(&self) {
        let tick = Tick { engine: &self.engine, stop_at: None, counters: &Counters::default() };
        if let Err(error) = tick.run().await {
            tracing::error!(%error, "a tick failed");
        }
    }

    /// Moves the clock by what `by` then gives, and ticks. Calls that are about to end are waited for, so that
    /// their retries are planned from the time that they really failed. An error means that the clock has not
    /// moved, so it is safe to ask again.
    pub async fn jump(&self, by: impl FnOnce() -> Duration) -> Result<(), Problem> {
        let _turn = self.turn.lock().await;
        self.queue.quiet(SECOND / 2).await;
        self.clock.advance(by()).map_err(Problem::unavailable)?;
        self.queue.nudge();
        self.tick().await;
        Ok(())
    }

    pub async fn each_minute(self: Arc<Self>, storage: Embedded) {
        let mut minutes = tokio::time::interval(MINUTE);
        minutes.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        for count in 0_u64.. {
            minutes.tick().await;
            let turn = self.turn.lock().await;
            self.tick().await;
            drop(turn);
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
