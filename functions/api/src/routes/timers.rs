//! Timers: jobs under the caller's own key.

use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use ringback_contract::jobs::requests::{NewJob, TimerQuery};
use ringback_contract::jobs::views::{Job, JobSummary};
use ringback_contract::paging::Page;
use ringback_core::id::TimerKey;

use super::ApiResult;
use super::jobs::render_job;
use crate::App;
use crate::access::Caller;
use crate::extract::{Body, ChosenId, Id, Query, if_in_use};

/// Put a timer
///
/// Atomically replaces what was under the key. The same recurring request again changes nothing; a changed one
/// keeps the series' id, its numbering and its pause. An occurrence that is already due then stays the same job,
/// and makes its remaining attempts with the new request.
#[utoipa::path(
    put, path = "/timers/{key}", tag = "Timers", security(("key" = ["write"])),
    request_body = NewJob,
    params(
        ChosenId<TimerKey>,
        (
            "If-None-Match" = Option<String>, Header, nullable = false, pattern = r"^\*$",
            description = "`*` keeps an unfinished job.",
        ),
    ),
    responses(
        (status = 200, description = "The job that is now under the key.", body = Job),
        (status = 409, description = "`wrong_state`: the same request has run its course, and its last job has been erased."),
        (status = 412, description = "`precondition_failed`: an unfinished job was kept."),
    )
)]
pub async fn put_timer(
    State(app): State<App>,
    caller: Caller,
    ChosenId(key): ChosenId<TimerKey>,
    headers: HeaderMap,
    Body(request): Body<NewJob>,
) -> ApiResult<Json<Job>> {
    Ok(render_job(
        app.engine
            .put_timer(&caller.account, &caller.authority, &key, &request.into(), if_in_use(&headers)?)
            .await?,
    ))
}

/// Read a timer's latest job
#[utoipa::path(
    get, path = "/timers/{key}", tag = "Timers", security(("key" = ["read"])),
    params(("key" = String, Path)),
    responses((status = 200, description = "The job, finished or not.", body = Job))
)]
pub async fn get_timer(
    State(app): State<App>,
    caller: Caller,
    Id(key): Id<TimerKey>,
) -> ApiResult<Json<Job>> {
    Ok(render_job(app.engine.get_timer(&caller.account, &key).await?))
}

/// Delete a timer
///
/// A job that waits is cancelled. One whose call is under way finishes it, with no retry and no successor.
#[utoipa::path(
    delete, path = "/timers/{key}", tag = "Timers", security(("key" = ["write"])),
    params(("key" = String, Path)),
    responses((status = 204, description = "The key is free, whether or not anything was waiting."))
)]
pub async fn delete_timer(
    State(app): State<App>,
    caller: Caller,
    Id(key): Id<TimerKey>,
) -> ApiResult<StatusCode> {
    app.engine.delete_timer(&caller.account, &key).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// List unfinished timers
///
/// Their jobs, by key.
#[utoipa::path(
    get, path = "/timers", tag = "Timers", security(("key" = ["read"])),
    params(TimerQuery),
    responses((status = 200, description = "A page of jobs.", body = Page<JobSummary>))
)]
pub async fn list_timers(
    State(app): State<App>,
    caller: Caller,
    Query(query): Query<TimerQuery>,
) -> ApiResult<Json<Page<JobSummary>>> {
    let prefix = query.prefix.map(|prefix| prefix.0);
    let page = app.engine.list_timers(&caller.account, prefix.as_deref(), &query.paging.into()).await?;
    Ok(Json(Page::new(page, |(job, held_by)| JobSummary::new(job, held_by.as_ref()))))
}
