//! Changes that happen together or not at all.

use std::time::Duration;

use aws_sdk_dynamodb::types::{AttributeValue, Delete, Put, TransactWriteItem, Update};
use ringback_core::delivery::wake::Wake;
use ringback_core::id::Token;
use ringback_core::payload::Payload;
use ringback_core::time::Instant;

use crate::due::DueEntry;
use crate::error::was_throttled;
use crate::item::{Item, StoredDue, document, number, string};
use crate::{Key, Record, Store, StoreError, Stored, TTL_ATTRIBUTE};

/// A larger payload gets an item of its own, because every write and every list is billed for the whole item.
const INLINE_BYTES: usize = 4096;
const THROTTLED_WAITS_MS: [u64; 3] = [50, 150, 400];

enum Action {
    /// Writes a record, if it still has this revision or, with none, does not exist.
    Put(Item, Option<Token>),
    PutPayload(Item),
    ExpirePayload(Key, i64),
    DeletePayload(Key),
}

/// Collects the changes that [`Store::commit`] then applies as one conditional write or one transaction.
pub struct Writes {
    revision: Token,
    wake_until: Instant,
    actions: Vec<Action>,
    wakes: Vec<Wake>,
}

impl Writes {
    /// Whoever commits these must send the wake-ups for the records that they make due by `wake_until`.
    pub fn new(revision: Token, wake_until: Instant) -> Self {
        Self { revision, wake_until, actions: Vec::new(), wakes: Vec::new() }
    }

    pub fn create<T: Record>(&mut self, value: T) -> Result<Stored<T>, StoreError> {
        self.put(None, value)
    }

    pub fn replace<T: Record>(&mut self, old: &Stored<T>, value: T) -> Result<Stored<T>, StoreError> {
        self.put(Some(old), value)
    }

    /// Writes `value` in place of `old`, and returns it as it will be stored once committed.
    pub fn put<T: Record>(&mut self, old: Option<&Stored<T>>, mut value: T) -> Result<Stored<T>, StoreError> {
        let key = value.key();
        let ttl = value.retained_until().map(|until| (until + Duration::from_millis(999)).seconds());
        let format = value.format();
        let new_item = |key: &Key| {
            let mut item = key.to_item();
            item.insert("v".to_owned(), number(format.0));
            item.extend(ttl.map(|ttl| (TTL_ATTRIBUTE.to_owned(), number(ttl))));
            item
        };
        let unknown_attributes = old.map(|old| old.unknown_attributes.clone()).unwrap_or_default();
        let mut item = new_item(&key);
        item.extend(unknown_attributes.iter().cloned());
        item.extend([("rev".to_owned(), string(&self.revision.0)), ("doc".to_owned(), document(&value)?)]);
        value.write_attributes(&mut item);
        value.index_rows().into_iter().for_each(|row| row.write(&mut item));

        let was_external = old.is_some_and(|old| old.has_external_payload);
        let has_external_payload = match value.payload_mut() {
            Some(Payload::Loaded(text)) if text.len() > INLINE_BYTES => {
                let mut external = new_item(&key.external_payload());
                external.insert("text".to_owned(), string(&*text));
                self.actions.push(Action::PutPayload(external));
                true
            }
            Some(Payload::External) if was_external => {
                let new_ttl = ttl.filter(|_| old.is_some_and(|old| old.ttl != ttl));
                self.actions.extend(new_ttl.map(|ttl| Action::ExpirePayload(key.external_payload(), ttl)));
                true
            }
            Some(Payload::External) => {
                return Err(StoreError::Unusable(format!(
                    "{} was to be written without its payload",
                    key.pk
                )));
            }
            inline => {
                item.extend(
                    inline.and_then(|payload| payload.loaded()).map(|text| ("text".to_owned(), string(text))),
                );
                self.actions.extend(was_external.then(|| Action::DeletePayload(key.external_payload())));
                false
            }
        };

        let old_due = old.and_then(|old| old.due.as_ref());
        let due = value.due_entry().map(|entry| self.write_due(&mut item, &key, entry, old_due));
        self.actions.push(Action::Put(item, old.map(|old| old.revision.clone())));
        Ok(Stored {
            value,
            revision: self.revision.clone(),
            due,
            ttl,
            has_external_payload,
            unknown_attributes,
        })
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

    /// The wake-ups for what has been written so far. Whoever commits must send them.
    pub fn take_wakes(&mut self) -> Vec<Wake> {
        std::mem::take(&mut self.wakes)
    }

    /// Sends no wake-up for what has been written so far, because the writer is doing that work itself.
    pub fn forget_wakes(&mut self) {
        self.wakes.clear();
    }
}

/// The condition on a record's write. It also accepts the revision that is being written. When a response is lost,
/// the SDK sends the write again, and that must succeed and not look like someone else's change.
fn condition(expected: Option<Token>, own: &Token) -> (&'static str, Item) {
    let mut values = Item::from([(":own".to_owned(), string(&own.0))]);
    let Some(expected) = expected else { return ("attribute_not_exists(pk) OR rev = :own", values) };
    values.insert(":read".to_owned(), string(expected.0));
    ("rev = :read OR rev = :own", values)
}

impl Store {
    /// Applies all of `writes` or none.
    pub async fn commit(&self, writes: Writes) -> Result<(), StoreError> {
        let Writes { revision, actions, .. } = writes;
        match <[Action; 1]>::try_from(actions) {
            Ok([Action::Put(item, expected)]) => {
                let (condition, values) = condition(expected, &revision);
                let request = self.client.put_item().table_name(&*self.table).set_item(Some(item));
                self.send(|| {
                    request
                        .condition_expression(condition)
                        .set_expression_attribute_values(Some(values))
                        .send()
                })
                .await?;
            }
            Ok(single) => self.transact(single.into(), &revision).await?,
            Err(actions) if actions.is_empty() => {}
            Err(actions) => self.transact(actions, &revision).await?,
        }
        Ok(())
    }

    async fn transact(&self, actions: Vec<Action>, revision: &Token) -> Result<(), StoreError> {
        let items = actions
            .into_iter()
            .map(|action| self.transact_item(action, revision))
            .collect::<Result<_, _>>()?;
        let request = self
            .client
            .transact_write_items()
            .set_transact_items(Some(items))
            .client_request_token(&revision.0);
        // The SDK retries a throttled request, but not a transaction that was cancelled for that reason.
        for wait in THROTTLED_WAITS_MS {
            match self.send(|| request.clone().send()).await {
                Err(error) if was_throttled(&error) => tokio::time::sleep(Duration::from_millis(wait)).await,
                outcome => return outcome.map(drop).map_err(StoreError::of_transaction),
            }
        }
        self.send(|| request.send()).await.map(drop).map_err(StoreError::of_transaction)
    }

    fn transact_item(&self, action: Action, revision: &Token) -> Result<TransactWriteItem, StoreError> {
        let entry = TransactWriteItem::builder();
        let table = &*self.table;
        let entry = match action {
            Action::Put(item, expected) => {
                let (condition, values) = condition(expected, revision);
                let put =
                    Put::builder().table_name(table).set_item(Some(item)).condition_expression(condition);
                entry.put(put.set_expression_attribute_values(Some(values)).build()?)
            }
            Action::PutPayload(item) => {
                entry.put(Put::builder().table_name(table).set_item(Some(item)).build()?)
            }
            Action::ExpirePayload(key, ttl) => entry.update(
                Update::builder()
                    .table_name(table)
                    .set_key(Some(key.to_item()))
                    .update_expression("SET #ttl = :ttl")
                    .expression_attribute_names("#ttl", TTL_ATTRIBUTE)
                    .expression_attribute_values(":ttl", number(ttl))
                    .build()?,
            ),
            Action::DeletePayload(key) => {
                entry.delete(Delete::builder().table_name(table).set_key(Some(key.to_item())).build()?)
            }
        };
        Ok(entry.build())
    }

    /// Removes a record that nothing else depends on.
    pub async fn delete(&self, key: &Key) -> Result<(), StoreError> {
        self.send(|| self.client.delete_item().table_name(&*self.table).set_key(Some(key.to_item())).send())
            .await?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use ringback_core::stored::Format;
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

    #[test]
    fn an_item_states_a_newer_format_only_while_it_uses_something_newer() {
        let mut writes = Writes::new(Token("revision".to_owned()), Instant::MIN);
        let mut stored = None;
        for read_only in [false, true, false] {
            stored = Some(writes.put(stored.as_ref(), Restricted { read_only }).unwrap());
        }
        let format =
            |action: &Action| if let Action::Put(item, _) = action { number_of(item, "v") } else { None };
        assert_eq!(writes.actions.iter().filter_map(format).collect::<Vec<_>>(), [1, 2, 1]);
    }
}
