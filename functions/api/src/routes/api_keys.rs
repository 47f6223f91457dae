//! API keys.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use ringback_contract::accounts::requests::NewApiKey;
use ringback_contract::accounts::views::ApiKey;
use ringback_contract::paging::{Page, Paging};
use ringback_core::id::KeyId;
use secrecy::ExposeSecret;

use super::ApiResult;
use crate::App;
use crate::access::Caller;
use crate::extract::{Body, Id, Query};

/// Create an API key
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
    let (key, text) = app.engine.create_api_key(&caller.account, request.into(), &caller.scopes).await?;
    Ok((StatusCode::CREATED, Json(ApiKey::new(&key, Some(text.expose_secret())))))
}

/// List API keys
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
    let page = app.engine.list_api_keys(&caller.account, &paging.into()).await?;
    Ok(Json(Page::new(page, |key| ApiKey::new(key, None))))
}

/// Revoke an API key
///
/// It stops working within 30 seconds.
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
    let key = app.engine.revoke_api_key(&caller.account, id).await?;
    app.key_cache.forget(id);
    Ok(Json(ApiKey::new(&key, None)))
}
