//! Operations on policies.

use ringback_core::accounts::{Policy, PolicyOwner, PolicyPatch, PolicyRecord, PortalSettings};
use ringback_core::id::AccountId;
use ringback_core::retention::Retention;
use ringback_store::Key;

use crate::{Engine, Error};

pub struct PolicyDetails {
    /// The fields that its owner has set.
    pub own: Policy,
    /// Those fields, completed from the deployment's.
    pub effective: Policy,
}

impl Engine {
    /// Reads a policy from the table, so that it shows every change so far.
    pub async fn get_policy(&self, owner: &PolicyOwner) -> Result<PolicyDetails, Error> {
        let start = self.caches.policies.start_read(self.now());
        let owners = [owner, &PolicyOwner::Deployment];
        let stored = self.store.get_each::<PolicyRecord>(owners.map(Key::policy)).await?;
        let [own, defaults] = owners.map(|owner| {
            let record = stored.get(&Key::policy(owner)).cloned().transpose()?;
            let policy = record.map(|record| record.value.policy).unwrap_or_default();
            self.caches.policies.insert(owner.clone(), policy.clone(), start);
            Ok::<_, Error>(policy)
        });
        let own = own?;
        Ok(PolicyDetails { effective: own.clone().or(defaults?), own })
    }

    pub async fn change_policy(
        &self,
        owner: &PolicyOwner,
        patch: &PolicyPatch,
    ) -> Result<PolicyDetails, Error> {
        if let Some(id) = &patch.given.notice_account {
            match self.check_account_is_live(id).await {
                Err(Error::AccountNotFound(id)) => return Err(Error::NoticeAccountNotFound(id)),
                found => found?,
            }
        }
        let commit = || async {
            let old = self.store.get::<PolicyRecord>(&Key::policy(owner)).await?;
            let before = old.as_ref().map(|old| old.policy.clone()).unwrap_or_default();
            let policy = before.clone().patched(patch);
            if policy != before {
                self.save(old.as_ref(), PolicyRecord { owner: owner.clone(), policy }).await?;
            }
            Ok(())
        };
        let committed = self.retry_on_conflict(commit).await;
        // A write that failed may have been applied all the same.
        self.caches.policies.forget(|cached, _| cached == owner);
        committed?;
        // This is done even if nothing has changed, as the request that made the change may have been cut off here.
        self.wake_outages(owner).await?;
        self.get_policy(owner).await
    }

    /// The portal's settings. Like a policy, they may be a few seconds old.
    pub async fn portal_settings(&self) -> Result<PortalSettings, Error> {
        let policy = match self.caches.policies.get(&PolicyOwner::Deployment, self.now()) {
            Some(cached) => cached,
            None => self.get_policy(&PolicyOwner::Deployment).await?.own,
        };
        Ok(policy.portal.unwrap_or_default())
    }

    /// For how long what ends or is published in an account now is kept.
    pub(crate) async fn retention(&self, account: &AccountId) -> Result<Retention, Error> {
        Ok(self.effective_policy(account).await?.retention_days.unwrap_or_default())
    }

    /// The policy that applies to an account. It may miss a change that another process has made in the last seconds.
    pub(crate) async fn effective_policy(&self, account: &AccountId) -> Result<Policy, Error> {
        let owner = PolicyOwner::Account(account.clone());
        let cached = |owner| self.caches.policies.get(owner, self.now());
        match cached(&owner).zip(cached(&PolicyOwner::Deployment)) {
            Some((own, defaults)) => Ok(own.or(defaults)),
            None => Ok(self.get_policy(&owner).await?.effective),
        }
    }
}
