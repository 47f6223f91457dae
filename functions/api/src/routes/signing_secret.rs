//! The secret that an account's jobs are signed with.

use axum::Json;
use axum::extract::State;
use ringback_core::account::Account;
use ringback_core::secret::{Rotation, Secret, SigningSecrets};

use super::Answer;
use crate::access::Caller;
use crate::extract::Body;
use crate::views::accounts::SigningSecret;
use crate::{App, Problem, body_schema};

body_schema!(SecretRotation, Rotation, {"overlapSeconds": 3600});

/// The imported secret or a generated one, in the clear and sealed.
pub async fn new_secret(
    app: &App,
    caller: &Caller,
    imported: Option<&Secret>,
) -> Result<(Secret, SigningSecrets), Problem> {
    let engine = &app.engine;
    let entropy = &*app.engine.entropy;
    let secret = imported.cloned().unwrap_or_else(|| Secret::generate(entropy));
    let sealed = SigningSecrets::new(&secret, &caller.account, engine.now(), engine.vault().await?, entropy);
    Ok((secret, sealed))
}

/// Make or rotate the signing secret
///
/// Jobs are signed from then on. During the overlap they are signed with the old secret as well.
#[utoipa::path(
    post, path = "/signing-secret", tag = "Keys", security(("key" = ["manage"])),
    request_body = Option<SecretRotation>,
    responses((status = 200, description = "The secret, shown this once.", body = SigningSecret))
)]
pub async fn rotate_signing_secret(
    State(app): State<App>,
    caller: Caller,
    Body(rotation): Body<Rotation>,
) -> Answer<SigningSecret> {
    let (secret, fresh) = new_secret(&app, &caller, rotation.secret.as_ref()).await?;
    let vault = app.engine.vault().await?;
    let rotate = |account: &mut Account| {
        account.secrets = Some(match &account.secrets {
            Some(old) => fresh.clone().after(old, rotation.overlap, &account.id, vault)?,
            None => fresh.clone(),
        });
        Ok(Json(SigningSecret::of(account.secrets.as_ref(), Some(&secret), app.engine.now())))
    };
    app.change_account(&caller.account, rotate).await
}

/// See whether a signing secret is set
#[utoipa::path(
    get, path = "/signing-secret", tag = "Keys", security(("key" = ["manage"])),
    responses((status = 200, description = "Whether one is set; never the secret.", body = SigningSecret))
)]
pub async fn get_signing_secret(State(app): State<App>, caller: Caller) -> Answer<SigningSecret> {
    Ok(Json(SigningSecret::of(
        app.engine.account(&caller.account).await?.secrets.as_ref(),
        None,
        app.engine.now(),
    )))
}

/// Remove the signing secret
///
/// Jobs go unsigned from then on.
#[utoipa::path(
    delete, path = "/signing-secret", tag = "Keys", security(("key" = ["manage"])),
    responses((status = 200, description = "None is set now.", body = SigningSecret))
)]
pub async fn delete_signing_secret(State(app): State<App>, caller: Caller) -> Answer<SigningSecret> {
    app.change_account(&caller.account, |account| Ok(account.secrets.take())).await?;
    Ok(Json(SigningSecret::of(None, None, app.engine.now())))
}
