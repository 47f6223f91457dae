//! Instants, as callers write them and as views show them.

use std::fmt::Display;

use ringback_core::time::{Instant, PreciseInstant};
use serde::Serialize;
use serde_json::{Value, json};
use utoipa::ToSchema;

use crate::fields::{FieldReader, FromField, NamedSchemas, RawField, ValueError};

/// An instant in RFC 3339, in UTC.
#[derive(Serialize, ToSchema)]
#[schema(format = DateTime)]
pub struct Utc(String);

pub fn utc(instant: impl Display) -> Utc {
    Utc(instant.to_string())
}

impl FromField for PreciseInstant {
    const SCHEMA_NAME: Option<&'static str> = Some("Instant");

    fn read(raw: &RawField<'_>) -> Result<Self, ValueError> {
        let text = raw.string()?;
        let parsed = Self::parse(&text);
        match (raw, text.trim().rsplit_once(' ')) {
            // An offset's `+` that was not percent-encoded arrives as a space.
            (RawField::Url(_), Some((time, offset))) if parsed.is_err() => {
                Ok(Self::parse(&format!("{time}+{offset}")).or(parsed)?)
            }
            _ => Ok(parsed?),
        }
    }

    fn schema(_: &mut NamedSchemas) -> Value {
        json!({"type": "string", "format": "date-time", "description": "An instant with any offset. None means UTC."})
    }
}

impl FromField for Instant {
    const SCHEMA_NAME: Option<&'static str> = PreciseInstant::SCHEMA_NAME;

    fn read(raw: &RawField<'_>) -> Result<Self, ValueError> {
        PreciseInstant::read(raw).map(PreciseInstant::instant)
    }

    fn schema(named: &mut NamedSchemas) -> Value {
        PreciseInstant::schema(named)
    }
}

/// Refuses a span whose ends have been swapped, as an empty answer would hide that slip.
pub(crate) fn check_span(fields: &mut FieldReader<'_>, from: &str, to: &str) {
    if fields
        .valid_as::<Instant>(from)
        .zip(fields.valid_as::<Instant>(to))
        .is_some_and(|(from, to)| from > to)
    {
        fields.reject(from, format!("is later than `{to}`"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plus_that_was_not_encoded_is_still_that_offset() {
        let read = Instant::read(&RawField::Url("2027-06-01T09:10:00 05:30".into()));
        assert_eq!(read.unwrap(), PreciseInstant::parse("2027-06-01T03:40:00Z").unwrap().instant());
    }
}
