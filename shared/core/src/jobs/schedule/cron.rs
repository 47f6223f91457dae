//! Five-field cron expressions. croner matches wall times; zones are applied afterwards.

use std::fmt;

use croner::errors::CronError;
use croner::parser::{CronParser, Seconds, Year};
use jiff::civil::DateTime;

use crate::stored::stored_as_text;

#[derive(Clone, Debug)]
pub struct Cron {
    text: String,
    pattern: Box<croner::Cron>,
}

impl Cron {
    pub fn parse(text: &str) -> Result<Self, String> {
        if text.len() > 512 || !text.is_ascii() {
            return Err("must be at most 512 ASCII characters".to_owned());
        }
        let fields: Vec<_> = text.split_whitespace().collect();
        if fields.len() != 5 && !matches!(fields[..], [name] if name.starts_with('@')) {
            return Err(format!(
                "has {} fields; it needs five: minute, hour, day, month, weekday",
                fields.len()
            ));
        }
        Self::compile(fields.join(" ")).map_err(|error| format!("is not a cron expression: {error}"))
    }

    fn from_stored(text: &str) -> Option<Self> {
        Self::compile(text.to_owned()).ok()
    }

    /// Stored expressions come through here too, so a new rule for input belongs in `parse`.
    fn compile(text: String) -> Result<Self, CronError> {
        let parser =
            CronParser::builder().seconds(Seconds::Disallowed).year(Year::Disallowed).sloppy_ranges(true);
        let pattern = Box::new(parser.build().parse(&text)?);
        Ok(Self { text, pattern })
    }

    /// Whether it means "every so often" rather than "at this time of day".
    pub(super) fn follows_real_clock(&self) -> bool {
        let repeats = |field: &str| field.contains(['*', '/']) || field.eq_ignore_ascii_case("@hourly");
        self.text.split(' ').take(2).any(repeats)
    }

    pub(super) fn next(&self, after: DateTime) -> Option<DateTime> {
        self.pattern.find_next_occurrence(&after.with().subsec_nanosecond(0).build().ok()?, false).ok()
    }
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
