//! When a job fires, and how it repeats.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::Timestamp;
use crate::fields::{Fields, setters, texts};

/// The rule of a series.
#[derive(Clone, Debug)]
pub struct Recurrence(pub(crate) Fields);

impl Recurrence {
    /// On a fixed grid from the first occurrence. At least a minute, in whole seconds.
    pub fn every(interval: Duration) -> Self {
        Self(Fields::one("recurrenceSeconds", interval.as_secs_f64()))
    }

    /// By a five-field expression, in an IANA time zone.
    pub fn cron(expression: impl Into<String>, time_zone: impl Into<String>) -> Self {
        Self(Fields::one("cron", expression.into())).time_zone(time_zone)
    }

    /// At wall-clock times such as `"09:30"`, every day unless [`days_of_week`](Self::days_of_week) is given.
    pub fn times(times: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self(Fields::one("scheduleTimes", texts(times)))
    }

    setters! {
        /// With [`times`](Self::times): 0 (Sunday) to 6.
        days_of_week(days: impl IntoIterator<Item = u8>) "scheduleDaysOfWeek" = Vec::from_iter(days);
        /// With [`times`](Self::times): an IANA name. Default: the deployment's.
        time_zone(name: impl Into<String>) "timeZone" = name.into();
        /// No occurrence is planned after this.
        end_at(instant: impl Into<Timestamp>) "endAtUtc" = instant.into();
        max_occurrences(count: u32) "maxOccurrences" = count;
    }
}

/// The setters for when a job fires, or a series starts.
macro_rules! start_setters {
    () => {
        setters! {
            /// Fires this long from now.
            delay(delay: Duration) "delaySeconds" = delay.as_secs_f64();
            /// Fires at this instant, which wins over a delay.
            at(instant: impl Into<Timestamp>) "fireAtUtc" = instant.into();
        }
    };
}
pub(crate) use start_setters;

/// A question about when a rule would fire. Its start may be in the past.
#[derive(Clone, Debug)]
pub struct Preview(pub(crate) Fields);

impl Preview {
    pub fn new(rule: Recurrence) -> Self {
        Self(rule.0)
    }

    start_setters!();
    setters! {
        /// Default 10, and at most 100.
        count(count: u32) "count" = count;
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Occurrence {
    pub fire_at_utc: Timestamp,
    /// The same instant on the clocks of the rule's zone, with their offset.
    pub local: String,
}

/// A series' rule, as it reads back. All `None` for a one-shot job.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Schedule {
    pub recurrence_seconds: Option<u32>,
    pub schedule_times: Option<Vec<String>>,
    pub schedule_days_of_week: Option<Vec<u8>>,
    pub cron: Option<String>,
    pub time_zone: Option<String>,
    /// Dates like `2027-12-25`, in the rule's zone, that have no occurrence.
    pub exclude_dates: Option<Vec<String>>,
    pub end_at_utc: Option<Timestamp>,
    pub max_occurrences: Option<u32>,
}
