//! The secret that an account's jobs are signed with.

use axum::Json;
use axum::extract::State;
use axum::http::HeaderMap;
use ringback_contract::accounts::requests::SecretRotation;
use ringback_contract::accounts::views::SigningSecret;

use super::ApiResult;
use crate::App;
use crate::access::Caller;
use crate::extract::{Body, if_in_use};

/// Make or rotate the signing secret
///
/// Jobs are signed from then on. During the overlap they are signed with the old secret as well.
#[utoipa::path(
    post, path = "/signing-secret", tag = "Keys", security(("key" = ["manage"])),
    request_body = Option<SecretRotation>,
    params((
        "If-None-Match" = Option<String>, Header, nullable = false, pattern = r"^\*$",
        description = "`*` keeps a secret that exists.",
    )),
    responses(
        (status = 200, description = "The secret, shown this once.", body = SigningSecret),
        (status = 412, description = "`precondition_failed`: the secret that exists was kept."),
    )
)]
pub async fn rotate_signing_secret(
    State(app): State<App>,
    caller: Caller,
    headers: HeaderMap,
    Body(rotation): Body<SecretRotation>,
) -> ApiResult<Json<SigningSecret>> {
    let (secrets, secret) =
        app.engine.rotate_signing_secret(&caller.account, &rotation.into(), if_in_use(&headers)?).await?;
    Ok(Json(SigningSecret::new(Some(&secrets), Some(&secret), app.engine.now())))
}

/// See whether a signing secret is set
#[utoipa::path(
    get, path = "/signing-secret", tag = "Keys", security(("key" = ["manage"])),
    responses((status = 200, description = "Whether one is set; never the secret.", body = SigningSecret))
)]
pub async fn get_signing_secret(State(app): State<App>, caller: Caller) -> ApiResult<Json<SigningSecret>> {
    let secrets = app.engine.get_signing_secret(&caller.account).await?;
    Ok(Json(SigningSecret::new(secrets.as_ref(), None, app.engine.now())))
}

/// Remove the signing secret
///
/// Jobs go unsigned from then on.
#[utoipa::path(
    delete, path = "/signing-secret", tag = "Keys", security(("key" = ["manage"])),
    responses((status = 200, description = "None is set now.", body = SigningSecret))
)]
pub async fn delete_signing_secret(State(app): State<App>, caller: Caller) -> ApiResult<Json<SigningSecret>> {
    app.engine.delete_signing_secret(&caller.account).await?;
    Ok(Json(SigningSecret::new(None, None, app.engine.now())))
}
