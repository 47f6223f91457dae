//! Changes to the timing of a series.

use std::collections::BTreeSet;

use super::{Cron, Date, Recurrence, Repeat, Rule, Start, Timing, WallTime, Weekly, Zone};
use crate::jobs::JobError;
use crate::time::Instant;

/// A timing field that a series may be without.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScheduleField {
    DaysOfWeek,
    Zone,
    ExcludedDates,
    EndAt,
    MaxOccurrences,
}

/// One of the three rules, without the fields that go with it.
#[derive(Clone)]
pub enum NewRule {
    Every(u32),
    Times(BTreeSet<WallTime>),
    Cron(Cron),
}

impl NewRule {
    /// Adds the fields that the rule has a use for. There is no result for a cron expression without a zone.
    pub fn into_repeat(self, days_of_week: BTreeSet<u32>, zone: Option<Zone>) -> Option<Repeat> {
        Some(match self {
            Self::Every(seconds) => Repeat::Every(seconds),
            Self::Times(times) => Repeat::Weekly(Weekly::new(times, days_of_week), zone),
            Self::Cron(cron) => Repeat::Cron(cron, zone?),
        })
    }
}

/// `None` leaves a field as it is.
pub struct TimingPatch {
    pub start: Option<Start>,
    pub rule: Option<NewRule>,
    pub days_of_week: Option<BTreeSet<u32>>,
    pub zone: Option<Zone>,
    pub excluded_dates: Option<BTreeSet<Date>>,
    pub end_at: Option<Instant>,
    pub max_occurrences: Option<u32>,
    pub clear: Vec<ScheduleField>,
}

impl TimingPatch {
    /// Returns the timing of `stored` with these changes, and with only the start that they name. A stored field
    /// that the new rule has no use for is dropped. One that was given is refused.
    pub(crate) fn apply(&self, stored: &Recurrence) -> Result<Timing, JobError> {
        let (stored_rule, stored_days) = match &stored.rule {
            Rule::Every { seconds, .. } => (NewRule::Every(*seconds), None),
            Rule::Weekly(weekly, _) => (NewRule::Times(weekly.times.clone()), Some(&weekly.days)),
            Rule::Cron(cron, _) => (NewRule::Cron(cron.clone()), None),
        };
        let rule = self.rule.clone().unwrap_or(stored_rule);
        self.check_fits(&rule)?;

        let zone = self.merge(ScheduleField::Zone, &self.zone, stored.rule.zone());
        let days = self.merge(ScheduleField::DaysOfWeek, &self.days_of_week, stored_days);
        let stored_dates = Some(&stored.excluded_dates).filter(|_| !matches!(rule, NewRule::Every(_)));
        let excluded_dates = self.merge(ScheduleField::ExcludedDates, &self.excluded_dates, stored_dates);
        let repeat = rule.into_repeat(days.unwrap_or_default(), zone).ok_or(JobError::CronNeedsZone)?;
        Ok(Timing {
            start: self.start,
            repeat: Some(repeat),
            end_at: self.merge(ScheduleField::EndAt, &self.end_at, stored.end_at.as_ref()),
            max_occurrences: self.merge(
                ScheduleField::MaxOccurrences,
                &self.max_occurrences,
                stored.max_occurrences.as_ref(),
            ),
            excluded_dates: excluded_dates.unwrap_or_default(),
        })
    }

    fn merge<T: Clone>(&self, field: ScheduleField, given: &Option<T>, stored: Option<&T>) -> Option<T> {
        given.as_ref().or(stored.filter(|_| !self.clear.contains(&field))).cloned()
    }

    fn check_fits(&self, rule: &NewRule) -> Result<(), JobError> {
        let has_days = self.days_of_week.as_ref().is_some_and(|days| !days.is_empty());
        let has_dates = self.excluded_dates.as_ref().is_some_and(|dates| !dates.is_empty());
        match rule {
            NewRule::Every(_) | NewRule::Cron(_) if has_days => Err(JobError::DaysNeedTimes),
            NewRule::Every(_) if self.zone.is_some() => Err(JobError::ZoneNeedsCalendar),
            NewRule::Every(_) if has_dates => Err(JobError::DatesNeedCalendar),
            _ => Ok(()),
        }
    }
}
