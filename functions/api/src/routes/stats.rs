//! Counts.

use axum::Json;
use axum::extract::State;
use ringback_contract::paging::{Page, Paging};
use ringback_contract::stats::{Stats, StatsHistory, StatsQuery, TroubledAccount};

use super::ApiResult;
use crate::App;
use crate::access::Caller;
use crate::extract::Query;

/// Count jobs and outcomes
///
/// `now` counts the jobs that wait and the unresolved dead letters. `steps` count what ended in each hour or day. They may miss
/// what a worker did just before it died, and never count anything twice.
#[utoipa::path(
    get, path = "/stats", tag = "Stats", security(("key" = ["read"])),
    params(StatsQuery),
    responses((status = 200, description = "The counts.", body = Stats))
)]
pub async fn get_stats(
    State(app): State<App>,
    caller: Caller,
    Query(query): Query<StatsQuery>,
) -> ApiResult<Json<Stats>> {
    let (open, history) = app.engine.get_stats(&caller.account, query.into()).await?;
    Ok(Json(Stats::new(&open, &history)))
}

/// Count the outcomes of all accounts
#[utoipa::path(
    get, path = "/deployment/stats", tag = "Stats", security(("key" = ["operator"])),
    params(StatsQuery),
    responses((status = 200, description = "The steps of all accounts together.", body = StatsHistory))
)]
pub async fn get_deployment_stats(
    State(app): State<App>,
    Query(query): Query<StatsQuery>,
) -> ApiResult<Json<StatsHistory>> {
    Ok(Json((&app.engine.get_deployment_history(query.into()).await?).into()))
}

/// List the accounts that need attention
///
/// Those with unresolved dead letters, overdue jobs, or a paused destination or queue. A request looks at `limit` accounts, so
/// a page is often short or empty before the last.
#[utoipa::path(
    get, path = "/deployment/accounts", tag = "Stats", security(("key" = ["operator"])),
    params(Paging),
    responses((status = 200, description = "A page of accounts, by id.", body = Page<TroubledAccount>))
)]
pub async fn list_troubled_accounts(
    State(app): State<App>,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<TroubledAccount>>> {
    let page = app.engine.list_troubled_accounts(&paging.into()).await?;
    Ok(Json(Page::new(page, |trouble| trouble.into())))
}
