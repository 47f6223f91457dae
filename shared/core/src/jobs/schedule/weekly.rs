//! A rule that fires at given wall-clock times, on given days of the week.

use std::collections::BTreeSet;
use std::fmt;

use jiff::civil::{DateTime, Time};
use serde::{Deserialize, Serialize};

use crate::stored::{UnknownFields, stored_as_text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct WallTime(Time);

impl WallTime {
    pub fn parse(text: &str) -> Result<Self, String> {
        let time = ["%H:%M", "%H:%M:00"].iter().find_map(|format| Time::strptime(format, text.trim()).ok());
        // `9:5` could be five past or ten to.
        let two_digit_minutes = text.trim().split(':').nth(1).is_some_and(|minutes| minutes.len() == 2);
        time.filter(|_| two_digit_minutes)
            .map(Self)
            .ok_or_else(|| "must be a 24-hour time in whole minutes, from 00:00 to 23:59".to_owned())
    }

    fn from_stored(text: &str) -> Option<Self> {
        Time::strptime("%H:%M", text).ok().map(Self)
    }
}

impl fmt::Display for WallTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:02}:{:02}", self.0.hour(), self.0.minute())
    }
}

stored_as_text!(WallTime);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Weekly {
    pub times: BTreeSet<WallTime>,
    /// 0 is Sunday. Empty means every day.
    pub days: BTreeSet<u32>,
    #[serde(flatten)]
    unknown: UnknownFields,
}

impl Weekly {
    pub fn new(times: BTreeSet<WallTime>, days: BTreeSet<u32>) -> Self {
        Self { times, days, unknown: UnknownFields::default() }
    }

    pub(super) fn next(&self, after: DateTime) -> Option<DateTime> {
        std::iter::successors(Some(after.date()), |date| date.tomorrow().ok())
            .take(8)
            .filter(|date| {
                let day = date.weekday().to_sunday_zero_offset().unsigned_abs();
                self.days.is_empty() || self.days.contains(&day.into())
            })
            .flat_map(|date| self.times.iter().map(move |time| date.to_datetime(time.0)))
            .find(|wall| *wall > after)
    }
}
