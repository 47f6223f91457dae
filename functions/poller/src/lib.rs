//! The minute tick: look ahead, rescue, judge thresholds. Ticks may overlap, repeat or be missed.

mod judge;
mod look_ahead;
mod rescue;

use std::ops::RangeInclusive;

use futures::future::{join, try_join_all};
use ringback_core::time::Instant;
use ringback_engine::Engine;
use ringback_engine::counters::{Count, Counters};
use ringback_queue::QueueError;
use ringback_store::{DuePartition, DuePosition, DueRow, StoreError};

/// Rows read from one shard at a time. Those of all shards are packed together, so messages are full.
const PAGE: usize = 500;

#[derive(Debug, thiserror::Error)]
pub enum TickError {
    #[error(transparent)]
    Engine(#[from] ringback_engine::Error),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Queue(#[from] QueueError),
}

pub struct Tick<'a> {
    pub engine: &'a Engine,
    /// No more work is begun after this. The next tick goes on from there.
    pub stop_at: Option<tokio::time::Instant>,
    pub counters: &'a Counters,
}

/// A stretch of one due shard that is being read.
struct Sweep {
    shard: u32,
    range: RangeInclusive<Instant>,
    after: Option<DuePosition>,
}

impl Tick<'_> {
    pub async fn run(&self) -> Result<(), TickError> {
        let (woken, judged) = join(self.wake_what_is_due(), self.judge_thresholds()).await;
        woken.and(judged).inspect(|()| self.counters.add(Count::Ticks, 1))
    }

    async fn wake_what_is_due(&self) -> Result<(), TickError> {
        // Asked first, or this tick's own messages would look like a backlog.
        let backlog = self.engine.queue.backlog().await;
        let mut marks = self.marks().await?;
        let before = marks.value.clone();
        let lost_by = rescue::lost_by(backlog.as_ref().ok().copied(), self.engine.now());
        let looked = self.look_ahead(&mut marks, lost_by).await;
        let rescued = self.rescue(&before, lost_by).await;
        if let Ok(Some(at)) = rescued {
            marks.value.rescued_at = at;
        }
        self.save(&mut marks).await?;
        looked.and(rescued).and(backlog.map_err(TickError::from)).map(drop)
    }

    fn has_time(&self) -> bool {
        self.stop_at.is_none_or(|stop_at| tokio::time::Instant::now() < stop_at)
    }

    /// Enqueues the wanted rows of one more page of each sweep, and drops the sweeps that have ended.
    /// Gives how many it enqueued. After an error the sweeps are where they were.
    async fn step(
        &self,
        sweeps: &mut Vec<Sweep>,
        wanted: impl Fn(&DueRow) -> bool,
    ) -> Result<usize, TickError> {
        let partitions: Vec<_> = sweeps.iter().map(|sweep| DuePartition::Shard(sweep.shard)).collect();
        let reads: Vec<_> = (sweeps.iter().zip(&partitions))
            .map(|(sweep, partition)| {
                self.engine.store.due_page(partition, sweep.range.clone(), sweep.after.as_ref(), PAGE)
            })
            .collect();
        let pages = try_join_all(reads).await?;
        let wakes: Vec<_> = pages
            .iter()
            .flat_map(|page| &page.rows)
            .filter(|row| wanted(row))
            .filter_map(DueRow::wake)
            .collect();
        let count = wakes.len();
        if count > 0 {
            self.engine.queue.send(wakes, self.engine.now()).await?;
        }
        sweeps.iter_mut().zip(pages).for_each(|(sweep, page)| sweep.after = page.next);
        sweeps.retain(|sweep| sweep.after.is_some());
        Ok(count)
    }

    /// Enqueues every row of `sweeps`, as time allows. Gives how many, and whether that was all.
    async fn enqueue_all(&self, mut sweeps: Vec<Sweep>) -> Result<(usize, bool), TickError> {
        let mut count = 0;
        while !sweeps.is_empty() && self.has_time() {
            count += self.step(&mut sweeps, |_| true).await?;
        }
        Ok((count, sweeps.is_empty()))
    }
}
