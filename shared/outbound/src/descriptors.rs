//! A limit on the file descriptors that calls hold. The number of calls does not bound them, as connections are left idle
//! for later calls, and the worker must always have descriptors left to store what its calls did.

use std::io;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// How long to wait for idle connections to close. Each is closed by a task of its own.
const TIME_TO_CLOSE: Duration = Duration::from_millis(250);

pub(crate) struct Descriptors {
    pub count: usize,
    free: Arc<Semaphore>,
    close_idle: OnceLock<Box<dyn Fn() + Send + Sync>>,
}

impl Descriptors {
    pub fn new(count: usize) -> Self {
        let count = count.min(Semaphore::MAX_PERMITS);
        Self { count, free: Arc::new(Semaphore::new(count)), close_idle: OnceLock::new() }
    }

    pub fn on_shortage(&self, close_idle: impl Fn() + Send + Sync + 'static) {
        self.close_idle.get_or_init(|| Box::new(close_idle));
    }

    /// One descriptor for something that a call can do without, if over half of them are free.
    pub fn take_spare(&self) -> Option<OwnedSemaphorePermit> {
        (self.free.available_permits() > self.count / 2)
            .then(|| self.free.clone().try_acquire_owned().ok())?
    }

    /// Takes `count` until the permit is dropped. If there are too few even after idle connections have been closed, the
    /// error is the system's own for that.
    pub async fn take(&self, count: u32) -> io::Result<OwnedSemaphorePermit> {
        if let Ok(permit) = self.free.clone().try_acquire_many_owned(count) {
            return Ok(permit);
        }
        self.close_idle.get().inspect(|close_idle| close_idle());
        let freed = tokio::time::timeout(TIME_TO_CLOSE, self.free.clone().acquire_many_owned(count)).await;
        freed.ok().and_then(Result::ok).ok_or_else(|| io::Error::from_raw_os_error(libc::EMFILE))
    }
}
