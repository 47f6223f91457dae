//! Erasing an event.

use futures::future::try_join_all;
use ringback_core::events::{Event, EventDelivery};
use ringback_core::id::{AccountId, EventId};
use ringback_store::{Key, Record, Stored, Writes};

use crate::{Engine, Error, Resource};

/// Adds a changed delivery to `writes`, or its deletion if it has ended and its event is erased.
pub(crate) fn stage_delivery(
    writes: &mut Writes,
    old: &Stored<EventDelivery>,
    record: EventDelivery,
) -> Result<Stored<EventDelivery>, Error> {
    if !record.is_to_be_deleted() {
        return Ok(writes.replace(old, record)?);
    }
    writes.delete(old);
    let mut deleted = old.clone();
    deleted.value = record;
    Ok(deleted)
}

impl Engine {
    /// Removes the event, with its data and its deliveries. A delivery whose call is under way goes when that call ends.
    ///
    /// The deliveries go first, so that a request which is cut off can be repeated.
    pub async fn erase_event(&self, account: &AccountId, id: EventId) -> Result<(), Error> {
        let find = || async {
            self.get_retained::<Event>(&Key::event(account, id))
                .await?
                .ok_or(Error::NotFound(Resource::Event))
        };
        let event = find().await?;
        self.erase_deliveries(&event).await?;
        self.erase_record(find).await?;
        // A replay may have made a delivery meanwhile.
        self.erase_deliveries(&event).await
    }

    async fn erase_deliveries(&self, event: &Event) -> Result<(), Error> {
        let deliveries = self.store.event_deliveries(event).await?;
        let keys: Vec<_> = deliveries
            .into_iter()
            .map(|delivery| delivery.map(|stored| stored.key()))
            .collect::<Result<_, _>>()?;
        try_join_all(keys.iter().map(|key| self.retry_on_conflict(|| self.erase_delivery(key))))
            .await
            .map(drop)
    }

    async fn erase_delivery(&self, key: &Key) -> Result<(), Error> {
        let Some(old) = self.store.get::<EventDelivery>(key).await? else { return Ok(()) };
        let mut record = old.value.clone();
        record.erase(self.now());
        let mut writes = self.new_writes();
        self.stage_line_changes(&mut writes, &old.account, &old.delivery, &record.delivery).await?;
        stage_delivery(&mut writes, &old, record)?;
        self.commit(writes).await
    }
}
