//! Reading the custom headers of a job or an endpoint, and saying what is wrong with them.

use ringback_core::delivery::{CustomHeaders, HeadersError, HeadersTooLarge, MAX_HEADER_BYTES};
use ringback_core::shorten;
use serde_json::{Value, json};

use crate::fields::{FieldErrors, FromField, JsonKind, NamedSchemas, RawField, ValueError};

const MAX_HEADERS: usize = 32;

fn too_large(HeadersTooLarge { bytes }: HeadersTooLarge) -> ValueError {
    format!("take {bytes} bytes together; the limit is {MAX_HEADER_BYTES}").into()
}

impl FromField for CustomHeaders {
    const SCHEMA_NAME: Option<&'static str> = Some("CustomHeaders");

    fn read(raw: &RawField<'_>) -> Result<Self, ValueError> {
        let mut entries = raw.object()?;
        entries.retain(|(_, value)| value.kind() != JsonKind::Null);
        if entries.len() > MAX_HEADERS {
            return Err(format!("holds {} headers; the limit is {MAX_HEADERS}", entries.len()).into());
        }
        let mut headers = Self::default();
        let mut errors = FieldErrors::default();
        for (name, value) in &entries {
            if let Err(error) = value.string().and_then(|value| Ok(headers.insert(name, &value)?)) {
                errors.add(&shorten(name), error);
            }
        }
        headers.check_size().map_err(too_large)?;
        errors.into_result(headers).map_err(ValueError::Nested)
    }

    fn schema(_: &mut NamedSchemas) -> Value {
        json!({"type": "object", "additionalProperties": {"type": "string"}, "maxProperties": MAX_HEADERS})
    }
}

fn for_each_header(names: &[String], message: &str) -> FieldErrors {
    let mut errors = FieldErrors::default();
    names.iter().for_each(|name| errors.add(&format!("headers.{name}"), message));
    errors
}

impl From<HeadersError> for FieldErrors {
    fn from(error: HeadersError) -> Self {
        match error {
            HeadersError::Reserved(names) => {
                for_each_header(&names, "is set by Ringback; choose another name")
            }
            HeadersError::NotRestored { not_stored, too_large: size } => {
                let mut errors = for_each_header(
                    &not_stored,
                    "is `[redacted]`, but no value is stored, or the URL has moved to another origin; give the real one",
                );
                if let Some(size) = size {
                    errors.add("headers", too_large(size));
                }
                errors
            }
        }
    }
}
