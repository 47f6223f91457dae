//! Enqueuing what comes due in the next two minutes. Each shard's stored watermark says how far that has been done,
//! so a row is enqueued once, and a tick catches up on missed ones.

use std::time::Duration;

use ringback_core::delivery::wake::{DIRECT_WITHIN, LONGEST_DELAY, LOOK_AHEAD};
use ringback_core::time::Instant;
use ringback_store::{DUE_SHARDS, DueRow, Key, Stored, Watermark, Watermarks};

use super::{ShardRange, Tick, TickError};
use crate::Error;

/// The watermarks as this tick has moved them, with the version that was last stored.
pub(super) struct TrackedWatermarks {
    pub value: Watermarks,
    stored: Option<Stored<Watermarks>>,
}

impl Tick<'_> {
    pub(super) async fn read_watermarks(&self) -> Result<TrackedWatermarks, TickError> {
        let stored = self.engine.store.get::<Watermarks>(&Key::watermarks()).await?;
        let now = self.engine.now();
        let mut value = stored.as_deref().cloned().unwrap_or_else(|| Watermarks::new(now));
        // A watermark this far ahead was left by a clock that has since been set back, so none can be trusted.
        if value.shards.iter().any(|watermark| watermark.through > now + DIRECT_WITHIN) {
            value.move_all_to(Instant::MIN);
            value.rescued_at = now;
        }
        Ok(TrackedWatermarks { value, stored })
    }

    /// A conflict with an overlapping tick is no failure, because the watermarks that it stored are just as valid.
    pub(super) async fn save_watermarks(&self, watermarks: &mut TrackedWatermarks) -> Result<(), Error> {
        match self.engine.save(watermarks.stored.as_ref(), watermarks.value.clone()).await {
            Ok(stored) => watermarks.stored = Some(stored),
            Err(error) if error.is_conflict() => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// A row that its writer has enqueued is skipped, unless it was due by `lost_by`. After missed ticks, rows that need
    /// rescuing lie beyond the watermarks too.
    pub(super) async fn look_ahead(
        &self,
        watermarks: &mut TrackedWatermarks,
        lost_by: Option<Instant>,
    ) -> Result<(), TickError> {
        let horizon = self.engine.now() + LOOK_AHEAD;
        let range = |(shard, watermark): (u32, &Watermark)| ShardRange {
            shard,
            due: watermark.through + Duration::from_millis(1)..=horizon,
            after: watermark.partway.clone(),
        };
        let mut ranges: Vec<_> = (0..).zip(&watermarks.value.shards).map(range).collect();
        loop {
            let mut rows = self.next_rows(&mut ranges).await?;
            rows.retain(|row| !row.queued || Some(row.position.at) <= lost_by);
            self.enqueue(rows.iter().filter_map(DueRow::wake).collect()).await?;
            for (shard, watermark) in (0..).zip(&mut watermarks.value.shards) {
                watermark.partway =
                    ranges.iter().find(|range| range.shard == shard).and_then(|range| range.after.clone());
                if watermark.partway.is_none() {
                    watermark.through = watermark.through.max(horizon);
                }
            }
            if ranges.is_empty() || !self.has_time() {
                return Ok(());
            }
            // This only saves the next tick some work, so a throttled table must not keep the rest from being enqueued.
            if let Err(error) = self.save_watermarks(watermarks).await
                && !error.is_unavailable()
            {
                return Err(error.into());
            }
        }
    }

    /// Enqueues again all that the queue could have held. The local service needs this, as its queue is in memory.
    pub async fn refill_queue(&self) -> Result<(), TickError> {
        let mut watermarks = self.read_watermarks().await?;
        let now = self.engine.now();
        let range = |shard| ShardRange { shard, due: Instant::MIN..=now + LONGEST_DELAY, after: None };
        let mut ranges: Vec<_> = (0..DUE_SHARDS).map(range).collect();
        while !ranges.is_empty() && self.has_time() {
            self.enqueue(self.next_rows(&mut ranges).await?.iter().filter_map(DueRow::wake).collect())
                .await?;
        }
        if ranges.is_empty() {
            watermarks.value.move_all_to(now + LOOK_AHEAD);
            self.save_watermarks(&mut watermarks).await?;
        }
        Ok(())
    }
}
