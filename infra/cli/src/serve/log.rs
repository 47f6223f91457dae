//! The local service's log. A thread of its own writes it, so a reader that stops reading holds up nothing else.

use std::io::BufWriter;
use std::sync::mpsc;
use std::time::Duration;

use tracing_appender::non_blocking::{ErrorCounter, NonBlockingBuilder, WorkerGuard};

/// Lines that come while this many are waiting to be written are dropped. They take about 4 MB.
const MAX_WAITING_LINES: usize = 16_384;
const TIME_TO_FLUSH: Duration = Duration::from_secs(1);

/// Dropping it writes the lines that are left.
pub struct Log {
    dropped: ErrorCounter,
    flush: Option<WorkerGuard>,
}

impl Log {
    pub fn start() -> anyhow::Result<Self> {
        let lines = NonBlockingBuilder::default().lossy(true).buffered_lines_limit(MAX_WAITING_LINES);
        // A write of up to this size reaches a pipe whole, so a reader never gets half of a line.
        let (writer, flush) = lines.finish(BufWriter::with_capacity(4096, std::io::stderr()));
        let log = Self { dropped: writer.error_counter(), flush: Some(flush) };
        ringback_runtime::logging::start_on(writer)?;
        // The usual hook writes to standard error itself.
        std::panic::set_hook(Box::new(|panic| tracing::error!(%panic, "a task panicked")));
        Ok(log)
    }

    pub fn dropped_lines(&self) -> Box<dyn Fn() -> usize + Send + Sync> {
        let dropped = self.dropped.clone();
        Box::new(move || dropped.dropped_lines())
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        // If the log is stalled, the guard prints a complaint, and that would block too.
        let (done, flushed) = mpsc::channel::<()>();
        let flush = self.flush.take();
        std::thread::spawn(move || drop((flush, done)));
        let _ = flushed.recv_timeout(TIME_TO_FLUSH);
    }
}
