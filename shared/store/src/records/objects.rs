//! What the tick keeps in order to delete the objects that are no longer needed.

use ringback_core::payload::ObjectName;
use ringback_core::stored::{Format, UnknownFields};
use ringback_core::time::Instant;
use serde::{Deserialize, Serialize};

use crate::due::DueEntry;
use crate::{DuePartition, Key, Record};

/// A time at which to see whether one object is still needed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ObjectCheck {
    pub object: ObjectName,
    pub at: Instant,
    #[serde(flatten)]
    unknown: UnknownFields,
}

impl ObjectCheck {
    pub fn new(object: ObjectName, at: Instant) -> Self {
        Self { object, at, unknown: UnknownFields::default() }
    }
}

impl Record for ObjectCheck {
    fn key(&self) -> Key {
        Key::object_check(&self.object)
    }

    fn format(&self) -> Format {
        Format::SECOND
    }

    fn due_entry(&self) -> Option<DueEntry> {
        Some(DueEntry::without_wake(DuePartition::ObjectChecks, self.at))
    }
}

/// How far one sweep has got through the objects, which are listed in the order in which they were stored.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ObjectSweep {
    pub name: String,
    /// It has seen every object whose name sorts up to here.
    pub through: String,
    #[serde(flatten)]
    unknown: UnknownFields,
}

impl Record for ObjectSweep {
    fn key(&self) -> Key {
        Key::object_sweep(&self.name)
    }

    fn format(&self) -> Format {
        Format::SECOND
    }
}
