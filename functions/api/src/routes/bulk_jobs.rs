//! Changing many jobs with one request.

use axum::Json;
use axum::extract::State;
use ringback_contract::jobs::bulk::{
    CancelledJobs, DeadLetterDismissal, DeadLetterReplay, DismissedJobs, JobCancellation, ReplayedJobs,
};

use super::ApiResult;
use crate::App;
use crate::access::Caller;
use crate::extract::{Body, IdempotencyHeader, IdempotentBody};

/// Cancel jobs
///
/// Up to 100 `Pending` jobs that match, by `fireAtUtc`. It skips occurrences of a series, and jobs whose call is under way.
#[utoipa::path(
    post, path = "/scheduled-jobs/cancel", tag = "Jobs", security(("key" = ["write"])),
    request_body = JobCancellation,
    responses((status = 200, description = "How many were cancelled, and which were skipped.", body = CancelledJobs))
)]
pub async fn cancel_jobs(
    State(app): State<App>,
    caller: Caller,
    Body(request): Body<JobCancellation>,
) -> ApiResult<Json<CancelledJobs>> {
    let (filter, bulk) = request.into_parts();
    Ok(Json(app.engine.cancel_jobs(&caller.account, &filter, &bulk).await?.into()))
}

/// Dismiss dead letters
///
/// Resolves up to 100 without sending them. They are then not counted, and not replayed in bulk. Each can still be replayed by its id.
#[utoipa::path(
    post, path = "/scheduled-jobs/dismiss", tag = "Jobs", security(("key" = ["write"])),
    request_body = DeadLetterDismissal,
    responses((status = 200, description = "How many were dismissed.", body = DismissedJobs))
)]
pub async fn dismiss_dead_letters(
    State(app): State<App>,
    caller: Caller,
    Body(request): Body<DeadLetterDismissal>,
) -> ApiResult<Json<DismissedJobs>> {
    let (dismissal, bulk) = request.into_parts();
    Ok(Json(app.engine.dismiss_dead_letters(&caller.account, &dismissal, &bulk).await?.into()))
}

/// Replay dead letters
///
/// Up to 100 unresolved ones that match, by `fireAtUtc`. It skips expired ones, occurrences of a series, timers since replaced or
/// deleted, and those whose chain of replays has one that is unfinished or `Done`. A key without `allAccounts` also skips jobs with
/// `reportTo`.
#[utoipa::path(
    post, path = "/scheduled-jobs/replay", tag = "Jobs", security(("key" = ["write"])),
    params(IdempotencyHeader),
    request_body = Option<DeadLetterReplay>,
    responses((status = 200, description = "How many were replayed, and which were skipped.", body = ReplayedJobs))
)]
pub async fn replay_dead_letters(
    State(app): State<App>,
    caller: Caller,
    IdempotentBody(request, key): IdempotentBody<DeadLetterReplay>,
) -> ApiResult<Json<ReplayedJobs>> {
    let (filter, bulk) = request.into_parts();
    let progress = app
        .engine
        .replay_dead_letters(&caller.account, &caller.authority, &filter, &bulk, key.as_ref())
        .await?;
    Ok(Json(progress.into()))
}
