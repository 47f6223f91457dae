//! Creating jobs, one or many.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use futures::future::join_all;
use ringback_core::callback_url::CallbackUrl;
use ringback_core::form::{Faults, Fields, Form, List};
use ringback_core::id::{Ids, JobId, SeriesId};
use ringback_core::job::{self, JobRequest};
use ringback_core::series::Series;
use ringback_core::time::Instant;
use ringback_core::wake::Wake;
use ringback_outbound::Purpose;
use ringback_store::Key;
use serde::Serialize;
use utoipa::ToSchema;

use super::AnswerWithStatus;
use crate::access::Caller;
use crate::idempotency::{Keyed, Once, Ticket};
use crate::views::jobs::{Job, JobSummary};
use crate::{App, Problem, body_schema};

body_schema!(NewJob, JobRequest, {
    "name": "Reminder",
    "callbackUrl": "https://example.com/hooks/reminder",
    "delaySeconds": 3600,
    "payload": {"orderId": "abc123"}
});
body_schema!(NewJobs, Batch, {"jobs": [{"callbackUrl": "https://example.com/hooks/reminder", "delaySeconds": 60}]});

pub async fn check_url(app: &App, url: &CallbackUrl) -> Result<(), Faults> {
    app.outbound.check(url, Purpose::Job).await.map_err(|why| Faults::one("callbackUrl", why))
}

async fn check(app: &App, request: &JobRequest, now: Instant) -> Result<(), Faults> {
    request.plan(now, &app.engine.settings)?;
    check_url(app, request.url()).await
}

/// Creates the job with its series, if it has one, unless an earlier request under the same key has.
async fn create(
    app: &App,
    caller: &Caller,
    request: &JobRequest,
    ticket: &Ticket<()>,
    ids: (JobId, SeriesId),
) -> Result<(job::Job, Vec<Wake>), Problem> {
    let engine = &app.engine;
    let account = &caller.account;
    let stage = || async {
        let plan = request.plan(ticket.ids.at, &engine.settings)?;
        let sealed = request.seal(account, engine.vault().await?, &*engine.entropy);
        let mut writes = engine.writes();
        let job = match plan.recurrence {
            None => job::Job::new(ids.0, account.clone(), sealed, plan.first),
            Some(recurrence) => {
                let mut series = Series::new(ids.1, account.clone(), sealed, recurrence);
                let first = series.occurrence(ids.0, 1, plan.first);
                writes.create(series)?;
                first
            }
        };
        let job = writes.create(job)?.value;
        Ok((writes, job))
    };
    app.create_once(&Key::job(account, ids.0), ticket.repeated, stage).await
}

fn next_ids(ids: &mut Ids) -> (JobId, SeriesId) {
    (ids.take(), ids.take())
}

/// Schedule a job
///
/// With `recurrenceSeconds`, `scheduleTimes` or `cron` it is the first occurrence of a series.
#[utoipa::path(
    post, path = "/scheduled-jobs", tag = "Jobs", security(("key" = ["write"])),
    params(Once),
    request_body = NewJob,
    responses((status = 201, description = "The job.", body = Job))
)]
pub async fn create_job(
    State(app): State<App>,
    caller: Caller,
    Keyed(request, once): Keyed<JobRequest>,
) -> AnswerWithStatus<Job> {
    let app = &app;
    let request = &request;
    let ticket =
        once.ticket(app, &caller, "", |ids| async move { Ok(check(app, request, ids.at).await?) }).await?;
    let (job, wakes) = create(app, &caller, request, &ticket, next_ids(&mut { ticket.ids })).await?;
    app.engine.wake(wakes).await;
    Ok((StatusCode::CREATED, Json(Job::of(app, job).await?)))
}

pub struct Batch(Vec<JobRequest>);

impl Form for Batch {
    fn read(fields: &mut Fields<'_>) -> Option<Self> {
        fields
            .required::<List<JobRequest, 1, 100>>("jobs", "One invalid job refuses them all.")
            .map(|jobs| Self(jobs.0))
    }
}

#[derive(Serialize, ToSchema)]
pub struct CreatedJobs {
    /// In the order they were given.
    items: Vec<JobSummary>,
}

/// Schedule up to 100 jobs
///
/// After a 503 some may exist. The same `Idempotency-Key` then completes the rest.
#[utoipa::path(
    post, path = "/scheduled-jobs/batch", tag = "Jobs", security(("key" = ["write"])),
    params(Once),
    request_body = NewJobs,
    responses((status = 201, description = "The jobs.", body = CreatedJobs))
)]
pub async fn create_jobs(
    State(app): State<App>,
    caller: Caller,
    Keyed(Batch(requests), once): Keyed<Batch>,
) -> AnswerWithStatus<CreatedJobs> {
    let app = &app;
    let requests = &requests;
    let check_all = |ids: Ids| async move {
        let mut faults = Faults::default();
        for (index, checked) in
            join_all(requests.iter().map(|request| check(app, request, ids.at))).await.into_iter().enumerate()
        {
            if let Err(inner) = checked {
                faults.add(&format!("jobs[{index}]"), ringback_core::form::Rejection::Within(inner));
            }
        }
        Ok(faults.or(())?)
    };
    let ticket = once.ticket(app, &caller, "", check_all).await?;
    let mut ids = ticket.ids;
    let mut created =
        join_all(requests.iter().map(|request| create(app, &caller, request, &ticket, next_ids(&mut ids))))
            .await;
    app.engine
        .wake(created.iter_mut().flatten().flat_map(|(_, wakes)| std::mem::take(wakes)).collect())
        .await;
    let items = created
        .into_iter()
        .map(|job| job.map(|(job, _)| JobSummary::from(&job)))
        .collect::<Result<_, _>>()?;
    Ok((StatusCode::CREATED, Json(CreatedJobs { items })))
}
