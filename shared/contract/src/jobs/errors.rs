//! The fields to blame, and what to tell the caller, when the core refuses a job.

use ringback_core::jobs::schedule::Start;
use ringback_core::jobs::{JobError, RuleKind};

use crate::fields::{FieldErrors, ValueError};

// A create finds these while its fields are read. A patch finds them only once it is applied to the stored rule.
pub(super) const CRON_NEEDS_ZONE: &str =
    "is required with `cron`; give an IANA name such as UTC or Europe/Rome";
pub(super) const DAYS_NEED_TIMES: &str = "needs `scheduleTimes`";
pub(super) const ZONE_NEEDS_CALENDAR: &str =
    "applies only to `scheduleTimes` and `cron`; put an offset in `fireAtUtc` instead";
pub(super) const DATES_NEED_CALENDAR: &str =
    "applies only to `scheduleTimes` and `cron`, as a date needs a time zone; write the rule as one of those";
pub(super) const KEY_NEEDS_QUEUE: &str = "needs `queue`, the name of the queue that it is a key in";

pub(super) const RESULT_ACCOUNT_NEEDS_RESULT: &str =
    "must be true for a job with `reportTo`; leave it out, or remove `reportTo` too";

fn rule_field(rule: RuleKind) -> &'static str {
    match rule {
        RuleKind::Interval => "recurrenceSeconds",
        RuleKind::Weekly => "scheduleTimes",
        RuleKind::Cron => "cron",
    }
}

impl From<JobError> for FieldErrors {
    fn from(error: JobError) -> Self {
        match error {
            JobError::UrlRefused(why) => Self::one("callbackUrl", why),
            JobError::Headers(error) => error.into(),
            JobError::CronRefused(why) => Self::one("cron", why),
            JobError::CronNeedsZone => Self::one("timeZone", CRON_NEEDS_ZONE),
            JobError::DaysNeedTimes => Self::one("scheduleDaysOfWeek", DAYS_NEED_TIMES),
            JobError::ZoneNeedsCalendar => Self::one("timeZone", ZONE_NEEDS_CALENDAR),
            JobError::DatesNeedCalendar => Self::one("excludeDates", DATES_NEED_CALENDAR),
            JobError::SeriesNeedsRule => Self::one("cron", "or another rule is required for a series"),
            JobError::UnknownQueue(name) => {
                Self::one("queue", format!("is `{name}`, which does not exist; PUT /queues/{name} makes it"))
            }
            JobError::KeyNeedsQueue => Self::one("queueKey", KEY_NEEDS_QUEUE),
            JobError::UnknownResultAccount(id) => Self::one(
                "reportTo",
                format!(
                    "is `{id}`, which does not exist or is being erased; PUT /accounts/{id} makes an account"
                ),
            ),
            JobError::ResultAccountNeedsResult => Self::one("reportResult", RESULT_ACCOUNT_NEEDS_RESULT),
            JobError::StartTooFarAhead => Self::one("fireAtUtc", "is more than 10 years ahead"),
            JobError::NeverFires(rule) => {
                Self::one(rule_field(rule), "can never fire; check its days and months")
            }
            JobError::FirstOccurrenceTooFarAhead { rule, first } => {
                Self::one(rule_field(rule), format!("first fires at {first}, more than 10 years ahead"))
            }
            JobError::EndBeforeFirstOccurrence { first } => Self::one(
                "endAtUtc",
                format!("is before the first occurrence that is still to come, {first}"),
            ),
            JobError::StartAfterEndOfSeries { start, end } => {
                let field = if matches!(start, Start::At(_)) { "fireAtUtc" } else { "delaySeconds" };
                Self::one(field, format!("is after its series' `endAtUtc`, {end}; choose an earlier time"))
            }
            JobError::NoAttemptsLeft { made } => Self::one(
                "maxRetries",
                format!("leaves no attempt, as the job has had {made}; cancel the job to stop its retries"),
            ),
            JobError::NoOccurrencesLeft { next_number } => Self::one(
                "maxOccurrences",
                format!(
                    "is used up: the series has reached number {next_number}; end it or delete its timer to count afresh"
                ),
            ),
        }
    }
}

/// The errors of a batch, given with the position of each job that was refused.
pub fn in_batch(refused: Vec<(usize, JobError)>) -> FieldErrors {
    let mut errors = FieldErrors::default();
    for (index, error) in refused {
        errors.add(&format!("jobs[{index}]"), ValueError::Nested(error.into()));
    }
    errors
}
