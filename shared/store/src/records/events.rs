//! Events and their deliveries.

use ringback_core::event::{Dispatch, Event, EventName};
use ringback_core::id::AccountId;
use ringback_core::payload::Text;
use ringback_core::time::{Instant, PreciseInstant};

use super::shelf;
use crate::due::Due;
use crate::listing::{Index, Row, Shelf};
use crate::{Key, Listing, Record};

fn by_occurrence(account: &AccountId, name: Option<&EventName>) -> Shelf {
    match name {
        Some(name) => shelf(Index::Label, account, &format!("event#{name}")),
        None => shelf(Index::List, account, "events"),
    }
}

fn by_publication(account: &AccountId) -> Shelf {
    shelf(Index::Group, account, "published")
}

impl Record for Event {
    fn key(&self) -> Key {
        Key::event(&self.account, self.id)
    }

    fn rows(&self) -> Vec<Row> {
        let key = self.key();
        let occurred = format!("{}{}", self.occurred_at.sort_key(), self.id);
        vec![
            by_occurrence(&self.account, None).row(&key, occurred.clone()),
            by_occurrence(&self.account, Some(&self.name)).row(&key, occurred),
            by_publication(&self.account)
                .row(&key, format!("{}{}", self.id.created_at().sort_key(), self.id)),
        ]
    }

    fn vanishes_at(&self) -> Option<Instant> {
        Some(self.vanishes_at())
    }

    fn text_mut(&mut self) -> Option<&mut Text> {
        Some(&mut self.data)
    }
}

impl Record for Dispatch {
    fn key(&self) -> Key {
        Key::dispatch(&self.account, self.event, &self.endpoint)
    }

    fn due(&self) -> Option<Due> {
        Due::of(&self.key(), &self.account, &self.delivery, self.receiver.clone())
    }

    fn vanishes_at(&self) -> Option<Instant> {
        self.delivery.ended().map(|_| self.event_vanishes_at())
    }
}

impl Listing {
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
