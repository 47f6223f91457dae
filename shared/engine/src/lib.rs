//! Ringback's operations. This is the only crate that writes to the table.
//!
//! Each resource has a module that adds its operations to [`Engine`]. An operation reads, has the core decide, and
//! commits the result as one conditional write or one transaction. [`worker`] makes the calls, and [`tick`] runs each
//! minute.

mod accounts;
mod api_keys;
mod bulk;
mod cache;
mod clock;
mod commit;
pub mod counters;
mod destinations;
mod endpoint_health;
mod endpoints;
mod error;
mod event_types;
mod events;
mod holders;
mod idempotency;
mod jobs;
mod keyring;
mod limiters;
mod line_locks;
mod lines;
mod outages;
mod paging;
mod policies;
mod queues;
mod series;
mod signing_secrets;
mod stats;
mod tallies;
mod thresholds;
pub mod tick;
mod timers;
mod tombstones;
pub mod worker;

use std::sync::Arc;
use std::time::Duration;

use ringback_core::id::{Entropy, IdSequence, Token, random};
use ringback_core::settings::Settings;
use ringback_core::time::Instant;
use ringback_outbound::Outbound;
use ringback_queue::Queue;
use ringback_store::{Key, Record, Store, Stored};

pub use cache::Caches;
pub use clock::{Clock, SystemClock, SystemEntropy};
pub use endpoints::SavedEndpoint;
pub use error::{Error, JobAction, Quota, Resource, WrongState};
pub use events::EventDetails;
pub use idempotency::IdempotencyKey;
pub use jobs::{JobDetails, RunOutcome};
pub use keyring::Keyring;
pub use line_locks::LineLocks;
pub use outages::Receivers;
pub use policies::PolicyDetails;
pub use queues::QueueDetails;
pub use ringback_store::StoreError;
pub use series::SeriesDetails;
pub use tallies::UnsavedTallies;
pub use thresholds::ThresholdDetails;
pub use timers::IfInUse;

/// All that operations need from the outside world.
#[derive(Clone)]
pub struct Engine {
    pub store: Store,
    pub queue: Arc<dyn Queue>,
    pub outbound: Outbound,
    pub clock: Arc<dyn Clock>,
    pub entropy: Arc<dyn Entropy>,
    pub settings: Arc<Settings>,
    pub keyring: Arc<Keyring>,
    pub caches: Arc<Caches>,
    pub line_locks: Arc<LineLocks>,
    pub tallies: Arc<UnsavedTallies>,
    /// A record that this engine makes due within this time gets its wake-up at once. The poller finds later ones.
    pub wakes_within: Duration,
}

impl Engine {
    pub fn now(&self) -> Instant {
        self.clock.now().instant()
    }

    fn new_token(&self) -> Token {
        Token::new(&*self.entropy)
    }

    /// A random number from 0 to 1.
    fn chance(&self) -> f64 {
        f64::from(u32::from_le_bytes(random(&*self.entropy))) / f64::from(u32::MAX)
    }

    fn new_ids(&self) -> IdSequence {
        IdSequence::new(self.now(), &*self.entropy)
    }

    /// Reads the record at `key`, unless its retention has passed.
    async fn get_retained<T: Record>(&self, key: &Key) -> Result<Option<Stored<T>>, Error> {
        Ok(self.store.get::<T>(key).await?.filter(|stored| stored.is_retained(self.now())))
    }
}
