//! Reading a JSON body or a query string into checked types.
//!
//! A request is a struct with `#[derive(FromFields)]`. Each field is declared once, and its parsing, its validation
//! and its OpenAPI schema follow from that:
//!
//! - Its name on the wire is its Rust name in camel case.
//! - Its type implements [`FromField`], which has the checks and the schema. `Option` makes it optional.
//! - Its doc comment is its description in the OpenAPI document.
//! - With `#[fields(flatten)]`, it is another such struct, whose fields are read in its place.
//!
//! On the struct, `#[fields(...)]` takes:
//!
//! - `check = function`, for rules that involve several fields. It runs even if a field is invalid.
//! - `forbid = (names, reason)`, for fields that belong to another route.
//! - `example = json!(...)`, `snake_case` and `allow_unknown`.
//!
//! serde_json does the parsing. serde's own derive is not used for requests, because it stops at the first error
//! and a caller is told of all at once, and because its `flatten` cannot keep a payload's bytes as they were written.

mod clear;
mod error;
mod raw;
mod reader;
pub mod schema;
mod values;

use serde_json::Value;

pub use clear::{Clear, Clearable, check_clear};
pub use error::{BodyError, FieldError, FieldErrors, ValueError};
pub use raw::{JsonKind, RawField};
pub use reader::{FieldReader, body_content, from_body, from_query};
pub use ringback_contract_derive::FromFields;
pub use schema::{NamedSchemas, ObjectSchema};
pub(crate) use values::parsed_text;
pub use values::{Integer, JsonText, List, MAX_DEPTH, Nested, PayloadText, Seconds, Text, json_depth};

/// A value that one field can hold.
pub trait FromField: Sized {
    /// The name of its schema in the OpenAPI document. A schema without one is written out wherever it is used.
    const SCHEMA_NAME: Option<&'static str> = None;

    fn read(raw: &RawField<'_>) -> Result<Self, ValueError>;

    /// Its JSON Schema. It gets the schema of another type from [`NamedSchemas::refer_to`].
    fn schema(named: &mut NamedSchemas) -> Value;
}

/// The fields of a JSON object or a query string. Derive it, as the [module](self) describes.
pub trait FromFields: Sized {
    /// The name of its schema in the OpenAPI document.
    const NAME: &'static str;
    const ALLOWS_UNKNOWN: bool;

    /// Returns `None` only after an error has been added to `reader`.
    fn read(reader: &mut FieldReader<'_>) -> Option<Self>;

    fn describe(schema: &mut ObjectSchema);
}

/// The body or query string of a route that takes none.
#[derive(FromFields)]
pub struct NoFields {}
