//! Series: a rule, a request to repeat, and the one occurrence that is current.

use serde::{Deserialize, Serialize};

use super::job::OwnerState;
use super::schedule::{Plan, Recurrence, Start};
use super::{Job, JobRequest, JobStatus, Occurrence};
use crate::id::{AccountId, JobId, Label, SeriesId, TimerKey};
use crate::retention::Retention;
use crate::stored::{Format, UnknownFields, is_default};
use crate::time::Instant;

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
    /// False for a series that an older release wrote, which has none of the next three fields.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) has_recorded_start: bool,
    /// The start as the caller gave it, by which a later request is known to repeat it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) start: Option<Start>,
    /// The instant that the start meant.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) starts_at: Option<Instant>,
    /// The slots up to this instant are used, skipped or before the start. The current occurrence has the next.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) planned_after: Option<Instant>,
    /// It is set when the series ends.
    #[serde(rename = "retention_days", default, skip_serializing_if = "is_default")]
    pub retention: Retention,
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
        plan: &Plan,
    ) -> Self {
        Self {
            id,
            account,
            template,
            recurrence,
            timer,
            state: SeriesState::Running { current: first, paused: false },
            number: 1,
            has_recorded_start: true,
            start: plan.start,
            starts_at: plan.starts_at,
            planned_after: Some(plan.after),
            retention: Retention::default(),
            unknown: UnknownFields::default(),
        }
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

    /// The oldest format that can handle it.
    pub fn format(&self) -> Format {
        self.recurrence.format().max(self.template.format()).max(self.retention.format())
    }

    pub fn retained_until(&self) -> Option<Instant> {
        match self.state {
            SeriesState::Running { .. } => None,
            SeriesState::Ended { at } => Some(at + self.retention.duration()),
        }
    }

    /// When the next occurrence that has not yet started will fire.
    pub fn next_fire_at(&self, current: &Job, now: Instant) -> Option<Instant> {
        let next = if current.delivery.has_started() {
            self.recurrence.slot_for(self.number.saturating_add(1), used_through(current, now))
        } else {
            Some(current.fire_at())
        };
        next.filter(|_| self.status() == SeriesStatus::Active)
    }

    /// Makes the job for the series' current occurrence.
    pub(super) fn build_occurrence(&self, id: JobId, fire_at: Instant) -> Job {
        let mut request = self.template.clone();
        request.idempotency_key = self.occurrence_key();
        let mut job = Job::new(id, self.account.clone(), request, fire_at);
        job.occurrence = Some(Occurrence {
            series: self.id,
            number: self.number,
            recurrence: self.recurrence.clone(),
            successor_after: None,
            unknown: UnknownFields::default(),
        });
        job.timer = self.timer.clone();
        job.owner_state = if self.is_paused() { OwnerState::Paused } else { OwnerState::Active };
        job
    }

    /// The idempotency key of the current occurrence: `K` for the first, then `K:2` and so on.
    pub(super) fn occurrence_key(&self) -> Option<Label> {
        let key = self.template.idempotency_key.as_ref()?;
        Some(if self.number > 1 { Label(format!("{}:{}", key.0, self.number)) } else { key.clone() })
    }

    /// Makes the job `id` the current occurrence, under the series' present number.
    pub(super) fn go_on_with(&mut self, id: JobId, fire_at: Instant) -> Job {
        self.state = SeriesState::Running { current: id, paused: self.is_paused() };
        self.build_occurrence(id, fire_at)
    }

    /// Plans occurrence `number` for the first slot after `after`. If there is none, the series ends instead.
    fn go_on_after(&mut self, after: Instant, number: u32, id: JobId, now: Instant) -> Option<Job> {
        let Some(slot) = self.recurrence.slot_for(number, after) else {
            self.end(now);
            return None;
        };
        self.number = number;
        self.planned_after = Some(after);
        Some(self.go_on_with(id, slot))
    }

    /// Moves on from an occurrence that has ended, and returns its successor. If the occurrence was cancelled, or
    /// the rule has no slot left, the series ends instead.
    pub fn advance(&mut self, ended: &Job, id: JobId, now: Instant) -> Option<Job> {
        if ended.status() == JobStatus::Cancelled {
            self.end(now);
            return None;
        }
        self.go_on_after(used_through(ended, now), self.number.saturating_add(1), id, now)
    }

    /// Cancels `current`, which has not started, and returns the job that takes over its number at the next slot.
    /// If the rule has no slot left, the series ends instead.
    pub fn skip(&mut self, current: &mut Job, id: JobId, now: Instant) -> Option<Job> {
        current.withdraw(now);
        self.go_on_after(used_through(current, now), self.number, id, now)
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
            current.reschedule(slot, now);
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

/// The instant that the slot after `job` must be later than. It is not before now, so missed slots are not made up.
/// Nor is it before the job's planned instant, so a clock that runs behind cannot give the same slot twice.
fn used_through(job: &Job, now: Instant) -> Instant {
    let successor_after = job.occurrence().and_then(|occurrence| occurrence.successor_after);
    job.fire_at().max(successor_after.unwrap_or(now)).max(now)
}
