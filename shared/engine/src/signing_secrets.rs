//! Operations on the secret that an account's jobs are signed with.

use ringback_core::accounts::{Rotation, Secret, SigningSecrets};
use ringback_core::id::AccountId;

use crate::{Engine, Error, IfInUse};

impl Engine {
    /// Makes or replaces the secret. Returns what is now stored, and the new secret in the clear.
    pub async fn rotate_signing_secret(
        &self,
        account: &AccountId,
        rotation: &Rotation,
        if_in_use: IfInUse,
    ) -> Result<(SigningSecrets, Secret), Error> {
        let (secret, new) = self.new_secret(account, rotation.secret.as_ref()).await?;
        let vault = self.vault().await?;
        let secrets = self.change_account(account, |account| {
            let secrets = match &account.secrets {
                Some(_) if if_in_use == IfInUse::Refuse => return Err(Error::SigningSecretExists),
                Some(old) => new.clone().replacing(old, rotation.overlap, &account.id, vault)?,
                None => new.clone(),
            };
            Ok(account.secrets.insert(secrets).clone())
        });
        Ok((secrets.await?, secret))
    }

    pub async fn get_signing_secret(&self, account: &AccountId) -> Result<Option<SigningSecrets>, Error> {
        Ok(self.account(account).await?.secrets)
    }

    pub async fn delete_signing_secret(&self, account: &AccountId) -> Result<(), Error> {
        self.change_account(account, |account| Ok(account.secrets.take())).await.map(drop)
    }

    /// Returns the imported secret or a generated one, both in the clear and as it is to be stored.
    pub(crate) async fn new_secret(
        &self,
        account: &AccountId,
        imported: Option<&Secret>,
    ) -> Result<(Secret, SigningSecrets), Error> {
        let secret = imported.cloned().unwrap_or_else(|| Secret::generate(&*self.entropy));
        let sealed = SigningSecrets::new(&secret, account, self.now(), self.vault().await?, &*self.entropy);
        Ok((secret, sealed))
    }
}
