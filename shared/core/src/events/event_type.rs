//! Event types: the names that a deployment publishes events under, each with a description for its customers.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::EventName;
use crate::stored::UnknownFields;

pub const MAX_EVENT_TYPES: usize = 500;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EventType {
    pub name: EventName,
    pub description: String,
    /// A JSON object, as a test event sends it.
    pub example: Option<String>,
    #[serde(flatten)]
    unknown: UnknownFields,
}

impl EventType {
    pub fn new(name: EventName, description: String, example: Option<String>) -> Self {
        Self { name, description, example, unknown: UnknownFields::default() }
    }

    /// The same, with what a later release has added to the one that it replaces.
    pub fn replacing(self, old: Option<&Self>) -> Self {
        Self { unknown: old.map(|old| old.unknown.clone()).unwrap_or_default(), ..self }
    }
}

/// The names of all stored event types, so that one read checks a name. A type is made and deleted together with its name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct EventTypeNames {
    pub names: BTreeSet<EventName>,
    #[serde(flatten)]
    unknown: UnknownFields,
}
