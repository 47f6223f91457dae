//! Who may write while the table refuses writes. Settling comes before claiming, because a claim that waits only makes a
//! call late, while an outcome that is not stored means a second call.

use tokio::sync::{Semaphore, SemaphorePermit, watch};
use tokio::time::{Instant, timeout_at};

/// This is fewer than the requests that a store has under way, so a settle never queues behind a whole batch of claims.
const CONCURRENT_CLAIMS: usize = 50;
/// How many refused writes are tried again at once. If every worker kept trying all of its own, the reads that go with
/// those tries would be throttled too.
const CONCURRENT_RETRIES: usize = 8;

pub(super) struct Congestion {
    claims: Semaphore,
    retries: Semaphore,
    /// How many outcomes have been refused, and are not stored yet.
    unstored_outcomes: watch::Sender<usize>,
}

/// Holds back claims until it is dropped.
pub(super) struct UnstoredOutcome<'a>(&'a Congestion);

impl Drop for UnstoredOutcome<'_> {
    fn drop(&mut self) {
        self.0.unstored_outcomes.send_modify(|count| *count -= 1);
    }
}

impl Default for Congestion {
    fn default() -> Self {
        Self {
            claims: Semaphore::new(CONCURRENT_CLAIMS),
            retries: Semaphore::new(CONCURRENT_RETRIES),
            unstored_outcomes: watch::Sender::new(0),
        }
    }
}

impl Congestion {
    pub fn note_unstored_outcome(&self) -> UnstoredOutcome<'_> {
        self.unstored_outcomes.send_modify(|count| *count += 1);
        UnstoredOutcome(self)
    }

    /// Waits until no outcome is left to store, and returns whether that was in time.
    pub async fn outcomes_stored_by(&self, give_up_at: Instant) -> bool {
        let mut unstored = self.unstored_outcomes.subscribe();
        let is_clear = *unstored.borrow() == 0;
        is_clear || timeout_at(give_up_at, unstored.wait_for(|count| *count == 0)).await.is_ok()
    }

    pub async fn turn_to_claim(&self, give_up_at: Instant) -> Option<SemaphorePermit<'_>> {
        timeout_at(give_up_at, self.claims.acquire()).await.ok()?.ok()
    }

    pub async fn turn_to_retry(&self, give_up_at: Instant) -> Option<SemaphorePermit<'_>> {
        timeout_at(give_up_at, self.retries.acquire()).await.ok()?.ok()
    }
}
