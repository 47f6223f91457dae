//! Outages.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use ringback_contract::fields::NoFields;
use ringback_contract::outages::{AccountOutage, Outage};
use ringback_contract::paging::{Page, Paging};
use ringback_core::accounts::{Destination, Scope};
use ringback_engine::Receivers;

use super::ApiResult;
use crate::App;
use crate::access::Caller;
use crate::extract::{Body, Id, Query};

/// A key that is admitted only by the scope `endpoints` must not learn which hosts the account's jobs call.
fn receivers_open_to(caller: &Caller, full_scope: Scope) -> Receivers {
    if caller.authority.has_scope(full_scope) { Receivers::All } else { Receivers::OfEndpoints }
}

/// List outages
///
/// A key without the scope `read` sees only those on the hosts of endpoints.
#[utoipa::path(
    get, path = "/outages", tag = "Outages", security(("key" = ["read"]), ("key" = ["endpoints"])),
    params(Paging),
    responses((status = 200, description = "A page of outages, by host.", body = Page<Outage>))
)]
pub async fn list_outages(
    State(app): State<App>,
    caller: Caller,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<Outage>>> {
    let receivers = receivers_open_to(&caller, Scope::Read);
    let page = app.engine.list_outages(&caller.account, receivers, &paging.into()).await?;
    Ok(Json(Page::new(page, |outage| outage.into())))
}

/// Probe a receiver now
///
/// Brings the next probe forward, even past a `Retry-After`. It still obeys the destination's limit. A key without the
/// scope `write` can probe only the hosts of endpoints.
#[utoipa::path(
    post, path = "/outages/{host}/probe", tag = "Outages", security(("key" = ["write"]), ("key" = ["endpoints"])),
    params(("host" = String, Path, description = "`host:port`, or `host` for all of its ports.", example = "example.com:443")),
    responses((status = 202, description = "The outage, or the first of them.", body = Outage))
)]
pub async fn probe_outage(
    State(app): State<App>,
    caller: Caller,
    Id(host): Id<Destination>,
    Body(NoFields {}): Body<NoFields>,
) -> ApiResult<(StatusCode, Json<Outage>)> {
    let outage =
        app.engine.probe_now(&caller.account, receivers_open_to(&caller, Scope::Write), &host).await?;
    Ok((StatusCode::ACCEPTED, Json(Outage::from(&outage))))
}

/// List the outages of all accounts
#[utoipa::path(
    get, path = "/deployment/outages", tag = "Outages", security(("key" = ["operator"])),
    params(Paging),
    responses((status = 200, description = "A page of outages, by account and host.", body = Page<AccountOutage>))
)]
pub async fn list_all_outages(
    State(app): State<App>,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<AccountOutage>>> {
    let page = app.engine.list_all_outages(&paging.into()).await?;
    Ok(Json(Page::new(page, |outage| outage.into())))
}
