//! Judging the thresholds that were reported since the last tick.

use futures::future::join_all;
use ringback_core::threshold::Threshold;
use ringback_core::time::Instant;
use ringback_engine::{Contended, Error, publish};
use ringback_store::{DuePartition, Record, StoreError, Stored};

use crate::{Tick, TickError};

const PAGE: usize = 100;

impl Tick<'_> {
    pub(crate) async fn judge_thresholds(&self) -> Result<(), TickError> {
        let partitions: Vec<_> = DuePartition::unjudged().collect();
        join_all(partitions.iter().map(|partition| self.judge_partition(partition)))
            .await
            .into_iter()
            .collect()
    }

    /// One threshold's failure does not hold up the others.
    async fn judge_partition(&self, partition: &DuePartition) -> Result<(), TickError> {
        let store = &self.engine.store;
        let mut after = None;
        let mut outcome = Ok(());
        loop {
            let page = store.due_page(partition, Instant::MIN..=Instant::MAX, after.as_ref(), PAGE).await?;
            let keys: Vec<_> = page.rows.into_iter().map(|row| row.position.key).collect();
            let judged =
                join_all(store.get_each(keys).await?.into_values().map(|threshold| self.judge(threshold)))
                    .await;
            outcome = judged.into_iter().fold(outcome, Result::and);
            after = page.next;
            if after.is_none() || !self.has_time() {
                return Ok(outcome?);
            }
        }
    }

    /// A threshold that has changed since it was read was either judged by another tick, or has a newer report,
    /// which awaits the next. But a crossing is pressed for as long as the newer reports agree with it, or a
    /// threshold that is reported many times a second would hardly ever alert.
    async fn judge(&self, stored: Result<Stored<Threshold>, StoreError>) -> Result<(), Error> {
        let stored = stored?;
        let crosses = |threshold: &Threshold| threshold.report.is_alert() != threshold.alerting;
        let again = || async {
            match self.engine.store.get::<Threshold>(&stored.key()).await? {
                Some(newer) if crosses(&newer) => self.record_verdict(&newer).await,
                _ => Ok(()),
            }
        };
        let outcome = match self.record_verdict(&stored).await {
            Err(error) if error.is_conflict() && crosses(&stored) => self.engine.retry(again).await,
            outcome => outcome,
        };
        outcome.or_else(|error| if error.is_conflict() { Ok(()) } else { Err(error) })
    }

    /// Writes the verdict and its alert together.
    async fn record_verdict(&self, stored: &Stored<Threshold>) -> Result<(), Error> {
        if !stored.is_due() {
            return Ok(());
        }
        let engine = self.engine;
        let mut threshold = stored.value.clone();
        let mut writes = engine.writes();
        if let Some(alert) = threshold.judge() {
            let account = engine.account(&threshold.account).await?;
            let mut ids = engine.ids();
            publish(
                &mut writes,
                &account,
                alert.publish(ids.take(), account.id.clone(), engine.clock.now()),
                ids.at,
            )?;
        }
        writes.replace(stored, threshold)?;
        engine.commit(writes).await
    }
}
