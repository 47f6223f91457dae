//! Jobs and series, as the API shows them.

use std::collections::BTreeMap;

use ringback_core::delivery::{CustomHeaders, Holder};
use ringback_core::jobs::schedule::{Preview, Recurrence, Rule};
use ringback_core::jobs::{self, JobRequest};
use ringback_core::payload::Payload;
use ringback_core::time::Instant;
use serde::Serialize;
use serde_json::value::RawValue;
use utoipa::ToSchema;

use crate::attempts::{Failure, HeldBy};
use crate::retries::RetryRule;
use crate::time::{Utc, utc};
use crate::words::view::{JobStatus, Method, SeriesStatus};

/// Stored JSON, to be written out byte for byte.
pub(crate) fn raw_json(payload: &Payload) -> Option<Box<RawValue>> {
    RawValue::from_string(payload.loaded()?.to_owned()).ok()
}

/// A series' rule. All null for a one-shot job.
#[derive(Default, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Schedule {
    recurrence_seconds: Option<u32>,
    schedule_times: Option<Vec<String>>,
    schedule_days_of_week: Option<Vec<u32>>,
    cron: Option<String>,
    time_zone: Option<String>,
    /// Dates in the rule's zone that have no occurrence. Null if there are none.
    exclude_dates: Option<Vec<String>>,
    end_at_utc: Option<Utc>,
    max_occurrences: Option<u32>,
}

impl From<&Recurrence> for Schedule {
    fn from(recurrence: &Recurrence) -> Self {
        let dates = &recurrence.excluded_dates;
        let common = Self {
            exclude_dates: (!dates.is_empty()).then(|| dates.iter().map(ToString::to_string).collect()),
            time_zone: recurrence.rule.zone().map(ToString::to_string),
            end_at_utc: recurrence.end_at.map(utc),
            max_occurrences: recurrence.max_occurrences,
            ..Self::default()
        };
        match &recurrence.rule {
            Rule::Every { seconds, .. } => Self { recurrence_seconds: Some(*seconds), ..common },
            Rule::Cron(cron, _) => Self { cron: Some(cron.to_string()), ..common },
            Rule::Weekly(weekly, _) => Self {
                schedule_times: Some(weekly.times.iter().map(ToString::to_string).collect()),
                schedule_days_of_week: Some(weekly.days.iter().copied().collect()),
                ..common
            },
        }
    }
}

/// The queue that a job or a series names. Both are null if it names none.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct InQueue {
    queue: Option<String>,
    queue_key: Option<String>,
}

impl From<&JobRequest> for InQueue {
    fn from(request: &JobRequest) -> Self {
        let member = request.queue.as_ref();
        Self {
            queue: member.map(|member| member.name.to_string()),
            queue_key: member.and_then(|member| member.key.as_ref()).map(ToString::to_string),
        }
    }
}

/// A job as lists show it: without its payload, body and headers.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct JobSummary {
    id: String,
    name: Option<String>,
    status: JobStatus,
    callback_url: String,
    method: Method,
    /// The planned instant. Retries do not move it.
    fire_at_utc: Utc,
    /// Null unless it is `Pending`, and while its series is paused.
    next_attempt_at_utc: Option<Utc>,
    /// Null unless it is due and something holds it back.
    held_by: Option<HeldBy>,
    /// Attempts that have ended.
    attempt_count: u32,
    /// Of the first attempt.
    lateness_ms: Option<i64>,
    last_status_code: Option<u16>,
    last_error: Option<Failure>,
    max_retries: u32,
    /// Its own rule, without the policy's.
    retry: Option<RetryRule>,
    timeout_seconds: u32,
    expires_after_seconds: Option<u32>,
    report_result: bool,
    max_result_bytes: usize,
    /// The account in which its result is published. Null if that is the job's own.
    report_to: Option<String>,
    idempotency_key: String,
    correlation_id: Option<String>,
    #[serde(flatten)]
    queue: InQueue,
    #[serde(flatten)]
    schedule: Schedule,
    series_id: Option<String>,
    occurrence_number: Option<u32>,
    timer_key: Option<String>,
    /// The job that this one is a replay of.
    replay_of: Option<String>,
    /// The latest replay of this job.
    replayed_as: Option<String>,
    /// Whether it is a dead letter that has been replayed or dismissed.
    resolved: bool,
    created_at_utc: Utc,
    completed_at_utc: Option<Utc>,
}

impl JobSummary {
    pub fn new(job: &jobs::Job, held_by: Option<&Holder>) -> Self {
        let request = &job.request;
        let delivery = &job.delivery;
        let occurrence = job.occurrence();
        Self {
            id: job.id.to_string(),
            name: request.name.clone(),
            status: JobStatus(job.status()),
            callback_url: request.url.to_string(),
            method: Method(request.method),
            fire_at_utc: utc(job.fire_at()),
            next_attempt_at_utc: job.next_attempt_at().map(utc),
            held_by: held_by.map(HeldBy::from),
            attempt_count: delivery.attempt_count(),
            lateness_ms: delivery.attempts().first().map(|attempt| attempt.lateness_ms),
            last_status_code: delivery.attempts().last().and_then(|attempt| attempt.status),
            last_error: delivery.last_error().map(Failure::from),
            max_retries: request.max_retries,
            retry: request.retry.as_ref().map(RetryRule::from),
            timeout_seconds: request.timeout_seconds,
            expires_after_seconds: request.expires_after_seconds,
            report_result: request.report_result,
            max_result_bytes: request.max_result_bytes(),
            report_to: request.report_to.as_ref().map(|account| account.id.to_string()),
            idempotency_key: job.idempotency_key(),
            correlation_id: request.correlation_id.as_ref().map(|id| id.0.clone()),
            queue: request.into(),
            schedule: occurrence.map(|occurrence| Schedule::from(&occurrence.recurrence)).unwrap_or_default(),
            series_id: occurrence.map(|occurrence| occurrence.series.to_string()),
            occurrence_number: occurrence.map(|occurrence| occurrence.number),
            timer_key: job.timer().map(ToString::to_string),
            replay_of: job.replay_of().map(|id| id.to_string()),
            replayed_as: job.replayed_as().map(|id| id.to_string()),
            resolved: job.is_resolved(),
            created_at_utc: utc(job.id.created_at()),
            completed_at_utc: delivery.ended().map(|(_, at)| utc(at)),
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct Job {
    #[serde(flatten)]
    summary: JobSummary,
    /// Values that look like credentials read `[redacted]`.
    headers: BTreeMap<String, String>,
    /// Byte for byte as it was written.
    #[schema(value_type = Value)]
    payload: Option<Box<RawValue>>,
    body: Option<String>,
}

impl Job {
    /// The job's payload must be loaded. `headers` are its headers, decrypted.
    pub fn new(job: &jobs::Job, headers: &CustomHeaders, held_by: Option<&Holder>) -> Self {
        let body = job.request.body.as_ref();
        Self {
            summary: JobSummary::new(job, held_by),
            headers: headers.redacted().map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
            payload: body.filter(|body| body.is_json).and_then(|body| raw_json(&body.payload)),
            body: body.filter(|body| !body.is_json).and_then(|body| body.payload.loaded()).map(str::to_owned),
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct CreatedJobs {
    /// In the order they were given.
    items: Vec<JobSummary>,
}

impl CreatedJobs {
    pub fn new(jobs: &[jobs::Job]) -> Self {
        Self { items: jobs.iter().map(|job| JobSummary::new(job, job.held_by().as_ref())).collect() }
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Series {
    id: String,
    name: Option<String>,
    status: SeriesStatus,
    callback_url: String,
    #[serde(flatten)]
    queue: InQueue,
    #[serde(flatten)]
    schedule: Schedule,
    timer_key: Option<String>,
    /// Null once it has ended.
    current_job_id: Option<String>,
    /// Of the current occurrence, or of the last.
    occurrence_number: u32,
    /// When the next occurrence that has not started will fire. Null while paused, and if there is none.
    next_fire_at_utc: Option<Utc>,
    created_at_utc: Utc,
}

impl Series {
    pub fn new(series: &jobs::Series, next_fire_at: Option<Instant>) -> Self {
        Self {
            id: series.id.to_string(),
            name: series.template.name.clone(),
            status: SeriesStatus(series.status()),
            callback_url: series.template.url.to_string(),
            queue: (&series.template).into(),
            schedule: Schedule::from(&series.recurrence),
            timer_key: series.timer.as_ref().map(ToString::to_string),
            current_job_id: series.current().map(|id| id.to_string()),
            occurrence_number: series.number(),
            next_fire_at_utc: next_fire_at.map(utc),
            created_at_utc: utc(series.id.created_at()),
        }
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Occurrence {
    fire_at_utc: Utc,
    /// The same instant on the clocks of the rule's zone, with their offset.
    local: String,
}

#[derive(Serialize, ToSchema)]
pub struct Occurrences {
    /// The rule in words, for a person to check. The wording may change.
    description: String,
    occurrences: Vec<Occurrence>,
}

impl From<Preview> for Occurrences {
    fn from(Preview { instants, zone, description }: Preview) -> Self {
        let occurrence = |at| Occurrence { fire_at_utc: utc(at), local: zone.local(at) };
        Self { description, occurrences: instants.into_iter().map(occurrence).collect() }
    }
}
