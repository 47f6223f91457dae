//! Consistent reads by key.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use aws_sdk_dynamodb::types::{AttributeValue, KeysAndAttributes};
use futures::future::try_join_all;
use ringback_core::events::{Event, EventDelivery};
use ringback_core::payload::Payload;

use crate::item::{Item, string};
use crate::key::DELIVERY_PREFIX;
use crate::{Key, Record, Store, StoreError, Stored};

const KEYS_IN_A_BATCH: usize = 100;
/// How often a batch may come back with nothing done before storage counts as unavailable.
const MAX_STALLS: u32 = 5;

impl Store {
    /// Reads a record, even if its retention has passed: see [`Stored::is_retained`].
    pub async fn get<T: Record>(&self, key: &Key) -> Result<Option<Stored<T>>, StoreError> {
        self.item(key).await?.map(Stored::decode).transpose()
    }

    async fn item(&self, key: &Key) -> Result<Option<Item>, StoreError> {
        let request = || {
            self.client
                .get_item()
                .table_name(&*self.table)
                .set_key(Some(key.to_item()))
                .consistent_read(true)
                .send()
        };
        Ok(self.send(request).await?.item)
    }

    /// The records that exist among `keys`. One that cannot be read does not spoil the others.
    pub async fn get_each<T: Record>(
        &self,
        keys: impl IntoIterator<Item = Key>,
    ) -> Result<BTreeMap<Key, Result<Stored<T>, StoreError>>, StoreError> {
        let keys: Vec<_> = keys.into_iter().collect::<BTreeSet<_>>().into_iter().collect();
        let batches = try_join_all(keys.chunks(KEYS_IN_A_BATCH).map(|keys| self.batch(keys))).await?;
        Ok(batches
            .into_iter()
            .flatten()
            .filter_map(|item| Some((Key::from_item(&item)?, Stored::decode(item))))
            .collect())
    }

    async fn batch(&self, keys: &[Key]) -> Result<Vec<Item>, StoreError> {
        let mut wanted: Vec<_> = keys.iter().map(Key::to_item).collect();
        let mut items = Vec::new();
        let mut stalls = 0;
        loop {
            let asked = wanted.len();
            let request =
                KeysAndAttributes::builder().set_keys(Some(wanted)).consistent_read(true).build()?;
            let output = self
                .send(|| self.client.batch_get_item().request_items(&*self.table, request).send())
                .await?;
            items.extend(output.responses.unwrap_or_default().into_values().flatten());
            wanted = output
                .unprocessed_keys
                .unwrap_or_default()
                .into_values()
                .flat_map(|left| left.keys)
                .collect();
            stalls += u32::from(wanted.len() >= asked);
            if wanted.is_empty() {
                return Ok(items);
            } else if stalls > MAX_STALLS {
                return Err(StoreError::Unavailable("a batch of reads stayed unprocessed".to_owned()));
            }
            tokio::time::sleep(Duration::from_millis(10 << stalls)).await;
        }
    }

    /// Loads `payload` if it is external. `owner` is the key of the record that it was stored with.
    pub async fn load_payload(&self, owner: &Key, payload: Option<&mut Payload>) -> Result<(), StoreError> {
        let Some(payload @ Payload::External) = payload else { return Ok(()) };
        match self.item(&owner.external_payload()).await?.and_then(|mut item| item.remove("text")) {
            Some(AttributeValue::S(text)) => *payload = Payload::Loaded(text),
            // The owner has been given another payload since it was read.
            _ => return Err(StoreError::Conflict),
        }
        Ok(())
    }

    /// Returns the record with its payload loaded.
    pub async fn with_payload<T: Record>(&self, mut record: T) -> Result<T, StoreError> {
        self.load_payload(&record.key(), record.payload_mut()).await?;
        Ok(record)
    }

    /// An event's deliveries, ordered by endpoint. One that cannot be read does not spoil the others.
    pub async fn event_deliveries(
        &self,
        event: &Event,
    ) -> Result<Vec<Result<Stored<EventDelivery>, StoreError>>, StoreError> {
        let mut found = Vec::new();
        let mut start = None;
        loop {
            let request = self
                .client
                .query()
                .table_name(&*self.table)
                .key_condition_expression("pk = :pk AND begins_with(sk, :prefix)")
                .expression_attribute_values(":pk", string(event.key().pk))
                .expression_attribute_values(":prefix", string(DELIVERY_PREFIX))
                .consistent_read(true)
                .set_exclusive_start_key(start);
            let output = self.send(|| request.send()).await?;
            found.extend(output.items.unwrap_or_default());
            start = output.last_evaluated_key;
            if start.is_none() {
                return Ok(found.into_iter().map(Stored::decode).collect());
            }
        }
    }
}
