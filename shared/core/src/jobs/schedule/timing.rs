//! When a caller wants a job to fire, and the plan that follows from that.

use std::collections::BTreeSet;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Cron, Date, Recurrence, Rule, Weekly, Zone};
use crate::jobs::JobError;
use crate::stored::UnknownFields;
use crate::time::{FURTHEST_AHEAD, Instant};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Start {
    At(Instant),
    After(Duration),
}

impl Start {
    /// The instant that it means. One in the past means now.
    pub(crate) fn resolve(self, now: Instant) -> Result<Instant, JobError> {
        match self {
            Self::At(at) if at > now + FURTHEST_AHEAD => Err(JobError::StartTooFarAhead),
            Self::At(at) => Ok(at.max(now)),
            Self::After(delay) => Ok(now + delay),
        }
    }
}

/// A rule as a caller gives it, before it is tied to a start or to the deployment's time zone.
#[derive(Clone, Debug)]
pub enum Repeat {
    /// Every so many seconds.
    Every(u32),
    Weekly(Weekly, Option<Zone>),
    Cron(Cron, Zone),
}

#[derive(Clone, Debug)]
pub struct Timing {
    pub start: Option<Start>,
    pub repeat: Option<Repeat>,
    pub end_at: Option<Instant>,
    pub max_occurrences: Option<u32>,
    pub excluded_dates: BTreeSet<Date>,
}

#[derive(Clone, Debug)]
pub struct Plan {
    pub first: Instant,
    pub recurrence: Option<Recurrence>,
    /// The start that the caller gave, and the instant that it meant.
    pub(crate) start: Option<Start>,
    pub(crate) starts_at: Option<Instant>,
    /// `first` is the first slot after this.
    pub(crate) after: Instant,
}

/// The instants at which a job would fire, and the zone to show them in.
pub struct Preview {
    pub instants: Vec<Instant>,
    pub zone: Zone,
    /// The rule in words.
    pub description: String,
}

impl Timing {
    /// Refuses a cron expression that only an earlier release accepted, unless it is the one in `stored`.
    pub fn check_cron(&self, stored: Option<&Recurrence>) -> Result<(), JobError> {
        match (&self.repeat, stored.map(|stored| &stored.rule)) {
            (Some(Repeat::Cron(cron, _)), Some(Rule::Cron(stored, _))) if cron == stored => Ok(()),
            (Some(Repeat::Cron(cron, _)), _) => cron.check_as_new().map_err(JobError::CronRefused),
            _ => Ok(()),
        }
    }

    pub(crate) fn plan(&self, now: Instant, default_zone: &Zone) -> Result<Plan, JobError> {
        self.plan_without_end(now, default_zone)?.check_end()
    }

    /// Like [`Timing::plan`], but the first slot may be after the end of the series.
    pub(crate) fn plan_without_end(&self, now: Instant, default_zone: &Zone) -> Result<Plan, JobError> {
        self.plan_from(self.start.map(|start| start.resolve(now)).transpose()?, now, default_zone)
    }

    fn plan_from(
        &self,
        starts_at: Option<Instant>,
        now: Instant,
        default_zone: &Zone,
    ) -> Result<Plan, JobError> {
        let from = starts_at.unwrap_or(now);
        let recurrence = self.repeat.clone().map(|repeat| Recurrence {
            rule: match repeat {
                Repeat::Every(seconds) => Rule::Every { seconds, from },
                Repeat::Weekly(weekly, zone) => {
                    Rule::Weekly(weekly, zone.unwrap_or_else(|| default_zone.clone()))
                }
                Repeat::Cron(cron, zone) => Rule::Cron(cron, zone),
            },
            end_at: self.end_at,
            max_occurrences: self.max_occurrences,
            excluded_dates: self.excluded_dates.clone(),
            unknown: UnknownFields::default(),
        });
        let may_fire_at_start = starts_at.is_some() || matches!(self.repeat, Some(Repeat::Every(_)));
        let after = if may_fire_at_start { from.just_before() } else { from };
        let first = recurrence.as_ref().map_or(Ok(from), |recurrence| recurrence.first_slot(after, now))?;
        Ok(Plan { first, recurrence, start: self.start, starts_at, after })
    }

    /// The first `count` instants. Here a start in the past is taken as it is, so that any period can be looked at.
    pub fn preview(&self, count: usize, now: Instant, default_zone: &Zone) -> Result<Preview, JobError> {
        self.check_cron(None)?;
        let Plan { first, recurrence, .. } = match self.start {
            Some(Start::At(past)) if past < now => {
                self.plan_from(Some(past), now, default_zone)?.check_end()?
            }
            _ => self.plan(now, default_zone)?,
        };
        let zone =
            recurrence.as_ref().and_then(|recurrence| recurrence.rule.zone()).cloned().unwrap_or(Zone::UTC);
        let next = |(number, at): &(u32, Instant)| {
            Some((number + 1, recurrence.as_ref()?.slot_for(number + 1, *at)?))
        };
        let instants = std::iter::successors(Some((1, first)), next).take(count).map(|(_, at)| at).collect();
        let description = recurrence.map_or_else(|| "Once.".to_owned(), |recurrence| recurrence.describe());
        Ok(Preview { instants, zone, description })
    }
}

impl Plan {
    fn check_end(self) -> Result<Self, JobError> {
        self.recurrence.as_ref().map_or(Ok(()), |recurrence| recurrence.check_end(self.first))?;
        Ok(self)
    }
}
