//! Scheduled jobs.

use std::collections::BTreeMap;
use std::ops::Deref;

use http::Method;
use serde::{Deserialize, Serialize};

use crate::fields::Fields;
use crate::values::words;
use crate::{
    Client, DeadLetters, HeldBy, JobChanges, JobFilter, List, NewJob, Payload, Replay, Result, RetryRule,
    Schedule, Timestamp,
};

const JOBS: &str = "scheduled-jobs";

#[derive(Clone, Copy, Debug)]
pub struct Jobs<'a>(pub(crate) &'a Client);

impl Jobs<'_> {
    pub async fn create(self, job: &NewJob) -> Result<Job> {
        self.0.request(Method::POST, &[JOBS]).fields(&job.0).with_idempotency_key().send().await
    }

    /// Creates up to 100 jobs, and returns them in order. One invalid job refuses them all.
    pub async fn create_batch(self, jobs: &[NewJob]) -> Result<Vec<JobSummary>> {
        #[derive(Deserialize)]
        struct Created {
            items: Vec<JobSummary>,
        }
        let batch = Fields::one("jobs", jobs.iter().map(|job| &job.0).collect::<Vec<_>>());
        Ok(self
            .0
            .request(Method::POST, &[JOBS, "batch"])
            .fields(&batch)
            .with_idempotency_key()
            .send::<Created>()
            .await?
            .items)
    }

    pub async fn get(self, id: &str) -> Result<Job> {
        self.0.request(Method::GET, &[JOBS, id]).send().await
    }

    pub fn list(self, filter: &JobFilter) -> List<JobSummary> {
        List::new(self.0.request(Method::GET, &[JOBS]).fields(&filter.0))
    }

    /// Oldest first.
    pub fn attempts(self, id: &str) -> List<Attempt> {
        List::new(self.0.request(Method::GET, &[JOBS, id, "attempts"]))
    }

    /// Changes a pending job. In a series, this changes one occurrence only.
    pub async fn update(self, id: &str, changes: &JobChanges) -> Result<Job> {
        self.0.request(Method::PATCH, &[JOBS, id]).fields(&changes.0).send().await
    }

    /// Cancels a pending job, and ends its series if it has one.
    pub async fn cancel(self, id: &str) -> Result<Job> {
        self.0.request(Method::DELETE, &[JOBS, id]).send().await
    }

    /// Fires a pending job now. For an occurrence of a series it creates and returns an extra one-shot job.
    pub async fn run(self, id: &str) -> Result<Job> {
        self.0.request(Method::POST, &[JOBS, id, "run"]).with_idempotency_key().send().await
    }

    /// Sends a finished job again, as a new one.
    pub async fn replay(self, id: &str) -> Result<Job> {
        self.0.request(Method::POST, &[JOBS, id, "replay"]).with_idempotency_key().send().await
    }

    /// Removes a finished job for good, with its payload and its attempts.
    pub async fn erase(self, id: &str) -> Result<()> {
        self.0.request(Method::POST, &[JOBS, id, "erase"]).remove().await
    }

    /// Leaves out those replayed before, expired ones, occurrences of a series, and timers since replaced.
    pub fn replay_dead_letters(self, which: &DeadLetters) -> Replay {
        Replay::new(self.0.request(Method::POST, &[JOBS, "replay"]).fields(&which.0).with_idempotency_key())
    }
}

words!(JobStatus {
    /// Waiting for its time, or for a retry.
    Pending = "Pending",
    Firing = "Firing",
    Done = "Done",
    Cancelled = "Cancelled",
    /// Every attempt failed.
    DeadLetter = "DeadLetter",
});

/// A job as lists show it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct JobSummary {
    pub id: String,
    pub name: Option<String>,
    pub status: JobStatus,
    pub callback_url: String,
    pub method: String,
    /// The planned instant. Retries do not move it.
    pub fire_at_utc: Timestamp,
    pub next_attempt_at_utc: Option<Timestamp>,
    pub held_by: Option<HeldBy>,
    /// Attempts that have ended.
    pub attempt_count: u32,
    /// Of the first attempt.
    pub lateness_ms: Option<i64>,
    pub last_status_code: Option<u16>,
    pub last_error: Option<Failure>,
    pub max_retries: u32,
    pub retry: Option<RetryRule>,
    pub timeout_seconds: u32,
    pub expires_after_seconds: Option<u32>,
    pub report_result: bool,
    /// The account in which its result is published, if that is not its own.
    pub report_to: Option<String>,
    /// `None` from a service that is older than this field.
    pub max_result_bytes: Option<u32>,
    pub idempotency_key: String,
    pub correlation_id: Option<String>,
    #[serde(flatten)]
    pub schedule: Schedule,
    pub series_id: Option<String>,
    pub occurrence_number: Option<u32>,
    pub timer_key: Option<String>,
    /// The job that this one is a replay of.
    pub replay_of: Option<String>,
    /// The latest replay of this job.
    pub replayed_as: Option<String>,
    /// Whether it is a dead letter that has been replayed or dismissed.
    #[serde(default)]
    pub resolved: bool,
    pub queue: Option<String>,
    pub queue_key: Option<String>,
    pub created_at_utc: Timestamp,
    pub completed_at_utc: Option<Timestamp>,
}

/// A job with what it sends. The fields of its summary read as its own: `job.id`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Job {
    #[serde(flatten)]
    pub summary: JobSummary,
    /// Values that look like credentials read `[redacted]`.
    pub headers: BTreeMap<String, String>,
    pub payload: Option<Payload>,
    pub body: Option<String>,
}

impl Deref for Job {
    type Target = JobSummary;

    fn deref(&self) -> &JobSummary {
        &self.summary
    }
}

/// One try at calling a receiver, for a job or an event.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Attempt {
    pub number: u32,
    pub started_at_utc: Timestamp,
    pub lateness_ms: i64,
    pub duration_ms: i64,
    pub status_code: Option<u16>,
    pub error: Option<Failure>,
    /// The start of the answer's body. Only the last three failures, and the last three that were accepted, keep theirs.
    pub response_excerpt: Option<String>,
    /// Whether it was sent to find out if a receiver that is down has come back.
    #[serde(default)]
    pub probe: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Failure {
    pub code: FailureCode,
    pub message: String,
}

words!(FailureCode {
    HttpStatus = "http_status",
    Timeout = "timeout",
    Dns = "dns",
    Connection = "connection",
    AddressRefused = "address_refused",
    Redirect = "redirect",
    Expired = "expired",
    WorkerLost = "worker_lost",
    ReceiverDown = "receiver_down",
});
