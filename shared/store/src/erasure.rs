//! Finding and deleting items without decoding their records, so that an erasure also removes those that are unreadable.

use ringback_core::id::{TimerKey, Token};
use ringback_core::payload::ObjectName;
use serde::Deserialize;

use crate::item::{Item, string, text_of};
use crate::key::MAIN;
use crate::payloads::OBJECT;
use crate::{Key, Store, StoreError};

/// An item as it was read.
pub struct StoredItem {
    key: Key,
    /// An external payload has none.
    revision: Option<Token>,
}

/// What is stored under the partition key of one record.
#[derive(Default)]
pub struct Remains {
    /// Only the record's own item is in a list, so it must be deleted last. It is left out if more parts follow.
    pub record: Option<StoredItem>,
    /// An event's deliveries, the entries of a line, or an external payload.
    pub parts: Vec<StoredItem>,
    pub has_more_parts: bool,
    pub object: Option<ObjectName>,
    /// The timer that a job names. Nothing else leads to one that ended under 0.1.0.
    pub timer: Option<Key>,
}

impl Remains {
    pub fn is_empty(&self) -> bool {
        self.record.is_none() && self.parts.is_empty()
    }
}

fn timer_of(key: &Key, item: &Item) -> Option<Key> {
    #[derive(Deserialize)]
    struct UnderTimer {
        timer: TimerKey,
    }
    let UnderTimer { timer } = serde_json::from_str(text_of(item, "doc")?).ok()?;
    Some(Key::timer(&key.account_id()?, &timer))
}

impl Store {
    /// Reads up to `limit` items under the key of a record.
    pub async fn remains_at(&self, key: &Key, limit: usize) -> Result<Remains, StoreError> {
        // The sort key of a record is the first of all, and `~` sorts after the others.
        let items = self.items_from(key, "~", limit).await?;
        let mut remains = Remains { has_more_parts: items.len() >= limit, ..Remains::default() };
        for item in &items {
            let Some(key) = Key::from_item(item) else { continue };
            let stored =
                StoredItem { key, revision: text_of(item, "rev").map(|revision| Token(revision.to_owned())) };
            if stored.key.sk != MAIN {
                remains.parts.push(stored);
            } else if !remains.has_more_parts {
                remains.object = text_of(item, OBJECT).map(|name| ObjectName(name.to_owned()));
                remains.timer = timer_of(&stored.key, item);
                remains.record = Some(stored);
            }
        }
        Ok(remains)
    }

    /// Fails with a conflict if another item has taken its place. One that is gone already is no error.
    pub async fn delete_as_read(&self, item: &StoredItem) -> Result<(), StoreError> {
        let mut request =
            self.client.delete_item().table_name(&*self.table).set_key(Some(item.key.to_item()));
        if let Some(revision) = &item.revision {
            request = request
                .condition_expression("attribute_not_exists(pk) OR rev = :read")
                .expression_attribute_values(":read", string(&revision.0));
        }
        self.send(|| request.send()).await?;
        Ok(())
    }
}
