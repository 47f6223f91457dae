//! Giving a running series another request or rule. A series' patch and a timer's put both come here.

use super::schedule::{Plan, Recurrence, Rule, Start, Timing, TimingPatch, Zone};
use super::{Job, JobError, JobRequest, Series};
use crate::id::JobId;
use crate::time::Instant;

/// How the start in a new timing relates to the one that the series was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StartChange {
    /// A patch names none. If the series has not reached its start yet, that still holds.
    NotNamed,
    /// It is the same again, or there is none again.
    Repeated,
    Changed,
}

/// What a series is to be from now on.
pub struct Redefinition {
    /// What later occurrences send.
    pub template: JobRequest,
    /// What the current occurrence sends. It differs from `template` where that occurrence was patched by itself.
    pub current_request: JobRequest,
    pub timing: Timing,
    pub start_change: StartChange,
}

impl Series {
    /// Compares a start with the one that the series was given, as far as the series has recorded that.
    pub fn compare_start(&self, start: Option<Start>) -> StartChange {
        let is_origin_of_grid = matches!((start, &self.recurrence.rule), (Some(Start::At(at)), Rule::Every { from, .. }) if at == *from);
        if start == self.start || is_origin_of_grid { StartChange::Repeated } else { StartChange::Changed }
    }

    /// Whether the series has recorded its start, or that it had none. One from an older release has not.
    pub fn knows_its_start(&self) -> bool {
        self.has_recorded_start
    }

    /// Compares a start with that of a series which has not recorded its own. `was_put_with_it` is what its timer's
    /// fingerprint says. Where even that cannot tell, an interval keeps its grid unless it is to start at a later instant.
    pub fn compare_unrecorded_start(
        &self,
        start: Option<Start>,
        was_put_with_it: Option<bool>,
        now: Instant,
    ) -> StartChange {
        let is_ahead = matches!(start, Some(Start::At(at)) if at > now);
        match was_put_with_it {
            Some(true) => StartChange::Repeated,
            Some(false) if start.is_none() => StartChange::Changed,
            None if matches!(self.recurrence.rule, Rule::Every { .. }) && !is_ahead => StartChange::Repeated,
            _ => self.compare_start(start),
        }
    }

    /// The series' timing with `patch` applied, and what that does to its start.
    pub fn patched_timing(&self, patch: &TimingPatch) -> Result<(Timing, StartChange), JobError> {
        let start_change = patch.start.map_or(StartChange::NotNamed, |start| self.compare_start(Some(start)));
        Ok((patch.apply(&self.recurrence)?, start_change))
    }

    /// Changes the series and its current occurrence, which stays the same job, and returns whether that made any
    /// difference. After an error, neither is usable.
    ///
    /// An occurrence that is owed keeps its time, its identity and its queue, and only its successor follows the new rule. Any
    /// other moves to the first slot of the new rule, unless that has the same slots as the old one.
    pub fn redefine(
        &mut self,
        current: &mut Job,
        new: Redefinition,
        now: Instant,
        default_zone: &Zone,
    ) -> Result<bool, JobError> {
        let Redefinition { template, mut current_request, timing, start_change } = new;
        let old_series = self.clone();
        let old_job = current.clone();
        self.template = template.under_timer(self.timer.as_ref());
        self.change_timing(current, timing, start_change, now, default_zone)?;

        let keeps_key = old_job.is_owed(now) || self.occurrence_key() == old_series.occurrence_key();
        current_request.idempotency_key =
            if keeps_key { current.request.idempotency_key.clone() } else { self.occurrence_key() };
        if old_job.is_owed(now) {
            current_request.queue.clone_from(&current.request.queue);
        }
        current.set_request(current_request, now);
        let has_changed = *self != old_series || *current != old_job;
        if has_changed && current.delivery.has_started() {
            current.retry_with_new_request(now);
        }
        Ok(has_changed)
    }

    /// Returns a new job that takes over the time and the number of `waiting`, an occurrence that has not started.
    pub fn replace_waiting(&mut self, waiting: &Job, id: JobId) -> Job {
        let mut replacement = self.go_on_with(id, waiting.fire_at());
        replacement.occurrence.clone_from(&waiting.occurrence);
        replacement
    }

    fn change_timing(
        &mut self,
        current: &mut Job,
        mut timing: Timing,
        start_change: StartChange,
        now: Instant,
        default_zone: &Zone,
    ) -> Result<(), JobError> {
        timing.check_cron(Some(&self.recurrence))?;
        let start_ahead = self.start_ahead(current, now);
        if start_change == StartChange::NotNamed {
            timing.start = start_ahead.map(Start::At);
        } else {
            self.start = timing.start;
            self.has_recorded_start = true;
        }
        let Plan { mut first, recurrence, starts_at, mut after, .. } =
            timing.plan_without_end(now, default_zone)?;
        let mut new = recurrence.ok_or(JobError::SeriesNeedsRule)?;
        if new.max_occurrences.is_some_and(|max| max < self.number()) {
            return Err(JobError::NoOccurrencesLeft { next_number: self.number() });
        }

        let old = &self.recurrence;
        let keeps_rule = start_change != StartChange::Changed && new.rule.repeats_like(&old.rule);
        let new_slot = if keeps_rule {
            // The old rule has the origin of an interval's grid.
            new.rule = old.rule.clone();
            let used_through = self.planned_after.or(start_ahead.map(Instant::just_before)).unwrap_or(now);
            slot_under_other_dates(current, old, &new, used_through.max(now), now)?
        } else {
            while start_change != StartChange::Changed && self.has_passed_over(first) {
                after = first;
                first = new.first_slot(after, now)?;
            }
            self.starts_at = starts_at;
            self.planned_after = Some(after);
            Some(first)
        };

        if current.is_owed(now) {
            if !keeps_rule {
                current.set_successor_after(Some(after).filter(|after| *after > now));
            }
        } else if let Some(slot) = new_slot {
            new.check_end(slot)?;
            current.set_successor_after(None);
            current.reschedule(slot, now);
        } else if new.end_at != old.end_at {
            new.check_end(current.fire_at())?;
        }
        self.set_recurrence(current, new);
        Ok(())
    }

    /// Whether `instant` is a slot that the series has skipped, or has used ahead of its time.
    fn has_passed_over(&self, instant: Instant) -> bool {
        self.planned_after.is_some_and(|through| instant <= through)
            && self.recurrence.slot_after(instant.just_before()) == Some(instant)
    }

    fn set_recurrence(&mut self, current: &mut Job, new: Recurrence) {
        self.recurrence.replace_with(new);
        if let Some(occurrence) = &mut current.occurrence {
            occurrence.recurrence = self.recurrence.clone();
        }
    }

    /// The series' start, if that is still to come. Where an older release did not record it, it shows in the grid of
    /// an interval, or in an occurrence that has passed over earlier slots.
    fn start_ahead(&self, current: &Job, now: Instant) -> Option<Instant> {
        let start = match self.recurrence.rule {
            Rule::Every { from, .. } => Some(from),
            _ if self.planned_after.is_some() => self.starts_at,
            _ => {
                let next_slot = self.recurrence.slot_after(now);
                Some(current.fire_at())
                    .filter(|at| !current.was_moved() && next_slot.is_some_and(|slot| slot < *at))
            }
        };
        start.filter(|start| *start > now)
    }
}

/// Where an occurrence goes when only the excluded dates of its rule change: off a date that has become excluded, or to
/// an earlier slot that has become free. A time that a caller chose for it stays, unless its date has become excluded.
fn slot_under_other_dates(
    current: &Job,
    old: &Recurrence,
    new: &Recurrence,
    after: Instant,
    now: Instant,
) -> Result<Option<Instant>, JobError> {
    if new.excluded_dates == old.excluded_dates {
        return Ok(None);
    }
    let planned = current.fire_at();
    let slot = new.first_slot(after, now)?;
    let is_now_excluded = new.excludes(planned) && !old.excludes(planned);
    Ok(Some(slot).filter(|slot| is_now_excluded || (*slot < planned && !current.was_moved())))
}

impl Job {
    fn was_moved(&self) -> bool {
        self.occurrence().is_some_and(|occurrence| occurrence.successor_after.is_some())
    }

    /// Makes sure that a job which has started gets another attempt, and gets it as soon as it can.
    fn retry_with_new_request(&mut self, now: Instant) {
        // A call that is under way has the old request, so it is not the attempt that the new one is promised.
        let spent = self.delivery.attempt_count() + u32::from(self.delivery.is_firing());
        self.request.max_retries = self.request.max_retries.max(spent + 1);
        self.delivery.note_new_request(now.max(self.fire_at()));
    }

    fn set_successor_after(&mut self, instant: Option<Instant>) {
        if let Some(occurrence) = &mut self.occurrence {
            occurrence.successor_after = instant;
        }
    }
}
