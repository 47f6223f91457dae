//! Sending changes to the table.

use std::time::Duration;

use aws_sdk_dynamodb::types::{Delete, Put, TransactWriteItem, Update};
use ringback_core::id::Token;
use ringback_core::time::Instant;

use crate::error::was_throttled;
use crate::item::{Item, number, string};
use crate::writes::Action;
use crate::{Key, LONGEST_UPLOAD, Store, StoreError, TTL_ATTRIBUTE, Writes};

const THROTTLED_WAITS_MS: [u64; 3] = [50, 150, 400];

/// The condition on a record's write. It also accepts the revision that is being written. When a response is lost,
/// the SDK sends the write again, and that must succeed and not look like someone else's change.
fn condition(expected: Option<Token>, own: &Token) -> (&'static str, Item) {
    let mut values = Item::from([(":own".to_owned(), string(&own.0))]);
    let Some(expected) = expected else { return ("attribute_not_exists(pk) OR rev = :own", values) };
    values.insert(":read".to_owned(), string(expected.0));
    ("rev = :read OR rev = :own", values)
}

impl Store {
    /// Applies all of `writes` or none. Their objects are stored first, so that no item ever names one that is missing.
    pub async fn commit(&self, writes: Writes, clock: impl Fn() -> Instant) -> Result<(), StoreError> {
        let Writes { revision, begun_at, actions, uploads, locks: _kept_until_the_end, .. } = writes;
        if !uploads.is_empty() {
            self.upload(uploads).await?;
            // A process that was suspended, as on a laptop, cannot know that the objects have not been swept away.
            if clock() > begun_at + LONGEST_UPLOAD {
                return Err(StoreError::Conflict);
            }
        }
        match <[Action; 1]>::try_from(actions) {
            Ok([Action::Put(item, expected)]) => self.put(item, expected, &revision).await?,
            Ok(single) => self.transact(single.into(), &revision).await?,
            Err(actions) if actions.is_empty() => {}
            Err(actions) => self.transact(actions, &revision).await?,
        }
        Ok(())
    }

    async fn put(&self, item: Item, expected: Option<Token>, revision: &Token) -> Result<(), StoreError> {
        if let Some(grouping) = &self.grouping {
            let write = self.transact_item(Action::Put(item.clone(), expected.clone()), revision)?;
            if grouping.write(self, write).await {
                return Ok(());
            }
        }
        let (condition, values) = condition(expected, revision);
        let request = || {
            (self.client.put_item().table_name(&*self.table).set_item(Some(item)))
                .condition_expression(condition)
                .set_expression_attribute_values(Some(values))
                .send()
        };
        Ok(self.send(request).await.map(drop)?)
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
            Action::Overwrite(item) => {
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
            Action::DeleteRevision(key, read) => entry.delete(
                Delete::builder()
                    .table_name(table)
                    .set_key(Some(key.to_item()))
                    .condition_expression("rev = :read")
                    .expression_attribute_values(":read", string(read.0))
                    .build()?,
            ),
            Action::Delete(key) => {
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
