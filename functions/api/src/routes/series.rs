//! Series, and the preview of a schedule.

use axum::Json;
use axum::extract::State;
use ringback_contract::fields::NoFields;
use ringback_contract::jobs::changes::SeriesChanges;
use ringback_contract::jobs::requests::SeriesQuery;
use ringback_contract::jobs::timing::SchedulePreview;
use ringback_contract::jobs::views::{Occurrences, Series};
use ringback_contract::paging::Page;
use ringback_core::id::SeriesId;
use ringback_core::jobs::SeriesStatus;
use ringback_engine::SeriesDetails;

use super::ApiResult;
use crate::App;
use crate::access::Caller;
use crate::extract::{Body, Id, IdempotencyHeader, IdempotentBody, Query};

fn render(details: &SeriesDetails) -> Series {
    Series::new(&details.series, details.next_fire_at)
}

/// Preview a schedule
///
/// Stores nothing. Here a `fireAtUtc` in the past is taken as it is, so any period can be looked at.
#[utoipa::path(
    post, path = "/schedules/preview", tag = "Series", security(("key" = ["read"])),
    request_body = SchedulePreview,
    responses((status = 200, description = "When it would fire.", body = Occurrences))
)]
pub async fn preview_schedule(
    State(app): State<App>,
    Body(request): Body<SchedulePreview>,
) -> ApiResult<Json<Occurrences>> {
    let count = request.count();
    Ok(Json(app.engine.preview_schedule(&request.timing.into(), count)?.into()))
}

/// List series
///
/// Newest first.
#[utoipa::path(
    get, path = "/series", tag = "Series", security(("key" = ["read"])),
    params(SeriesQuery),
    responses((status = 200, description = "A page of series.", body = Page<Series>))
)]
pub async fn list_series(
    State(app): State<App>,
    caller: Caller,
    Query(query): Query<SeriesQuery>,
) -> ApiResult<Json<Page<Series>>> {
    let page = app.engine.list_series(&caller.account, query.status, &query.paging.into()).await?;
    Ok(Json(Page::new(page, render)))
}

/// Read a series
#[utoipa::path(
    get, path = "/series/{id}", tag = "Series", security(("key" = ["read"])),
    params(("id" = String, Path)),
    responses((status = 200, description = "The series.", body = Series))
)]
pub async fn get_series(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id<SeriesId>,
) -> ApiResult<Json<Series>> {
    Ok(Json(render(&app.engine.get_series(&caller.account, id).await?)))
}

/// Change a series' request or rule
///
/// It changes the current occurrence and all later ones, and keeps the series' id, numbering, pause and history.
/// Naming one of the three rules replaces the rule. An occurrence that is already due keeps its time, and makes its
/// remaining attempts with the new request. `[redacted]` as a header's value keeps the stored one.
#[utoipa::path(
    patch, path = "/series/{id}", tag = "Series", security(("key" = ["write"])),
    params(("id" = String, Path)),
    request_body = SeriesChanges,
    responses(
        (status = 200, description = "The series.", body = Series),
        (status = 409, description = "`wrong_state`: it has ended."),
    )
)]
pub async fn change_series(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id<SeriesId>,
    Body(changes): Body<SeriesChanges>,
) -> ApiResult<Json<Series>> {
    Ok(Json(render(
        &app.engine.change_series(&caller.account, &caller.authority, id, &changes.into()).await?,
    )))
}

/// Skip a series' next occurrence
///
/// The job that waits is cancelled, and the series goes on at the slot after it. No occurrence is used up. With no
/// slot left, the series ends.
#[utoipa::path(
    post, path = "/series/{id}/skip", tag = "Series", security(("key" = ["write"])),
    params(("id" = String, Path), IdempotencyHeader),
    responses(
        (status = 200, description = "The series.", body = Series),
        (status = 409, description = "`wrong_state`: it is paused or has ended, or its occurrence has started."),
    )
)]
pub async fn skip_occurrence(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id<SeriesId>,
    IdempotentBody(NoFields {}, key): IdempotentBody<NoFields>,
) -> ApiResult<Json<Series>> {
    Ok(Json(render(&app.engine.skip_occurrence(&caller.account, id, key.as_ref()).await?)))
}

/// Pause a series
///
/// Nothing starts while it is paused, and no occurrence is used up.
#[utoipa::path(
    post, path = "/series/{id}/pause", tag = "Series", security(("key" = ["write"])),
    params(("id" = String, Path)),
    responses(
        (status = 200, description = "The series.", body = Series),
        (status = 409, description = "`wrong_state`: it has ended."),
    )
)]
pub async fn pause_series(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id<SeriesId>,
    _: Body<NoFields>,
) -> ApiResult<Json<Series>> {
    Ok(Json(render(&app.engine.set_series_status(&caller.account, id, SeriesStatus::Paused).await?)))
}

/// Resume a series
///
/// It goes on at the next future slot, or ends if it has none left.
#[utoipa::path(
    post, path = "/series/{id}/resume", tag = "Series", security(("key" = ["write"])),
    params(("id" = String, Path)),
    responses(
        (status = 200, description = "The series.", body = Series),
        (status = 409, description = "`wrong_state`: it has ended."),
    )
)]
pub async fn resume_series(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id<SeriesId>,
    _: Body<NoFields>,
) -> ApiResult<Json<Series>> {
    Ok(Json(render(&app.engine.set_series_status(&caller.account, id, SeriesStatus::Active).await?)))
}

/// End a series
///
/// A call under way finishes, with no retry and no successor.
#[utoipa::path(
    delete, path = "/series/{id}", tag = "Series", security(("key" = ["write"])),
    params(("id" = String, Path)),
    responses((status = 200, description = "The series, `Ended`.", body = Series))
)]
pub async fn end_series(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id<SeriesId>,
) -> ApiResult<Json<Series>> {
    Ok(Json(render(&app.engine.set_series_status(&caller.account, id, SeriesStatus::Ended).await?)))
}
