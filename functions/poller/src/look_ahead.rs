//! Enqueuing what comes due in the next two minutes, once.

use std::time::Duration;

use ringback_core::time::Instant;
use ringback_core::wake::{DIRECT_WITHIN, LONGEST_DELAY, LOOK_AHEAD};
use ringback_engine::{Contended, Error};
use ringback_store::{DUE_SHARDS, Key, Mark, Marks, Stored};

use crate::{Sweep, Tick, TickError};

/// The marks as this tick has moved them, and as they were last stored.
pub(crate) struct Progress {
    pub value: Marks,
    stored: Option<Stored<Marks>>,
}

impl Tick<'_> {
    pub(crate) async fn marks(&self) -> Result<Progress, TickError> {
        let stored = self.engine.store.get::<Marks>(&Key::marks()).await?;
        let now = self.engine.now();
        // Marks beyond where writers enqueue for themselves were left by a clock that has since gone back.
        let sound = |marks: &Marks| marks.shards.iter().all(|mark| mark.through <= now + DIRECT_WITHIN);
        let fresh = || Marks {
            shards: vec![Mark { through: Instant::MIN, partway: None }; DUE_SHARDS as usize],
            rescued_at: now,
        };
        Ok(Progress {
            value: stored.as_ref().map(|stored| stored.value.clone()).filter(sound).unwrap_or_else(fresh),
            stored,
        })
    }

    /// Losing to an overlapping tick is no failure: its marks are as true as these.
    pub(crate) async fn save(&self, marks: &mut Progress) -> Result<(), Error> {
        match self.engine.save(marks.stored.as_ref(), marks.value.clone()).await {
            Ok(stored) => marks.stored = Some(stored),
            Err(error) if error.is_conflict() => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// A row that its writer enqueued is skipped, unless it was due by `lost_by`: after missed ticks, what
    /// needs rescuing lies beyond the marks too.
    pub(crate) async fn look_ahead(
        &self,
        marks: &mut Progress,
        lost_by: Option<Instant>,
    ) -> Result<(), TickError> {
        let horizon = self.engine.now() + LOOK_AHEAD;
        let sweep = |(shard, mark): (u32, &Mark)| Sweep {
            shard,
            range: mark.through + Duration::from_millis(1)..=horizon,
            after: mark.partway.clone(),
        };
        let mut sweeps: Vec<_> = (0..).zip(&marks.value.shards).map(sweep).collect();
        loop {
            self.step(&mut sweeps, |row| !row.queued || Some(row.position.at) <= lost_by).await?;
            for (shard, mark) in (0..).zip(&mut marks.value.shards) {
                mark.partway =
                    sweeps.iter().find(|sweep| sweep.shard == shard).and_then(|sweep| sweep.after.clone());
                if mark.partway.is_none() {
                    mark.through = mark.through.max(horizon);
                }
            }
            if sweeps.is_empty() || !self.has_time() {
                return Ok(());
            }
            self.save(marks).await?;
        }
    }

    /// Enqueues again all that a queue could have held, for one that was lost with its process.
    pub async fn refill_queue(&self) -> Result<(), TickError> {
        let mut marks = self.marks().await?;
        let now = self.engine.now();
        let sweeps = (0..DUE_SHARDS).map(|shard| Sweep {
            shard,
            range: Instant::MIN..=now + LONGEST_DELAY,
            after: None,
        });
        if let (_, true) = self.enqueue_all(sweeps.collect()).await? {
            marks.value.shards.fill(Mark { through: now + LOOK_AHEAD, partway: None });
            self.save(&mut marks).await?;
        }
        Ok(())
    }
}
