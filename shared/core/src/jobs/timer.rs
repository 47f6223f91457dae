//! Timers: a caller's own key, which points at the latest job that was put under it.

use serde::{Deserialize, Serialize};

use super::schedule::{Repeat, Rule, Start, Timing};
use super::{Job, JobRequest, JobSpec, JobStatus, Series};
use crate::id::{AccountId, Entropy, JobId, TimerKey};
use crate::retention::Retention;
use crate::stored::{UnknownFields, is_default};
use crate::time::Instant;
use crate::vault::{DecryptError, Sealed, Vault};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timer {
    pub account: AccountId,
    pub key: TimerKey,
    job: JobId,
    /// The fingerprint of the recurring request that is in force. It is encrypted, as it covers header values.
    #[serde(rename = "declared")]
    fingerprint: Option<Sealed>,
    /// When the job finished, or the timer was deleted.
    ended_at: Option<Instant>,
    deleted: bool,
    /// It is set when the timer ends.
    #[serde(rename = "retention_days", default, skip_serializing_if = "is_default")]
    pub retention: Retention,
    #[serde(flatten)]
    unknown: UnknownFields,
}

fn fingerprint_context(account: &AccountId) -> String {
    format!("{account} timer")
}

impl Timer {
    /// The timer for `job`, which was made from `spec`. `old` is what was stored under the key.
    pub fn new(
        key: TimerKey,
        job: &Job,
        spec: &JobSpec,
        old: Option<&Self>,
        vault: &Vault,
        entropy: &dyn Entropy,
    ) -> Self {
        let seal = || vault.seal(&fingerprint_context(&job.account), &spec.fingerprint(), entropy);
        Self {
            account: job.account.clone(),
            key,
            job: job.id,
            fingerprint: spec.recurs().then(seal),
            ended_at: job.delivery.ended().map(|(_, at)| at),
            deleted: false,
            retention: Retention::default(),
            unknown: old.map(|old| old.unknown.clone()).unwrap_or_default(),
        }
    }

    pub fn latest_job(&self) -> JobId {
        self.job
    }

    pub fn has_ended(&self) -> bool {
        self.ended_at.is_some()
    }

    pub fn is_deleted(&self) -> bool {
        self.deleted
    }

    pub fn retained_until(&self) -> Option<Instant> {
        self.ended_at.map(|at| at + self.retention.duration())
    }

    /// Whether `job` has been neither replaced nor deleted.
    pub fn points_at(&self, job: &Job) -> bool {
        self.job == job.id && !self.deleted
    }

    /// Whether `spec` is the recurring request that is already in force.
    pub fn is_unchanged_by(&self, spec: &JobSpec, vault: &Vault) -> Result<bool, DecryptError> {
        let Some(sealed) = &self.fingerprint else { return Ok(false) };
        Ok(vault.open::<String>(&fingerprint_context(&self.account), sealed)? == spec.fingerprint())
    }

    /// Whether the request that is in force had `start`, or `None` if that cannot be told. It is for an interval
    /// series that has not recorded its start: the request is put together again, and its fingerprint is compared.
    /// The series' payload must be loaded.
    pub fn was_put_with(
        &self,
        start: Option<Start>,
        series: &Series,
        vault: &Vault,
    ) -> Result<Option<bool>, DecryptError> {
        let (Some(_), Rule::Every { seconds, .. }) = (&self.fingerprint, &series.recurrence.rule) else {
            return Ok(None);
        };
        let timing = Timing {
            start,
            repeat: Some(Repeat::Every(*seconds)),
            end_at: series.recurrence.end_at,
            max_occurrences: series.recurrence.max_occurrences,
            excluded_dates: series.recurrence.excluded_dates.clone(),
        };
        let headers = series.template.open_headers(&self.account, vault)?;
        let matches = |request: JobRequest| {
            self.is_unchanged_by(
                &JobSpec {
                    request,
                    headers: headers.clone(),
                    timing: timing.clone(),
                    has_own_limit: true,
                    report_to: None,
                },
                vault,
            )
        };
        // The correlation id may be the caller's own, or the timer's key in place of none.
        let without_id = JobRequest { correlation_id: None, ..series.template.clone() };
        Ok(Some(matches(without_id)? || matches(series.template.clone())?))
    }

    /// Records that the series was changed by other means than a put, so that any put is a change again.
    pub fn forget_request(&mut self) {
        self.fingerprint = None;
    }

    /// Points the timer at the next occurrence of its series.
    pub fn advance(&mut self, successor: &Job) {
        self.job = successor.id;
    }

    /// Records that `last` has no successor. A series that ran to its end keeps its fingerprint, so that the next
    /// deploy does not run it again. One that was stopped loses it, so that putting it again starts it anew.
    pub fn end(&mut self, last: &Job, now: Instant) {
        self.run_out(now);
        if last.is_withdrawn() || last.status() == JobStatus::Cancelled {
            self.fingerprint = None;
        }
    }

    /// Records that its series has run to its end.
    pub fn run_out(&mut self, now: Instant) {
        self.ended_at = Some(now);
    }

    pub fn delete(&mut self, now: Instant) {
        self.ended_at.get_or_insert(now);
        self.fingerprint = None;
        self.deleted = true;
    }
}
