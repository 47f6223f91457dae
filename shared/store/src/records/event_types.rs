//! Event types, and the record that lists their names.

use ringback_core::events::{EventType, EventTypeNames};
use ringback_core::stored::Format;

use crate::{Key, Record};

impl Record for EventType {
    fn key(&self) -> Key {
        Key::event_type(&self.name)
    }

    fn format(&self) -> Format {
        Format::SECOND
    }
}

impl Record for EventTypeNames {
    fn key(&self) -> Key {
        Key::event_type_names()
    }

    fn format(&self) -> Format {
        Format::SECOND
    }
}
