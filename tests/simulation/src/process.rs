//! One invocation of a function. It has a clock of its own, and may die or freeze at any await.

use std::future::poll_fn;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::task::Poll;

use ringback_core::time::{Instant, PreciseInstant};
use ringback_engine::Clock;

use crate::faults::{Fault, LONGEST_FAULT, MAX_SKEW};
use crate::world::{Millis, SECOND, World, sleep};

/// A worker tries at least six times to store an outcome, and a lease has 15 s to spare, which is five of the SDK's
/// time-outs. So fewer storage failures than this must never lose the record of an attempt.
const STORAGE_FAULTS_SURVIVED: u32 = 5;

tokio::task_local! {
    static CURRENT: Arc<Process>;
}

#[derive(Clone, Copy, Debug)]
pub enum Function {
    Api,
    Poller,
    Worker,
}

impl Function {
    /// As in the template.
    pub fn timeout(self) -> Millis {
        SECOND
            * match self {
                Self::Api => 29,
                Self::Poller => 55,
                Self::Worker => 360,
            }
    }

    fn death_and_freeze(self) -> (Fault, Fault) {
        match self {
            Self::Api => (Fault::ApiDies, Fault::ApiFreezes),
            Self::Poller => (Fault::PollerDies, Fault::PollerFreezes),
            Self::Worker => (Fault::WorkerDies, Fault::WorkerFreezes),
        }
    }
}

#[derive(Debug)]
pub struct Process {
    function: Function,
    pub name: String,
    pub started: Millis,
    pub skew: Millis,
    died: AtomicBool,
    froze: AtomicBool,
    was_throttled: AtomicBool,
    storage_faults: AtomicU32,
}

impl Process {
    pub fn start(world: &World, function: Function) -> Arc<Self> {
        Arc::new(Self {
            function,
            name: format!("{function:?}-{:04x}", world.between(0..=0xffff)),
            started: world.now(),
            skew: if world.injects(Fault::ClockSkew) { world.between(-MAX_SKEW..=MAX_SKEW) } else { 0 },
            died: AtomicBool::new(false),
            froze: AtomicBool::new(false),
            was_throttled: AtomicBool::new(false),
            storage_faults: AtomicU32::new(0),
        })
    }

    /// The invocation whose code is running.
    pub fn current() -> Arc<Self> {
        CURRENT.get()
    }

    pub fn meet_storage_fault(&self) {
        self.storage_faults.fetch_add(1, Relaxed);
    }

    /// Throttling may make it late or fail its request. However long that lasts, it excuses no duplicate.
    pub fn meet_throttling(&self) {
        self.was_throttled.store(true, Relaxed);
    }

    pub fn froze(&self) -> bool {
        self.froze.load(Relaxed)
    }

    /// Whether no fault has touched it so far.
    pub fn is_untouched(&self) -> bool {
        !self.died.load(Relaxed)
            && !self.froze()
            && !self.was_throttled.load(Relaxed)
            && self.storage_faults.load(Relaxed) == 0
    }

    /// Whether it met a fault that can cost the record of an attempt.
    pub fn was_cut_off(&self) -> bool {
        self.died.load(Relaxed)
            || self.froze()
            || self.storage_faults.load(Relaxed) >= STORAGE_FAULTS_SURVIVED
    }

    /// Returns `None` if it died or ran out of time. Requests that it had sent go on without it.
    pub async fn run<T>(self: &Arc<Self>, world: &World, handler: impl Future<Output = T>) -> Option<T> {
        let mut handler = Box::pin(CURRENT.scope(self.clone(), handler));
        let (death, freeze) = self.function.death_and_freeze();
        let mut time_is_up = Box::pin(sleep(self.function.timeout()));
        let mut thaw = None;
        let outcome = poll_fn(|context| {
            if time_is_up.as_mut().poll(context).is_ready() {
                return Poll::Ready(None);
            }
            if thaw.is_none() && world.injects(death) {
                return Poll::Ready(None);
            }
            if thaw.is_none() && world.injects(freeze) {
                let longest = world.pick(&[5 * SECOND, LONGEST_FAULT, LONGEST_FAULT]);
                let time = world.between(1..=longest.min(self.function.timeout()));
                world.log(|| format!("{} freezes for {time} ms", self.name));
                self.froze.store(true, Relaxed);
                thaw = Some(Box::pin(sleep(time)));
            }
            if thaw.as_mut().is_some_and(|thaw| thaw.as_mut().poll(context).is_pending()) {
                return Poll::Pending;
            }
            thaw = None;
            handler.as_mut().poll(context).map(Some)
        })
        .await;
        if outcome.is_none() {
            world.log(|| format!("{} dies", self.name));
            self.died.store(true, Relaxed);
        }
        outcome
    }
}

impl Clock for World {
    fn now(&self) -> PreciseInstant {
        Instant::from_millis(World::now(self) + CURRENT.with(|process| process.skew)).precise()
    }
}
