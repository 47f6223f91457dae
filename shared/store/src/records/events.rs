//! Events and their deliveries.

use ringback_core::events::{Event, EventDelivery, EventName};
use ringback_core::id::AccountId;
use ringback_core::payload::Payload;
use ringback_core::time::{Instant, PreciseInstant};

use super::account_partition;
use crate::due::DueEntry;
use crate::listing::{Index, IndexPartition, IndexRow};
use crate::{Key, ListQuery, Record};

fn by_occurrence(account: &AccountId, name: Option<&EventName>) -> IndexPartition {
    match name {
        Some(name) => account_partition(Index::Label, account, &format!("event#{name}")),
        None => account_partition(Index::List, account, "events"),
    }
}

fn by_publication(account: &AccountId) -> IndexPartition {
    account_partition(Index::Group, account, "published")
}

impl Record for Event {
    fn key(&self) -> Key {
        Key::event(&self.account, self.id)
    }

    fn index_rows(&self) -> Vec<IndexRow> {
        let key = self.key();
        let occurred = format!("{}{}", self.occurred_at.sort_key(), self.id);
        vec![
            by_occurrence(&self.account, None).row(&key, occurred.clone()),
            by_occurrence(&self.account, Some(&self.name)).row(&key, occurred),
            by_publication(&self.account)
                .row(&key, format!("{}{}", self.id.created_at().sort_key(), self.id)),
        ]
    }

    fn retained_until(&self) -> Option<Instant> {
        Some(self.retained_until())
    }

    fn payload_mut(&mut self) -> Option<&mut Payload> {
        Some(&mut self.data)
    }
}

impl Record for EventDelivery {
    fn key(&self) -> Key {
        Key::event_delivery(&self.account, self.event, &self.endpoint)
    }

    fn due_entry(&self) -> Option<DueEntry> {
        DueEntry::of(&self.key(), &self.account, &self.delivery, self.receiver.clone())
    }

    fn retained_until(&self) -> Option<Instant> {
        self.delivery.ended().map(|_| self.event_retained_until())
    }
}

impl ListQuery {
    /// Events that occurred from `from` until before `to`, newest first.
    pub fn events(
        account: &AccountId,
        name: Option<&EventName>,
        from: Option<PreciseInstant>,
        to: Option<PreciseInstant>,
    ) -> Self {
        let from = from.map(PreciseInstant::sort_key);
        let to = to.map(PreciseInstant::sort_key);
        Self { from, to, descending: true, ..Self::of(by_occurrence(account, name)) }
    }

    /// Events that were published from `from` until before `to`, oldest first, whenever they occurred.
    pub fn published(account: &AccountId, from: Instant, to: Option<Instant>) -> Self {
        Self {
            from: Some(from.sort_key()),
            to: to.map(Instant::sort_key),
            ..Self::of(by_publication(account))
        }
    }
}
