//! Endpoints.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use ringback_contract::accounts::requests::SecretRotation;
use ringback_contract::events::requests::{EndpointChanges, NewEndpoint, TroubledEndpointQuery};
use ringback_contract::events::views::{AccountEndpoint, Endpoint};
use ringback_contract::paging::{Page, Paging};
use ringback_core::id::EndpointId;
use ringback_core::time::Instant;
use ringback_engine::SavedEndpoint;

use super::ApiResult;
use crate::App;
use crate::access::Caller;
use crate::extract::{Body, ChosenId, Id, IdempotencyHeader, IdempotentBody, Query};

fn render_saved(saved: SavedEndpoint, now: Instant) -> (StatusCode, Json<Endpoint>) {
    match saved {
        SavedEndpoint::Created(endpoint, secret) => {
            (StatusCode::CREATED, Json(Endpoint::new(&endpoint, secret.as_ref(), now)))
        }
        SavedEndpoint::Replaced(endpoint) => (StatusCode::OK, Json(Endpoint::new(&endpoint, None, now))),
    }
}

/// Create an endpoint
///
/// A repeat with the same `Idempotency-Key` shows the same secret, unless that has been rotated since.
#[utoipa::path(
    post, path = "/endpoints", tag = "Endpoints", security(("key" = ["endpoints"])),
    request_body = NewEndpoint,
    params(IdempotencyHeader),
    responses(
        (status = 201, description = "The endpoint, with its secret.", body = Endpoint),
        (status = 409, description = "`wrong_state`: the endpoint that the key created has been deleted."),
        (status = 422, description = "`limit_reached`: the account has 20."),
    )
)]
pub async fn create_endpoint(
    State(app): State<App>,
    caller: Caller,
    IdempotentBody(request, key): IdempotentBody<NewEndpoint>,
) -> ApiResult<(StatusCode, Json<Endpoint>)> {
    let saved =
        app.engine.create_endpoint(&caller.account, &caller.authority, &request.into(), key.as_ref()).await?;
    Ok(render_saved(saved, app.engine.now()))
}

/// Create or replace an endpoint under your own id
///
/// An existing endpoint keeps its secret, `retry` and `ordered` unless they are given, and its `headers` while the URL's
/// origin stays. Giving another secret rotates to it, with a day's overlap.
#[utoipa::path(
    put, path = "/endpoints/{id}", tag = "Endpoints", security(("key" = ["endpoints"])),
    request_body = NewEndpoint,
    params(ChosenId<EndpointId>),
    responses(
        (status = 200, description = "The endpoint, replaced.", body = Endpoint),
        (status = 201, description = "The endpoint, new, with its secret.", body = Endpoint),
        (status = 422, description = "`limit_reached`: the account has 20."),
    )
)]
pub async fn put_endpoint(
    State(app): State<App>,
    caller: Caller,
    ChosenId(id): ChosenId<EndpointId>,
    Body(request): Body<NewEndpoint>,
) -> ApiResult<(StatusCode, Json<Endpoint>)> {
    let saved = app.engine.put_endpoint(&caller.account, &caller.authority, &id, &request.into()).await?;
    Ok(render_saved(saved, app.engine.now()))
}

/// List endpoints
#[utoipa::path(
    get, path = "/endpoints", tag = "Endpoints", security(("key" = ["endpoints"])),
    params(Paging),
    responses((status = 200, description = "A page of endpoints, by id.", body = Page<Endpoint>))
)]
pub async fn list_endpoints(
    State(app): State<App>,
    caller: Caller,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<Endpoint>>> {
    let page = app.engine.list_endpoints(&caller.account, &paging.into()).await?;
    Ok(Json(Page::new(page, |endpoint| Endpoint::new(endpoint, None, app.engine.now()))))
}

/// List the failing and disabled endpoints of all accounts
#[utoipa::path(
    get, path = "/deployment/endpoints", tag = "Endpoints", security(("key" = ["operator"])),
    params(TroubledEndpointQuery),
    responses((status = 200, description = "A page of endpoints, by account and id.", body = Page<AccountEndpoint>))
)]
pub async fn list_troubled_endpoints(
    State(app): State<App>,
    Query(query): Query<TroubledEndpointQuery>,
) -> ApiResult<Json<Page<AccountEndpoint>>> {
    let page = app.engine.list_troubled_endpoints(query.state, &query.paging.into()).await?;
    Ok(Json(Page::new(page, |(account, endpoint)| AccountEndpoint::new(account, endpoint, app.engine.now()))))
}

/// Read an endpoint
#[utoipa::path(
    get, path = "/endpoints/{id}", tag = "Endpoints", security(("key" = ["endpoints"])),
    params(("id" = String, Path)),
    responses((status = 200, description = "The endpoint.", body = Endpoint))
)]
pub async fn get_endpoint(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id<EndpointId>,
) -> ApiResult<Json<Endpoint>> {
    let endpoint = app.engine.get_endpoint(&caller.account, &id).await?;
    Ok(Json(Endpoint::new(&endpoint, None, app.engine.now())))
}

/// Change an endpoint
#[utoipa::path(
    patch, path = "/endpoints/{id}", tag = "Endpoints", security(("key" = ["endpoints"])),
    params(("id" = String, Path)),
    request_body = EndpointChanges,
    responses((status = 200, description = "The endpoint.", body = Endpoint))
)]
pub async fn change_endpoint(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id<EndpointId>,
    Body(changes): Body<EndpointChanges>,
) -> ApiResult<Json<Endpoint>> {
    let endpoint =
        app.engine.change_endpoint(&caller.account, &caller.authority, &id, &changes.into()).await?;
    Ok(Json(Endpoint::new(&endpoint, None, app.engine.now())))
}

/// Rotate an endpoint's secret
#[utoipa::path(
    post, path = "/endpoints/{id}/secret", tag = "Endpoints", security(("key" = ["endpoints"])),
    params(("id" = String, Path)),
    request_body = Option<SecretRotation>,
    responses((status = 200, description = "The endpoint, with its new secret.", body = Endpoint))
)]
pub async fn rotate_endpoint_secret(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id<EndpointId>,
    Body(rotation): Body<SecretRotation>,
) -> ApiResult<Json<Endpoint>> {
    let (endpoint, secret) =
        app.engine.rotate_endpoint_secret(&caller.account, &id, &rotation.into()).await?;
    Ok(Json(Endpoint::new(&endpoint, Some(&secret), app.engine.now())))
}

/// Delete an endpoint
///
/// Its waiting deliveries read as `cancelled`, and are never sent.
#[utoipa::path(
    delete, path = "/endpoints/{id}", tag = "Endpoints", security(("key" = ["endpoints"])),
    params(("id" = String, Path)),
    responses((status = 200, description = "The endpoint as it was.", body = Endpoint))
)]
pub async fn delete_endpoint(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id<EndpointId>,
) -> ApiResult<Json<Endpoint>> {
    let endpoint = app.engine.delete_endpoint(&caller.account, &id).await?;
    Ok(Json(Endpoint::new(&endpoint, None, app.engine.now())))
}
