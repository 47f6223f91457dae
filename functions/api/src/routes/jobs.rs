//! Jobs.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use ringback_contract::attempts::Attempt;
use ringback_contract::fields::NoFields;
use ringback_contract::jobs::changes::JobChanges;
use ringback_contract::jobs::filter::JobQuery;
use ringback_contract::jobs::requests::{NewJob, NewJobs};
use ringback_contract::jobs::views::{CreatedJobs, Job, JobSummary};
use ringback_contract::paging::{Page, Paging};
use ringback_core::id::JobId;
use ringback_engine::{JobDetails, RunOutcome};

use super::ApiResult;
use crate::App;
use crate::access::Caller;
use crate::extract::{Body, Id, IdempotencyHeader, IdempotentBody, Query};

pub(super) fn render_job(details: JobDetails) -> Json<Job> {
    Json(Job::new(&details.job, &details.headers, details.held_by.as_ref()))
}

/// Schedule a job
///
/// With `recurrenceSeconds`, `scheduleTimes` or `cron` it is the first occurrence of a series.
#[utoipa::path(
    post, path = "/scheduled-jobs", tag = "Jobs", security(("key" = ["write"])),
    params(IdempotencyHeader),
    request_body = NewJob,
    responses(
        (status = 201, description = "The job.", body = Job),
        (status = 409, description = "`wrong_state`: the job that this `Idempotency-Key` created has been erased."),
    )
)]
pub async fn create_job(
    State(app): State<App>,
    caller: Caller,
    IdempotentBody(request, key): IdempotentBody<NewJob>,
) -> ApiResult<(StatusCode, Json<Job>)> {
    let job =
        app.engine.create_job(&caller.account, &caller.authority, &request.into(), key.as_ref()).await?;
    Ok((StatusCode::CREATED, render_job(job)))
}

/// Schedule up to 100 jobs
///
/// After a 503 some may exist. The same `Idempotency-Key` then completes the rest.
#[utoipa::path(
    post, path = "/scheduled-jobs/batch", tag = "Jobs", security(("key" = ["write"])),
    params(IdempotencyHeader),
    request_body = NewJobs,
    responses(
        (status = 201, description = "The jobs.", body = CreatedJobs),
        (status = 409, description = "`wrong_state`: a job that this `Idempotency-Key` created has been erased."),
    )
)]
pub async fn create_jobs(
    State(app): State<App>,
    caller: Caller,
    IdempotentBody(batch, key): IdempotentBody<NewJobs>,
) -> ApiResult<(StatusCode, Json<CreatedJobs>)> {
    let jobs =
        app.engine.create_jobs(&caller.account, &caller.authority, &Vec::from(batch), key.as_ref()).await?;
    Ok((StatusCode::CREATED, Json(CreatedJobs::new(&jobs))))
}

/// List jobs
///
/// By `fireAtUtc`, then id. A list may lag a moment behind reading by id. A request looks at 1,000 jobs at most,
/// so with a filter such as `search`, follow `nextCursor` even after an empty page.
#[utoipa::path(
    get, path = "/scheduled-jobs", tag = "Jobs", security(("key" = ["read"])),
    params(JobQuery),
    responses((status = 200, description = "A page of jobs.", body = Page<JobSummary>))
)]
pub async fn list_jobs(
    State(app): State<App>,
    caller: Caller,
    Query(query): Query<JobQuery>,
) -> ApiResult<Json<Page<JobSummary>>> {
    let (filter, order, paging) = query.into_parts();
    let page = app.engine.list_jobs(&caller.account, &filter, order, &paging).await?;
    Ok(Json(Page::new(page, |(job, held_by)| JobSummary::new(job, held_by.as_ref()))))
}

/// Read a job
#[utoipa::path(
    get, path = "/scheduled-jobs/{id}", tag = "Jobs", security(("key" = ["read"])),
    params(("id" = String, Path)),
    responses((status = 200, description = "The job.", body = Job))
)]
pub async fn get_job(State(app): State<App>, caller: Caller, Id(id): Id<JobId>) -> ApiResult<Json<Job>> {
    Ok(render_job(app.engine.get_job(&caller.account, id).await?))
}

/// List a job's attempts
///
/// Oldest first, with the latest probes that found nobody there among them.
#[utoipa::path(
    get, path = "/scheduled-jobs/{id}/attempts", tag = "Jobs", security(("key" = ["read"])),
    params(("id" = String, Path), Paging),
    responses((status = 200, description = "A page of attempts.", body = Page<Attempt>))
)]
pub async fn list_attempts(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id<JobId>,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<Attempt>>> {
    let page = app.engine.list_attempts(&caller.account, id, &paging.into()).await?;
    Ok(Json(Page::new(page, |attempt| attempt.into())))
}

/// Cancel a job
///
/// After a 200 no attempt starts. Cancelling an occurrence ends its series.
#[utoipa::path(
    delete, path = "/scheduled-jobs/{id}", tag = "Jobs", security(("key" = ["write"])),
    params(("id" = String, Path)),
    responses(
        (status = 200, description = "The job, `Cancelled`.", body = Job),
        (status = 409, description = "`wrong_state`: it is neither `Pending` nor `Cancelled`."),
    )
)]
pub async fn cancel_job(State(app): State<App>, caller: Caller, Id(id): Id<JobId>) -> ApiResult<Json<Job>> {
    Ok(render_job(app.engine.cancel_job(&caller.account, id).await?))
}

/// Change a job's time or request
///
/// In a series, this changes one occurrence only. `[redacted]` as a header's value keeps the stored one.
#[utoipa::path(
    patch, path = "/scheduled-jobs/{id}", tag = "Jobs", security(("key" = ["write"])),
    params(("id" = String, Path)),
    request_body = JobChanges,
    responses(
        (status = 200, description = "The job.", body = Job),
        (status = 409, description = "`wrong_state`: it is not `Pending`."),
    )
)]
pub async fn change_job(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id<JobId>,
    Body(changes): Body<JobChanges>,
) -> ApiResult<Json<Job>> {
    Ok(render_job(app.engine.change_job(&caller.account, &caller.authority, id, &changes.into()).await?))
}

/// Run a job now
///
/// An occurrence of a series stays as it is, and an extra one-shot job is made.
#[utoipa::path(
    post, path = "/scheduled-jobs/{id}/run", tag = "Jobs", security(("key" = ["write"])),
    params(("id" = String, Path), IdempotencyHeader),
    responses(
        (status = 200, description = "The job, due now.", body = Job),
        (status = 201, description = "The extra job.", body = Job),
        (status = 409, description = "`wrong_state`: it is not `Pending`."),
    )
)]
pub async fn run_job(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id<JobId>,
    IdempotentBody(NoFields {}, key): IdempotentBody<NoFields>,
) -> ApiResult<(StatusCode, Json<Job>)> {
    Ok(match app.engine.run_job(&caller.account, &caller.authority, id, key.as_ref()).await? {
        RunOutcome::BroughtForward(job) => (StatusCode::OK, render_job(job)),
        RunOutcome::ExtraJob(job) => (StatusCode::CREATED, render_job(job)),
    })
}

/// Replay a job
///
/// A new one-shot job, due now, with the original's `idempotencyKey` and `webhook-id`.
#[utoipa::path(
    post, path = "/scheduled-jobs/{id}/replay", tag = "Jobs", security(("key" = ["write"])),
    params(("id" = String, Path), IdempotencyHeader),
    responses(
        (status = 201, description = "The new job.", body = Job),
        (status = 409, description = "`wrong_state`: it has not finished."),
    )
)]
pub async fn replay_job(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id<JobId>,
    IdempotentBody(NoFields {}, key): IdempotentBody<NoFields>,
) -> ApiResult<(StatusCode, Json<Job>)> {
    let replay = app.engine.replay_job(&caller.account, &caller.authority, id, key.as_ref()).await?;
    Ok((StatusCode::CREATED, render_job(replay)))
}

/// Erase a job
///
/// It removes a finished job for good, with its payload and its attempts. A replay or a series keeps its own copy of
/// the request, and events about the job stay.
#[utoipa::path(
    post, path = "/scheduled-jobs/{id}/erase", tag = "Jobs", security(("key" = ["write"])),
    params(("id" = String, Path)),
    responses(
        (status = 204, description = "It is gone."),
        (status = 409, description = "`wrong_state`: it has not finished."),
    )
)]
pub async fn erase_job(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id<JobId>,
    Body(NoFields {}): Body<NoFields>,
) -> ApiResult<StatusCode> {
    app.engine.erase_job(&caller.account, id).await?;
    Ok(StatusCode::NO_CONTENT)
}
