//! The general kinds of value that fields hold.

use std::time::Duration;

use ringback_core::payload::MAX_PAYLOAD_BYTES;
use ringback_core::time::FURTHEST_AHEAD;
use serde_json::{Value, json};

use super::{FieldErrors, FieldReader, FromField, FromFields, NamedSchemas, RawField, ValueError, schema};

/// How deeply a payload may nest.
pub const MAX_DEPTH: usize = 64;

/// Implements [`FromField`] for a type that is a string checked by its `parse`. With `as`, its schema has a name.
macro_rules! parsed_text {
    ($type:ty $(as $name:literal)?, $schema:tt) => {
        impl $crate::fields::FromField for $type {
            $(const SCHEMA_NAME: Option<&'static str> = Some($name);)?

            fn read(raw: &$crate::fields::RawField<'_>) -> Result<Self, $crate::fields::ValueError> {
                Ok(Self::parse(&raw.string()?)?)
            }

            fn schema(_: &mut $crate::fields::NamedSchemas) -> serde_json::Value {
                serde_json::json!($schema)
            }
        }
    };
}
pub(crate) use parsed_text;

impl FromField for String {
    fn read(raw: &RawField<'_>) -> Result<Self, ValueError> {
        raw.string()
    }

    fn schema(_: &mut NamedSchemas) -> Value {
        json!({"type": "string"})
    }
}

impl FromField for bool {
    fn read(raw: &RawField<'_>) -> Result<Self, ValueError> {
        raw.boolean()
    }

    fn schema(_: &mut NamedSchemas) -> Value {
        json!({"type": "boolean"})
    }
}

/// A whole number from `MIN` to `MAX`. It may be written as `5.0`.
#[derive(Debug, PartialEq)]
pub struct Integer<const MIN: u32, const MAX: u32>(pub u32);

impl<const MIN: u32, const MAX: u32> FromField for Integer<MIN, MAX> {
    fn read(raw: &RawField<'_>) -> Result<Self, ValueError> {
        let number = raw.number()?;
        if number.fract() == 0.0 && (f64::from(MIN)..=f64::from(MAX)).contains(&number) {
            Ok(Self(number as u32))
        } else {
            Err(format!("must be a whole number from {MIN} to {MAX}").into())
        }
    }

    fn schema(_: &mut NamedSchemas) -> Value {
        json!({"type": "integer", "minimum": MIN, "maximum": MAX})
    }
}

/// A number of seconds up to ten years. A fraction is rounded up to the millisecond, so that nothing is early.
pub struct Seconds(pub Duration);

impl FromField for Seconds {
    fn read(raw: &RawField<'_>) -> Result<Self, ValueError> {
        let seconds = raw.number()?;
        if !(0.0..=FURTHEST_AHEAD.as_secs_f64()).contains(&seconds) {
            return Err(format!("must be from 0 to {} seconds (10 years)", FURTHEST_AHEAD.as_secs()).into());
        }
        let micros = (seconds * 1e6).round() as u64;
        Ok(Self(Duration::from_millis(micros.div_ceil(1000))))
    }

    fn schema(_: &mut NamedSchemas) -> Value {
        json!({"type": "number", "minimum": 0, "maximum": FURTHEST_AHEAD.as_secs()})
    }
}

/// A string of at most `MAX` characters.
#[derive(Debug, PartialEq)]
pub struct Text<const MAX: usize>(pub String);

impl<const MAX: usize> FromField for Text<MAX> {
    fn read(raw: &RawField<'_>) -> Result<Self, ValueError> {
        let text = raw.string()?;
        if text.chars().count() > MAX {
            return Err(format!("is longer than {MAX} characters").into());
        }
        Ok(Self(text))
    }

    fn schema(_: &mut NamedSchemas) -> Value {
        json!({"type": "string", "maxLength": MAX})
    }
}

/// A list of `MIN` to `MAX` values.
pub struct List<T, const MIN: usize, const MAX: usize>(pub Vec<T>);

impl<T: FromField, const MIN: usize, const MAX: usize> FromField for List<T, MIN, MAX> {
    fn read(raw: &RawField<'_>) -> Result<Self, ValueError> {
        let items = raw.list()?;
        if !(MIN..=MAX).contains(&items.len()) {
            return Err(format!("must hold {MIN} to {MAX} items, not {}", items.len()).into());
        }
        let mut errors = FieldErrors::default();
        let mut values = Vec::new();
        for (index, item) in items.iter().enumerate() {
            match T::read(item) {
                Ok(value) => values.push(value),
                Err(error) => errors.add(&format!("[{index}]"), error),
            }
        }
        errors.into_result(Self(values)).map_err(ValueError::Nested)
    }

    fn schema(named: &mut NamedSchemas) -> Value {
        json!({"type": "array", "items": named.refer_to::<T>(), "minItems": MIN, "maxItems": MAX})
    }
}

/// An object with the fields of `F`.
pub struct Nested<F>(pub F);

impl<F: FromFields> FromField for Nested<F> {
    const SCHEMA_NAME: Option<&'static str> = Some(F::NAME);

    fn read(raw: &RawField<'_>) -> Result<Self, ValueError> {
        FieldReader::read(raw.object()?).map(Self).map_err(ValueError::Nested)
    }

    fn schema(named: &mut NamedSchemas) -> Value {
        schema::object::<F>(named)
    }
}

/// Any JSON within the limits of a payload, exactly as it was written.
pub struct JsonText(pub String);

impl FromField for JsonText {
    fn read(raw: &RawField<'_>) -> Result<Self, ValueError> {
        check_payload_size(raw.text().len())?;
        if json_depth(raw.text()) > MAX_DEPTH {
            return Err(format!("is nested more than {MAX_DEPTH} deep; flatten it").into());
        }
        Ok(Self(raw.text().to_owned()))
    }

    /// `items` restricts nothing, but openapi-python-client leaves out an operation whose array has none.
    fn schema(_: &mut NamedSchemas) -> Value {
        let types = ["object", "array", "string", "number", "boolean"];
        json!({"type": types, "additionalProperties": true, "items": {}})
    }
}

/// A string within the limit of a payload.
pub struct PayloadText(pub String);

impl FromField for PayloadText {
    fn read(raw: &RawField<'_>) -> Result<Self, ValueError> {
        let text = raw.string()?;
        // It is measured with its escapes, as that is how an answer holds it too.
        check_payload_size(raw.text().len().saturating_sub(r#""""#.len())).map(|()| Self(text))
    }

    fn schema(_: &mut NamedSchemas) -> Value {
        json!({"type": "string", "maxLength": MAX_PAYLOAD_BYTES})
    }
}

fn check_payload_size(bytes: usize) -> Result<(), ValueError> {
    if bytes > MAX_PAYLOAD_BYTES {
        let message = format!(
            "is {bytes} bytes as written; the limit is {MAX_PAYLOAD_BYTES}, so send a reference to it"
        );
        return Err(ValueError::TooLarge(message));
    }
    Ok(())
}

/// How deeply valid JSON nests. A scalar has the depth 0.
pub fn json_depth(json: &str) -> usize {
    let mut level = 0_usize;
    let mut deepest = 0;
    let mut in_string = false;
    let mut bytes = json.bytes();
    while let Some(byte) = bytes.next() {
        match (in_string, byte) {
            (_, b'"') => in_string = !in_string,
            (true, b'\\') => drop(bytes.next()),
            (false, b'{' | b'[') => level += 1,
            (false, b'}' | b']') => level = level.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(level);
    }
    deepest
}

#[cfg(test)]
mod tests {
    use super::json_depth;

    #[test]
    fn brackets_in_strings_do_not_nest() {
        assert_eq!(json_depth(r#""[[""#), 0);
        assert_eq!(json_depth(r#"{"a\"[":["\\",{}],"b":[]}"#), 3);
    }
}
