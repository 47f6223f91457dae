//! Endpoints.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use ringback_core::account::{Account, MOST_ENDPOINTS};
use ringback_core::callback_url::CallbackUrl;
use ringback_core::endpoint::{self, EndpointPatch, EndpointRequest};
use ringback_core::id::EndpointId;
use ringback_core::secret::{Rotation, Secret, SigningSecrets};
use ringback_core::time::DAY;
use ringback_outbound::Purpose;

use super::signing_secret::{SecretRotation, new_secret};
use super::{Answer, AnswerWithStatus};
use crate::access::Caller;
use crate::extract::{Body, Id, Query};
use crate::paging::{Page, Paging};
use crate::views::events::Endpoint;
use crate::{App, Code, Problem, body_schema};

body_schema!(NewEndpoint, EndpointRequest, {"url": "https://example.com/webhooks", "events": ["account.balance_low", "key.*"]});
body_schema!(EndpointChanges, EndpointPatch, {"enabled": false});

pub fn find_endpoint<'a>(account: &'a Account, id: &EndpointId) -> Result<&'a endpoint::Endpoint, Problem> {
    account.endpoints.get(&account.endpoint_id(id)).ok_or_else(|| Problem::not_found("endpoint"))
}

pub fn enabled_endpoint<'a>(
    account: &'a Account,
    id: &EndpointId,
) -> Result<&'a endpoint::Endpoint, Problem> {
    let disabled = || {
        Problem::wrong_state(
            "The endpoint is disabled, so nothing is sent to it. PATCH it with `enabled: true` first.",
        )
    };
    Some(find_endpoint(account, id)?).filter(|endpoint| endpoint.enabled).ok_or_else(disabled)
}

async fn check_url(app: &App, url: &CallbackUrl) -> Result<(), Problem> {
    app.outbound.check(url, Purpose::Endpoint).await.map_err(|why| Problem::field("url", why))
}

async fn save(
    app: &App,
    caller: &Caller,
    id: &EndpointId,
    request: EndpointRequest,
) -> AnswerWithStatus<Endpoint> {
    check_url(app, &request.url).await?;
    let vault = app.engine.vault().await?;
    let now = app.engine.now();
    let (secret, fresh) = new_secret(app, caller, request.secret.as_ref()).await?;
    let change = |account: &mut Account| {
        let id = account.endpoint_id(id);
        let old = account.endpoints.get(&id);
        if old.is_none() && account.endpoints.len() >= MOST_ENDPOINTS {
            return Err(Problem::new(
                Code::LimitReached,
                format!("An account has at most {MOST_ENDPOINTS} endpoints. Delete one first."),
            ));
        }
        let secrets = match old {
            None => fresh.clone(),
            Some(old) if request.secret.is_some() => {
                fresh.clone().after(&old.secrets, DAY, &account.id, vault)?
            }
            Some(old) => old.secrets.clone(),
        };
        // True also when this request's own earlier write is read back after its reply was lost.
        let made = secrets == fresh;
        let endpoint = request.build(id.clone(), secrets, old, now, &*app.engine.entropy);
        let view = Endpoint::of(&endpoint, made.then_some(&secret), now);
        account.endpoints.insert(id, endpoint);
        Ok((if made { StatusCode::CREATED } else { StatusCode::OK }, Json(view)))
    };
    app.change_account(&caller.account, change).await
}

/// Changes one endpoint, and answers with it.
async fn change(
    app: &App,
    caller: &Caller,
    id: &EndpointId,
    shown: Option<&Secret>,
    change: impl Fn(&mut endpoint::Endpoint) -> Result<(), Problem>,
) -> Answer<Endpoint> {
    let apply = |account: &mut Account| {
        let mut endpoint = find_endpoint(account, id)?.clone();
        change(&mut endpoint)?;
        let view = Endpoint::of(&endpoint, shown, app.engine.now());
        account.endpoints.insert(endpoint.id.clone(), endpoint);
        Ok(Json(view))
    };
    app.change_account(&caller.account, apply).await
}

/// Create an endpoint
#[utoipa::path(
    post, path = "/endpoints", tag = "Endpoints", security(("key" = ["endpoints"])),
    request_body = NewEndpoint,
    responses(
        (status = 201, description = "The endpoint, with its secret.", body = Endpoint),
        (status = 422, description = "`limit_reached`: the account has 20."),
    )
)]
pub async fn create_endpoint(
    State(app): State<App>,
    caller: Caller,
    Body(request): Body<EndpointRequest>,
) -> AnswerWithStatus<Endpoint> {
    save(&app, &caller, &app.engine.ids().take(), request).await
}

/// Create or replace an endpoint under your own id
///
/// An existing endpoint keeps its secret. Giving another rotates to it, with a day's overlap.
#[utoipa::path(
    put, path = "/endpoints/{id}", tag = "Endpoints", security(("key" = ["endpoints"])),
    request_body = NewEndpoint,
    params(("id" = String, Path, pattern = "^[A-Za-z0-9_-]{1,64}$")),
    responses(
        (status = 200, description = "The endpoint, replaced.", body = Endpoint),
        (status = 201, description = "The endpoint, new, with its secret.", body = Endpoint),
        (status = 422, description = "`limit_reached`: the account has 20."),
    )
)]
pub async fn put_endpoint(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id<EndpointId>,
    Body(request): Body<EndpointRequest>,
) -> AnswerWithStatus<Endpoint> {
    save(&app, &caller, &id, request).await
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
) -> Answer<Page<Endpoint>> {
    let account = app.engine.account(&caller.account).await?;
    let now = app.engine.now();
    let all = account
        .endpoints
        .iter()
        .map(|(id, endpoint)| (id.clone(), Endpoint::of(endpoint, None, now)))
        .collect();
    paging.in_hand(&app, &caller, all).await.map(Json)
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
) -> Answer<Endpoint> {
    Ok(Json(Endpoint::of(
        find_endpoint(&app.engine.account(&caller.account).await?, &id)?,
        None,
        app.engine.now(),
    )))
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
    Body(patch): Body<EndpointPatch>,
) -> Answer<Endpoint> {
    if let Some(url) = &patch.url {
        check_url(&app, url).await?;
    }
    let apply = |endpoint: &mut endpoint::Endpoint| {
        endpoint.apply(&patch, &*app.engine.entropy);
        Ok(())
    };
    change(&app, &caller, &id, None, apply).await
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
    Body(rotation): Body<Rotation>,
) -> Answer<Endpoint> {
    let (secret, fresh) = new_secret(&app, &caller, rotation.secret.as_ref()).await?;
    let vault = app.engine.vault().await?;
    let rotate = |endpoint: &mut endpoint::Endpoint| {
        endpoint.secrets = SigningSecrets::after(
            fresh.clone(),
            &endpoint.secrets,
            rotation.overlap,
            &caller.account,
            vault,
        )?;
        Ok(())
    };
    change(&app, &caller, &id, Some(&secret), rotate).await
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
) -> Answer<Endpoint> {
    let endpoint = find_endpoint(&app.engine.account(&caller.account).await?, &id)?.clone();
    app.change_account(&caller.account, |account| Ok(account.endpoints.remove(&endpoint.id))).await?;
    Ok(Json(Endpoint::of(&endpoint, None, app.engine.now())))
}
