//! Operations on API keys.

use std::collections::BTreeSet;
use std::future::ready;

use ringback_core::accounts::{ApiKey, ApiKeySpec, Scope};
use ringback_core::id::{AccountId, KeyId};
use ringback_core::paging::{Page, PageRequest};
use ringback_store::{Key, ListQuery, Stored};
use secrecy::SecretString;

use crate::{Engine, Error, Resource};

impl Engine {
    /// Returns the new key's record and its text. `callers_scopes` are the most that it may be given.
    pub async fn create_api_key(
        &self,
        account: &AccountId,
        spec: ApiKeySpec,
        callers_scopes: &BTreeSet<Scope>,
    ) -> Result<(ApiKey, SecretString), Error> {
        if let Some(scope) = spec.scopes.difference(callers_scopes).next() {
            return Err(Error::ScopeNotHeld(*scope));
        }
        let (key, text) = ApiKey::issue(self.new_ids().take(), account.clone(), spec, &*self.entropy);
        Ok((self.save(None, key).await?.value, text))
    }

    /// Looks a key up in any account, in order to authenticate a caller.
    pub async fn find_api_key(&self, id: KeyId) -> Result<Option<ApiKey>, Error> {
        Ok(self.store.get::<ApiKey>(&Key::api_key(id)).await?.map(|stored| stored.value))
    }

    pub async fn list_api_keys(
        &self,
        account: &AccountId,
        request: &PageRequest,
    ) -> Result<Page<ApiKey>, Error> {
        let select = |key: Stored<ApiKey>| ready(Ok(Some(key.value)));
        self.pager(account, "/api-keys").read(ListQuery::api_keys(account), request, select).await
    }

    /// Returns the key as it was.
    pub async fn revoke_api_key(&self, account: &AccountId, id: KeyId) -> Result<ApiKey, Error> {
        let key = self.find_api_key(id).await?.filter(|key| key.account == *account);
        let key = key.ok_or(Error::NotFound(Resource::ApiKey))?;
        self.store.delete(&Key::api_key(id)).await?;
        Ok(key)
    }
}
