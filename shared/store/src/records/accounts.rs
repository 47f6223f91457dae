//! Accounts, their keys and their policies.

use ringback_core::accounts::{Account, ApiKey, PolicyRecord};
use ringback_core::id::AccountId;
use ringback_core::stored::Format;
use ringback_core::time::Instant;

use super::{account_partition, deployment_partition, inventory_row};
use crate::due::DueEntry;
use crate::listing::{Index, IndexPartition, IndexRow};
use crate::{DuePartition, Key, ListQuery, Record};

fn accounts() -> IndexPartition {
    deployment_partition(Index::List, "accounts")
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

    fn due_entry(&self) -> Option<DueEntry> {
        self.erasure_due().map(|at| DueEntry::without_wake(DuePartition::Erasures, at))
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

    fn format(&self) -> Format {
        self.format()
    }

    fn index_rows(&self) -> Vec<IndexRow> {
        if self.grant.is_session() {
            return vec![inventory_row(&self.account, &self.key())];
        }
        vec![api_keys(&self.account).row(&self.key(), self.id.to_string())]
    }

    fn retained_until(&self) -> Option<Instant> {
        self.retained_until()
    }
}

impl Record for PolicyRecord {
    fn key(&self) -> Key {
        Key::policy(&self.owner)
    }

    fn format(&self) -> Format {
        Format::SECOND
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
