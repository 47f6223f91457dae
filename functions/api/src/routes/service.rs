//! About the service and the caller.

use axum::Json;
use axum::extract::State;
use ringback_contract::accounts::views::{Health, Me};

use crate::App;
use crate::access::Caller;

/// Check that the API is up
///
/// It touches no storage.
#[utoipa::path(
    get, path = "/health", tag = "Service", security(()),
    responses((status = 200, description = "`status` is `ok`.", body = Health))
)]
pub async fn get_health() -> Json<Health> {
    Json(Health::OK)
}

/// See what the calling key can do
#[utoipa::path(
    get, path = "/me", tag = "Service", security(("key" = [])),
    responses((status = 200, description = "The key's account and scopes.", body = Me))
)]
pub async fn get_caller(State(app): State<App>, caller: Caller) -> Json<Me> {
    let zone = &app.engine.settings.default_zone;
    Json(Me::new(&caller.account, &caller.authority, zone, app.engine.now()))
}
