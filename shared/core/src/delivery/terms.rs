//! How long an attempt may take, and whether one may start at all.

use std::time::Duration;

use super::{Failure, FailureCode};
use crate::time::Instant;

pub const EVENT_TIMEOUT: Duration = Duration::from_secs(15);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Terms {
    pub timeout: Duration,
    /// No attempt starts after this.
    pub not_after: Option<Instant>,
    /// Whether its series, timer or endpoint is gone. If so, a call that is under way may finish, but no other starts.
    pub withdrawn: bool,
}

impl Terms {
    /// The failure to record if `start` is too late for an attempt.
    pub fn expiry(&self, start: Instant) -> Option<Failure> {
        let limit = self.not_after.filter(|limit| start > *limit)?;
        Some(Failure::new(FailureCode::Expired, format!("expired: no attempt may start after {limit}")))
    }
}
