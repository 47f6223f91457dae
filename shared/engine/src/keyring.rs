//! Opening the vault with the deployment's encryption key.

use ringback_core::settings::KeyPair;
use ringback_core::vault::{DataKey, Vault};
use ringback_store::Key;
use tokio::sync::OnceCell;

use crate::{Engine, Error};

/// The encryption key, and the vault once it has been opened. The default has no key, and opens nothing.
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

impl Engine {
    /// Opens the vault. The very first use in a deployment makes the data key.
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
        self.keyring.vault.get_or_try_init(|| Box::pin(self.retry_on_conflict(open))).await
    }
}
