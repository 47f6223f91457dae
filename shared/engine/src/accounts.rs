//! Operations on accounts.

use std::collections::BTreeSet;
use std::future::ready;

use ringback_core::accounts::Account;
use ringback_core::delivery::LimiterSubject;
use ringback_core::id::AccountId;
use ringback_core::paging::{Page, PageRequest};
use ringback_store::{Key, ListQuery, Stored, Writes, skip_unreadable};

use crate::{Engine, Error, Quota};

impl Engine {
    /// Creates the account if it does not exist. With no `name`, it keeps the one that it has.
    pub async fn put_account(&self, id: &AccountId, name: Option<String>) -> Result<Account, Error> {
        self.change_account(id, |account| {
            account.name = name.clone().or(account.name.take());
            if *id != AccountId::default() {
                account.created_at.get_or_insert_with(|| self.now());
            }
            Ok(account.clone())
        })
        .await
    }

    pub async fn get_account(&self, id: &AccountId) -> Result<Account, Error> {
        let stored = self.store.get::<Account>(&Key::account(id)).await?;
        if stored.is_none() && *id != AccountId::default() {
            return Err(Error::AccountNotFound(id.clone()));
        }
        Ok(stored_or_empty(id, stored))
    }

    /// Lists every account, starting with the default one. `caller` is the account that the cursor is bound to.
    pub async fn list_accounts(
        &self,
        caller: &AccountId,
        request: &PageRequest,
    ) -> Result<Page<Account>, Error> {
        let pager = self.pager(caller, "/accounts");
        let after = pager.open::<String>(request.cursor.as_ref()).await?;
        let mut items = Vec::new();
        // The default account is in no index, as it exists whether or not it is stored.
        if after.is_none() {
            let id = AccountId::default();
            let stored = skip_unreadable(self.store.get(&Key::account(&id)).await)?;
            items.extend(stored.map(|stored| stored_or_empty(&id, stored)));
        }
        let select = |account: Stored<Account>| ready(Ok(Some(account.value)));
        let after = Some(after.unwrap_or_default());
        let room = request.limit.saturating_sub(items.len());
        let page = self.store.page(&ListQuery::accounts(), after, room, self.now(), select).await?;
        items.extend(page.items);
        Ok(Page { items, next: pager.seal(page.next).await? })
    }

    /// Reads an account that is known to exist.
    pub(crate) async fn account(&self, id: &AccountId) -> Result<Account, Error> {
        Ok(stored_or_empty(id, self.store.get(&Key::account(id)).await?))
    }

    /// Applies `change` to an account, and writes the account if that made a difference. If another writer is first,
    /// `change` runs again on what they wrote.
    pub(crate) async fn change_account<T>(
        &self,
        id: &AccountId,
        change: impl Fn(&mut Account) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let commit = || async {
            let mut writes = self.new_writes();
            let changed = self.stage_account_change(&mut writes, id, &change).await?;
            self.commit(writes).await.map(|()| changed)
        };
        let (outcome, affected) = self.retry_on_conflict(commit).await?;
        self.wake_limiters(id, affected).await;
        Ok(outcome)
    }

    /// Returns the outcome of `change`, and the limiters whose backlogs it may affect.
    pub(crate) async fn stage_account_change<T>(
        &self,
        writes: &mut Writes,
        id: &AccountId,
        change: impl Fn(&mut Account) -> Result<T, Error>,
    ) -> Result<(T, BTreeSet<LimiterSubject>), Error> {
        let old = self.store.get::<Account>(&Key::account(id)).await?;
        let before = stored_or_empty(id, old.clone());
        let mut account = before.clone();
        let outcome = change(&mut account)?;
        if account == before {
            return Ok((outcome, BTreeSet::new()));
        }
        if !account.fits_in_an_item() {
            return Err(Error::QuotaReached(Quota::AccountSize));
        }
        let affected = account.backlogs_affected_since(&before);
        self.stage_health_changes(writes, &before, &account).await?;
        writes.put(old.as_ref(), account)?;
        Ok((outcome, affected))
    }
}

/// The default account has no item until something is set on it.
fn stored_or_empty(id: &AccountId, stored: Option<Stored<Account>>) -> Account {
    stored.map_or_else(|| Account::empty(id.clone()), |stored| stored.value)
}
