//! Series: a rule, a request to repeat, and the one occurrence that is current.

use serde::{Deserialize, Serialize};

use super::job::OwnerState;
use super::schedule::Recurrence;
use super::{Job, JobError, JobRequest, JobStatus, Occurrence};
use crate::id::{AccountId, JobId, Label, SeriesId, TimerKey};
use crate::stored::UnknownFields;
use crate::time::{Instant, RETENTION};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SeriesStatus {
    Active,
    Paused,
    Ended,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum SeriesState {
    Running { current: JobId, paused: bool },
    Ended { at: Instant },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Series {
    pub id: SeriesId,
    pub account: AccountId,
    /// Each occurrence starts as a copy of this, so a change to one occurrence does not reach the next.
    pub template: JobRequest,
    pub recurrence: Recurrence,
    pub timer: Option<TimerKey>,
    #[serde(rename = "progress")]
    state: SeriesState,
    number: u32,
    #[serde(flatten)]
    unknown: UnknownFields,
}

impl Series {
    pub(super) fn new(
        id: SeriesId,
        account: AccountId,
        timer: Option<TimerKey>,
        first: JobId,
        template: JobRequest,
        recurrence: Recurrence,
    ) -> Self {
        let state = SeriesState::Running { current: first, paused: false };
        Self { id, account, template, recurrence, timer, state, number: 1, unknown: UnknownFields::default() }
    }

    /// The same series with another request and rule, in which the job `next` takes the place of `current`. It keeps
    /// its id, its pause and its numbering. If `current` never started, `next` takes over its number.
    pub(super) fn redefined(
        &self,
        current: &Job,
        next: JobId,
        template: JobRequest,
        recurrence: Recurrence,
    ) -> Result<Self, JobError> {
        let number = self.number.saturating_add(current.delivery.has_started().into());
        if recurrence.max_occurrences.is_some_and(|max| max < number) {
            return Err(JobError::NoOccurrencesLeft { next_number: number });
        }
        let state = SeriesState::Running { current: next, paused: self.is_paused() };
        Ok(Self { template, recurrence, state, number, ..self.clone() })
    }

    pub fn status(&self) -> SeriesStatus {
        match self.state {
            SeriesState::Running { paused: false, .. } => SeriesStatus::Active,
            SeriesState::Running { paused: true, .. } => SeriesStatus::Paused,
            SeriesState::Ended { .. } => SeriesStatus::Ended,
        }
    }

    fn is_paused(&self) -> bool {
        self.status() == SeriesStatus::Paused
    }

    pub fn current(&self) -> Option<JobId> {
        match self.state {
            SeriesState::Running { current, .. } => Some(current),
            SeriesState::Ended { .. } => None,
        }
    }

    /// The number of the current occurrence, or of the last one.
    pub fn number(&self) -> u32 {
        self.number
    }

    pub fn retained_until(&self) -> Option<Instant> {
        match self.state {
            SeriesState::Running { .. } => None,
            SeriesState::Ended { at } => Some(at + RETENTION),
        }
    }

    /// When the next occurrence that has not yet started will fire.
    pub fn next_fire_at(&self, current: &Job, now: Instant) -> Option<Instant> {
        let next = if current.delivery.has_started() {
            self.slot_after(current, now)
        } else {
            Some(current.fire_at())
        };
        next.filter(|_| self.status() == SeriesStatus::Active)
    }

    /// Makes the job for the series' current occurrence.
    pub(super) fn build_occurrence(&self, id: JobId, fire_at: Instant) -> Job {
        let number = self.number;
        let mut request = self.template.clone();
        if number > 1 {
            request.idempotency_key = request.idempotency_key.map(|key| Label(format!("{}:{number}", key.0)));
        }
        let mut job = Job::new(id, self.account.clone(), request, fire_at);
        job.occurrence = Some(Occurrence {
            series: self.id,
            number,
            recurrence: self.recurrence.clone(),
            moved_from: None,
            unknown: UnknownFields::default(),
        });
        job.timer = self.timer.clone();
        job.owner_state = if self.is_paused() { OwnerState::Paused } else { OwnerState::Active };
        job
    }

    /// The slot that would follow `job`. It is after now, so missed slots are not made up. It is also after the job's
    /// planned instant, so a clock that runs behind cannot give the same slot twice.
    fn slot_after(&self, job: &Job, now: Instant) -> Option<Instant> {
        let vacated = job.occurrence().and_then(|occurrence| occurrence.moved_from);
        let after = job.fire_at().max(vacated.unwrap_or(now)).max(now);
        self.recurrence.slot_for(self.number.checked_add(1)?, after)
    }

    /// Moves on from an occurrence that has ended, and returns its successor. If the occurrence was cancelled, or
    /// the rule has no slot left, the series ends instead.
    pub fn advance(&mut self, ended: &Job, id: JobId, now: Instant) -> Option<Job> {
        let Some(slot) = self.slot_after(ended, now).filter(|_| ended.status() != JobStatus::Cancelled)
        else {
            self.end(now);
            return None;
        };
        self.state = SeriesState::Running { current: id, paused: self.is_paused() };
        self.number += 1;
        Some(self.build_occurrence(id, slot))
    }

    /// Pauses, resumes or ends a series that has not ended, and changes its current job to match. A series that is
    /// resumed with no slot left ends.
    pub fn set_status(&mut self, wanted: SeriesStatus, current: &mut Job, now: Instant) {
        match wanted {
            _ if self.current().is_none() => {}
            SeriesStatus::Paused => {
                self.state = SeriesState::Running { current: current.id, paused: true };
                current.owner_state = OwnerState::Paused;
            }
            SeriesStatus::Active => self.resume(current, now),
            SeriesStatus::Ended => self.stop(current, now),
        }
    }

    /// Goes on with the same occurrence: at its own time if that is still ahead, and otherwise at the next slot. An
    /// overdue retry has already had its slot, so it is made now, and leaves the next slot to its successor.
    fn resume(&mut self, current: &mut Job, now: Instant) {
        self.state = SeriesState::Running { current: current.id, paused: false };
        current.owner_state = OwnerState::Active;
        if current.delivery.is_firing() || current.delivery.due().is_none_or(|due| due > now) {
            return;
        }
        if current.delivery.has_started() {
            current.delivery.reschedule(now);
        } else if let Some(slot) = self.recurrence.slot_for(self.number, now) {
            current.reschedule(slot);
        } else {
            self.stop(current, now);
        }
    }

    fn stop(&mut self, current: &mut Job, now: Instant) {
        self.end(now);
        current.withdraw(now);
    }

    /// Every series ends here.
    fn end(&mut self, now: Instant) {
        self.state = SeriesState::Ended { at: now };
    }
}
