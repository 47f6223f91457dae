//! Each kind of record: its key, its index rows, and the lists that read those rows.

mod accounts;
mod bookkeeping;
mod event_types;
mod events;
mod jobs;
mod limiters;
mod objects;
mod queues;
mod thresholds;

use ringback_core::id::AccountId;
use ringback_core::jobs::JobFilter;
use ringback_core::time::Instant;

pub use bookkeeping::{IdempotencyRecord, MigrationCheckpoint, Watermark, Watermarks};
pub use objects::{ObjectCheck, ObjectSweep};

use crate::listing::{Index, IndexPartition, IndexRow};
use crate::{Key, ListQuery};

/// A partition of one account's records. It is sharded, so that no key takes all of that account's writes.
fn account_partition(index: Index, account: &AccountId, name: &str) -> IndexPartition {
    IndexPartition { index, name: format!("{account}#{name}"), shards: 8 }
}

/// A partition with records of all accounts. They join and leave it seldom, so it has one shard.
fn deployment_partition(index: Index, name: &str) -> IndexPartition {
    IndexPartition { index, name: format!("#{name}"), shards: 1 }
}

/// The records of an account that no list is sure to hold. Only its erasure reads them from here.
fn inventory(account: &AccountId) -> IndexPartition {
    account_partition(Index::Label, account, "inventory")
}

fn inventory_row(account: &AccountId, key: &Key) -> IndexRow {
    inventory(account).row(key, key.pk.clone())
}

impl ListQuery {
    /// Lists that together hold every record of an account, apart from the few that it has at most one of. A new kind of
    /// record must be in one of them, or an erasure would leave it behind.
    pub fn all_records_of(account: &AccountId) -> Vec<Self> {
        vec![
            Self::api_keys(account),
            Self::jobs(account, &JobFilter::default(), Instant::MAX),
            Self::events(account, None, None, None),
            Self::series(account),
            Self::thresholds(account),
            Self::queues(account),
            Self::of(inventory(account)),
        ]
    }
}
