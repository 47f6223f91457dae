//! Limits how much is starting at once, which lasts from being handed to a worker until the first attempt.

use ringback_core::delivery::wake::Target;

use super::history::Standing;

/// If thousands of calls came due together and all were started, every other call would wait behind them for the
/// database and the processor. Receivers that are known to answer are exempt.
const MAX_UNPROVEN: usize = 50;
/// If hundreds of backlogs were served at once, each would get room for a call or two, and reading them again and again
/// would take most of the time.
const MAX_CHECKS: usize = 8;

/// Lanes of the same kind get room by the same rules.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Kind {
    is_limiter: bool,
    is_unproven: bool,
}

impl Kind {
    pub fn new(next: &Target, standing: Standing) -> Self {
        Self { is_limiter: matches!(next, Target::Limiter(_)), is_unproven: standing == Standing::Unproven }
    }
}

#[derive(Default)]
pub(super) struct Starts {
    checks: usize,
    unproven: usize,
}

impl Starts {
    /// How many of a kind are starting, and how many may be.
    fn count_and_limit(&mut self, kind: Kind) -> Option<(&mut usize, usize)> {
        match kind {
            Kind { is_limiter: true, .. } => Some((&mut self.checks, MAX_CHECKS)),
            Kind { is_unproven: true, .. } => Some((&mut self.unproven, MAX_UNPROVEN)),
            _ => None,
        }
    }

    pub fn has_room_for(&mut self, kind: Kind) -> bool {
        self.count_and_limit(kind).is_none_or(|(count, limit)| *count < limit)
    }

    pub fn add(&mut self, kind: Kind) {
        if let Some((count, _)) = self.count_and_limit(kind) {
            *count += 1;
        }
    }

    pub fn remove(&mut self, kind: Kind, wakes: usize) {
        if let Some((count, _)) = self.count_and_limit(kind) {
            *count -= wakes;
        }
    }
}
