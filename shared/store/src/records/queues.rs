//! Queues, and the count that keeps an account to its quota of them.

use ringback_core::accounts::{Queue, QueueCount};
use ringback_core::id::AccountId;
use ringback_core::stored::Format;

use super::account_partition;
use crate::listing::{Index, IndexPartition, IndexRow};
use crate::{Key, ListQuery, Record};

fn queues_of(account: &AccountId) -> IndexPartition {
    IndexPartition { shards: 1, ..account_partition(Index::List, account, "queues") }
}

impl Record for Queue {
    fn key(&self) -> Key {
        Key::queue(&self.account, &self.id.name)
    }

    fn format(&self) -> Format {
        Format::SECOND
    }

    fn index_rows(&self) -> Vec<IndexRow> {
        vec![queues_of(&self.account).row(&self.key(), self.id.name.to_string())]
    }
}

impl Record for QueueCount {
    fn key(&self) -> Key {
        Key::queue_count(&self.account)
    }

    fn format(&self) -> Format {
        Format::SECOND
    }
}

impl ListQuery {
    /// The queues of one account, by name.
    pub fn queues(account: &AccountId) -> Self {
        Self::of(queues_of(account))
    }
}
