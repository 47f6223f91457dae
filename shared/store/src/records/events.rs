//! Events, their deliveries, and the health of the endpoints that they go to.

use ringback_core::events::{EndpointHealth, EndpointState, Event, EventDelivery, EventName};
use ringback_core::id::AccountId;
use ringback_core::payload::Payload;
use ringback_core::stored::Format;
use ringback_core::time::{Instant, PreciseInstant};

use super::{account_partition, deployment_partition, inventory_row};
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

fn by_state(state: EndpointState) -> IndexPartition {
    match state {
        EndpointState::Failing => deployment_partition(Index::List, "failing"),
        EndpointState::Disabled => deployment_partition(Index::List, "disabled"),
    }
}

impl Record for Event {
    fn key(&self) -> Key {
        Key::event(&self.account, self.id)
    }

    fn format(&self) -> Format {
        self.format()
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

    fn format(&self) -> Format {
        self.format()
    }

    fn due_entry(&self) -> Option<DueEntry> {
        DueEntry::of(&self.key(), &self.account, &self.delivery, self.receiver.clone())
    }

    fn retained_until(&self) -> Option<Instant> {
        self.delivery.ended().map(|_| self.event_retained_until())
    }
}

impl Record for EndpointHealth {
    fn key(&self) -> Key {
        Key::endpoint_health(&self.account, &self.endpoint)
    }

    fn index_rows(&self) -> Vec<IndexRow> {
        let position = format!("{} {}", self.account, self.endpoint);
        let listed = self.state().map(|state| by_state(state).row(&self.key(), position));
        listed.into_iter().chain([inventory_row(&self.account, &self.key())]).collect()
    }

    fn retained_until(&self) -> Option<Instant> {
        self.retained_until()
    }
}

impl ListQuery {
    /// The health of the endpoints that are in one of `states`, by account and endpoint.
    pub fn endpoints_in(states: &[EndpointState]) -> Self {
        Self {
            partitions: states.iter().copied().map(by_state).collect(),
            from: None,
            to: None,
            descending: false,
        }
    }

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
