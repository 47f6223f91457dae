//! Accounts, which only the operator sees.

use std::future::ready;

use axum::Json;
use axum::extract::State;
use ringback_core::account;
use ringback_core::form::{Chars, Fields, Form};
use ringback_core::id::AccountId;
use ringback_store::{Key, Listing, Stored};

use super::Answer;
use crate::access::Caller;
use crate::extract::{Body, Id, Query};
use crate::paging::{Cursor, Page, Paging};
use crate::views::accounts::Account;
use crate::{App, Code, Problem, body_schema};

body_schema!(AccountDetails, Name, {"name": "Acme Ltd"});

pub struct Name(Option<String>);

impl Form for Name {
    fn read(fields: &mut Fields<'_>) -> Option<Self> {
        Some(Self(
            fields
                .optional::<Chars<256>>("name", "A description. If absent, the stored one stays.")
                .map(|name| name.0),
        ))
    }
}

/// Create or rename an account
#[utoipa::path(
    put, path = "/accounts/{id}", tag = "Accounts", security(("key" = ["operator"])),
    request_body = Option<AccountDetails>,
    params(("id" = String, Path, pattern = "^[A-Za-z0-9_-]{1,64}$")),
    responses((status = 200, description = "The account.", body = Account))
)]
pub async fn put_account(
    State(app): State<App>,
    Id(id): Id<AccountId>,
    Body(Name(name)): Body<Name>,
) -> Answer<Account> {
    let put = |account: &mut account::Account| {
        account.name = name.clone().or(account.name.take());
        account.created_at = account.created_at.or((id != AccountId::default()).then(|| app.engine.now()));
        Ok(Json(Account::from(&*account)))
    };
    app.change_account(&id, put).await
}

/// Read an account
#[utoipa::path(
    get, path = "/accounts/{id}", tag = "Accounts", security(("key" = ["operator"])),
    params(("id" = String, Path)),
    responses((status = 200, description = "The account.", body = Account))
)]
pub async fn get_account(State(app): State<App>, Id(id): Id<AccountId>) -> Answer<Account> {
    let stored =
        app.engine.store.get::<account::Account>(&Key::account(&id)).await?.map(|stored| stored.value);
    let account = stored.or_else(|| (id == AccountId::default()).then(account::Account::default));
    let missing = || {
        Problem::new(
            Code::NotFound,
            format!("The account `{id}` does not exist; PUT /accounts/{id} makes it."),
        )
    };
    account.map(|account| Json(Account::from(&account))).ok_or_else(missing)
}

/// List accounts
///
/// `default` first, then by id.
#[utoipa::path(
    get, path = "/accounts", tag = "Accounts", security(("key" = ["operator"])),
    params(Paging),
    responses((status = 200, description = "A page of accounts.", body = Page<Account>))
)]
pub async fn list_accounts(
    State(app): State<App>,
    caller: Caller,
    Query(paging): Query<Paging>,
) -> Answer<Page<Account>> {
    let after = paging.cursor.open::<String>(&app, &caller).await?;
    let mut items = Vec::new();
    if after.is_none() {
        items.push(Account::from(&app.engine.account(&AccountId::default()).await?));
    }
    let select = |account: Stored<account::Account>| ready(Ok(Some(Account::from(&*account))));
    let after = after.or(Some(String::new()));
    let room = paging.limit - items.len();
    let page = app.engine.store.page(&Listing::accounts(), after, room, app.engine.now(), select).await?;
    items.extend(page.items);
    Ok(Json(Page { items, next_cursor: Cursor::seal(&app, &caller, page.next).await? }))
}
