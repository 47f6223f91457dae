//! Has the writers of one line in this process go one after the other. Otherwise most of their transactions would fail
//! and be made again. Nothing depends on this for being right, as every write still has its condition.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::Duration;

use ringback_store::Key;
use tokio::sync::{Mutex as AsyncMutex, OwnedMutexGuard};

/// A writer that has waited this long goes on without the lock. So two that each have one which the other wants are only late.
const PATIENCE: Duration = Duration::from_secs(5);

pub struct LineLocks {
    patience: Duration,
    locks: Mutex<Locks>,
}

#[derive(Default)]
struct Locks {
    by_line: BTreeMap<Key, Weak<AsyncMutex<()>>>,
    /// Those that nobody has any more are dropped whenever there are this many.
    tidy_at: usize,
}

impl Default for LineLocks {
    fn default() -> Self {
        Self::with_patience(PATIENCE)
    }
}

impl LineLocks {
    /// With no patience, writers contend as those of different processes do.
    pub fn with_patience(patience: Duration) -> Self {
        Self { patience, locks: Mutex::default() }
    }

    pub(crate) async fn lock(&self, line: &Key) -> Option<OwnedMutexGuard<()>> {
        let lock = self.lock_of(line);
        match lock.clone().try_lock_owned() {
            Ok(guard) => Some(guard),
            Err(_) => tokio::time::timeout(self.patience, lock.lock_owned()).await.ok(),
        }
    }

    fn lock_of(&self, line: &Key) -> Arc<AsyncMutex<()>> {
        let mut locks = self.locks.lock().unwrap_or_else(PoisonError::into_inner);
        if locks.by_line.len() >= locks.tidy_at {
            locks.by_line.retain(|_, lock| lock.strong_count() > 0);
            locks.tidy_at = 2 * locks.by_line.len() + 1;
        }
        let known = locks.by_line.entry(line.clone()).or_default();
        let lock = known.upgrade().unwrap_or_default();
        *known = Arc::downgrade(&lock);
        lock
    }
}

#[cfg(test)]
mod tests {
    use ringback_core::delivery::LimiterId;
    use ringback_core::id::AccountId;

    use super::*;

    fn line(number: u32) -> Key {
        Key::limiter(&AccountId::default(), &LimiterId(number.to_string()))
    }

    #[tokio::test(start_paused = true)]
    async fn a_lock_is_for_one_line_and_is_forgotten_once_nobody_has_it() {
        let locks = LineLocks::default();
        let held = locks.lock(&line(0)).await;
        for number in 1..1000 {
            assert!(locks.lock(&line(number)).await.is_some());
        }
        assert!(locks.locks.lock().unwrap().by_line.len() < 10);
        assert!(locks.lock(&line(0)).await.is_none());
        drop(held);
        assert!(locks.lock(&line(0)).await.is_some());
    }
}
