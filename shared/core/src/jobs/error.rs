//! Why a job cannot be created or changed as asked, although each field is valid by itself.

use super::HeadersTooLarge;
use super::schedule::Start;
use crate::time::Instant;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleKind {
    Interval,
    Weekly,
    Cron,
}

#[derive(Clone, Debug, PartialEq)]
pub enum JobError {
    /// The outbound guard refuses the URL, for this reason.
    UrlRefused(String),
    /// Ringback sets these headers itself.
    ReservedHeaders(Vec<String>),
    /// The headers that were sent redacted cannot be given their stored values.
    HeadersNotRestored {
        not_stored: Vec<String>,
        too_large: Option<HeadersTooLarge>,
    },
    StartTooFarAhead,
    NeverFires(RuleKind),
    FirstOccurrenceTooFarAhead {
        rule: RuleKind,
        first: Instant,
    },
    EndBeforeFirstOccurrence {
        first: Instant,
    },
    StartAfterEndOfSeries {
        start: Start,
        end: Instant,
    },
    /// The limit on attempts is not above the number that the job has had.
    NoAttemptsLeft {
        made: u32,
    },
    /// The limit on occurrences is below the number that the series has reached.
    NoOccurrencesLeft {
        next_number: u32,
    },
}
