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

    /// Whether the series has recorded its start. One from an older release has not.
    pub fn knows_its_start(&self) -> bool {
        self.start.is_some()
    }

    /// The series' timing with `patch` applied, and what that does to its start.
    pub fn patched_timing(&self, patch: &TimingPatch) -> Result<(Timing, StartChange), JobError> {
        let start_change = patch.start.map_or(StartChange::NotNamed, |start| self.compare_start(Some(start)));
        Ok((patch.apply(&self.recurrence)?, start_change))
    }

    /// Changes the series and its current occurrence, which stays the same job. After an error, neither is usable.
    ///
    /// An occurrence that is owed keeps its time and its identity, and only its successor follows the new rule. Any
    /// other moves to the first slot of the new rule, unless that has the same slots as the old one.
    pub fn redefine(
        &mut self,
        current: &mut Job,
        new: Redefinition,
        now: Instant,
        default_zone: &Zone,
    ) -> Result<(), JobError> {
        let Redefinition { template, mut current_request, timing, start_change } = new;
        let is_owed = current.is_owed(now);
        let old_key = self.occurrence_key();
        self.template = template.under_timer(self.timer.as_ref());
        self.change_timing(current, timing, start_change, now, default_zone)?;

        let keeps_key = is_owed || self.occurrence_key() == old_key;
        current_request.idempotency_key =
            if keeps_key { current.request.idempotency_key.clone() } else { self.occurrence_key() };
        // The call that is under way has the old request, so it is not the attempt that the new one is promised.
        let spent = current.delivery.attempt_count() + u32::from(current.delivery.is_firing());
        if spent > 0 {
            current_request.max_retries = current_request.max_retries.max(spent + 1);
        }
        current.set_request(current_request);
        if current.delivery.has_started() && !current.is_paused() {
            current.run_now(now);
        }
        Ok(())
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
        }
        let Plan { first, recurrence, starts_at, after, .. } = timing.plan_without_end(now, default_zone)?;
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
            let has_other_slots = new.excluded_dates != old.excluded_dates;
            has_other_slots.then(|| new.first_slot(used_through.max(now), now)).transpose()?
        } else {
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
            current.reschedule(slot);
        } else if new.end_at != old.end_at {
            new.check_end(current.fire_at())?;
        }
        self.set_recurrence(current, new);
        Ok(())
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
                let was_moved = current.occurrence().is_some_and(|it| it.successor_after.is_some());
                let next_slot = self.recurrence.slot_after(now);
                Some(current.fire_at()).filter(|at| !was_moved && next_slot.is_some_and(|slot| slot < *at))
            }
        };
        start.filter(|start| *start > now)
    }
}

impl Job {
    fn set_successor_after(&mut self, instant: Option<Instant>) {
        if let Some(occurrence) = &mut self.occurrence {
            occurrence.successor_after = instant;
        }
    }
}
