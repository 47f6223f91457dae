//! The due index: a row for everything that is unfinished or unresolved.

use std::ops::RangeInclusive;

use aws_sdk_dynamodb::operation::query::builders::QueryFluentBuilder;
use ringback_core::delivery::Delivery;
use ringback_core::delivery::LimiterId;
use ringback_core::delivery::ReceiverId;
use ringback_core::delivery::wake::Wake;
use ringback_core::id::AccountId;
use ringback_core::time::Instant;
use serde::{Deserialize, Serialize};

use crate::item::{Item, flag_of, number, number_of, string, text_of};
use crate::{Key, Store, StoreError};

/// A partition whose sort key only grows takes about 1,000 writes a second, so each kind of row is sharded.
/// These counts are part of the stored format.
pub const DUE_SHARDS: u32 = 16;
const BACKLOG_SHARDS: u32 = 4;
const THRESHOLD_SHARDS: u32 = 8;
const DEAD_LETTER_SHARDS: u32 = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DuePartition {
    /// The records that the poller sends wake-ups for.
    Shard(u32),
    /// The deliveries that one limiter holds.
    Backlog(AccountId, LimiterId, u32),
    /// The unresolved dead letters of one account, by when they expire. DynamoDB may take days to delete an expired item,
    /// and a count finds those here to leave them out.
    DeadLetters(AccountId, u32),
    /// The thresholds that have been reported since they were last evaluated.
    Unevaluated(u32),
    /// The objects that are to be deleted at a time of their own, unless they are still needed then.
    ObjectChecks,
    /// The accounts that are being erased.
    Erasures,
}

impl DuePartition {
    pub fn backlog(account: &AccountId, limiter: &LimiterId) -> impl Iterator<Item = Self> {
        (0..BACKLOG_SHARDS).map(|shard| Self::Backlog(account.clone(), limiter.clone(), shard))
    }

    pub(crate) fn dead_letters(account: &AccountId) -> impl Iterator<Item = Self> {
        (0..DEAD_LETTER_SHARDS).map(|shard| Self::DeadLetters(account.clone(), shard))
    }

    pub(crate) fn dead_letters_for(account: &AccountId, key: &Key) -> Self {
        Self::DeadLetters(account.clone(), key.shard(DEAD_LETTER_SHARDS))
    }

    pub fn unevaluated() -> impl Iterator<Item = Self> {
        (0..THRESHOLD_SHARDS).map(Self::Unevaluated)
    }

    pub(crate) fn unevaluated_for(key: &Key) -> Self {
        Self::Unevaluated(key.shard(THRESHOLD_SHARDS))
    }

    pub(crate) fn name(&self) -> String {
        match self {
            Self::Shard(shard) => shard.to_string(),
            Self::Backlog(account, limiter, shard) => format!("{account}#line#{}#{shard}", limiter.0),
            Self::DeadLetters(account, shard) => format!("{account}#dead#{shard}"),
            Self::Unevaluated(shard) => format!("#unjudged#{shard}"),
            Self::ObjectChecks => "#objects".to_owned(),
            Self::Erasures => "#erasures".to_owned(),
        }
    }
}

/// Where a record belongs in the due index.
pub struct DueEntry {
    pub(crate) partition: DuePartition,
    pub(crate) at: Instant,
    pub(crate) receiver: ReceiverId,
}

impl DueEntry {
    pub(crate) fn at(key: &Key, at: Instant, receiver: ReceiverId) -> Self {
        Self { partition: DuePartition::Shard(key.shard(DUE_SHARDS)), at, receiver }
    }

    /// An entry that leads to no wake-up, as for work that the tick does itself.
    pub(crate) fn without_wake(partition: DuePartition, at: Instant) -> Self {
        Self { partition, at, receiver: ReceiverId::default() }
    }

    /// A claim does not move a delivery's row. If the worker dies, the row becomes overdue and the poller rescues it.
    pub(crate) fn of(
        key: &Key,
        account: &AccountId,
        delivery: &Delivery,
        receiver: ReceiverId,
    ) -> Option<Self> {
        let mut due = Self::at(key, delivery.listed_at()?, receiver);
        if let Some(limiter) = delivery.held_by() {
            due.partition =
                DuePartition::Backlog(account.clone(), limiter.clone(), key.shard(BACKLOG_SHARDS));
        }
        Some(due)
    }

    pub(crate) fn wake(&self, key: &Key) -> Option<Wake> {
        wake(key, self.at, &self.receiver).filter(|_| matches!(self.partition, DuePartition::Shard(_)))
    }
}

fn wake(key: &Key, due: Instant, receiver: &ReceiverId) -> Option<Wake> {
    key.target().map(|(account, target)| Wake { account, receiver: receiver.clone(), target, due, hops: 0 })
}

/// A row's place in its partition.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DuePosition {
    pub at: Instant,
    pub key: Key,
}

impl DuePosition {
    fn from_item(item: &Item) -> Option<Self> {
        Some(Self { at: Instant::from_millis(number_of(item, "dueAt")?), key: Key::from_item(item)? })
    }
}

pub struct DueRow {
    pub position: DuePosition,
    /// Whether its writer sent its wake-up.
    pub queued: bool,
    receiver: ReceiverId,
}

impl DueRow {
    pub fn wake(&self) -> Option<Wake> {
        wake(&self.position.key, self.position.at, &self.receiver)
    }
}

pub struct DuePage {
    /// Soonest first. There may be none although more follow.
    pub rows: Vec<DueRow>,
    pub next: Option<DuePosition>,
}

impl Store {
    pub(crate) fn due_query(
        &self,
        partition: &DuePartition,
        range: &RangeInclusive<Instant>,
    ) -> QueryFluentBuilder {
        self.client
            .query()
            .table_name(&*self.table)
            .index_name("due")
            .key_condition_expression("duePk = :partition AND dueAt BETWEEN :from AND :to")
            .expression_attribute_values(":partition", string(partition.name()))
            .expression_attribute_values(":from", number(range.start().millis()))
            .expression_attribute_values(":to", number(range.end().millis()))
    }

    pub async fn due_page(
        &self,
        partition: &DuePartition,
        range: RangeInclusive<Instant>,
        after: Option<&DuePosition>,
        limit: usize,
    ) -> Result<DuePage, StoreError> {
        // DynamoDB refuses a backwards range, and a start key outside the range.
        if range.is_empty() || after.is_some_and(|after| after.at > *range.end()) {
            return Ok(DuePage { rows: Vec::new(), next: None });
        }
        let start = after.filter(|after| range.contains(&after.at)).map(|after| {
            let mut start = after.key.to_item();
            start.extend([
                ("duePk".to_owned(), string(partition.name())),
                ("dueAt".to_owned(), number(after.at.millis())),
            ]);
            start
        });
        let request = self
            .due_query(partition, &range)
            .limit(i32::try_from(limit).unwrap_or(i32::MAX))
            .set_exclusive_start_key(start);
        let output = self.send(|| request.send()).await?;
        let row = |item: &Item| {
            let receiver = ReceiverId(text_of(item, "receiver").unwrap_or_default().to_owned());
            Some(DueRow {
                position: DuePosition::from_item(item)?,
                queued: flag_of(item, "queued"),
                receiver,
            })
        };
        let next = output.last_evaluated_key.as_ref().and_then(DuePosition::from_item);
        Ok(DuePage { rows: output.items().iter().filter_map(row).collect(), next })
    }

    /// The soonest `count` rows of a partition that are due within `due`, or all if there are fewer.
    pub async fn due_head(
        &self,
        partition: &DuePartition,
        due: RangeInclusive<Instant>,
        count: usize,
    ) -> Result<Vec<DueRow>, StoreError> {
        let mut rows = Vec::new();
        let mut after = None;
        loop {
            let page = self.due_page(partition, due.clone(), after.as_ref(), count - rows.len()).await?;
            rows.extend(page.rows);
            after = page.next;
            if after.is_none() || rows.len() >= count {
                return Ok(rows);
            }
        }
    }
}
