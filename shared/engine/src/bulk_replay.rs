//! What replaying dead letters and recovering an endpoint have in common.

use ringback_core::delivery::LimiterSubject;
use ringback_core::delivery::wake::Wake;
use ringback_core::paging::{Cursor, ReplayProgress};
use ringback_store::skip_unreadable;

use crate::lines::run_in_line_order;
use crate::{Engine, Error};

pub(crate) const REPLAYS_IN_A_REQUEST: usize = 100;
/// This bounds memory, as a replay loads its payload if that is external.
const CONCURRENT_REPLAYS: usize = 16;

impl Engine {
    /// Runs and counts replays. Each comes with the order that it joins, if any, and returns its wake-ups, or `None` if
    /// it found nothing to do. The wake-ups are sent even if another replay fails.
    pub(crate) async fn run_replays(
        &self,
        replays: Vec<(Option<LimiterSubject>, impl Future<Output = Result<Option<Vec<Wake>>, Error>>)>,
        next: Option<Cursor>,
    ) -> Result<ReplayProgress, Error> {
        let outcomes = run_in_line_order(replays, CONCURRENT_REPLAYS).await;
        self.send_wakes(outcomes.iter().flatten().flatten().flatten().cloned().collect()).await;
        let mut replayed = 0;
        for outcome in outcomes {
            let wakes = match outcome {
                Err(Error::Store(error)) => skip_unreadable(Err(error))?,
                outcome => outcome?,
            };
            replayed += usize::from(wakes.is_some());
        }
        Ok(ReplayProgress { replayed, next })
    }
}
