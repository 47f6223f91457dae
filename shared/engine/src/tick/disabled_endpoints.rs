//! The migration that puts the endpoints which were disabled under 0.1.0 into the list across accounts.

use std::future::ready;

use async_trait::async_trait;
use ringback_core::accounts::Account;
use ringback_core::id::AccountId;
use ringback_store::{Key, ListQuery, Stored, skip_unreadable};

use super::Migration;
use crate::{Engine, Error};

const ACCOUNTS_IN_A_STEP: usize = 25;

pub(super) struct ListDisabledEndpoints;

#[async_trait]
impl Migration for ListDisabledEndpoints {
    fn name(&self) -> &'static str {
        "list-disabled-endpoints"
    }

    async fn step(&self, engine: &Engine, position: Option<String>) -> Result<Option<String>, Error> {
        let mut accounts = Vec::new();
        // The default account is in no index.
        if position.is_none() {
            let stored = engine.store.get::<Account>(&Key::account(&AccountId::default())).await;
            accounts.extend(skip_unreadable(stored)?.flatten());
        }
        let select = |account: Stored<Account>| ready(Ok(Some(account)));
        let page = engine
            .store
            .page(&ListQuery::accounts(), position, ACCOUNTS_IN_A_STEP, engine.now(), select)
            .await?;
        accounts.extend(page.items);
        for account in &accounts {
            for endpoint in account.endpoints.values() {
                if !endpoint.is_enabled() {
                    engine.align_health(&account.id, &endpoint.id).await?;
                }
            }
        }
        Ok(page.next)
    }
}
