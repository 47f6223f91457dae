//! The tick, which the poller runs each minute. Ticks may overlap, repeat or be missed.
//!
//! It enqueues what will soon be due, rescues what is overdue, evaluates thresholds, and runs migrations.

mod look_ahead;
mod migrations;
mod rescue;
mod thresholds;

use std::ops::RangeInclusive;

use futures::future::{join, try_join_all};
use ringback_core::time::Instant;
use ringback_queue::QueueError;
use ringback_store::{DuePartition, DuePosition, DueRow, StoreError};

use crate::Engine;
use crate::counters::{Count, Counters};

pub use migrations::Migration;

/// How many rows are read from one shard at a time. The rows of all shards are sent together, so messages are full.
const PAGE_SIZE: usize = 500;

#[derive(Debug, thiserror::Error)]
pub enum TickError {
    #[error(transparent)]
    Engine(#[from] crate::Error),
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

/// A range of one due shard that is being read.
struct Sweep {
    shard: u32,
    range: RangeInclusive<Instant>,
    after: Option<DuePosition>,
}

impl Tick<'_> {
    pub async fn run(&self) -> Result<(), TickError> {
        self.run_with(migrations::MIGRATIONS).await
    }

    /// Runs the tick with other migrations than this release's own.
    pub async fn run_with(&self, migrations: &[&dyn Migration]) -> Result<(), TickError> {
        let (woken, evaluated) = join(self.wake_what_is_due(), self.evaluate_thresholds()).await;
        woken.and(evaluated)?;
        self.counters.add(Count::Ticks, 1);
        // Migrations come last, so that they use only the time that is left.
        Ok(self.migrate(migrations).await?)
    }

    async fn wake_what_is_due(&self) -> Result<(), TickError> {
        // The queue's depth is read first, as this tick's own messages would make it look busy.
        let depth = self.engine.queue.depth().await;
        let mut watermarks = self.read_watermarks().await?;
        let before = watermarks.value.clone();
        let lost_by = rescue::lost_by(depth.as_ref().ok().copied(), self.engine.now());
        let looked_ahead = self.look_ahead(&mut watermarks, lost_by).await;
        let rescued = self.rescue(&before, lost_by).await;
        if let Ok(Some(at)) = rescued {
            watermarks.value.rescued_at = at;
        }
        self.save_watermarks(&mut watermarks).await?;
        looked_ahead.and(rescued).and(depth.map_err(TickError::from)).map(drop)
    }

    fn has_time(&self) -> bool {
        self.stop_at.is_none_or(|stop_at| tokio::time::Instant::now() < stop_at)
    }

    /// Enqueues the wanted rows of one more page of each sweep, and drops the sweeps that have ended.
    /// Returns how many rows it enqueued. After an error, no sweep has moved.
    async fn step(
        &self,
        sweeps: &mut Vec<Sweep>,
        wanted: impl Fn(&DueRow) -> bool,
    ) -> Result<usize, TickError> {
        let partitions: Vec<_> = sweeps.iter().map(|sweep| DuePartition::Shard(sweep.shard)).collect();
        let reads: Vec<_> = (sweeps.iter().zip(&partitions))
            .map(|(sweep, partition)| {
                self.engine.store.due_page(partition, sweep.range.clone(), sweep.after.as_ref(), PAGE_SIZE)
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

    /// Enqueues every row of `sweeps`, as time allows. Returns how many, and whether that was all.
    async fn enqueue_all(&self, mut sweeps: Vec<Sweep>) -> Result<(usize, bool), TickError> {
        let mut count = 0;
        while !sweeps.is_empty() && self.has_time() {
            count += self.step(&mut sweeps, |_| true).await?;
        }
        Ok((count, sweeps.is_empty()))
    }
}
