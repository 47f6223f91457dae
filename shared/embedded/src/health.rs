//! Whether the database can be written, as its latest writes and syncs have shown.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

#[derive(Default)]
pub struct Health {
    has_last_write_failed: AtomicBool,
    has_sync_failed: AtomicBool,
    failures: AtomicU64,
}

impl Health {
    pub fn is_writable(&self) -> bool {
        !self.has_last_write_failed.load(Ordering::SeqCst) && !self.has_sync_failed.load(Ordering::SeqCst)
    }

    /// How many writes and syncs have failed.
    pub fn failures(&self) -> u64 {
        self.failures.load(Ordering::SeqCst)
    }

    pub(crate) fn note_write(&self) {
        self.has_last_write_failed.store(false, Ordering::SeqCst);
    }

    pub(crate) fn note_failed_write(&self) {
        self.has_last_write_failed.store(true, Ordering::SeqCst);
        self.failures.fetch_add(1, Ordering::SeqCst);
    }

    /// Runs `sync`, unless one has failed before. Linux reports a page that it could not write only once, and SQLite reads
    /// its log no further than the first gap. So a later sync could succeed, and yet make nothing durable.
    pub(crate) fn sync(&self, sync: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
        let synced = match self.has_sync_failed.load(Ordering::SeqCst) {
            true => Err(io::Error::other("the disk has failed a sync; check it, and restart the machine")),
            false => sync(),
        };
        synced.inspect_err(|_| {
            self.has_sync_failed.store(true, Ordering::SeqCst);
            self.failures.fetch_add(1, Ordering::SeqCst);
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_is_forgotten_at_the_next_good_one_but_a_failed_sync_is_not() {
        let health = Health::default();
        health.note_failed_write();
        assert!(!health.is_writable());
        health.note_write();
        assert!(health.is_writable() && health.sync(|| Ok(())).is_ok());

        assert!(health.sync(|| Err(io::Error::other("a bad sector"))).is_err());
        health.note_write();
        assert!(!health.is_writable() && health.sync(|| Ok(())).is_err());
        assert_eq!(health.failures(), 3);
    }
}
