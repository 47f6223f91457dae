//! Evaluating the thresholds that have been reported since the last tick.

use futures::future::join_all;
use ringback_contract::events::built_in;
use ringback_core::events::Threshold;
use ringback_core::time::Instant;
use ringback_store::{DuePartition, Record, StoreError, Stored, skip_unreadable};

use super::{Tick, TickError};
use crate::Error;
use crate::events::Joining;

const PAGE_SIZE: usize = 100;

impl Tick<'_> {
    pub(super) async fn evaluate_thresholds(&self) -> Result<(), TickError> {
        let partitions: Vec<_> = DuePartition::unevaluated().collect();
        join_all(partitions.iter().map(|partition| self.evaluate_partition(partition)))
            .await
            .into_iter()
            .collect()
    }

    /// One threshold's failure does not hold up the others. The first error is returned at the end.
    async fn evaluate_partition(&self, partition: &DuePartition) -> Result<(), TickError> {
        let store = &self.engine.store;
        let mut after = None;
        let mut outcome = Ok(());
        loop {
            let page =
                store.due_page(partition, Instant::MIN..=Instant::MAX, after.as_ref(), PAGE_SIZE).await?;
            let keys: Vec<_> = page.rows.into_iter().map(|row| row.position.key).collect();
            let thresholds = store.get_each(keys).await?.into_values();
            let results = join_all(thresholds.map(|threshold| self.evaluate(threshold))).await;
            outcome = results.into_iter().fold(outcome, Result::and);
            after = page.next;
            if after.is_none() || !self.has_time() {
                return Ok(outcome?);
            }
        }
    }

    /// A conflict means that another tick has evaluated the threshold, or that there is a newer report, which can
    /// wait for the next tick. A crossing is tried again, though, for as long as the newer reports agree with it.
    /// Otherwise a threshold that is reported many times a second would hardly ever alert.
    async fn evaluate(&self, stored: Result<Stored<Threshold>, StoreError>) -> Result<(), Error> {
        let Some(stored) = skip_unreadable(stored)? else { return Ok(()) };
        let again = || async {
            match self.engine.store.get::<Threshold>(&stored.key()).await? {
                Some(newer) if newer.has_crossed() => self.commit_evaluation(&newer).await,
                _ => Ok(()),
            }
        };
        let outcome = match self.commit_evaluation(&stored).await {
            Err(error) if error.is_conflict() && stored.has_crossed() => {
                self.engine.retry_on_conflict(again).await
            }
            outcome => outcome,
        };
        match outcome {
            Err(error) if error.is_conflict() => Ok(()),
            // Publishing the alert reads the account, which may be unreadable too.
            Err(Error::Store(error)) => Ok(skip_unreadable::<()>(Err(error)).map(drop)?),
            outcome => outcome,
        }
    }

    /// Writes the threshold's new state and its alert in one transaction, once for each level that is to alert.
    async fn commit_evaluation(&self, stored: &Stored<Threshold>) -> Result<(), Error> {
        let mut stored = stored.clone();
        while stored.is_in_due_index() {
            let mut threshold = stored.value.clone();
            let mut writes = self.engine.new_writes();
            let alert = threshold.evaluate().and_then(|level| built_in::threshold_alert(&threshold, level));
            self.engine
                .stage_built_in_events(
                    &mut writes,
                    &threshold.account,
                    Vec::from_iter(alert),
                    Joining::AtOnce,
                )
                .await?;
            stored = writes.replace(&stored, threshold)?;
            self.engine.commit(writes).await?;
        }
        Ok(())
    }
}
