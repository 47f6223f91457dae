//! Limiters, the entries of their lines, and the lists of those that have an outage.

use ringback_core::accounts::Destination;
use ringback_core::delivery::{Limiter, LineEntry};
use ringback_core::id::AccountId;
use ringback_core::stored::Format;
use ringback_core::time::Instant;

use super::{account_partition, deployment_partition, inventory_row};
use crate::due::DueEntry;
use crate::listing::{Index, IndexPartition, IndexRow};
use crate::{Key, ListQuery, Record};

fn outages_of(account: &AccountId) -> IndexPartition {
    IndexPartition { shards: 1, ..account_partition(Index::List, account, "outages") }
}

fn all_outages() -> IndexPartition {
    deployment_partition(Index::Group, "outages")
}

impl Record for Limiter {
    fn key(&self) -> Key {
        Key::limiter(&self.account, &self.subject().id())
    }

    fn format(&self) -> Format {
        self.format()
    }

    fn due_entry(&self) -> Option<DueEntry> {
        self.due().map(|at| DueEntry::at(&self.key(), at, self.subject().receiver_id()))
    }

    fn index_rows(&self) -> Vec<IndexRow> {
        let key = self.key();
        let mut rows = vec![inventory_row(&self.account, &key)];
        if let Some(receiver) = self.outage().and(self.subject().destination()) {
            rows.push(outages_of(&self.account).row(&key, receiver.to_string()));
            rows.push(all_outages().row(&key, format!("{} {receiver}", self.account)));
        }
        rows
    }

    fn retained_until(&self) -> Option<Instant> {
        self.retained_until()
    }
}

impl Record for LineEntry {
    fn key(&self) -> Key {
        Key::line_entry(&self.account, &self.place)
    }

    fn format(&self) -> Format {
        Format::SECOND
    }
}

impl ListQuery {
    /// The outages of one account, by host.
    pub fn outages(account: &AccountId) -> Self {
        Self::of(outages_of(account))
    }

    /// The outages of one account on any port of `host`.
    pub fn outages_on(account: &AccountId, host: &Destination) -> Self {
        let host = host.without_port();
        Self { from: Some(format!("{host}:")), to: Some(format!("{host}:~")), ..Self::outages(account) }
    }

    /// The outages of all accounts, by account and host.
    pub fn all_outages() -> Self {
        Self::of(all_outages())
    }
}
