//! How a record becomes an item, and back.
//!
//! An item holds its key, its format in `v`, a random revision in `rev`, the record as JSON in `doc`, and the
//! attributes of its payload. Its index attributes and its `ttl` follow from the record.

use std::collections::HashMap;
use std::ops::Deref;

use aws_sdk_dynamodb::types::AttributeValue;
use ringback_core::delivery::wake::Wake;
use ringback_core::id::Token;
use ringback_core::payload::Payload;
use ringback_core::stored::Format;
use ringback_core::time::Instant;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::due::DueEntry;
use crate::listing::IndexRow;
use crate::payloads::take_payload;
use crate::{Key, StoreError, TTL_ATTRIBUTE};

/// The attributes that every write works out anew, whatever the kind of record.
const COMMON_ATTRIBUTES: [&str; 10] =
    ["pk", "sk", "v", "rev", "doc", TTL_ATTRIBUTE, "duePk", "dueAt", "receiver", "queued"];

pub(crate) const TOMBSTONE_ATTRIBUTE: &str = "erased";

pub(crate) type Item = HashMap<String, AttributeValue>;

pub(crate) fn string(text: impl Into<String>) -> AttributeValue {
    AttributeValue::S(text.into())
}

pub(crate) fn number(number: impl Into<i64>) -> AttributeValue {
    AttributeValue::N(number.into().to_string())
}

pub(crate) fn text_of<'a>(item: &'a Item, name: &str) -> Option<&'a str> {
    item.get(name)?.as_s().ok().map(String::as_str)
}

pub(crate) fn number_of(item: &Item, name: &str) -> Option<i64> {
    item.get(name)?.as_n().ok()?.parse().ok()
}

pub(crate) fn flag_of(item: &Item, name: &str) -> bool {
    item.get(name) == Some(&AttributeValue::Bool(true))
}

pub(crate) fn format_of(item: &Item) -> Format {
    Format(number_of(item, "v").and_then(|version| version.try_into().ok()).unwrap_or_default())
}

pub(crate) fn unreadable(item: &Item, why: impl std::fmt::Display) -> StoreError {
    let [pk, sk] = ["pk", "sk"].map(|name| text_of(item, name).unwrap_or("?"));
    StoreError::Unreadable(format!("{pk} {sk}: {why}"))
}

pub(crate) fn check_format(item: &Item) -> Result<(), StoreError> {
    format_of(item).check_supported().map_err(|error| unreadable(item, error))
}

/// Whether the item only marks the place of a record that has been erased.
pub(crate) fn is_tombstone(item: &Item) -> bool {
    flag_of(item, TOMBSTONE_ATTRIBUTE)
}

pub(crate) fn document(record: &impl Serialize) -> Result<AttributeValue, StoreError> {
    serde_json::to_string(record).map(string).map_err(|error| StoreError::Unusable(error.to_string()))
}

/// Something that is stored as one item.
pub trait Record: Serialize + DeserializeOwned + Clone + Send + Sync {
    fn key(&self) -> Key;

    /// The oldest format that can handle this particular value. Return a newer one only for a value that uses
    /// something newer, so that older releases can go on working with all the others.
    fn format(&self) -> Format {
        Format::FIRST
    }

    /// Its place in the due index, while there is work to do on it.
    fn due_entry(&self) -> Option<DueEntry> {
        None
    }

    /// Its rows in the indexes that lists are read from.
    fn index_rows(&self) -> Vec<IndexRow> {
        Vec::new()
    }

    /// From this instant on it counts as deleted. DynamoDB removes it some time later.
    fn retained_until(&self) -> Option<Instant> {
        None
    }

    fn payload_mut(&mut self) -> Option<&mut Payload> {
        None
    }

    /// Writes the fields that it keeps in attributes of their own, outside `doc`.
    fn write_attributes(&self, _item: &mut Item) {}

    /// Reads those attributes, and removes them from `item`.
    fn take_attributes(&mut self, _item: &mut Item) {}
}

/// A record's row in the due index, as it is stored.
#[derive(Clone, Debug)]
pub(crate) struct StoredDue {
    pub partition: String,
    pub at: Instant,
    /// Whether its writer sent the wake-up.
    pub queued: bool,
}

/// A record as it was read or written, with what is needed to replace it.
#[derive(Clone, Debug)]
pub struct Stored<T> {
    pub value: T,
    pub(crate) revision: Token,
    pub(crate) due: Option<StoredDue>,
    pub(crate) ttl: Option<i64>,
    /// Its payload as it is stored, if that is large.
    pub(crate) large_payload: Option<Payload>,
    /// The attributes that a later release added. They are written back as they are.
    pub(crate) unknown_attributes: Vec<(String, AttributeValue)>,
}

impl<T> Deref for Stored<T> {
    type Target = T;
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: Record> Stored<T> {
    pub fn is_retained(&self, now: Instant) -> bool {
        self.value.retained_until().is_none_or(|until| now < until)
    }

    pub fn is_in_due_index(&self) -> bool {
        self.due.is_some()
    }

    /// The wake-up for its due time. It has none once it has ended, or while it is in a backlog.
    pub fn wake(&self) -> Option<Wake> {
        self.value.due_entry()?.wake(&self.value.key())
    }

    /// Its wake-up, if its writer undertook to send that. The poller does not send such a one in time.
    pub fn writers_wake(&self) -> Option<Wake> {
        self.wake().filter(|_| self.due.as_ref().is_some_and(|due| due.queued))
    }

    pub(crate) fn decode(mut item: Item) -> Result<Self, StoreError> {
        check_format(&item)?;
        // The error's own text could quote the record, which holds user data.
        let mut value: T =
            serde_json::from_str(text_of(&item, "doc").unwrap_or_default()).map_err(|error| {
                unreadable(&item, format!("its `doc` is unreadable at byte {}", error.column()))
            })?;
        value.take_attributes(&mut item);

        let mut large_payload = None;
        if let Some(payload) = value.payload_mut() {
            *payload = take_payload(&mut item);
            large_payload = payload.loaded().is_none().then(|| payload.clone());
        }
        let due = text_of(&item, "duePk").zip(number_of(&item, "dueAt")).map(|(partition, at)| StoredDue {
            partition: partition.to_owned(),
            at: Instant::from_millis(at),
            queued: flag_of(&item, "queued"),
        });
        let revision = Token(text_of(&item, "rev").unwrap_or_default().to_owned());
        let ttl = number_of(&item, TTL_ATTRIBUTE);
        for name in value.index_rows().iter().flat_map(IndexRow::attribute_names).chain(COMMON_ATTRIBUTES) {
            item.remove(name);
        }
        Ok(Self { value, revision, due, ttl, large_payload, unknown_attributes: item.into_iter().collect() })
    }
}
