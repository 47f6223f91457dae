//! A clock that keeps running, but can be moved forward.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use anyhow::Context;
use ringback_core::time::{Instant, PreciseInstant};
use ringback_engine::{Clock, SystemClock};

use crate::folder::write_durably;

pub struct MovableClock {
    ahead_ms: AtomicU64,
    /// The file that stores how many milliseconds the clock is ahead.
    file: PathBuf,
}

impl MovableClock {
    pub fn open(file: PathBuf) -> anyhow::Result<Self> {
        let text = if file.exists() { std::fs::read_to_string(&file)? } else { "0".to_owned() };
        let ahead_ms = text
            .trim()
            .parse()
            .with_context(|| format!("{} must hold a number of milliseconds", file.display()))?;
        Ok(Self { ahead_ms: AtomicU64::new(ahead_ms), file })
    }

    pub fn ahead(&self) -> Duration {
        Duration::from_millis(self.ahead_ms.load(Ordering::SeqCst))
    }

    /// Must not be called concurrently. The ticker holds a lock while it calls this.
    pub fn advance(&self, by: Duration) -> std::io::Result<()> {
        let ahead_ms = u64::try_from((self.ahead() + by).as_millis()).unwrap_or(u64::MAX);
        write_durably(&self.file, &format!("{ahead_ms}\n"))?;
        self.ahead_ms.store(ahead_ms, Ordering::SeqCst);
        Ok(())
    }
}

impl Clock for MovableClock {
    fn now(&self) -> PreciseInstant {
        SystemClock.now() + self.ahead()
    }

    fn real(&self) -> Instant {
        SystemClock.real()
    }
}
