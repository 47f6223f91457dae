//! API keys and portal sessions.

use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use ringback_contract::accounts::requests::{NewApiKey, NewPortalSession};
use ringback_contract::accounts::views::{ApiKey, PortalSession};
use ringback_contract::paging::{Page, Paging};
use ringback_core::id::KeyId;
use secrecy::ExposeSecret;

use super::ApiResult;
use crate::App;
use crate::access::Caller;
use crate::extract::{Body, Id, Query, own_origin};

/// Create an API key
///
/// It can do no more, and lasts no longer, than the key that makes it.
#[utoipa::path(
    post, path = "/api-keys", tag = "Keys", security(("key" = ["manage"])),
    request_body = NewApiKey,
    responses((status = 201, description = "The key, shown this once.", body = ApiKey))
)]
pub async fn create_api_key(
    State(app): State<App>,
    caller: Caller,
    Body(request): Body<NewApiKey>,
) -> ApiResult<(StatusCode, Json<ApiKey>)> {
    let (key, text) = app.engine.create_api_key(&caller.account, &caller.authority, request.into()).await?;
    Ok((StatusCode::CREATED, Json(ApiKey::new(&key, Some(text.expose_secret())))))
}

/// List API keys
///
/// Portal sessions are left out. Only the operator key sees the keys that have `allAccounts`.
#[utoipa::path(
    get, path = "/api-keys", tag = "Keys", security(("key" = ["manage"])),
    params(Paging),
    responses((status = 200, description = "A page of keys, oldest first.", body = Page<ApiKey>))
)]
pub async fn list_api_keys(
    State(app): State<App>,
    caller: Caller,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<ApiKey>>> {
    let page = app.engine.list_api_keys(&caller.account, &caller.authority, &paging.into()).await?;
    Ok(Json(Page::new(page, |key| ApiKey::new(key, None))))
}

/// Revoke an API key
///
/// It stops working within 30 seconds. So do its portal sessions and, if it has `allAccounts`, the keys that it made.
#[utoipa::path(
    delete, path = "/api-keys/{id}", tag = "Keys", security(("key" = ["manage"])),
    params(("id" = String, Path)),
    responses((status = 200, description = "The key as it was.", body = ApiKey))
)]
pub async fn revoke_api_key(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id<KeyId>,
) -> ApiResult<Json<ApiKey>> {
    let key = app.engine.revoke_api_key(&caller.account, &caller.authority, id).await?;

    Ok(Json(ApiKey::new(&key, None)))
}

/// Start a portal session
///
/// Its token is for one customer's browser. It ends when it expires, or when the key that made it is revoked.
#[utoipa::path(
    post, path = "/portal-sessions", tag = "Keys", security(("key" = ["endpoints", "noPortalSession"])),
    request_body = Option<NewPortalSession>,
    responses((status = 201, description = "The session, shown this once.", body = PortalSession))
)]
pub async fn create_portal_session(
    State(app): State<App>,
    caller: Caller,
    headers: HeaderMap,
    Body(request): Body<NewPortalSession>,
) -> ApiResult<(StatusCode, Json<PortalSession>)> {
    let origin = own_origin(&headers)?;
    let (record, token) =
        app.engine.create_portal_session(&caller.account, &caller.authority, &request.into()).await?;
    Ok((StatusCode::CREATED, Json(PortalSession::new(&record, token.expose_secret(), origin.as_str()))))
}
