//! Changes that happen together or not at all.

use std::time::Duration;

use aws_sdk_dynamodb::types::{AttributeValue, Delete, Put, TransactWriteItem, Update};
use ringback_core::id::Token;
use ringback_core::payload::Text;
use ringback_core::time::Instant;
use ringback_core::wake::Wake;

use crate::error::was_throttled;
use crate::item::{Item, document, number, string};
use crate::{FORMAT_VERSION, Key, Record, Store, StoreError, Stored, TTL_ATTRIBUTE};

/// A larger payload is kept apart. Every write bills the whole item, and so does every list that reads it.
const INLINE_BYTES: usize = 4096;
const THROTTLED_WAITS_MS: [u64; 3] = [50, 150, 400];

enum Action {
    /// Writes a record, if it still has this revision or, with none, does not exist.
    Put(Item, Option<Token>),
    PutText(Item),
    ExpireText(Key, i64),
    DeleteText(Key),
}

/// One conditional write, or one transaction, in the making.
pub struct Writes {
    revision: Token,
    wake_until: Instant,
    actions: Vec<Action>,
    wakes: Vec<Wake>,
}

impl Writes {
    /// Whoever commits these takes on the wake-ups for what they make due by `wake_until`.
    pub fn new(revision: Token, wake_until: Instant) -> Self {
        Self { revision, wake_until, actions: Vec::new(), wakes: Vec::new() }
    }

    pub fn create<T: Record>(&mut self, value: T) -> Result<Stored<T>, StoreError> {
        self.put(None, value)
    }

    pub fn replace<T: Record>(&mut self, old: &Stored<T>, value: T) -> Result<Stored<T>, StoreError> {
        self.put(Some(old), value)
    }

    /// Writes `value` in place of `old`, and gives it as it will be stored once committed.
    pub fn put<T: Record>(&mut self, old: Option<&Stored<T>>, mut value: T) -> Result<Stored<T>, StoreError> {
        let key = value.key();
        let ttl = value.vanishes_at().map(|at| (at + Duration::from_millis(999)).seconds());
        let blank = |key: &Key| {
            let mut item = key.to_item();
            item.insert("v".to_owned(), number(FORMAT_VERSION));
            item.extend(ttl.map(|ttl| (TTL_ATTRIBUTE.to_owned(), number(ttl))));
            item
        };
        let mut item = blank(&key);
        item.extend([("rev".to_owned(), string(&self.revision.0)), ("doc".to_owned(), document(&value)?)]);
        value.write_beside(&mut item);
        value.rows().into_iter().for_each(|row| row.write(&mut item));

        let was_apart = old.is_some_and(|old| old.text_apart);
        let text_apart = match value.text_mut() {
            Some(Text::Here(text)) if text.len() > INLINE_BYTES => {
                let mut part = blank(&key.text_part());
                part.insert("text".to_owned(), string(&*text));
                self.actions.push(Action::PutText(part));
                true
            }
            Some(Text::Apart) if was_apart => {
                let expiry = ttl.filter(|_| old.is_some_and(|old| old.ttl != ttl));
                self.actions.extend(expiry.map(|ttl| Action::ExpireText(key.text_part(), ttl)));
                true
            }
            Some(Text::Apart) => {
                return Err(StoreError::Unusable(format!(
                    "{} was to be written without its payload",
                    key.pk
                )));
            }
            inline => {
                item.extend(
                    inline.and_then(|text| text.here()).map(|text| ("text".to_owned(), string(text))),
                );
                self.actions.extend(was_apart.then(|| Action::DeleteText(key.text_part())));
                false
            }
        };

        let due = value.due().map(|due| {
            let partition = due.partition.name();
            // A row that stays as it was costs no index write, so a claim keeps even the flag.
            let unmoved = old
                .and_then(|old| old.due.as_ref())
                .filter(|(was_in, was_at, _)| *was_in == partition && *was_at == due.at);
            let wake = due.wake(&key).filter(|wake| unmoved.is_none() && wake.due <= self.wake_until);
            let queued = unmoved.map_or(wake.is_some(), |(.., queued)| *queued);
            self.wakes.extend(wake);
            item.extend([
                ("duePk".to_owned(), string(&partition)),
                ("dueAt".to_owned(), number(due.at.millis())),
                ("receiver".to_owned(), string(due.receiver.0)),
            ]);
            item.extend(queued.then(|| ("queued".to_owned(), AttributeValue::Bool(true))));
            (partition, due.at, queued)
        });

        self.actions.push(Action::Put(item, old.map(|old| old.revision.clone())));
        Ok(Stored { value, revision: self.revision.clone(), due, ttl, text_apart })
    }

    /// Sends no wake-up for what has been written so far, because the writer is doing that work itself.
    pub fn forget_wakes(&mut self) {
        self.wakes.clear();
    }
}

/// The condition on a record's write. It also passes on the revision being written: when a reply is lost the
/// SDK sends the write again, and that must succeed rather than look like someone else's change.
fn condition(expected: Option<Token>, own: &Token) -> (&'static str, Item) {
    let mut values = Item::from([(":own".to_owned(), string(&own.0))]);
    let Some(expected) = expected else { return ("attribute_not_exists(pk) OR rev = :own", values) };
    values.insert(":read".to_owned(), string(expected.0));
    ("rev = :read OR rev = :own", values)
}

impl Store {
    /// Applies all of `writes` or none, and gives the wake-ups that are now the caller's to send.
    pub async fn commit(&self, writes: Writes) -> Result<Vec<Wake>, StoreError> {
        let Writes { revision, actions, wakes, .. } = writes;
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
        Ok(wakes)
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
            Action::PutText(item) => {
                entry.put(Put::builder().table_name(table).set_item(Some(item)).build()?)
            }
            Action::ExpireText(key, ttl) => entry.update(
                Update::builder()
                    .table_name(table)
                    .set_key(Some(key.to_item()))
                    .update_expression("SET #ttl = :ttl")
                    .expression_attribute_names("#ttl", TTL_ATTRIBUTE)
                    .expression_attribute_values(":ttl", number(ttl))
                    .build()?,
            ),
            Action::DeleteText(key) => {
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
