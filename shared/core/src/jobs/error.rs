//! Why a job cannot be created or changed as asked, although each field is valid by itself.

use super::HeadersTooLarge;
use super::schedule::Start;
use crate::id::QueueName;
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
