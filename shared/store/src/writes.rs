//! Changes that happen together or not at all.

use std::time::Duration;

use aws_sdk_dynamodb::types::AttributeValue;
use ringback_core::delivery::wake::{Target, Wake};
use ringback_core::id::Token;
use ringback_core::payload::ObjectName;
use ringback_core::stored::Format;
use ringback_core::time::Instant;
use tokio::sync::OwnedMutexGuard;

use crate::due::DueEntry;
use crate::item::{Item, StoredDue, TOMBSTONE_ATTRIBUTE, document, number, string};
use crate::payloads::Upload;
use crate::{Key, Record, Store, StoreError, Stored, TTL_ATTRIBUTE};

pub(crate) enum Action {
    /// Writes a record, if it still has this revision or, with none, does not exist.
    Put(Item, Option<Token>),
    /// Writes an item, whatever is in its place.
    Overwrite(Item),
    ExpirePayload(Key, i64),
    /// Removes an item, whatever it holds.
    Delete(Key),
    /// Removes a record, if it still has this revision.
    DeleteRevision(Key, Token),
}

/// Collects the changes that [`Store::commit`] then applies as one conditional write or one transaction.
pub struct Writes {
    pub(crate) revision: Token,
    pub(crate) begun_at: Instant,
    wake_until: Instant,
    pub(crate) has_object_store: bool,
    pub(crate) actions: Vec<Action>,
    pub(crate) uploads: Vec<Upload>,
    wakes: Vec<Wake>,
    pub(crate) locks: Vec<OwnedMutexGuard<()>>,
}

impl Store {
    /// Whoever commits these must send the wake-ups for the records that they make due within `wakes_within`.
    pub fn new_writes(&self, revision: Token, now: Instant, wakes_within: Duration) -> Writes {
        Writes::new(revision, now, wakes_within, self.has_object_store())
    }
}

/// The start of an item. `ttl` is in seconds.
pub(crate) fn new_item(key: &Key, format: Format, ttl: Option<i64>) -> Item {
    let mut item = key.to_item();
    item.insert("v".to_owned(), number(format.0));
    item.extend(ttl.map(|ttl| (TTL_ATTRIBUTE.to_owned(), number(ttl))));
    item
}

fn ttl_at(instant: Instant) -> i64 {
    (instant + Duration::from_millis(999)).seconds()
}

impl Writes {
    fn new(revision: Token, now: Instant, wakes_within: Duration, has_object_store: bool) -> Self {
        Self {
            revision,
            begun_at: now,
            wake_until: now + wakes_within,
            has_object_store,
            actions: Vec::new(),
            uploads: Vec::new(),
            wakes: Vec::new(),
            locks: Vec::new(),
        }
    }

    pub fn create<T: Record>(&mut self, value: T) -> Result<Stored<T>, StoreError> {
        self.put(None, value)
    }

    pub fn replace<T: Record>(&mut self, old: &Stored<T>, value: T) -> Result<Stored<T>, StoreError> {
        self.put(Some(old), value)
    }

    /// Writes `value` in place of `old`, and returns it as it will be stored once committed. If `old` is
    /// [staged](Writes::staged), this takes the place of that write, as a transaction can name an item only once.
    pub fn put<T: Record>(&mut self, old: Option<&Stored<T>>, value: T) -> Result<Stored<T>, StoreError> {
        let (item, stored) = self.encode(old, value)?;
        let expected = old.map(|old| old.revision.clone());
        match self.staged_item(&stored.key()).filter(|_| expected.as_ref() == Some(&stored.revision)) {
            Some(staged) => *staged = item,
            None => self.actions.push(Action::Put(item, expected)),
        }
        Ok(stored)
    }

    /// The record at `key` as it will be stored, if these changes write it.
    pub fn staged<T: Record>(&mut self, key: &Key) -> Result<Option<Stored<T>>, StoreError> {
        self.staged_item(key).map(|item| Stored::decode(item.clone())).transpose()
    }

    fn staged_item(&mut self, key: &Key) -> Option<&mut Item> {
        self.actions.iter_mut().find_map(|action| match action {
            Action::Put(item, _) if Key::from_item(item).as_ref() == Some(key) => Some(item),
            _ => None,
        })
    }

    /// Removes a record that has no payload, on condition that it is still as it was read.
    pub fn delete<T: Record>(&mut self, old: &Stored<T>) {
        self.actions.push(Action::DeleteRevision(old.key(), old.revision.clone()));
    }

    /// Writes `value` without reading what is in its place.
    pub fn overwrite<T: Record>(&mut self, value: T) -> Result<(), StoreError> {
        let (item, _) = self.encode(None, value)?;
        self.actions.push(Action::Overwrite(item));
        Ok(())
    }

    /// Replaces a record with a tombstone, which holds nothing but its key and reads as no record. While that is kept,
    /// which is at least until `remember_until`, the record cannot be created again.
    ///
    /// It returns the record's object, if it had one. A tick deletes that soon, unless the caller does so first.
    pub fn erase<T: Record>(
        &mut self,
        old: &Stored<T>,
        remember_until: Instant,
    ) -> Result<Option<ObjectName>, StoreError> {
        let key = old.key();
        let mut tombstone = new_item(&key, Format::SECOND, Some(ttl_at(remember_until)));
        tombstone.extend([
            ("rev".to_owned(), string(&self.revision.0)),
            (TOMBSTONE_ATTRIBUTE.to_owned(), AttributeValue::Bool(true)),
        ]);
        self.actions.push(Action::Put(tombstone, Some(old.revision.clone())));
        let Some(payload) = &old.large_payload else { return Ok(None) };
        self.release_payload(&key, payload)?;
        Ok(payload.object().cloned())
    }

    fn encode<T: Record>(
        &mut self,
        old: Option<&Stored<T>>,
        mut value: T,
    ) -> Result<(Item, Stored<T>), StoreError> {
        let key = value.key();
        let ttl = value.retained_until().map(ttl_at);
        let unknown_attributes = old.map(|old| old.unknown_attributes.clone()).unwrap_or_default();
        let mut item = new_item(&key, value.format(), ttl);
        item.extend(unknown_attributes.iter().cloned());
        item.extend([("rev".to_owned(), string(&self.revision.0)), ("doc".to_owned(), document(&value)?)]);
        value.write_attributes(&mut item);
        value.index_rows().into_iter().for_each(|row| row.write(&mut item));
        let large_payload = self.write_payload(&mut item, &key, value.payload_mut(), old)?;
        let old_due = old.and_then(|old| old.due.as_ref());
        let due = value.due_entry().map(|entry| self.write_due(&mut item, &key, entry, old_due));
        let revision = self.revision.clone();
        Ok((item, Stored { value, revision, due, ttl, large_payload, unknown_attributes }))
    }

    /// Writes the attributes of the due index, and adds a wake-up if the record has just become due soon.
    fn write_due(
        &mut self,
        item: &mut Item,
        key: &Key,
        entry: DueEntry,
        old: Option<&StoredDue>,
    ) -> StoredDue {
        let partition = entry.partition.name();
        // A row that stays exactly as it was costs no index write, so a claim keeps even the `queued` flag.
        let unmoved = old.filter(|old| old.partition == partition && old.at == entry.at);
        let wake = entry.wake(key).filter(|wake| unmoved.is_none() && wake.due <= self.wake_until);
        let queued = unmoved.map_or(wake.is_some(), |old| old.queued);
        self.wakes.extend(wake);
        item.extend([
            ("duePk".to_owned(), string(&partition)),
            ("dueAt".to_owned(), number(entry.at.millis())),
            ("receiver".to_owned(), string(entry.receiver.0)),
        ]);
        item.extend(queued.then(|| ("queued".to_owned(), AttributeValue::Bool(true))));
        StoredDue { partition, at: entry.at, queued }
    }

    /// Keeps a lock until these changes have been committed or dropped.
    pub fn keep_lock(&mut self, lock: Option<OwnedMutexGuard<()>>) {
        self.locks.extend(lock);
    }

    /// The wake-ups for what has been written so far. Whoever commits must send them.
    pub fn take_wakes(&mut self) -> Vec<Wake> {
        std::mem::take(&mut self.wakes)
    }

    /// Sends no wake-up for `target`, because the writer is doing that work itself.
    pub fn forget_wake(&mut self, target: &Target) {
        self.wakes.retain(|wake| wake.target != *target);
    }
}

#[cfg(test)]
mod tests {
    use serde::{Deserialize, Serialize};

    use super::*;
    use crate::item::number_of;

    /// A record with a field that a release of the first format must not ignore.
    #[derive(Clone, Serialize, Deserialize)]
    struct Restricted {
        read_only: bool,
    }

    impl Record for Restricted {
        fn key(&self) -> Key {
            Key::data_key()
        }

        fn format(&self) -> Format {
            if self.read_only { Format(2) } else { Format::FIRST }
        }
    }

    fn new_writes(revision: &str) -> Writes {
        Writes::new(Token(revision.to_owned()), Instant::MIN, Duration::ZERO, true)
    }

    /// The format of each put, and the revision that it expects.
    fn puts(writes: &Writes) -> Vec<(i64, Option<&str>)> {
        let puts = writes.actions.iter().filter_map(|action| match action {
            Action::Put(item, expected) => {
                Some((number_of(item, "v")?, expected.as_ref().map(|token| &*token.0)))
            }
            _ => None,
        });
        puts.collect()
    }

    #[test]
    fn an_item_states_a_newer_format_only_while_it_uses_something_newer() {
        let mut stored = None;
        for (revision, read_only, format) in [("a", false, 1), ("b", true, 2), ("c", false, 1)] {
            let mut writes = new_writes(revision);
            stored = Some(writes.put(stored.as_ref(), Restricted { read_only }).unwrap());
            assert_eq!(puts(&writes)[0].0, format);
        }
    }

    #[test]
    fn a_record_that_is_changed_twice_is_written_once_on_the_first_condition() {
        let old = new_writes("read").create(Restricted { read_only: false }).unwrap();
        let mut writes = new_writes("own");
        writes.replace(&old, Restricted { read_only: false }).unwrap();
        let staged = writes.staged::<Restricted>(&old.key()).unwrap().unwrap();
        writes.replace(&staged, Restricted { read_only: true }).unwrap();
        assert_eq!(puts(&writes), [(2, Some("read"))]);
    }
}
