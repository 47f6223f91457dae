//! A limit on the file descriptors that calls hold. The number of calls does not bound them, as each redirect leaves a
//! connection idle, and the worker must always have descriptors left to store what its calls did.

use std::io;
use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

pub(crate) struct Descriptors(Arc<Semaphore>);

impl Descriptors {
    pub fn new(count: usize) -> Self {
        Self(Arc::new(Semaphore::new(count.min(Semaphore::MAX_PERMITS))))
    }

    /// Takes `count` until the permit is dropped. If there are too few, the error is the system's own for that.
    pub fn take(&self, count: u32) -> io::Result<OwnedSemaphorePermit> {
        self.0.clone().try_acquire_many_owned(count).map_err(|_| io::Error::from_raw_os_error(libc::EMFILE))
    }
}
