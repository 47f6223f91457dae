//! Instants, as they are read from callers, stored and written back.

use std::fmt;
use std::ops::{Add, Sub};
use std::time::Duration;

use jiff::Timestamp;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;
use serde::{Deserialize, Serialize};

pub const SECOND: Duration = Duration::from_secs(1);
pub const MINUTE: Duration = Duration::from_secs(60);
pub const HOUR: Duration = Duration::from_secs(3600);
pub const DAY: Duration = Duration::from_secs(86_400);
/// How long finished jobs and events are kept, unless a policy says otherwise.
pub const RETENTION: Duration = Duration::from_secs(30 * 86_400);
/// How far ahead a job may be planned: ten years, with as many leap days as ten years can hold.
pub const FURTHEST_AHEAD: Duration = Duration::from_secs(3653 * 86_400);

/// An instant, to the millisecond, between the years 1 and 9999.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Instant(i64);

/// An instant to the microsecond: what clocks give, and what an event keeps as the time that it occurred.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PreciseInstant(i64);

impl Instant {
    pub const MIN: Self = Self(-62_135_596_800_000);
    pub const MAX: Self = Self(253_402_128_000_000);

    pub fn from_millis(millis: i64) -> Self {
        Self(millis.clamp(Self::MIN.0, Self::MAX.0))
    }

    pub fn millis(self) -> i64 {
        self.0
    }

    pub fn seconds(self) -> i64 {
        self.0.div_euclid(1000)
    }

    /// The time since `earlier`, or zero if that is in fact later.
    pub fn since(self, earlier: Self) -> Duration {
        Duration::from_millis(u64::try_from(self.0 - earlier.0).unwrap_or(0))
    }

    /// The millisecond before. What is strictly after that includes this instant.
    pub fn just_before(self) -> Self {
        Self::from_millis(self.0 - 1)
    }

    /// The millisecond after. What is strictly before that includes this instant.
    pub fn just_after(self) -> Self {
        Self::from_millis(self.0 + 1)
    }

    /// The start of the hour or the day, in UTC, that it falls in. `unit` must not be zero.
    pub fn round_down_to(self, unit: Duration) -> Self {
        Self::from_millis(self.0 - self.0.rem_euclid(millis(unit)))
    }

    pub fn precise(self) -> PreciseInstant {
        PreciseInstant(self.0 * 1000)
    }

    /// Fixed-width text that sorts as the instants do.
    pub fn sort_key(self) -> String {
        format!("{:013x}", self.0 - Self::MIN.0)
    }

    pub(crate) fn timestamp(self) -> Timestamp {
        self.precise().timestamp()
    }
}

impl PreciseInstant {
    pub fn from_micros(micros: i64) -> Self {
        Self(micros.clamp(Instant::MIN.0 * 1000, Instant::MAX.0 * 1000))
    }

    pub fn micros(self) -> i64 {
        self.0
    }

    pub fn instant(self) -> Instant {
        Instant(self.0.div_euclid(1000))
    }

    /// The time since `earlier`, or zero if that is in fact later.
    pub fn since(self, earlier: Self) -> Duration {
        Duration::from_micros(u64::try_from(self.0 - earlier.0).unwrap_or(0))
    }

    /// Fixed-width text that sorts as the instants do.
    pub fn sort_key(self) -> String {
        format!("{:015x}", self.0 - Instant::MIN.0 * 1000)
    }

    fn timestamp(self) -> Timestamp {
        Timestamp::from_microsecond(self.0).unwrap_or(Timestamp::MAX)
    }

    /// Reads a date and time with any offset; none means UTC.
    pub fn parse(text: &str) -> Result<Self, String> {
        const EXAMPLE: &str = "write it like 2027-06-01T09:10:00Z or 2027-06-01T09:10:00+02:00";
        let pieces = Pieces::parse(text.trim()).map_err(|_| format!("is not a date and time; {EXAMPLE}"))?;
        let time = pieces.time().ok_or(format!("is a date with no time; {EXAMPLE}"))?;
        let offset = match (pieces.to_numeric_offset(), pieces.time_zone_annotation()) {
            (Some(offset), _) => offset,
            (None, None) => Offset::UTC,
            (None, Some(_)) => return Err(format!("names a time zone but no offset; {EXAMPLE}")),
        };
        // jiff stops a day short of the end of 9999, which .NET callers send to mean "never".
        let edge = if pieces.date().year() > 0 { Timestamp::MAX } else { Timestamp::MIN };
        let timestamp = offset.to_timestamp(pieces.date().to_datetime(time)).unwrap_or(edge);
        Ok(Self::from_micros(timestamp.as_microsecond()))
    }
}

/// The instants from `from` until before `to`. Either end may be open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub from: Option<Instant>,
    pub to: Option<Instant>,
}

impl Span {
    pub fn contains(self, instant: Instant) -> bool {
        self.from.is_none_or(|from| from <= instant) && self.to.is_none_or(|to| instant < to)
    }

    /// The part of it that lies before `end`.
    pub fn before(self, end: Instant) -> Self {
        Self { to: Some(self.to.map_or(end, |to| to.min(end))), ..self }
    }
}

impl From<Timestamp> for Instant {
    fn from(timestamp: Timestamp) -> Self {
        Self::from_millis(timestamp.as_millisecond())
    }
}

/// A duration in whole milliseconds.
pub fn millis(duration: Duration) -> i64 {
    i64::try_from(duration.as_millis()).unwrap_or(i64::MAX)
}

impl Add<Duration> for Instant {
    type Output = Self;
    fn add(self, duration: Duration) -> Self {
        Self::from_millis(self.0.saturating_add(millis(duration)))
    }
}

impl Sub<Duration> for Instant {
    type Output = Self;
    fn sub(self, duration: Duration) -> Self {
        Self::from_millis(self.0.saturating_sub(millis(duration)))
    }
}

impl Add<Duration> for PreciseInstant {
    type Output = Self;
    fn add(self, duration: Duration) -> Self {
        Self::from_micros(self.0.saturating_add(i64::try_from(duration.as_micros()).unwrap_or(i64::MAX)))
    }
}

impl fmt::Display for PreciseInstant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = match self.0 {
            micros if micros % 1_000_000 == 0 => 0,
            micros if micros % 1000 == 0 => 3,
            _ => 6,
        };
        write!(f, "{:.digits$}", self.timestamp())
    }
}

impl fmt::Display for Instant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.precise().fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::at;

    #[test]
    fn instants_are_read_however_they_are_written() {
        for (text, expected) in [
            ("2027-06-01T09:10:00Z", "2027-06-01T09:10:00Z"),
            ("2027-06-01t09:10z", "2027-06-01T09:10:00Z"),
            (" 2027-06-01 09:10 ", "2027-06-01T09:10:00Z"),
            ("2027-06-01T09:10:00+05:30", "2027-06-01T03:40:00Z"),
            ("2027-06-01T09:10:00-0800", "2027-06-01T17:10:00Z"),
            ("2027-06-01T09:10:00.5Z", "2027-06-01T09:10:00.500Z"),
            ("2027-06-01T09:10:00.123456789Z", "2027-06-01T09:10:00.123Z"),
            ("2027-06-01T09:10:00+02:00[Europe/Rome]", "2027-06-01T07:10:00Z"),
            ("0001-01-01T00:00:00", "0001-01-01T00:00:00Z"),
            ("9999-12-31T23:59:59.9999999", "9999-12-30T00:00:00Z"),
        ] {
            assert_eq!(at(text).to_string(), expected, "{text}");
        }
    }

    #[test]
    fn what_is_not_an_instant_is_refused_with_the_cause() {
        for (text, cause) in [
            ("2027-06-01", "no time"),
            ("01/02/2027 10:00", "not a date"),
            ("2027-02-30T10:00:00Z", "not a date"),
            ("2027-06-01T09:10:00[Europe/Rome]", "no offset"),
            ("", "not a date"),
        ] {
            assert!(PreciseInstant::parse(text).unwrap_err().contains(cause), "{text}");
        }
    }

    #[test]
    fn precise_instants_keep_six_digits() {
        let precise = PreciseInstant::parse("2026-08-28T07:00:00.123456789Z").unwrap();
        assert_eq!(precise.to_string(), "2026-08-28T07:00:00.123456Z");
    }

    #[test]
    fn sort_keys_sort_as_instants_do() {
        let instants = [Instant::MIN, at("1969-12-31T23:59Z"), at("2027-01-01T00:00Z"), Instant::MAX];
        assert!(instants.map(Instant::sort_key).is_sorted());
        assert!(instants.map(|instant| instant.precise().sort_key()).is_sorted());
    }
}
