//! What the three functions share: their connections, and the changes that more than one of them makes.

mod clock;
pub mod counters;
mod ending;

use std::sync::Arc;
use std::time::Duration;

use ringback_core::account::Account;
use ringback_core::event::{Dispatch, Event};
use ringback_core::id::{AccountId, Entropy, Ids, Token, random};
use ringback_core::settings::{KeyPair, Settings};
use ringback_core::time::Instant;
use ringback_core::vault::{DataKey, Unsealable, Vault};
use ringback_core::wake::Wake;
use ringback_queue::Queue;
use ringback_store::{Key, Record, Store, StoreError, Stored, Writes};
use tokio::sync::OnceCell;

pub use clock::{Clock, SystemClock, SystemEntropy};

/// How often a change is decided again after losing a race. Each round has a winner, so this many
/// callers can race for one record and all succeed.
const MOST_ROUNDS: u32 = 40;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("the encryption key is not the one that this data was stored under; nothing has been changed")]
    WrongKey,
}

impl From<Unsealable> for Error {
    fn from(_: Unsealable) -> Self {
        Self::WrongKey
    }
}

/// An error that may only mean that someone else wrote first.
pub trait Contended {
    fn is_conflict(&self) -> bool;
}

impl Contended for Error {
    fn is_conflict(&self) -> bool {
        matches!(self, Self::Store(StoreError::Conflict))
    }
}

/// The encryption key, and the vault once that has been opened with it.
#[derive(Default)]
pub struct Keyring {
    keys: Option<KeyPair>,
    vault: OnceCell<Vault>,
}

impl Keyring {
    pub fn new(keys: KeyPair) -> Self {
        Self { keys: Some(keys), vault: OnceCell::new() }
    }
}

#[derive(Clone)]
pub struct Engine {
    pub store: Store,
    pub queue: Arc<dyn Queue>,
    pub clock: Arc<dyn Clock>,
    pub entropy: Arc<dyn Entropy>,
    pub settings: Arc<Settings>,
    pub keyring: Arc<Keyring>,
    /// What this function makes due within this time, it enqueues itself.
    pub wakes_within: Duration,
}

impl Engine {
    pub fn now(&self) -> Instant {
        self.clock.now().instant()
    }

    pub fn token(&self) -> Token {
        Token::new(&*self.entropy)
    }

    pub fn ids(&self) -> Ids {
        Ids::new(self.now(), &*self.entropy)
    }

    pub fn writes(&self) -> Writes {
        Writes::new(self.token(), self.now() + self.wakes_within)
    }

    pub async fn commit(&self, writes: Writes) -> Result<(), Error> {
        self.wake(self.store.commit(writes).await?).await;
        Ok(())
    }

    /// Writes one record in place of `old`.
    pub async fn save<T: Record>(&self, old: Option<&Stored<T>>, value: T) -> Result<Stored<T>, Error> {
        let mut writes = self.writes();
        let stored = writes.put(old, value)?;
        self.commit(writes).await.map(|()| stored)
    }

    /// A failure is only logged: the work is stored, and the poller will find it.
    pub async fn wake(&self, wakes: Vec<Wake>) {
        if !wakes.is_empty()
            && let Err(error) = self.queue.send(wakes, self.now()).await
        {
            tracing::warn!(%error, "wake-ups were not enqueued; the poller will rescue them");
        }
    }

    /// The record at `key`, unless it has vanished.
    pub async fn live<T: Record>(&self, key: &Key) -> Result<Option<Stored<T>>, Error> {
        Ok(self.store.get::<T>(key).await?.filter(|stored| stored.is_live(self.now())))
    }

    /// An account that is known to exist. The default one has no item until something is set on it.
    pub async fn account(&self, id: &AccountId) -> Result<Account, Error> {
        let stored = self.store.get::<Account>(&Key::account(id)).await?;
        Ok(stored.map_or_else(|| Account { id: id.clone(), ..Account::default() }, |stored| stored.value))
    }

    /// Runs `change`, which reads, decides and writes, again until it does not lose a race.
    pub async fn retry<T, E: Contended, F: Future<Output = Result<T, E>>>(
        &self,
        change: impl Fn() -> F,
    ) -> Result<T, E> {
        let mut round = 0;
        loop {
            round += 1;
            match change().await {
                Err(error) if error.is_conflict() && round < MOST_ROUNDS => {}
                outcome => return outcome,
            }
            let [jitter] = random(&*self.entropy);
            tokio::time::sleep(Duration::from_micros((u64::from(jitter) * 8) << round.min(6))).await;
        }
    }

    /// Opens the vault, making the data key on the very first use.
    pub async fn vault(&self) -> Result<&Vault, Error> {
        let open = || async {
            let KeyPair { current, previous } = self.keyring.keys.as_ref().ok_or(Error::WrongKey)?;
            let stored = match self.store.get::<DataKey>(&Key::data_key()).await? {
                Some(stored) => stored,
                None => self.save(None, DataKey::generate(current, &*self.entropy)).await?,
            };
            let (vault, rewrapped) = stored.unlock(current, previous.as_ref(), &*self.entropy)?;
            if let Some(rewrapped) = rewrapped {
                self.save(Some(&stored), rewrapped).await?;
                tracing::info!("the data key is now wrapped by the new encryption key");
            }
            Ok(vault)
        };
        self.keyring.vault.get_or_try_init(|| Box::pin(self.retry(open))).await
    }
}

/// Adds an event to `writes`, with a delivery for each endpoint that wants it.
pub fn publish(writes: &mut Writes, account: &Account, event: Event, now: Instant) -> Result<(), StoreError> {
    for endpoint in account.endpoints.values().filter(|endpoint| endpoint.wants(&event)) {
        writes.create(Dispatch::new(&event, endpoint, now))?;
    }
    writes.create(event).map(drop)
}
