//! When a caller wants a job to fire, and the plan that follows from that.

use std::time::Duration;

use super::{Cron, Recurrence, Rule, Weekly, Zone};
use crate::jobs::{JobError, RuleKind};
use crate::stored::UnknownFields;
use crate::time::{FURTHEST_AHEAD, Instant};

#[derive(Clone, Copy, Debug, PartialEq)]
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
}

#[derive(Clone, Debug)]
pub struct Plan {
    pub first: Instant,
    pub recurrence: Option<Recurrence>,
}

/// The instants at which a job would fire, and the zone to show them in.
pub struct Preview {
    pub instants: Vec<Instant>,
    pub zone: Zone,
}

impl Timing {
    pub(crate) fn plan(&self, now: Instant, default_zone: &Zone) -> Result<Plan, JobError> {
        self.plan_from(self.start.map(|start| start.resolve(now)).transpose()?, now, default_zone)
    }

    fn plan_from(&self, start: Option<Instant>, now: Instant, default_zone: &Zone) -> Result<Plan, JobError> {
        let from = start.unwrap_or(now);
        let (kind, rule) = match self.repeat.clone() {
            None => return Ok(Plan { first: from, recurrence: None }),
            Some(Repeat::Every(seconds)) => (RuleKind::Interval, Rule::Every { seconds, from }),
            Some(Repeat::Weekly(weekly, zone)) => {
                (RuleKind::Weekly, Rule::Weekly(weekly, zone.unwrap_or_else(|| default_zone.clone())))
            }
            Some(Repeat::Cron(cron, zone)) => (RuleKind::Cron, Rule::Cron(cron, zone)),
        };
        let may_fire_at_start = start.is_some() || kind == RuleKind::Interval;
        let after = from - Duration::from_millis(may_fire_at_start.into());
        let first = rule.slot_after(after).ok_or(JobError::NeverFires(kind))?;
        if first > now + FURTHEST_AHEAD {
            return Err(JobError::FirstOccurrenceTooFarAhead { rule: kind, first });
        }
        if self.end_at.is_some_and(|end| end < first) {
            return Err(JobError::EndBeforeFirstOccurrence { first });
        }
        let recurrence = Recurrence {
            rule,
            end_at: self.end_at,
            max_occurrences: self.max_occurrences,
            unknown: UnknownFields::default(),
        };
        Ok(Plan { first, recurrence: Some(recurrence) })
    }

    /// The first `count` instants. Here a start in the past is taken as it is, so that any period can be looked at.
    pub fn preview(&self, count: usize, now: Instant, default_zone: &Zone) -> Result<Preview, JobError> {
        let Plan { first, recurrence } = match self.start {
            Some(Start::At(past)) if past < now => self.plan_from(Some(past), now, default_zone)?,
            _ => self.plan(now, default_zone)?,
        };
        let zone =
            recurrence.as_ref().and_then(|recurrence| recurrence.rule.zone()).cloned().unwrap_or(Zone::UTC);
        let next = |(number, at): &(u32, Instant)| {
            Some((number + 1, recurrence.as_ref()?.slot_for(number + 1, *at)?))
        };
        let instants = std::iter::successors(Some((1, first)), next).take(count).map(|(_, at)| at).collect();
        Ok(Preview { instants, zone })
    }
}
