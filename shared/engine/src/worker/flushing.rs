//! Sending on what a batch collects, both while it runs and at its end.

use std::time::Duration;

use futures::channel::oneshot;
use futures::future::join;

/// Runs `work`, and beside it `flush` after each `period`. The last flush begins after `work` has ended, and ends before
/// this returns, because Lambda freezes the process then.
pub(super) async fn flushing_every<T, F: Future<Output = ()>>(
    period: Duration,
    flush: impl Fn() -> F,
    work: impl Future<Output = T>,
) -> T {
    let (finished, mut has_finished) = oneshot::channel::<()>();
    let work = async {
        let output = work.await;
        drop(finished);
        output
    };
    let flushes = async {
        let mut is_last = false;
        while !is_last {
            is_last = tokio::time::timeout(period, &mut has_finished).await.is_ok();
            flush().await;
        }
    };
    join(work, flushes).await.0
}
