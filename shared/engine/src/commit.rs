//! Committing changes, and deciding again when another writer was first.

use std::time::Duration;

use ringback_core::delivery::wake::Wake;
use ringback_core::id::random;
use ringback_store::{Record, StoreError, Stored, Writes};

use crate::{Engine, Error};

/// How often a change is tried before a conflict is reported. Each round has a winner, so at least this many callers
/// can race for one record and all succeed.
const MAX_ROUNDS: u32 = 40;
/// The longest wait between two rounds starts at 4 ms and doubles this often, to half a second. That spreads a few
/// hundred writers out enough for each to get its turn, and all rounds together stay within the gateway's time-out.
const MAX_DOUBLINGS: u32 = 8;

impl Engine {
    /// Starts a set of changes. A function whose name starts with `stage` adds to one, and commits nothing.
    pub(crate) fn new_writes(&self) -> Writes {
        self.store.new_writes(self.new_token(), self.now(), self.wakes_within)
    }

    /// Applies the changes, and sends the wake-ups for the records that they make due soon.
    pub(crate) async fn commit(&self, writes: Writes) -> Result<(), Error> {
        self.send_wakes(self.commit_without_waking(writes).await?).await;
        Ok(())
    }

    /// Applies the changes, and returns their wake-ups for a caller that sends those of several commits together.
    ///
    /// A write that found the database unavailable may have been applied all the same, so its wake-ups are sent here.
    pub(crate) async fn commit_without_waking(&self, mut writes: Writes) -> Result<Vec<Wake>, Error> {
        let wakes = writes.take_wakes();
        let committed = self.store.commit(writes, || self.now()).await;
        if let Err(StoreError::Unavailable(_)) = committed {
            self.send_wakes(wakes.clone()).await;
        }
        Ok(committed.map(|()| wakes)?)
    }

    /// Sends a record's wake-up again, for a request that finds its change already made. The request that made it may
    /// have been cut off before it could send one.
    pub(crate) async fn repeat_wake<T: Record>(&self, record: &Stored<T>) {
        self.send_wakes(record.writers_wake().into_iter().collect()).await;
    }

    /// Commits one record in place of `old`.
    pub(crate) async fn save<T: Record>(
        &self,
        old: Option<&Stored<T>>,
        value: T,
    ) -> Result<Stored<T>, Error> {
        let mut writes = self.new_writes();
        let stored = writes.put(old, value)?;
        self.commit(writes).await.map(|()| stored)
    }

    /// A failure is only logged, because the work is stored and the poller will find it.
    pub(crate) async fn send_wakes(&self, wakes: Vec<Wake>) {
        if !wakes.is_empty()
            && let Err(error) = self.queue.send(wakes, self.now()).await
        {
            tracing::warn!(%error, "wake-ups were not enqueued; the poller will rescue them");
        }
    }

    /// Runs `change`, which reads, decides and writes, until no other writer gets in between.
    pub(crate) async fn retry_on_conflict<T, F: Future<Output = Result<T, Error>>>(
        &self,
        change: impl Fn() -> F,
    ) -> Result<T, Error> {
        let mut round = 0;
        loop {
            round += 1;
            match change().await {
                Err(error) if error.is_conflict() && round < MAX_ROUNDS => {}
                outcome => return outcome,
            }
            let [jitter] = random(&*self.entropy);
            tokio::time::sleep(Duration::from_micros((u64::from(jitter) * 8) << round.min(MAX_DOUBLINGS)))
                .await;
        }
    }
}
