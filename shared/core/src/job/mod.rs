//! Scheduled jobs.

mod patch;
mod request;

use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use patch::JobPatch;
pub use request::{JobRequest, Request};

use crate::call::{Call, Signing};
use crate::delivery::{Delivery, Outcome, Policy, State, Waits};
use crate::form::words;
use crate::headers::CustomHeaders;
use crate::id::{AccountId, JobId, Label, SeriesId, TimerKey};
use crate::is_default;
use crate::schedule::Recurrence;
use crate::time::{Instant, RETENTION};

/// How much of an answer `reportResult` passes on.
const RESULT_BYTES: usize = 128 * 1024;

words! {
    JobStatus {
        Pending = "Pending",
        Firing = "Firing",
        Done = "Done",
        Cancelled = "Cancelled",
        DeadLetter = "DeadLetter",
    }
}

/// A job's place in a series.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Occurrence {
    pub series: SeriesId,
    pub number: u32,
    pub recurrence: Recurrence,
    /// The slot that it stands for, if its time has been changed. No successor takes that slot.
    #[serde(default, skip_serializing_if = "is_default")]
    pub moved_from: Option<Instant>,
}

/// What a job's series or timer has asked of it. It is kept on the job, so that one conditional write
/// orders such a request against a claim or a settle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Standing {
    #[default]
    Live,
    Paused,
    /// Ended or replaced: no retry, no successor, and it never touches its series or timer again.
    Withdrawn,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Replay {
    pub of: JobId,
    /// The first job in a chain of replays.
    webhook_id: JobId,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Job {
    pub id: JobId,
    pub account: AccountId,
    pub request: Request,
    pub fire_at: Instant,
    pub delivery: Delivery,
    #[serde(default, skip_serializing_if = "is_default")]
    pub occurrence: Option<Occurrence>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub timer: Option<TimerKey>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub standing: Standing,
    #[serde(default, skip_serializing_if = "is_default")]
    pub replay: Option<Replay>,
    /// The latest replay of this job.
    #[serde(default, skip_serializing_if = "is_default")]
    pub replayed_as: Option<JobId>,
}

impl Job {
    pub fn new(id: JobId, account: AccountId, request: Request, fire_at: Instant) -> Self {
        let delivery = Delivery::new(fire_at);
        let standing = Standing::Live;
        Self {
            id,
            account,
            request,
            fire_at,
            delivery,
            standing,
            occurrence: None,
            timer: None,
            replay: None,
            replayed_as: None,
        }
    }

    pub fn status(&self) -> JobStatus {
        match self.delivery.state {
            State::Waiting { .. } | State::Held { .. } => JobStatus::Pending,
            State::Firing { .. } => JobStatus::Firing,
            State::Ended { outcome: Outcome::Accepted, .. } => JobStatus::Done,
            State::Ended { outcome: Outcome::Cancelled, .. } => JobStatus::Cancelled,
            State::Ended { outcome: Outcome::Failed, .. } => JobStatus::DeadLetter,
        }
    }

    pub fn is_parked(&self) -> bool {
        self.standing == Standing::Paused && self.delivery.is_pending()
    }

    pub fn next_attempt_at(&self) -> Option<Instant> {
        self.delivery.due().filter(|_| self.delivery.is_pending() && !self.is_parked())
    }

    pub fn vanishes_at(&self) -> Option<Instant> {
        self.delivery.ended().map(|(_, at)| at + RETENTION)
    }

    pub fn idempotency_key(&self) -> String {
        self.request.idempotency_key.as_ref().map_or_else(|| self.id.to_string(), |key| key.0.clone())
    }

    /// The job that began its chain of replays: itself, if it is no replay.
    pub fn webhook_id(&self) -> JobId {
        self.replay.as_ref().map_or(self.id, |replay| replay.webhook_id)
    }

    pub fn policy(&self) -> Policy {
        let seconds = |seconds: u32| Duration::from_secs(seconds.into());
        Policy {
            waits: Waits::Doubling { attempts: self.request.max_retries },
            timeout: seconds(self.request.timeout_seconds),
            not_after: self.request.expires_after_seconds.map(|limit| self.fire_at + seconds(limit)),
            withdrawn: self.standing == Standing::Withdrawn,
        }
    }

    /// Plans a pending job for another instant.
    pub fn reschedule(&mut self, at: Instant) {
        self.fire_at = at;
        self.delivery.move_to(State::Waiting { due: at });
    }

    /// Makes a pending job due now. A retry is brought forward without moving the planned instant.
    pub fn hasten(&mut self, now: Instant) {
        if self.delivery.due().is_some_and(|due| due > now) {
            self.fire_at = self.fire_at.min(now);
            self.delivery.move_to(State::Waiting { due: now });
        }
    }

    /// Cuts an unfinished job off from its series and timer: cancelled now, or when its call has failed.
    pub fn withdraw(&mut self, now: Instant) {
        self.standing = Standing::Withdrawn;
        if self.delivery.is_pending() {
            self.delivery.end(Outcome::Cancelled, None, now);
        }
    }

    /// The same call once more, as new work. The payload must be at hand.
    pub fn extra_run(&self, id: JobId, now: Instant) -> Self {
        Self::new(id, self.account.clone(), Request { idempotency_key: None, ..self.request.clone() }, now)
    }

    /// The same call once more, under the same identity. The payload must be at hand.
    pub fn replay(&mut self, id: JobId, now: Instant) -> Self {
        self.replayed_as = Some(id);
        let mut job = self.extra_run(id, now);
        job.request.idempotency_key = Some(Label(self.idempotency_key()));
        job.replay = Some(Replay { of: self.id, webhook_id: self.webhook_id() });
        job
    }

    /// The next attempt. `text` is the payload.
    pub fn call(&self, text: Option<String>, custom_headers: CustomHeaders, signing: &Signing<'_>) -> Call {
        let request = &self.request;
        let body = request.body.as_ref().filter(|_| request.method.sends_body());
        let own = [
            ("Idempotency-Key", Some(self.idempotency_key())),
            ("Correlation-Id", request.correlation_id.as_ref().map(|id| id.0.clone())),
            ("Job-Id", Some(self.id.to_string())),
            ("Attempt", Some((self.delivery.attempt_count() + 1).to_string())),
            ("Scheduled-At", Some(self.fire_at.to_string())),
        ];
        let named =
            |(name, value): (&str, Option<String>)| Some((format!("{}-{name}", signing.prefix), value?));
        let call = Call {
            url: request.url.clone(),
            method: request.method,
            content_type: body.map(|body| body.content_type()),
            body: body.and(text).unwrap_or_default(),
            custom_headers,
            own_headers: own.into_iter().filter_map(named).collect(),
            https_only: false,
            timeout: self.policy().timeout,
            wanted_bytes: request.report_result.then_some(RESULT_BYTES),
        };
        call.signed(signing, "s", &self.webhook_id().to_string())
    }
}
