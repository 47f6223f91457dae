//! Accounts, their keys, and the limiters of their destinations.

use ringback_core::accounts::Account;
use ringback_core::accounts::ApiKey;
use ringback_core::delivery::Limiter;
use ringback_core::delivery::ReceiverId;
use ringback_core::id::AccountId;
use ringback_core::stored::Format;
use ringback_core::time::Instant;

use super::account_partition;
use crate::due::DueEntry;
use crate::listing::{Index, IndexPartition, IndexRow};
use crate::{Key, ListQuery, Record};

fn accounts() -> IndexPartition {
    IndexPartition { index: Index::List, name: "#accounts".to_owned(), shards: 1 }
}

fn api_keys(account: &AccountId) -> IndexPartition {
    IndexPartition { shards: 1, ..account_partition(Index::List, account, "keys") }
}

impl Record for Account {
    fn key(&self) -> Key {
        Key::account(&self.id)
    }

    fn format(&self) -> Format {
        self.format()
    }

    fn index_rows(&self) -> Vec<IndexRow> {
        (self.id != AccountId::default())
            .then(|| accounts().row(&self.key(), self.id.to_string()))
            .into_iter()
            .collect()
    }
}

impl Record for ApiKey {
    fn key(&self) -> Key {
        Key::api_key(self.id)
    }

    fn index_rows(&self) -> Vec<IndexRow> {
        vec![api_keys(&self.account).row(&self.key(), self.id.to_string())]
    }
}

impl Record for Limiter {
    fn key(&self) -> Key {
        Key::limiter(&self.account, &self.destination.limiter_id())
    }

    fn due_entry(&self) -> Option<DueEntry> {
        self.due().map(|at| DueEntry::at(&self.key(), at, ReceiverId(self.destination.limiter_id().0)))
    }

    fn retained_until(&self) -> Option<Instant> {
        self.retained_until()
    }
}

impl ListQuery {
    /// Every account but the default one, which exists whether it is stored or not.
    pub fn accounts() -> Self {
        Self::of(accounts())
    }

    pub fn api_keys(account: &AccountId) -> Self {
        Self::of(api_keys(account))
    }
}
