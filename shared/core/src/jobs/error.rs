//! Why a job cannot be created or changed as asked, although each field is valid by itself.

use super::schedule::Start;
use crate::delivery::HeadersError;
use crate::id::{AccountId, QueueName};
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
    Headers(HeadersError),
    /// The cron expression can be read, but is not accepted for a new rule, for this reason.
    CronRefused(String),
    CronNeedsZone,
    /// Days of the week were given for a rule that is not a list of times.
    DaysNeedTimes,
    /// A zone was given for an interval, or with no rule.
    ZoneNeedsCalendar,
    /// Excluded dates were given for an interval, or with no rule.
    DatesNeedCalendar,
    /// A series was to be changed into a job that does not recur.
    SeriesNeedsRule,
    /// The account has no queue of this name.
    UnknownQueue(QueueName),
    /// A key was given for a series that is in no queue.
    KeyNeedsQueue,
    /// The account that the result is to be published in does not exist.
    UnknownResultAccount(AccountId),
    /// A job that names an account for its result was to have no result.
    ResultAccountNeedsResult,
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

impl From<HeadersError> for JobError {
    fn from(error: HeadersError) -> Self {
        Self::Headers(error)
    }
}
