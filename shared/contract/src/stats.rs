//! Counts.

use ringback_core::stats::{AccountTrouble, Counter, History, HistoryRequest, OpenJobs, StepSize, Tally};
use ringback_core::time::{Instant, Span};
use serde::Serialize;
use utoipa::ToSchema;

use crate::accounts::views::InAccount;
use crate::fields::{FieldReader, FromFields};
use crate::time::{Utc, check_span, utc};

#[derive(FromFields)]
#[fields(check = check_order)]
pub struct StatsQuery {
    /// The first step is the one that holds this instant. Default: 24 hours before `to`. 90 days are kept.
    from: Option<Instant>,
    /// The last step is the one that starts before this. Default: now.
    to: Option<Instant>,
    /// The length of a step, in UTC. Default hour.
    step: Option<StepSize>,
}

fn check_order(fields: &mut FieldReader<'_>) {
    check_span(fields, "from", "to");
}

impl From<StatsQuery> for HistoryRequest {
    fn from(StatsQuery { from, to, step }: StatsQuery) -> Self {
        Self { span: Span { from, to }, step: step.unwrap_or_default() }
    }
}

/// Jobs as they are now. The counts are as exact as a list, up to 100,000 each.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct CurrentCounts {
    /// Jobs that are `Pending` or `Firing`.
    waiting: usize,
    /// Those of them whose `fireAtUtc` has passed.
    due: usize,
    /// Dead letters that have been neither replayed nor dismissed.
    dead_letters: usize,
    /// Whether a count that reads 100,000 is in fact higher.
    capped: bool,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct JobCounts {
    done: u64,
    dead_letter: u64,
}

/// Deliveries, so an event counts once for each endpoint.
#[derive(Serialize, ToSchema)]
pub struct EventCounts {
    delivered: u64,
    failed: u64,
}

/// The attempts of jobs and of events.
#[derive(Serialize, ToSchema)]
pub struct AttemptCounts {
    accepted: u64,
    failed: u64,
}

/// How late first attempts started, unless they were held on purpose. Each is rounded up by less than a quarter, and is null
/// if there were none.
#[derive(Serialize, ToSchema)]
pub struct Lateness {
    #[schema(required)]
    p50: Option<u64>,
    #[schema(required)]
    p99: Option<u64>,
}

/// What ended in one hour or one day.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct StatsStep {
    from_utc: Utc,
    jobs: JobCounts,
    events: EventCounts,
    attempts: AttemptCounts,
    lateness_ms: Lateness,
}

impl From<(Instant, &Tally)> for StatsStep {
    fn from((start, tally): (Instant, &Tally)) -> Self {
        Self {
            from_utc: utc(start),
            jobs: JobCounts {
                done: tally.get(Counter::JobsDone),
                dead_letter: tally.get(Counter::JobsDeadLettered),
            },
            events: EventCounts {
                delivered: tally.get(Counter::EventsDelivered),
                failed: tally.get(Counter::EventsFailed),
            },
            attempts: AttemptCounts {
                accepted: tally.get(Counter::AttemptsAccepted),
                failed: tally.get(Counter::AttemptsFailed),
            },
            lateness_ms: Lateness { p50: tally.lateness_at(50), p99: tally.lateness_at(99) },
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct StatsHistory {
    /// Oldest first, and with those in which nothing ended. They are at most a minute behind.
    steps: Vec<StatsStep>,
}

impl From<&History> for StatsHistory {
    fn from(history: &History) -> Self {
        Self { steps: history.steps().map(StatsStep::from).collect() }
    }
}

#[derive(Serialize, ToSchema)]
pub struct Stats {
    now: CurrentCounts,
    #[serde(flatten)]
    history: StatsHistory,
}

impl Stats {
    pub fn new(open: &OpenJobs, history: &History) -> Self {
        let OpenJobs { waiting, due, dead_letters, is_capped } = *open;
        Self { now: CurrentCounts { waiting, due, dead_letters, capped: is_capped }, history: history.into() }
    }
}

/// An account that needs attention. Its outages and its endpoints have lists of their own.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct TroubledAccount {
    #[serde(flatten)]
    account: InAccount,
    /// Unfinished jobs whose `fireAtUtc` passed more than a minute ago: between retries, held, paused or late.
    overdue: usize,
    /// Dead letters that have been neither replayed nor dismissed.
    dead_letters: usize,
    /// Whether a count that reads 100,000 is in fact higher.
    capped: bool,
    paused_destinations: Vec<String>,
    paused_queues: Vec<String>,
}

impl From<&AccountTrouble> for TroubledAccount {
    fn from(AccountTrouble { account, jobs, paused_destinations, paused_queues }: &AccountTrouble) -> Self {
        Self {
            account: account.into(),
            overdue: jobs.overdue,
            dead_letters: jobs.dead_letters,
            capped: jobs.is_capped,
            paused_destinations: paused_destinations.iter().map(ToString::to_string).collect(),
            paused_queues: paused_queues.iter().map(ToString::to_string).collect(),
        }
    }
}
