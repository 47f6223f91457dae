//! Changing, cancelling and running a pending job.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use ringback_core::delivery::Outcome;
use ringback_core::id::JobId;
use ringback_core::job::{self, JobPatch, JobStatus};
use ringback_store::{Key, Record, Stored};

use super::job_creation::check_url;
use super::jobs::find_job;
use super::{Answer, AnswerWithStatus};
use crate::access::Caller;
use crate::extract::{Body, Id};
use crate::idempotency::{Keyed, Once};
use crate::views::jobs::Job;
use crate::{App, Problem, body_schema};

body_schema!(JobChanges, JobPatch, {"delaySeconds": 600});

fn require_pending(job: &job::Job, verb: &str) -> Result<(), Problem> {
    let remedy = match job.status() {
        JobStatus::Pending => return Ok(()),
        JobStatus::Firing => "Its call is under way; if that fails it will be Pending again.",
        _ => "It has finished; replay it to send it again.",
    };
    Err(Problem::wrong_state(format!(
        "The job is {}, and only a Pending job can be {verb}. {remedy}",
        job.status().as_str()
    )))
}

/// Stores the change that `decide` makes to a job, and answers with the job as it then is.
async fn change(
    app: &App,
    caller: &Caller,
    id: JobId,
    decide: impl Fn(&Stored<job::Job>) -> Result<job::Job, Problem>,
) -> Result<Job, Problem> {
    let attempt = || async {
        let old = find_job(app, caller, id).await?;
        let new = decide(&old)?;
        // Read first: once the change is stored, nothing must be left that can fail.
        let view = Job::of(app, new.clone()).await?;
        if new != old.value {
            let mut writes = app.engine.writes();
            app.engine.stage_job(&mut writes, &old, new, None).await?;
            app.engine.commit(writes).await?;
        }
        Ok(view)
    };
    app.engine.retry(attempt).await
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
pub async fn cancel_job(State(app): State<App>, caller: Caller, Id(id): Id<JobId>) -> Answer<Job> {
    let cancel = |old: &Stored<job::Job>| {
        let mut job = old.value.clone();
        if job.status() != JobStatus::Cancelled {
            require_pending(&job, "cancelled")?;
            job.delivery.end(Outcome::Cancelled, None, app.engine.now());
        }
        Ok(job)
    };
    change(&app, &caller, id, cancel).await.map(Json)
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
    Body(patch): Body<JobPatch>,
) -> Answer<Job> {
    if let Some(url) = &patch.url {
        check_url(&app, url).await?;
    }
    let engine = &app.engine;
    let vault = app.engine.vault().await?;
    let apply = |job: &Stored<job::Job>| {
        require_pending(job, "changed")?;
        let headers = job.request.open_headers(&job.account, vault)?;
        Ok(patch.apply(job, headers, engine.now(), &engine.settings.headers, vault, &*engine.entropy)?)
    };
    change(&app, &caller, id, apply).await.map(Json)
}

/// Run a job now
///
/// An occurrence of a series stays as it is, and an extra one-shot job is made.
#[utoipa::path(
    post, path = "/scheduled-jobs/{id}/run", tag = "Jobs", security(("key" = ["write"])),
    params(("id" = String, Path), Once),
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
    Keyed((), once): Keyed<()>,
) -> AnswerWithStatus<Job> {
    // Gives how many attempts had been made, so that a repeat does not hasten the retry of the attempt it caused.
    let check = |_| async {
        let job = find_job(&app, &caller, id).await?;
        require_pending(&job, "run")?;
        Ok((job.occurrence.is_some(), job.delivery.attempt_count()))
    };
    let mut ticket = once.ticket(&app, &caller, &id.to_string(), check).await?;
    let (in_series, attempts) = ticket.plan;
    if !in_series {
        let hasten = |old: &Stored<job::Job>| {
            let mut job = old.value.clone();
            if job.status() == JobStatus::Cancelled && !ticket.repeated {
                require_pending(&job, "run")?;
            }
            if job.delivery.is_pending() && job.delivery.attempt_count() == attempts {
                job.hasten(app.engine.now());
            }
            Ok(job)
        };
        return Ok((StatusCode::OK, Json(change(&app, &caller, id, hasten).await?)));
    }
    let extra_id = ticket.ids.take();
    let at = ticket.ids.at;
    let stage = || async {
        let occurrence = find_job(&app, &caller, id).await?;
        let mut extra = occurrence.extra_run(extra_id, at);
        let mut writes = app.engine.writes();
        app.engine.store.fetch_text(&occurrence.key(), extra.request.text_mut()).await?;
        let extra = writes.create(extra)?.value;
        Ok((writes, extra))
    };
    let (extra, wakes) =
        app.create_once(&Key::job(&caller.account, extra_id), ticket.repeated, stage).await?;
    app.engine.wake(wakes).await;
    Ok((StatusCode::CREATED, Json(Job::of(&app, extra).await?)))
}
