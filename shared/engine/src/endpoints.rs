//! Operations on endpoints.

use futures::future::try_join_all;
use ringback_contract::calls::check_custom_headers;
use ringback_core::accounts::{Account, Authority, MAX_ENDPOINTS, MAX_ORDERED_ENDPOINTS, Rotation, Secret};
use ringback_core::delivery::CallbackUrl;
use ringback_core::delivery::address::Purpose;
use ringback_core::events::{Endpoint, EndpointDetails, EndpointPatch, EndpointSpec};
use ringback_core::id::{AccountId, EndpointId};
use ringback_core::paging::{Page, PageRequest};
use ringback_core::vault::Vault;

use crate::idempotency::IdempotencyScope;
use crate::{Engine, Error, IdempotencyKey, Quota, Resource, WrongState};

pub enum SavedEndpoint {
    /// A new endpoint, with its secret in the clear. A repeated create has none if the secret has been replaced since.
    Created(EndpointDetails, Option<Secret>),
    Replaced(EndpointDetails),
}

pub(crate) fn find_endpoint<'a>(account: &'a Account, id: &EndpointId) -> Result<&'a Endpoint, Error> {
    account.endpoints.get(&account.endpoint_id(id)).ok_or(Error::NotFound(Resource::Endpoint))
}

pub(crate) fn find_enabled_endpoint<'a>(
    account: &'a Account,
    id: &EndpointId,
) -> Result<&'a Endpoint, Error> {
    let endpoint = find_endpoint(account, id)?;
    if endpoint.is_enabled() { Ok(endpoint) } else { Err(Error::WrongState(WrongState::EndpointDisabled)) }
}

fn insert_endpoint(account: &mut Account, endpoint: &Endpoint) -> Result<(), Error> {
    let is_new = account.endpoints.insert(endpoint.id.clone(), endpoint.clone()).is_none();
    if is_new && account.endpoints.len() > MAX_ENDPOINTS {
        return Err(Error::QuotaReached(Quota::Endpoints));
    }
    if account.endpoints.values().filter(|endpoint| endpoint.ordered).count() > MAX_ORDERED_ENDPOINTS {
        return Err(Error::QuotaReached(Quota::OrderedEndpoints));
    }
    Ok(())
}

impl Engine {
    pub async fn create_endpoint(
        &self,
        account: &AccountId,
        caller: &Authority,
        spec: &EndpointSpec,
        key: Option<&IdempotencyKey>,
    ) -> Result<SavedEndpoint, Error> {
        caller.check_endpoint_patch(&spec.options)?;
        // It is built only once, so a request that reads back its own write does not add a second endpoint.
        let (secret, secrets) = self.new_secret(account, spec.secret.as_ref()).await?;
        let mut new = Endpoint::new(self.new_ids().take(), spec, secrets, None, self.now(), &*self.entropy);
        self.set_headers(account, &mut new, &spec.options, self.vault().await?)?;
        let stage = |_| async {
            self.check_endpoint(account, Some(&spec.url), &spec.options).await?;
            let mut writes = self.new_writes();
            self.stage_account_change(&mut writes, account, |account| insert_endpoint(account, &new)).await?;
            Ok((writes, (new.id.clone(), new.secrets.sealed_secret().clone())))
        };
        let scope = IdempotencyScope { account, operation: "/endpoints", subject: "" };
        let plan = self.commit_idempotently(key, scope, stage).await?;
        if !plan.is_repeat {
            return Ok(SavedEndpoint::Created(EndpointDetails::new(new, None), Some(secret)));
        }
        let (id, first_secret) = plan.details;
        let endpoint = self.account(account).await?.endpoints.remove(&id);
        let endpoint = endpoint.ok_or(Error::WrongState(WrongState::EndpointDeleted))?;
        let secret = endpoint.secrets.secret_if_still(&first_secret, account, self.vault().await?)?;
        Ok(SavedEndpoint::Created(self.with_health(account, endpoint).await?, secret))
    }

    /// Creates or replaces an endpoint. One that exists keeps its secret, unless `spec` has another to rotate to.
    pub async fn put_endpoint(
        &self,
        account: &AccountId,
        caller: &Authority,
        id: &EndpointId,
        spec: &EndpointSpec,
    ) -> Result<SavedEndpoint, Error> {
        caller.check_endpoint_patch(&spec.options)?;
        self.check_endpoint(account, Some(&spec.url), &spec.options).await?;
        let vault = self.vault().await?;
        let now = self.now();
        let (secret, new) = self.new_secret(account, spec.secret.as_ref()).await?;
        let put = self.change_account(account, |account| {
            let id = account.endpoint_id(id);
            let old = account.endpoints.get(&id);
            let secrets = match old {
                None => new.clone(),
                Some(old)
                    if spec.secret.is_some() && !old.secrets.is_in_force(&secret, &account.id, vault)? =>
                {
                    new.clone().replacing(&old.secrets, Rotation::DEFAULT_OVERLAP, &account.id, vault)?
                }
                Some(old) => old.secrets.clone(),
            };
            // This also holds when the request reads back its own write, after the response to that write was lost.
            let created = secrets == new;
            let mut endpoint = Endpoint::new(id, spec, secrets, old, now, &*self.entropy);
            self.set_headers(&account.id, &mut endpoint, &spec.options, vault)?;
            insert_endpoint(account, &endpoint)?;
            Ok((endpoint, created))
        });
        Ok(match put.await? {
            (endpoint, true) => SavedEndpoint::Created(EndpointDetails::new(endpoint, None), Some(secret)),
            (endpoint, false) => SavedEndpoint::Replaced(self.with_health(account, endpoint).await?),
        })
    }

    pub async fn get_endpoint(&self, account: &AccountId, id: &EndpointId) -> Result<EndpointDetails, Error> {
        let endpoint = find_endpoint(&self.account(account).await?, id)?.clone();
        self.with_health(account, endpoint).await
    }

    pub async fn list_endpoints(
        &self,
        account: &AccountId,
        request: &PageRequest,
    ) -> Result<Page<EndpointDetails>, Error> {
        let all = self.account(account).await?.endpoints.into_iter().collect();
        let Page { items, next } = self.pager(account, "/endpoints").slice(all, request).await?;
        let items =
            try_join_all(items.into_iter().map(|endpoint| self.with_health(account, endpoint))).await?;
        Ok(Page { items, next })
    }

    pub async fn change_endpoint(
        &self,
        account: &AccountId,
        caller: &Authority,
        id: &EndpointId,
        patch: &EndpointPatch,
    ) -> Result<EndpointDetails, Error> {
        caller.check_endpoint_patch(patch)?;
        self.check_endpoint(account, patch.url.as_ref(), patch).await?;
        let vault = self.vault().await?;
        let endpoint = self.update_endpoint(account, id, |endpoint| {
            endpoint.apply(patch, self.now(), &*self.entropy);
            self.set_headers(account, endpoint, patch, vault)
        });
        self.with_health(account, endpoint.await?).await
    }

    /// Returns the endpoint, and its new secret in the clear.
    pub async fn rotate_endpoint_secret(
        &self,
        account: &AccountId,
        id: &EndpointId,
        rotation: &Rotation,
    ) -> Result<(EndpointDetails, Secret), Error> {
        // The health is read first, so that nothing can fail between storing the secret and showing it.
        let failing = self.get_endpoint(account, id).await?.failing;
        let (secret, new) = self.new_secret(account, rotation.secret.as_ref()).await?;
        let vault = self.vault().await?;
        let endpoint = self.update_endpoint(account, id, |endpoint| {
            endpoint.secrets = new.clone().replacing(&endpoint.secrets, rotation.overlap, account, vault)?;
            Ok(())
        });
        Ok((EndpointDetails { endpoint: endpoint.await?, failing }, secret))
    }

    /// Returns the endpoint as it was.
    pub async fn delete_endpoint(
        &self,
        account: &AccountId,
        id: &EndpointId,
    ) -> Result<EndpointDetails, Error> {
        // It is read first, because a delete whose response was lost would not find it when it is tried again.
        let details = self.get_endpoint(account, id).await?;
        self.change_account(account, |account| Ok(account.endpoints.remove(&details.endpoint.id))).await?;
        Ok(details)
    }

    async fn update_endpoint(
        &self,
        account: &AccountId,
        id: &EndpointId,
        change: impl Fn(&mut Endpoint) -> Result<(), Error>,
    ) -> Result<Endpoint, Error> {
        self.change_account(account, |account| {
            let mut endpoint = find_endpoint(account, id)?.clone();
            change(&mut endpoint)?;
            insert_endpoint(account, &endpoint)?;
            Ok(endpoint)
        })
        .await
    }

    /// Gives an endpoint the headers that `patch` has, if it has any. The rest of the patch must have been applied.
    fn set_headers(
        &self,
        account: &AccountId,
        endpoint: &mut Endpoint,
        patch: &EndpointPatch,
        vault: &Vault,
    ) -> Result<(), Error> {
        let Some(given) = &patch.headers else { return Ok(()) };
        check_custom_headers(given, &self.settings.headers)?;
        let stored = endpoint.open_headers(account, vault)?;
        Ok(endpoint.set_headers(given, &stored, account, vault, &*self.entropy)?)
    }

    /// Makes the checks that need the event types or DNS.
    async fn check_endpoint(
        &self,
        account: &AccountId,
        url: Option<&CallbackUrl>,
        patch: &EndpointPatch,
    ) -> Result<(), Error> {
        if let Some(patterns) = &patch.events {
            self.check_event_patterns(account, patterns).await?;
        }
        let Some(url) = url else { return Ok(()) };
        self.outbound.check(url, Purpose::Endpoint).await.map_err(Error::EndpointUrlRefused)
    }
}
