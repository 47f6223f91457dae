//! Reading a limiter's backlog, which is spread over several partitions of the due index.

use std::ops::RangeInclusive;

use futures::future::try_join_all;
use ringback_core::delivery::wake::Wake;
use ringback_core::delivery::{LimiterId, SweepCursor};
use ringback_core::id::AccountId;
use ringback_core::time::Instant;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{DuePartition, DuePosition, DueRow, Store, StoreError};

/// What a [`SweepCursor`] holds. It is stored, so its fields are frozen.
#[derive(Default, Serialize, Deserialize)]
struct Position {
    shard: usize,
    after: Option<DuePosition>,
}

pub struct BacklogPage {
    /// They name the deliveries. The index may lag, so some of those may have left the backlog.
    pub wakes: Vec<Wake>,
    pub next: Option<SweepCursor>,
}

impl Store {
    /// The oldest `count` deliveries of a backlog that were due within `due`, or all if there are fewer.
    pub async fn backlog_head(
        &self,
        account: &AccountId,
        limiter: &LimiterId,
        due: RangeInclusive<Instant>,
        count: usize,
    ) -> Result<Vec<Wake>, StoreError> {
        let partitions: Vec<_> = DuePartition::backlog(account, limiter).collect();
        let heads =
            try_join_all(partitions.iter().map(|partition| self.due_head(partition, due.clone(), count)))
                .await?;
        let mut wakes: Vec<_> = heads.iter().flatten().filter_map(DueRow::wake).collect();
        wakes.sort_by(|a, b| (a.due, &a.target).cmp(&(b.due, &b.target)));
        wakes.truncate(count);
        Ok(wakes)
    }

    /// Up to `limit` deliveries from `from` on, one partition after the other. A page may be empty although more follow.
    pub async fn backlog_page(
        &self,
        account: &AccountId,
        limiter: &LimiterId,
        from: Option<&SweepCursor>,
        limit: usize,
    ) -> Result<BacklogPage, StoreError> {
        // Starting again is always safe, so a cursor that a later release wrote is no error.
        let Position { shard, after } =
            from.and_then(|from| Position::deserialize(&from.0).ok()).unwrap_or_default();
        let mut partitions = DuePartition::backlog(account, limiter).skip(shard);
        let Some(partition) = partitions.next() else {
            return Ok(BacklogPage { wakes: Vec::new(), next: None });
        };
        let page = self.due_page(&partition, Instant::MIN..=Instant::MAX, after.as_ref(), limit).await?;
        let next = match page.next {
            Some(position) => Some(Position { shard, after: Some(position) }),
            None => partitions.next().map(|_| Position { shard: shard + 1, after: None }),
        };
        Ok(BacklogPage {
            wakes: page.rows.iter().filter_map(DueRow::wake).collect(),
            next: next.map(|place| SweepCursor(json!(place))),
        })
    }
}
