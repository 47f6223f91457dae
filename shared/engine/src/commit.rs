//! Committing changes, and deciding again when another writer was first.

use std::time::Duration;

use ringback_core::delivery::wake::Wake;
use ringback_core::id::random;
use ringback_store::{Record, Stored, Writes};

use crate::{Engine, Error};

/// How often a change is tried before a conflict is reported. Each round has a winner, so this many callers can
/// race for one record and all succeed.
const MAX_ROUNDS: u32 = 40;

impl Engine {
    /// Starts a set of changes. A function whose name starts with `stage` adds to one, and commits nothing.
    pub(crate) fn new_writes(&self) -> Writes {
        Writes::new(self.new_token(), self.now() + self.wakes_within)
    }

    /// Applies the changes, and sends the wake-ups for the records that they make due soon.
    pub(crate) async fn commit(&self, writes: Writes) -> Result<(), Error> {
        self.send_wakes(self.store.commit(writes).await?).await;
        Ok(())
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
            tokio::time::sleep(Duration::from_micros((u64::from(jitter) * 8) << round.min(6))).await;
        }
    }
}
