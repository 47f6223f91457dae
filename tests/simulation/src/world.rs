//! What all parts of one run share: the true time, the random generator, and the record of what happened.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use futures::FutureExt;
use ringback_core::id::Entropy;
use ringback_core::time::Instant;
use tokio::task::JoinHandle;

use crate::faults::{Fault, FaultProfile};
use crate::history::{History, Op};

/// A duration, or an instant since 1970.
pub type Millis = i64;
pub const SECOND: Millis = 1000;
pub const MINUTE: Millis = 60 * SECOND;
pub const HOUR: Millis = 60 * MINUTE;
pub const DAY: Millis = 24 * HOUR;
/// Midnight UTC on 4 January 2027.
pub const START: Millis = 1_799_020_800_000;

/// Situations that are counted, so that no check passes only because it had nothing to check.
pub const SITUATIONS: &[&str] = &[
    "calls",
    "duplicate calls",
    "retries",
    "jobs done",
    "jobs cancelled",
    "jobs cancelled in bulk",
    "dead letters dismissed",
    "endings counted",
    "endings not counted",
    "jobs dead-lettered",
    "events delivered",
    "events cancelled",
    "missed events",
    "events failed",
    "successors",
    "changes ahead of time",
    "changes of a due run",
    "changes during a call",
    "changes between retries",
    "occurrences skipped",
    "threshold alerts",
    "alerts of levels",
    "levels crossed together",
    "levels re-armed by a period",
    "calls under a rate",
    "calls under a cap",
    "calls held by a pause",
    "held events that moved",
    "jobs kept in order",
    "events kept in order",
    "turns after a retry",
    "turns after a cancel",
    "turns after an expiry",
    "turns after an outage",
    "places given up",
    "calls under a key's limit",
    "calls held by a queue",
    "calls after a deletion",
    "outages",
    "outages of over an hour",
    "free probes",
    "probes that counted",
    "calls held by an outage",
    "outages ended by policy",
    "held for too long",
    "endpoint notices",
    "endpoints switched off",
    "dead letter copies",
    "requests left in doubt",
    "storage requests",
    "writes beyond capacity",
    "throttled bursts",
    "objects stored",
    "objects copied",
    "objects deleted",
    "abandoned objects",
    "jobs erased",
    "events erased",
    "accounts erased",
    "calls during an erasure",
    "results for a customer",
    "results withheld",
    "seeds without a bucket",
    "ticks",
    "items expired",
    "seeds without faults",
    "seeds replayed",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Counted {
    Fault(Fault),
    Op(Op),
    Seen(&'static str),
}

impl fmt::Display for Counted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fault(fault) => write!(f, "{fault:?}"),
            Self::Op(op) => write!(f, "{op:?}"),
            Self::Seen(what) => f.write_str(what),
        }
    }
}

pub struct State {
    random: fastrand::Rng,
    /// Whether faults are being injected.
    pub injecting_faults: bool,
    pub counts: BTreeMap<Counted, u64>,
    pub trace: Vec<String>,
    pub violations: Vec<String>,
}

pub struct World {
    began: tokio::time::Instant,
    traced: bool,
    pub fault_profile: FaultProfile,
    state: Mutex<State>,
    history: Mutex<History>,
}

pub async fn sleep(time: Millis) {
    tokio::time::sleep(duration(time)).await;
}

pub fn duration(time: Millis) -> Duration {
    Duration::from_millis(time.try_into().unwrap_or(0))
}

pub fn rfc3339(at: Millis) -> String {
    Instant::from_millis(at).to_string()
}

impl World {
    pub fn new(seed: u64, traced: bool) -> Arc<Self> {
        let mut random = fastrand::Rng::with_seed(seed);
        let fault_profile = FaultProfile::draw(&mut random);
        let state = State {
            random,
            injecting_faults: false,
            counts: BTreeMap::new(),
            trace: vec![],
            violations: vec![],
        };
        let began = tokio::time::Instant::now();
        Arc::new(Self { began, traced, fault_profile, state: Mutex::new(state), history: Mutex::default() })
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub fn history(&self) -> MutexGuard<'_, History> {
        self.history.lock().unwrap()
    }

    /// The true time, which no part of the service can read.
    pub fn now(&self) -> Millis {
        START + ringback_core::time::millis(self.began.elapsed())
    }

    pub fn between(&self, range: RangeInclusive<i64>) -> i64 {
        self.state().random.i64(range)
    }

    pub fn chance(&self, chance: f64) -> bool {
        self.state().random.f64() < chance
    }

    pub fn pick<T: Clone>(&self, choices: &[T]) -> T {
        choices[self.state().random.usize(..choices.len())].clone()
    }

    pub fn shuffle<T>(&self, items: &mut [T]) {
        self.state().random.shuffle(items);
    }

    /// Sleeps for a time within `range`.
    pub async fn sleep_within(&self, range: RangeInclusive<Millis>) {
        sleep(self.between(range)).await;
    }

    /// Whether `fault` happens at this opportunity.
    pub fn injects(&self, fault: Fault) -> bool {
        let chance = self.fault_profile.chance(fault, self.state().injecting_faults);
        let struck = chance > 0.0 && self.chance(chance);
        if struck {
            self.count(Counted::Fault(fault), 1);
            self.log(|| format!("fault {fault:?}"));
        }
        struck
    }

    pub fn count(&self, what: Counted, times: usize) {
        *self.state().counts.entry(what).or_default() += times as u64;
    }

    pub fn saw(&self, what: &'static str, times: usize) {
        assert!(SITUATIONS.contains(&what), "{what} is not among the situations");
        self.count(Counted::Seen(what), times);
    }

    /// Adds a line to the trace.
    pub fn log(&self, line: impl FnOnce() -> String) {
        if self.traced {
            let line = format!("{} {}", rfc3339(self.now()), line());
            self.state().trace.push(line);
        }
    }

    /// Records a broken promise unless `kept`.
    pub fn require(&self, kept: bool, promise: &str, detail: impl FnOnce() -> String) {
        if !kept {
            let violation = format!("{promise}: {}", detail());
            self.state().violations.push(violation);
        }
    }

    /// Spawns `task`, and reports a panic in it, which tokio would otherwise discard.
    pub fn spawn(self: &Arc<Self>, task: impl Future<Output = ()> + Send + 'static) -> JoinHandle<()> {
        let world = self.clone();
        tokio::spawn(async move {
            let ended = AssertUnwindSafe(task).catch_unwind().await;
            world.require(ended.is_ok(), "nothing panics", || "see standard error".to_owned());
        })
    }
}

impl Entropy for World {
    fn fill(&self, bytes: &mut [u8]) {
        self.state().random.fill(bytes);
    }
}
