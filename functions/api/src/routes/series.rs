//! Series, and the preview of a schedule.

use axum::Json;
use axum::extract::State;
use ringback_core::form::{Fields, Form};
use ringback_core::id::SeriesId;
use ringback_core::job::Job;
use ringback_core::schedule::Preview;
use ringback_core::series::{self, Progress, SeriesStatus};
use ringback_store::{Key, Listing, StoreError, Stored};
use serde::Serialize;
use utoipa::ToSchema;

use super::Answer;
use crate::access::Caller;
use crate::extract::{Body, Id, Query};
use crate::forms::query_parameters;
use crate::paging::{Page, Paging};
use crate::views::jobs::Series;
use crate::views::{Utc, utc};
use crate::{App, Problem, body_schema};

body_schema!(SchedulePreview, Preview, {"scheduleTimes": ["10:00", "15:00"], "scheduleDaysOfWeek": [1, 2], "timeZone": "Europe/Rome"});

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Occurrence {
    fire_at_utc: Utc,
    /// The same instant on the clocks of the rule's zone, with their offset.
    local: String,
}

#[derive(Serialize, ToSchema)]
pub struct Occurrences {
    occurrences: Vec<Occurrence>,
}

/// Preview a schedule
///
/// Stores nothing. Here a `fireAtUtc` in the past is taken as it is, so any period can be looked at.
#[utoipa::path(
    post, path = "/schedules/preview", tag = "Series", security(("key" = ["read"])),
    request_body = SchedulePreview,
    responses((status = 200, description = "When it would fire.", body = Occurrences))
)]
pub async fn preview_schedule(State(app): State<App>, Body(preview): Body<Preview>) -> Answer<Occurrences> {
    let slots = preview.occurrences(app.engine.now(), &app.engine.settings.default_zone)?;
    Ok(Json(Occurrences {
        occurrences: slots
            .into_iter()
            .map(|(at, local)| Occurrence { fire_at_utc: utc(at), local })
            .collect(),
    }))
}

async fn current_job(app: &App, series: &series::Series) -> Result<Option<Stored<Job>>, StoreError> {
    let Some(id) = series.current() else { return Ok(None) };
    app.engine.store.get(&Key::job(&series.account, id)).await
}

async fn find(
    app: &App,
    caller: &Caller,
    id: SeriesId,
) -> Result<(Stored<series::Series>, Option<Stored<Job>>), Problem> {
    let series = app
        .engine
        .live(&Key::series(&caller.account, id))
        .await?
        .ok_or_else(|| Problem::not_found("series"))?;
    let current = current_job(app, &series).await?;
    Ok((series, current))
}

pub struct SeriesQuery(Option<SeriesStatus>, Paging);

query_parameters!(SeriesQuery);

impl Form for SeriesQuery {
    fn read(fields: &mut Fields<'_>) -> Option<Self> {
        Some(Self(fields.optional("status", "Only series in this state."), Paging::read(fields)?))
    }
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
    Query(SeriesQuery(status, paging)): Query<SeriesQuery>,
) -> Answer<Page<Series>> {
    let app = &app;
    let select = |series: Stored<series::Series>| async move {
        if status.is_some_and(|status| status != series.status()) {
            return Ok(None);
        }
        Ok(Some(Series::of(&series, current_job(app, &series).await?.as_deref(), app.engine.now())))
    };
    paging.stored(app, &caller, Listing::series(&caller.account), select).await.map(Json)
}

/// Read a series
#[utoipa::path(
    get, path = "/series/{id}", tag = "Series", security(("key" = ["read"])),
    params(("id" = String, Path)),
    responses((status = 200, description = "The series.", body = Series))
)]
pub async fn get_series(State(app): State<App>, caller: Caller, Id(id): Id<SeriesId>) -> Answer<Series> {
    let (series, current) = find(&app, &caller, id).await?;
    Ok(Json(Series::of(&series, current.as_deref(), app.engine.now())))
}

/// Brings a series to `wanted`. Its current job is written in the same transaction, which is what orders
/// this against a claim or a settle.
async fn steer(app: &App, caller: &Caller, id: SeriesId, wanted: SeriesStatus) -> Answer<Series> {
    let engine = &app.engine;
    let attempt = || async {
        let (old, current) = find(app, caller, id).await?;
        let now = engine.now();
        if old.status() == wanted {
            return Ok(Series::of(&old, current.as_deref(), now));
        }
        if old.status() == SeriesStatus::Ended {
            let detail = "The series has ended, so it cannot be paused or resumed. Create a new one.";
            return Err(Problem::wrong_state(detail));
        }
        // If it is missing, the transaction that made it is still becoming visible.
        let current = current.ok_or(StoreError::Conflict)?;
        let mut series = old.value.clone();
        let mut job = current.value.clone();
        let mut writes = engine.writes();
        let goes_on = match wanted {
            SeriesStatus::Paused => {
                series.pause(&mut job);
                true
            }
            SeriesStatus::Active => series.resume(&mut job, now),
            SeriesStatus::Ended => false,
        };
        if !goes_on {
            series.progress = Progress::Ended { at: now };
            job.withdraw(now);
            engine.stage_timer(&mut writes, &job, None).await?;
        }
        let job = engine.stage_job(&mut writes, &current, job, None).await?;
        let series = writes.replace(&old, series)?;
        engine.commit(writes).await?;
        Ok::<_, Problem>(Series::of(&series, Some(&job), now))
    };
    engine.retry(attempt).await.map(Json)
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
    _: Body<()>,
) -> Answer<Series> {
    steer(&app, &caller, id, SeriesStatus::Paused).await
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
    _: Body<()>,
) -> Answer<Series> {
    steer(&app, &caller, id, SeriesStatus::Active).await
}

/// End a series
///
/// A call under way finishes, with no retry and no successor.
#[utoipa::path(
    delete, path = "/series/{id}", tag = "Series", security(("key" = ["write"])),
    params(("id" = String, Path)),
    responses((status = 200, description = "The series, `Ended`.", body = Series))
)]
pub async fn end_series(State(app): State<App>, caller: Caller, Id(id): Id<SeriesId>) -> Answer<Series> {
    steer(&app, &caller, id, SeriesStatus::Ended).await
}
