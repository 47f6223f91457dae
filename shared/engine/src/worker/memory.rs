//! The memory that a worker has for the large payloads and the results of its calls.

use std::time::Duration;

use tokio::sync::{Semaphore, SemaphorePermit};

/// A semaphore counts to 32 bits at once, so memory is counted in these.
const UNIT_BYTES: usize = 1024;

pub(super) struct MemoryBudget {
    free: Semaphore,
    units: u32,
}

fn units(bytes: usize) -> u32 {
    bytes.div_ceil(UNIT_BYTES).try_into().unwrap_or(u32::MAX)
}

impl MemoryBudget {
    pub fn new(bytes: usize) -> Self {
        Self { free: Semaphore::new(units(bytes) as usize), units: units(bytes) }
    }

    /// Sets `bytes` aside until the permit is dropped, if they are free within `patience`. A call that needs more than
    /// the whole budget gets the whole, and one that needs nothing never waits.
    pub async fn reserve(&self, bytes: usize, patience: Duration) -> Option<SemaphorePermit<'_>> {
        let wanted = units(bytes).min(self.units);
        match self.free.try_acquire_many(wanted) {
            Ok(permit) => Some(permit),
            Err(_) => tokio::time::timeout(patience, self.free.acquire_many(wanted)).await.ok()?.ok(),
        }
    }
}
