//! The `clear` field of a PATCH, which names the optional fields to remove. `null` cannot say that, as it means absent.

use ringback_core::shorten;
use serde_json::{Value, json};

use super::{FieldReader, FromField, List, NamedSchemas, RawField, ValueError};

/// The fields that a PATCH can remove.
pub trait Clearable: Copy {
    /// A list that more than one PATCH takes needs a name in the OpenAPI document.
    const SCHEMA_NAME: Option<&'static str> = None;

    /// Each of them, with its name on the wire.
    fn all() -> Vec<(&'static str, Self)>;
}

/// The type of a `clear` field. The struct that has one needs [`check_clear`] as its check.
pub struct Clear<T>(pub Vec<T>);

impl<T> Default for Clear<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

struct Name<T>(T);

type Names<T> = List<Name<T>, 0, 64>;

fn names<T: Clearable>() -> Vec<&'static str> {
    T::all().into_iter().map(|(name, _)| name).collect()
}

impl<T: Clearable> FromField for Name<T> {
    const SCHEMA_NAME: Option<&'static str> = T::SCHEMA_NAME;

    fn read(raw: &RawField<'_>) -> Result<Self, ValueError> {
        let given = raw.string()?;
        let found = T::all().into_iter().find(|(name, _)| *name == given.trim());
        found.map(|(_, field)| Self(field)).ok_or_else(|| {
            let known = names::<T>().join(", ");
            format!("is `{}`, which cannot be cleared; the fields that can are {known}", shorten(&given))
                .into()
        })
    }

    fn schema(_: &mut NamedSchemas) -> Value {
        json!({"type": "string", "enum": names::<T>()})
    }
}

impl<T: Clearable> FromField for Clear<T> {
    fn read(raw: &RawField<'_>) -> Result<Self, ValueError> {
        Ok(Self(Names::read(raw)?.0.into_iter().map(|name| name.0).collect()))
    }

    fn schema(named: &mut NamedSchemas) -> Value {
        Names::<T>::schema(named)
    }
}

/// Refuses a field that is both given and cleared.
pub fn check_clear(fields: &mut FieldReader<'_>) {
    let cleared = fields.valid_as::<List<String, 0, 64>>("clear").map(|names| names.0).unwrap_or_default();
    for name in cleared.iter().map(|name| name.trim()) {
        if fields.has(name) {
            fields.reject(name, "is given, and is named in `clear` too; do only one of the two");
        }
    }
}
