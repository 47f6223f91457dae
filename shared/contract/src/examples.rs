//! The examples of responses and of events in the OpenAPI document. A request's example is on its struct.

use std::sync::LazyLock;

use serde_json::Value;

static EXAMPLES: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_str(include_str!("examples.json")).unwrap_or_default());

/// An object with an example for each view, under the name of its schema.
pub fn responses() -> &'static Value {
    &EXAMPLES["responses"]
}

/// An example of the `data` of an event in the catalogue.
pub fn event_data(name: &str) -> &'static Value {
    &EXAMPLES["events"][name]
}
