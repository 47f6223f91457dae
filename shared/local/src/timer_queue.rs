//! The queue as a timer in memory. It is lost with the process, and refilled from the table at the start.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use async_trait::async_trait;
use ringback_core::delivery::ReceiverId;
use ringback_core::delivery::wake::{LONGEST_DELAY, Target, Wake};
use ringback_core::id::AccountId;
use ringback_core::time::{Instant, SECOND};
use ringback_engine::counters::Counters;
use ringback_engine::worker::Worker;
use ringback_queue::{Queue, QueueError, WAKES_IN_A_MESSAGE};
use tokio::sync::{Notify, watch};

/// The most wake-ups handled at once for one account and receiver, as in one Lambda batch.
const MAX_RUNNING_PER_LANE: usize = 500;

type WakeKey = (AccountId, Target);
type LaneKey = (AccountId, ReceiverId);

/// The wake-ups that are due for one account and receiver. Lanes are independent, so a receiver that hangs delays
/// no other.
#[derive(Default)]
struct Lane {
    ready: VecDeque<Wake>,
    running: usize,
    /// Has its own store, as a Lambda invocation does, so a burst in one lane does not use up another's requests. Only
    /// the lanes of outages share one.
    worker: Option<Worker>,
}

#[derive(Default)]
struct State {
    timers: BTreeMap<(Instant, WakeKey), Wake>,
    lanes: BTreeMap<LaneKey, Lane>,
    /// The wake-ups that are being handled. A duplicate of one is dropped, because its worker runs in this process
    /// and is known to be alive, even if the clock has been moved past its lease.
    running: HashSet<(Instant, WakeKey)>,
    closed: bool,
}

pub struct TimerQueue {
    state: Mutex<State>,
    changed: Notify,
    running: watch::Sender<usize>,
    max_running: usize,
}

fn identity(wake: &Wake) -> (Instant, WakeKey) {
    (wake.due, (wake.account.clone(), wake.target.clone()))
}

impl State {
    /// Moves due wake-ups into their lanes, and returns as many batches as the concurrency limits allow.
    fn take_batches(&mut self, now: Instant, max_running: usize) -> Vec<(LaneKey, Vec<Wake>)> {
        while let Some(timer) = self.timers.first_entry().filter(|timer| timer.key().0 <= now) {
            let wake = timer.remove();
            self.lanes
                .entry((wake.account.clone(), wake.receiver.clone()))
                .or_default()
                .ready
                .push_back(wake);
        }
        let mut batches = Vec::new();
        for (name, lane) in self.lanes.iter_mut().filter(|_| !self.closed) {
            // An idle lane may always start a batch, even if other receivers have used up `max_running`.
            while !lane.ready.is_empty()
                && (lane.running == 0
                    || lane.running < MAX_RUNNING_PER_LANE && self.running.len() < max_running)
            {
                let next = lane.ready.drain(..lane.ready.len().min(WAKES_IN_A_MESSAGE));
                let batch: Vec<_> = next.filter(|wake| self.running.insert(identity(wake))).collect();
                lane.running += batch.len();
                batches.extend((!batch.is_empty()).then(|| (name.clone(), batch)));
            }
        }
        self.lanes.retain(|_, lane| lane.running > 0 || !lane.ready.is_empty());
        batches
    }
}

impl TimerQueue {
    pub fn new(max_running: usize) -> Self {
        Self { state: Mutex::default(), changed: Notify::new(), running: watch::Sender::new(0), max_running }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Hands wake-ups to workers as they come due, for ever.
    pub async fn dispatch(self: Arc<Self>, new_worker: impl Fn() -> Worker) {
        // All outages share one store. Otherwise hundreds of receivers that come back together would each fill the
        // database's queue with their requests, and make work late that is not late yet.
        let for_outages = new_worker();
        let clock = &for_outages.engine.clock;
        loop {
            let next = {
                let mut state = self.state();
                for (name, batch) in state.take_batches(clock.now().instant(), self.max_running) {
                    let lane = state.lanes.entry(name.clone()).or_default();
                    let own = lane.worker.get_or_insert_with(|| {
                        if name.1.is_of_outage() { for_outages.sibling() } else { new_worker() }
                    });
                    tokio::spawn(self.clone().handle(own.clone(), name, batch));
                }
                self.running.send_replace(state.running.len());
                state.timers.first_key_value().map(|((due, _), _)| *due)
            };
            // The system's clock may be set while this sleeps, so it never sleeps long.
            let wait = next.map_or(SECOND, |due| due.precise().since(clock.now()).min(SECOND));
            let _ = tokio::time::timeout(wait, self.changed.notified()).await;
        }
    }

    /// A wake-up that fails is not redelivered. Its item stays in the due index, where the next tick finds it.
    async fn handle(self: Arc<Self>, worker: Worker, lane: LaneKey, batch: Vec<Wake>) {
        let identities: Vec<_> = batch.iter().map(identity).collect();
        // The batch runs in its own task, so that the lane's count is restored even after a panic.
        let _ = tokio::spawn(async move { worker.run(batch, None, &Counters::default()).await }).await;
        let mut state = self.state();
        for identity in &identities {
            state.running.remove(identity);
        }
        state.lanes.entry(lane).and_modify(|lane| lane.running -= identities.len());
        self.changed.notify_one();
    }

    /// Makes the dispatcher read the clock again.
    pub fn clock_moved(&self) {
        self.changed.notify_one();
    }

    /// Waits until no wake-up is being handled, but no longer than `timeout`.
    pub async fn wait_until_idle(&self, timeout: Duration) {
        let _ =
            tokio::time::timeout(timeout, self.running.subscribe().wait_for(|running| *running == 0)).await;
    }

    /// Stops the dispatcher from starting any more batches.
    pub fn close(&self) {
        self.state().closed = true;
    }
}

#[async_trait]
impl Queue for TimerQueue {
    async fn send(&self, wakes: Vec<Wake>, now: Instant) -> Result<(), QueueError> {
        let timer = |wake: Wake| ((wake.due.min(now + LONGEST_DELAY), identity(&wake).1), wake);
        self.state().timers.extend(wakes.into_iter().map(timer));
        self.changed.notify_one();
        Ok(())
    }

    async fn depth(&self) -> Result<u64, QueueError> {
        Ok(self.state().lanes.values().map(|lane| lane.ready.len().div_ceil(WAKES_IN_A_MESSAGE) as u64).sum())
    }
}
