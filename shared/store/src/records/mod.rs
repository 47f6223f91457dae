//! Each kind of record: its key, its index rows, and the lists that read those rows.

mod accounts;
mod bookkeeping;
mod events;
mod jobs;
mod limiters;
mod objects;
mod queues;
mod thresholds;

use ringback_core::id::AccountId;

pub use bookkeeping::{IdempotencyRecord, MigrationCheckpoint, Watermark, Watermarks};
pub use objects::{ObjectCheck, ObjectSweep};

use crate::listing::{Index, IndexPartition};

/// A partition of one account's records. It is sharded, so that no key takes all of that account's writes.
fn account_partition(index: Index, account: &AccountId, name: &str) -> IndexPartition {
    IndexPartition { index, name: format!("{account}#{name}"), shards: 8 }
}

/// A partition with records of all accounts. They join and leave it seldom, so it has one shard.
fn deployment_partition(index: Index, name: &str) -> IndexPartition {
    IndexPartition { index, name: format!("#{name}"), shards: 1 }
}
