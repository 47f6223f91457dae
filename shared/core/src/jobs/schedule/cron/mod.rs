//! Cron expressions. croner matches wall times, and zones are applied afterwards.
//!
//! An expression that croner reads by itself means what croner says, as it has since the first stored format. Any
//! other is read by [`expression`] and handed to croner as plain lists. Every message for a caller is written here.

mod advice;
mod description;
mod expression;
mod field;
#[cfg(test)]
mod tests;

use std::fmt;

use croner::parser::{CronParser, Seconds, Year};
use jiff::civil::DateTime;

use super::Zone;
use crate::stored::{Format, stored_as_text};
use expression::Expression;

const MAX_CHARACTERS: usize = 512;

#[derive(Clone, Debug)]
pub struct Cron {
    /// As it was written, with single spaces.
    text: String,
    pattern: Box<croner::Cron>,
    format: Format,
}

/// An expression as a caller gives it, which may start with its time zone: `CRON_TZ=Asia/Tokyo 0 6 * * *`.
pub struct ZonedCron {
    pub cron: Cron,
    pub zone: Option<Zone>,
}

impl ZonedCron {
    pub fn parse(text: &str) -> Result<Self, String> {
        let (zone, expression) = Self::split(text);
        let parse_zone = |name| Zone::parse(name).map_err(|why| format!("starts with a zone that {why}"));
        Ok(Self { zone: zone.map(parse_zone).transpose()?, cron: Cron::parse(expression)? })
    }

    /// Separates the name in a `CRON_TZ=` or `TZ=` prefix from the expression that follows it.
    pub fn split(text: &str) -> (Option<&str>, &str) {
        let is_zone =
            |name: &str| ["CRON_TZ", "TZ"].iter().any(|known| known.eq_ignore_ascii_case(name.trim()));
        let Some((_, rest)) = text.split_once('=').filter(|(name, _)| is_zone(name)) else {
            return (None, text);
        };
        let rest = rest.trim_start();
        let (zone, expression) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        (Some(zone.trim_matches(['"', '\''])), expression)
    }
}

impl Cron {
    /// Reads any expression that some release has accepted. One that is not stored yet must also pass
    /// [`Cron::check_as_new`].
    pub fn parse(text: &str) -> Result<Self, String> {
        if text.chars().count() > MAX_CHARACTERS {
            return Err(format!("is longer than {MAX_CHARACTERS} characters"));
        }
        Self::compile(expression::normalise(text))
    }

    /// Applies the rules that an earlier release did not have, such as the limit on a step.
    pub(crate) fn check_as_new(&self) -> Result<(), String> {
        Expression::parse(&self.text)?.check_steps()
    }

    fn from_stored(text: &str) -> Option<Self> {
        Self::compile(text.to_owned()).ok()
    }

    /// Stored expressions come through here too, so a new rule for input belongs in `check_as_new`.
    fn compile(text: String) -> Result<Self, String> {
        if let Some(pattern) = croner_pattern(&text) {
            return Ok(Self { text, pattern, format: Format::FIRST });
        }
        let pattern = croner_pattern(&Expression::parse(&text)?.to_plain_lists())
            .ok_or("is not a cron expression; write five fields, such as `0 9 * * MON-FRI`")?;
        Ok(Self { text, pattern, format: Format::SECOND })
    }

    /// The oldest format that can read it.
    pub(super) fn format(&self) -> Format {
        self.format
    }

    /// Whether it means "every so often" rather than "at this time of day".
    pub(super) fn follows_real_clock(&self) -> bool {
        let repeats = |field: &str| field.contains(['*', '/']) || field.eq_ignore_ascii_case("@hourly");
        self.text.split(' ').take(2).any(repeats)
    }

    pub(super) fn next(&self, after: DateTime) -> Option<DateTime> {
        self.pattern.find_next_occurrence(&after.with().subsec_nanosecond(0).build().ok()?, false).ok()
    }

    /// When it fires, in words that start a sentence.
    pub(super) fn describe(&self) -> String {
        Expression::parse(&self.text)
            .map_or_else(|_| format!("By `{self}`"), |parsed| description::of(&parsed))
    }
}

fn croner_pattern(text: &str) -> Option<Box<croner::Cron>> {
    let parser =
        CronParser::builder().seconds(Seconds::Disallowed).year(Year::Disallowed).sloppy_ranges(true);
    text.is_ascii().then(|| parser.build().parse(text).ok().map(Box::new))?
}

impl PartialEq for Cron {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl fmt::Display for Cron {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(f)
    }
}

stored_as_text!(Cron);
