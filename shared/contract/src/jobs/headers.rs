//! Reading a job's custom headers.

use ringback_core::jobs::{CustomHeaders, HeadersTooLarge, MAX_HEADER_BYTES};
use ringback_core::shorten;
use serde_json::{Value, json};

use crate::fields::{FieldErrors, FromField, JsonKind, NamedSchemas, RawField, ValueError};

const MAX_HEADERS: usize = 32;

pub(super) fn too_large(HeadersTooLarge { bytes }: HeadersTooLarge) -> ValueError {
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
