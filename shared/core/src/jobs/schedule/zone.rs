//! Time zones, and what a change of the clocks does to a calendar rule.

use std::fmt;
use std::sync::LazyLock;
use std::time::Duration;

use jiff::SignedDuration;
use jiff::civil::DateTime;
use jiff::tz::{AmbiguousOffset, TimeZone, TimeZoneDatabase};

use super::Date;
use crate::shorten;
use crate::stored::stored_as_text;
use crate::time::Instant;

/// The bundled database, never the host's, so that every worker agrees.
static DATABASE: LazyLock<TimeZoneDatabase> = LazyLock::new(TimeZoneDatabase::bundled);

#[derive(Clone, Debug, PartialEq)]
pub struct Zone(TimeZone);

impl Zone {
    pub const UTC: Self = Self(TimeZone::UTC);

    pub fn parse(name: &str) -> Result<Self, String> {
        Self::from_stored(name.trim())
            .ok_or_else(|| format!("is `{}`, which is not an IANA zone name like Europe/Rome", shorten(name)))
    }

    fn from_stored(name: &str) -> Option<Self> {
        DATABASE.get(name).ok().filter(|zone| !zone.is_unknown()).map(Self)
    }

    /// The instant as this zone's clocks show it, with their offset.
    pub fn local(&self, instant: Instant) -> String {
        instant.timestamp().display_with_offset(self.0.to_offset(instant.timestamp())).to_string()
    }

    pub(super) fn date(&self, instant: Instant) -> Date {
        Date(self.0.to_datetime(instant.timestamp()).date())
    }

    /// The last millisecond of the day that `instant` is in. It is never before `instant`.
    pub(super) fn end_of_day(&self, instant: Instant) -> Option<Instant> {
        let midnight = |wall: DateTime| Some(wall.tomorrow().ok()?.start_of_day());
        Some(self.next_wall_time(instant, midnight)?.just_before())
    }

    /// The next instant for a set of wall times. A time that the clocks skip fires at the end of the gap, and one
    /// that they show twice fires the first time. `next` returns the first wall time strictly after its argument.
    pub(super) fn next_wall_time(
        &self,
        after: Instant,
        next: impl Fn(DateTime) -> Option<DateTime>,
    ) -> Option<Instant> {
        let mut wall = self.0.to_datetime(after.timestamp());
        loop {
            wall = next(wall)?;
            let candidates = self.0.to_ambiguous_timestamp(wall);
            let earlier = candidates.earlier().ok()?;
            let slot = match candidates.offset() {
                AmbiguousOffset::Gap { .. } => self.0.following(earlier).next()?.timestamp(),
                AmbiguousOffset::Unambiguous { .. } | AmbiguousOffset::Fold { .. } => earlier,
            };
            if slot > after.timestamp() {
                return Some(slot.into());
            }
        }
    }

    /// The next instant at which the clocks really show one of a set of wall times: both passes of a repeated
    /// hour count, and a skipped hour does not. It searches one stretch of constant offset at a time.
    pub(super) fn next_clock_reading(
        &self,
        after: Instant,
        give_up: Instant,
        next: impl Fn(DateTime) -> Option<DateTime>,
    ) -> Option<Instant> {
        let mut from = (after + Duration::from_millis(1)).timestamp();
        while from < give_up.timestamp() {
            let offset = self.0.to_offset(from);
            let just_before = offset.to_datetime(from).checked_sub(SignedDuration::from_millis(1)).ok()?;
            let slot = offset.to_timestamp(next(just_before)?).ok()?;
            match self.0.following(from).next().map(|change| change.timestamp()) {
                Some(change) if change <= slot => from = change,
                _ => return Some(slot.into()),
            }
        }
        None
    }
}

impl fmt::Display for Zone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.iana_name().unwrap_or("UTC"))
    }
}

stored_as_text!(Zone);
