//! Accounts, their keys and their policies.

use ringback_core::accounts::{Account, ApiKey, PolicyRecord};
use ringback_core::id::AccountId;
use ringback_core::stored::Format;

use super::{account_partition, deployment_partition};
use crate::listing::{Index, IndexPartition, IndexRow};
use crate::{Key, ListQuery, Record};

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
