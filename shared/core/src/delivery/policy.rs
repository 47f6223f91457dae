//! How long an attempt may take, and when the next one comes.

use std::time::Duration;

use super::{Failure, FailureCode};
use crate::time::{HOUR, Instant, MINUTE};

#[derive(Clone, Copy, Debug)]
pub enum Waits {
    /// 1, 2, 4... minutes, at most an hour, until this many attempts have been made.
    Doubling { attempts: u32 },
    /// These seconds between attempts, and no attempt after the last.
    Listed(&'static [u64]),
}

#[derive(Clone, Copy, Debug)]
pub struct Policy {
    pub waits: Waits,
    pub timeout: Duration,
    /// No attempt starts after this.
    pub not_after: Option<Instant>,
    /// Whether its series, timer or endpoint is gone. If so, a call that is under way may finish, but no other starts.
    pub withdrawn: bool,
}

pub const EVENT_POLICY: Policy = Policy {
    waits: Waits::Listed(&[5, 30, 120, 600, 3600]),
    timeout: Duration::from_secs(15),
    not_after: None,
    withdrawn: false,
};

impl Policy {
    /// The wait after `failed` attempts, or `None` if they were all that is allowed.
    pub fn wait_after(&self, failed: u32, retry_after: Option<Duration>) -> Option<Duration> {
        let index = failed.saturating_sub(1);
        let wait = match self.waits {
            Waits::Doubling { attempts } => (failed < attempts).then(|| MINUTE * (1 << index.min(6)))?,
            Waits::Listed(seconds) => Duration::from_secs(*seconds.get(index as usize)?),
        };
        Some(wait.max(retry_after.unwrap_or_default()).min(HOUR))
    }

    /// The failure to record if `start` is too late for an attempt.
    pub fn expiry(&self, start: Instant) -> Option<Failure> {
        let limit = self.not_after.filter(|limit| start > *limit)?;
        Some(Failure::new(FailureCode::Expired, format!("expired: no attempt may start after {limit}")))
    }
}
