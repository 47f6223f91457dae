//! Migrations of stored data. The tick runs them a little at a time, so they need no step by hand and no downtime.

use std::time::Duration;

use async_trait::async_trait;
use ringback_store::{Key, MigrationCheckpoint};

use super::Tick;
use super::disabled_endpoints::ListDisabledEndpoints;
use crate::{Engine, Error};

/// The migrations of this release, oldest first. One stays here for as long as data from before it must open.
pub(super) const MIGRATIONS: &[&dyn Migration] = &[&ListDisabledEndpoints];

/// A tick begins no step after this long, so that the next tick is not held up even where ticks have no deadline.
const TIME_PER_TICK: Duration = Duration::from_secs(20);

/// A change to stored data that is made while the service runs. Until it has finished, all other code must handle
/// both the old form and the new one.
#[async_trait]
pub trait Migration: Sync {
    /// The name that its checkpoint is stored under, which must never change.
    fn name(&self) -> &'static str;

    /// Migrates one page of records after `position`, and returns where to go on, or `None` if that was the last.
    ///
    /// A step may be cut off and run again, or run by two ticks at once, so repeating it must do no harm.
    async fn step(&self, engine: &Engine, position: Option<String>) -> Result<Option<String>, Error>;
}

impl Tick<'_> {
    /// Goes on with the first migration that has not finished, and then with those after it, as time allows.
    pub(super) async fn migrate(&self, migrations: &[&dyn Migration]) -> Result<(), Error> {
        let tick = self.within(TIME_PER_TICK);
        for migration in migrations {
            let name = migration.name();
            let mut stored = self.engine.store.get::<MigrationCheckpoint>(&Key::migration(name)).await?;
            let mut checkpoint = stored.as_deref().cloned().unwrap_or_default();
            name.clone_into(&mut checkpoint.name);
            while !checkpoint.finished {
                if !tick.has_time() {
                    return Ok(());
                }
                checkpoint.position = migration.step(self.engine, checkpoint.position).await?;
                checkpoint.finished = checkpoint.position.is_none();
                stored = match self.engine.save(stored.as_ref(), checkpoint.clone()).await {
                    // An overlapping tick is working on it too, so this one leaves the rest to that.
                    Err(error) if error.is_conflict() => return Ok(()),
                    saved => Some(saved?),
                };
                if checkpoint.finished {
                    tracing::info!(migration = name, "a migration has finished");
                }
            }
        }
        Ok(())
    }
}
