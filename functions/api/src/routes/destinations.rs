//! Destination limits.

use axum::Json;
use axum::extract::State;
use ringback_contract::accounts::requests::{DestinationChanges, DestinationLimit};
use ringback_contract::accounts::views::Destination;
use ringback_contract::paging::{Page, Paging};
use ringback_core::accounts;

use super::ApiResult;
use crate::App;
use crate::access::Caller;
use crate::extract::{Body, ChosenId, Id, Query};

/// Limit or pause a destination
///
/// It holds for this account's jobs and events, across all workers. A limit on `host:port` is used in place of one
/// on `host`. A held delivery stays pending and spends no attempt. This replaces the whole limit.
#[utoipa::path(
    put, path = "/destinations/{host}", tag = "Destinations", security(("key" = ["manage"])),
    request_body = DestinationLimit,
    params(("host" = String, Path, description = "`host` or `host:port`.", example = "api.example.com")),
    responses(
        (status = 200, description = "The limit.", body = Destination),
        (status = 422, description = "`limit_reached`: the account has 200."),
    )
)]
pub async fn put_destination(
    State(app): State<App>,
    caller: Caller,
    ChosenId(host): ChosenId<accounts::Destination>,
    Body(limit): Body<DestinationLimit>,
) -> ApiResult<Json<Destination>> {
    let limit = app.engine.change_destination(&caller.account, &host, &limit.into()).await?;
    Ok(Json(Destination::new(&host, &limit)))
}

/// Change a destination's limit
///
/// Only the fields given change, so pausing and releasing keep a rate. It makes the limit if there is none.
#[utoipa::path(
    patch, path = "/destinations/{host}", tag = "Destinations", security(("key" = ["manage"])),
    request_body = DestinationChanges,
    params(("host" = String, Path, description = "`host` or `host:port`.", example = "api.example.com")),
    responses(
        (status = 200, description = "The limit.", body = Destination),
        (status = 422, description = "`limit_reached`: the account has 200."),
    )
)]
pub async fn change_destination(
    State(app): State<App>,
    caller: Caller,
    ChosenId(host): ChosenId<accounts::Destination>,
    Body(changes): Body<DestinationChanges>,
) -> ApiResult<Json<Destination>> {
    let limit = app.engine.change_destination(&caller.account, &host, &changes.into()).await?;
    Ok(Json(Destination::new(&host, &limit)))
}

/// Read a destination's limit
#[utoipa::path(
    get, path = "/destinations/{host}", tag = "Destinations", security(("key" = ["read"])),
    params(("host" = String, Path)),
    responses((status = 200, description = "The limit.", body = Destination))
)]
pub async fn get_destination(
    State(app): State<App>,
    caller: Caller,
    Id(host): Id<accounts::Destination>,
) -> ApiResult<Json<Destination>> {
    let limit = app.engine.get_destination(&caller.account, &host).await?;
    Ok(Json(Destination::new(&host, &limit)))
}

/// Remove a destination's limit
///
/// Whatever it held goes out.
#[utoipa::path(
    delete, path = "/destinations/{host}", tag = "Destinations", security(("key" = ["manage"])),
    params(("host" = String, Path)),
    responses((status = 200, description = "The limit as it was.", body = Destination))
)]
pub async fn delete_destination(
    State(app): State<App>,
    caller: Caller,
    Id(host): Id<accounts::Destination>,
) -> ApiResult<Json<Destination>> {
    let limit = app.engine.delete_destination(&caller.account, &host).await?;
    Ok(Json(Destination::new(&host, &limit)))
}

/// List destination limits
#[utoipa::path(
    get, path = "/destinations", tag = "Destinations", security(("key" = ["read"])),
    params(Paging),
    responses((status = 200, description = "A page of limits, by host.", body = Page<Destination>))
)]
pub async fn list_destinations(
    State(app): State<App>,
    caller: Caller,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<Destination>>> {
    let page = app.engine.list_destinations(&caller.account, &paging.into()).await?;
    Ok(Json(Page::new(page, |(host, limit)| Destination::new(host, limit))))
}
