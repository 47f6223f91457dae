//! Operations on destination limits. The worker enforces them.

use ringback_core::accounts::{Destination, Limit, LimitPatch, MAX_DESTINATIONS};
use ringback_core::id::AccountId;
use ringback_core::paging::{Page, PageRequest};

use crate::{Engine, Error, Quota, Resource};

impl Engine {
    /// Changes a destination's limit, or makes it if there is none. Returns the limit as it then is.
    pub async fn change_destination(
        &self,
        account: &AccountId,
        destination: &Destination,
        patch: &LimitPatch,
    ) -> Result<Limit, Error> {
        self.change_account(account, |account| {
            let limit = account.destinations.entry(destination.clone()).or_default();
            limit.apply(patch);
            let limit = limit.clone();
            if account.destinations.len() > MAX_DESTINATIONS {
                return Err(Error::QuotaReached(Quota::Destinations));
            }
            Ok(limit)
        })
        .await
    }

    pub async fn get_destination(
        &self,
        account: &AccountId,
        destination: &Destination,
    ) -> Result<Limit, Error> {
        self.account(account)
            .await?
            .destinations
            .remove(destination)
            .ok_or(Error::NotFound(Resource::Destination))
    }

    pub async fn list_destinations(
        &self,
        account: &AccountId,
        request: &PageRequest,
    ) -> Result<Page<(Destination, Limit)>, Error> {
        let destinations = self.account(account).await?.destinations;
        let all = destinations.into_iter().map(|entry| (entry.0.clone(), entry)).collect();
        self.pager(account, "/destinations").slice(all, request).await
    }

    /// Returns the limit as it was.
    pub async fn delete_destination(
        &self,
        account: &AccountId,
        destination: &Destination,
    ) -> Result<Limit, Error> {
        // It is read first, because a delete whose response was lost would not find it when it is tried again.
        let limit = self.get_destination(account, destination).await?;
        self.change_account(account, |account| Ok(account.destinations.remove(destination))).await?;
        Ok(limit)
    }
}
