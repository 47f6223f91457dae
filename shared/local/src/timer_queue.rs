//! The queue as a timer in memory. It is lost with the process, and refilled from the table at the start.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use async_trait::async_trait;
use ringback_core::callback_url::ReceiverId;
use ringback_core::id::AccountId;
use ringback_core::time::{Instant, SECOND};
use ringback_core::wake::{LONGEST_DELAY, Target, Wake};
use ringback_delivery::Worker;
use ringback_engine::counters::Counters;
use ringback_queue::{Queue, QueueError, WAKES_IN_A_MESSAGE};
use tokio::sync::{Notify, watch};

/// The most wake-ups handled at once for one account and receiver, as in one Lambda batch.
const MOST_IN_A_LANE: usize = 500;

type Name = (AccountId, Target);
type LaneName = (AccountId, ReceiverId);

/// The wake-ups that are due for one account and receiver. Each lane moves by itself, so one that hangs
/// holds up no other.
#[derive(Default)]
struct Lane {
    ready: VecDeque<Wake>,
    running: usize,
    /// With a share of storage of its own, as a Lambda invocation has, so no lane waits for another's burst.
    worker: Option<Worker>,
}

#[derive(Default)]
struct State {
    timers: BTreeMap<(Instant, Name), Wake>,
    lanes: BTreeMap<LaneName, Lane>,
    /// What is being handled, and when it was due. A second wake-up for that is dropped: here its worker is
    /// known to be alive, even if the clock has been moved past its lease.
    running: HashSet<(Instant, Name)>,
    closed: bool,
}

pub struct TimerQueue {
    state: Mutex<State>,
    changed: Notify,
    running: watch::Sender<usize>,
    most_running: usize,
}

fn identity(wake: &Wake) -> (Instant, Name) {
    (wake.due, (wake.account.clone(), wake.target.clone()))
}

impl State {
    /// Moves what has come due into its lane, and gives the batches that there is room for.
    fn take_batches(&mut self, now: Instant, most_running: usize) -> Vec<(LaneName, Vec<Wake>)> {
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
            // Whatever else hangs, a receiver with nothing under way is not kept waiting.
            while !lane.ready.is_empty()
                && (lane.running == 0 || lane.running < MOST_IN_A_LANE && self.running.len() < most_running)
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
    pub fn new(most_running: usize) -> Self {
        Self { state: Mutex::default(), changed: Notify::new(), running: watch::Sender::new(0), most_running }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Hands wake-ups to workers as they come due, for ever.
    pub async fn dispatch(self: Arc<Self>, new_worker: impl Fn() -> Worker) {
        let clock = new_worker().engine.clock;
        loop {
            let next = {
                let mut state = self.state();
                for (name, batch) in state.take_batches(clock.now().instant(), self.most_running) {
                    let own =
                        state.lanes.entry(name.clone()).or_default().worker.get_or_insert_with(&new_worker);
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

    /// What fails here is not delivered again: it is still in the due index, and the next tick rescues it.
    async fn handle(self: Arc<Self>, worker: Worker, lane: LaneName, batch: Vec<Wake>) {
        let identities: Vec<_> = batch.iter().map(identity).collect();
        // A task of its own, so that even a panic gives the lane its room back.
        let _ = tokio::spawn(async move { worker.run(batch, None, &Counters::default()).await }).await;
        let mut state = self.state();
        for identity in &identities {
            state.running.remove(identity);
        }
        state.lanes.entry(lane).and_modify(|lane| lane.running -= identities.len());
        self.changed.notify_one();
    }

    /// Looks at the clock again, as it has moved.
    pub fn nudge(&self) {
        self.changed.notify_one();
    }

    /// Waits until no wake-up is being handled, or for `patience`.
    pub async fn quiet(&self, patience: Duration) {
        let _ =
            tokio::time::timeout(patience, self.running.subscribe().wait_for(|running| *running == 0)).await;
    }

    /// Starts nothing more.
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

    async fn backlog(&self) -> Result<u64, QueueError> {
        Ok(self.state().lanes.values().map(|lane| lane.ready.len().div_ceil(WAKES_IN_A_MESSAGE) as u64).sum())
    }
}
