//! A day of the calendar, such as one that a series leaves out.

use std::fmt;

use crate::shorten;
use crate::stored::stored_as_text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Date(pub(super) jiff::civil::Date);

impl Date {
    pub fn parse(text: &str) -> Result<Self, String> {
        // With a shorter year, `25-12-27` would be read as a day of the year 25.
        let has_whole_year = text.trim().find('-') == Some(4);
        Self::from_stored(text.trim()).filter(|_| has_whole_year).ok_or_else(|| {
            format!("is `{}`, which is not a date; write it like 2027-12-25, with no time", shorten(text))
        })
    }

    fn from_stored(text: &str) -> Option<Self> {
        jiff::civil::Date::strptime("%Y-%m-%d", text).ok().map(Self)
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

stored_as_text!(Date);
