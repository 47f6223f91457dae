//! Thresholds.

use axum::Json;
use axum::extract::State;
use ringback_contract::events::thresholds::{Balance, Spend, Threshold};
use ringback_contract::paging::{Page, Paging};
use ringback_core::events::Subject;
use ringback_core::id::SpenderId;
use ringback_engine::ThresholdDetails;

use super::ApiResult;
use crate::App;
use crate::access::Caller;
use crate::extract::{Body, ChosenId, Id, Query};

fn render(details: &ThresholdDetails) -> Threshold {
    Threshold::new(&details.threshold, details.evaluated)
}

/// Report the balance
///
/// `account.balance_low` is published once each time it falls below the threshold.
#[utoipa::path(
    put, path = "/thresholds/balance", tag = "Thresholds", security(("key" = ["write"])),
    request_body = Balance,
    responses((status = 200, description = "The threshold as stored.", body = Threshold))
)]
pub async fn report_balance(
    State(app): State<App>,
    caller: Caller,
    Body(report): Body<Balance>,
) -> ApiResult<Json<Threshold>> {
    Ok(Json(render(&app.engine.report_threshold(&caller.account, Subject::Balance, report.into()).await?)))
}

/// Report a key's usage
///
/// `key.spend_limit_threshold_reached` is published once each time it reaches a level.
#[utoipa::path(
    put, path = "/thresholds/keys/{id}", tag = "Thresholds", security(("key" = ["write"])),
    request_body = Spend,
    params(ChosenId<SpenderId>),
    responses((status = 200, description = "The threshold as stored.", body = Threshold))
)]
pub async fn report_key_spend(
    State(app): State<App>,
    caller: Caller,
    ChosenId(id): ChosenId<SpenderId>,
    Body(report): Body<Spend>,
) -> ApiResult<Json<Threshold>> {
    Ok(Json(render(&app.engine.report_threshold(&caller.account, Subject::Key(id), report.into()).await?)))
}

/// Report a group's usage
///
/// `group.spend_limit_threshold_reached` is published once each time it reaches a level.
#[utoipa::path(
    put, path = "/thresholds/groups/{id}", tag = "Thresholds", security(("key" = ["write"])),
    request_body = Spend,
    params(ChosenId<SpenderId>),
    responses((status = 200, description = "The threshold as stored.", body = Threshold))
)]
pub async fn report_group_spend(
    State(app): State<App>,
    caller: Caller,
    ChosenId(id): ChosenId<SpenderId>,
    Body(report): Body<Spend>,
) -> ApiResult<Json<Threshold>> {
    Ok(Json(render(&app.engine.report_threshold(&caller.account, Subject::Group(id), report.into()).await?)))
}

/// Read the balance's threshold
#[utoipa::path(
    get, path = "/thresholds/balance", tag = "Thresholds", security(("key" = ["read"])),
    responses((status = 200, description = "The threshold.", body = Threshold))
)]
pub async fn get_balance_threshold(State(app): State<App>, caller: Caller) -> ApiResult<Json<Threshold>> {
    Ok(Json(render(&app.engine.get_threshold(&caller.account, &Subject::Balance).await?)))
}

/// Read a key's threshold
#[utoipa::path(
    get, path = "/thresholds/keys/{id}", tag = "Thresholds", security(("key" = ["read"])),
    params(("id" = String, Path)),
    responses((status = 200, description = "The threshold.", body = Threshold))
)]
pub async fn get_key_threshold(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id<SpenderId>,
) -> ApiResult<Json<Threshold>> {
    Ok(Json(render(&app.engine.get_threshold(&caller.account, &Subject::Key(id)).await?)))
}

/// Read a group's threshold
#[utoipa::path(
    get, path = "/thresholds/groups/{id}", tag = "Thresholds", security(("key" = ["read"])),
    params(("id" = String, Path)),
    responses((status = 200, description = "The threshold.", body = Threshold))
)]
pub async fn get_group_threshold(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id<SpenderId>,
) -> ApiResult<Json<Threshold>> {
    Ok(Json(render(&app.engine.get_threshold(&caller.account, &Subject::Group(id)).await?)))
}

/// Stop watching the balance
#[utoipa::path(
    delete, path = "/thresholds/balance", tag = "Thresholds", security(("key" = ["write"])),
    responses((status = 200, description = "The threshold as it was.", body = Threshold))
)]
pub async fn delete_balance_threshold(State(app): State<App>, caller: Caller) -> ApiResult<Json<Threshold>> {
    Ok(Json(render(&app.engine.delete_threshold(&caller.account, Subject::Balance).await?)))
}

/// Stop watching a key
#[utoipa::path(
    delete, path = "/thresholds/keys/{id}", tag = "Thresholds", security(("key" = ["write"])),
    params(("id" = String, Path)),
    responses((status = 200, description = "The threshold as it was.", body = Threshold))
)]
pub async fn delete_key_threshold(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id<SpenderId>,
) -> ApiResult<Json<Threshold>> {
    Ok(Json(render(&app.engine.delete_threshold(&caller.account, Subject::Key(id)).await?)))
}

/// Stop watching a group
#[utoipa::path(
    delete, path = "/thresholds/groups/{id}", tag = "Thresholds", security(("key" = ["write"])),
    params(("id" = String, Path)),
    responses((status = 200, description = "The threshold as it was.", body = Threshold))
)]
pub async fn delete_group_threshold(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id<SpenderId>,
) -> ApiResult<Json<Threshold>> {
    Ok(Json(render(&app.engine.delete_threshold(&caller.account, Subject::Group(id)).await?)))
}

/// List thresholds
///
/// The balance, then groups, then keys.
#[utoipa::path(
    get, path = "/thresholds", tag = "Thresholds", security(("key" = ["read"])),
    params(Paging),
    responses((status = 200, description = "A page of thresholds.", body = Page<Threshold>))
)]
pub async fn list_thresholds(
    State(app): State<App>,
    caller: Caller,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<Threshold>>> {
    let page = app.engine.list_thresholds(&caller.account, &paging.into()).await?;
    Ok(Json(Page::new(page, render)))
}
