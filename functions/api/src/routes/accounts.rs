//! Accounts, which only the operator and keys for all accounts see.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use ringback_contract::accounts::requests::AccountDetails;
use ringback_contract::accounts::views::Account;
use ringback_contract::paging::{Page, Paging};
use ringback_core::id::AccountId;

use super::ApiResult;
use crate::App;
use crate::access::Caller;
use crate::extract::{Body, ChosenId, Id, Query};

/// Create or rename an account
#[utoipa::path(
    put, path = "/accounts/{id}", tag = "Accounts",
    security(("key" = ["operator"]), ("key" = ["allAccounts", "manage"])),
    request_body = Option<AccountDetails>,
    params(ChosenId<AccountId>),
    responses(
        (status = 200, description = "The account.", body = Account),
        (status = 409, description = "`wrong_state`: it is being erased."),
    )
)]
pub async fn put_account(
    State(app): State<App>,
    ChosenId(id): ChosenId<AccountId>,
    Body(details): Body<AccountDetails>,
) -> ApiResult<Json<Account>> {
    let account = app.engine.put_account(&id, details.name.map(|name| name.0)).await?;
    Ok(Json(Account::from(&account)))
}

/// Read an account
#[utoipa::path(
    get, path = "/accounts/{id}", tag = "Accounts",
    security(("key" = ["operator"]), ("key" = ["allAccounts", "manage"])),
    params(("id" = String, Path)),
    responses((status = 200, description = "The account.", body = Account))
)]
pub async fn get_account(State(app): State<App>, Id(id): Id<AccountId>) -> ApiResult<Json<Account>> {
    Ok(Json(Account::from(&app.engine.get_account(&id).await?)))
}

/// Erase an account
///
/// Within 30 seconds its keys and sessions stop, and no call starts. After ten minutes, when every call that was under way
/// has ended, all that it stored is deleted. It reads `erasing: true` until then, and is 404 afterwards.
#[utoipa::path(
    delete, path = "/accounts/{id}", tag = "Accounts", security(("key" = ["operator"])),
    params(("id" = String, Path)),
    responses(
        (status = 202, description = "The account, which is being erased.", body = Account),
        (status = 409, description = "`wrong_state`: it is `default` or the `noticeAccount`."),
    )
)]
pub async fn erase_account(
    State(app): State<App>,
    Id(id): Id<AccountId>,
) -> ApiResult<(StatusCode, Json<Account>)> {
    Ok((StatusCode::ACCEPTED, Json(Account::from(&app.engine.erase_account(&id).await?))))
}

/// List accounts
///
/// `default` first, then by id.
#[utoipa::path(
    get, path = "/accounts", tag = "Accounts",
    security(("key" = ["operator"]), ("key" = ["allAccounts", "manage"])),
    params(Paging),
    responses((status = 200, description = "A page of accounts.", body = Page<Account>))
)]
pub async fn list_accounts(
    State(app): State<App>,
    caller: Caller,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<Account>>> {
    let page = app.engine.list_accounts(&caller.account, &paging.into()).await?;
    Ok(Json(Page::new(page, |account| account.into())))
}
