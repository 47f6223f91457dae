//! The rules by which a series repeats. An instant at which a rule fires is called a slot.

mod cron;
mod timing;
mod weekly;
mod zone;

use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use cron::Cron;
pub use timing::{Plan, Preview, Repeat, Start, Timing};
pub use weekly::{WallTime, Weekly};
pub use zone::Zone;

use crate::stored::{UnknownFields, is_default};
use crate::time::{DAY, Instant};

/// How far ahead the search for a slot looks. The rarest rule that can fire, a given weekday on 29 February, skips 40 years.
const SEARCH_SPAN: Duration = DAY.saturating_mul(41 * 366);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rule {
    /// Every so many seconds, counted from `from`, so that it never drifts.
    Every {
        seconds: u32,
        from: Instant,
    },
    Weekly(Weekly, Zone),
    Cron(Cron, Zone),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recurrence {
    pub rule: Rule,
    #[serde(default, skip_serializing_if = "is_default")]
    pub end_at: Option<Instant>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub max_occurrences: Option<u32>,
    #[serde(flatten)]
    unknown: UnknownFields,
}

impl Rule {
    /// The first slot strictly after `after`.
    pub fn slot_after(&self, after: Instant) -> Option<Instant> {
        let slot = match self {
            Self::Every { seconds, from } => {
                let step = i64::from(*seconds) * 1000;
                let steps = (after.millis() - from.millis()).checked_div_euclid(step)? + 1;
                Some(Instant::from_millis(from.millis() + steps.max(0) * step))
            }
            Self::Weekly(weekly, zone) => zone.next_wall_time(after, |time| weekly.next(time)),
            Self::Cron(cron, zone) if cron.follows_real_clock() => {
                zone.next_clock_reading(after, after + SEARCH_SPAN, |time| cron.next(time))
            }
            Self::Cron(cron, zone) => zone.next_wall_time(after, |time| cron.next(time)),
        };
        slot.filter(|slot| *slot < Instant::MAX)
    }

    pub fn zone(&self) -> Option<&Zone> {
        match self {
            Self::Every { .. } => None,
            Self::Weekly(_, zone) | Self::Cron(_, zone) => Some(zone),
        }
    }
}

impl Recurrence {
    /// The slot for occurrence `number`, the first after `after`, unless the series ends before it.
    pub fn slot_for(&self, number: u32, after: Instant) -> Option<Instant> {
        let allowed = self.max_occurrences.is_none_or(|max| number <= max);
        self.rule.slot_after(after).filter(|slot| allowed && self.end_at.is_none_or(|end| *slot <= end))
    }
}
