//! Timers: jobs under the caller's own key.

use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use ringback_core::form::{Chars, Fields, Form};
use ringback_core::id::{Label, TimerKey};
use ringback_core::job::{self, JobRequest};
use ringback_core::series::{Progress, Series};
use ringback_core::timer::Timer;
use ringback_store::{Key, Listing, StoreError, Stored, Writes};

use super::Answer;
use super::job_creation::{NewJob, check_url};
use crate::access::Caller;
use crate::extract::{Body, Id, Query, header};
use crate::forms::query_parameters;
use crate::paging::{Page, Paging};
use crate::views::jobs::{Job, JobSummary};
use crate::{App, Code, Problem};

/// What is under a key.
#[derive(Default)]
struct Slot {
    timer: Option<Stored<Timer>>,
    /// The job, if it is unfinished, and its series.
    job: Option<Stored<job::Job>>,
    series: Option<Stored<Series>>,
}

async fn latest_job(app: &App, timer: &Timer) -> Result<Option<Stored<job::Job>>, StoreError> {
    app.engine.store.get(&Key::job(&timer.account, timer.job)).await
}

impl Slot {
    /// The three reads are not one snapshot, but whatever changes the job's fate writes the timer too, so a
    /// write based on a mixed view fails on the timer's revision. A job or series that is missing belongs
    /// to a transaction that is still becoming visible.
    async fn read(app: &App, caller: &Caller, key: &TimerKey) -> Result<Self, Problem> {
        let store = &app.engine.store;
        let mut slot = Self { timer: store.get(&Key::timer(&caller.account, key)).await?, ..Self::default() };
        if let Some(timer) = slot.timer.as_ref().filter(|timer| timer.ended_at.is_none()) {
            slot.job = Some(latest_job(app, timer).await?.ok_or(StoreError::Conflict)?);
        }
        if let Some(occurrence) = slot.job.as_ref().and_then(|job| job.occurrence.as_ref()) {
            let series = store.get(&Key::series(&caller.account, occurrence.series)).await?;
            slot.series = Some(series.ok_or(StoreError::Conflict)?);
        }
        // The job ended, or its series moved on, between the reads.
        let moved_on = |job: &Stored<job::Job>| {
            job.delivery.ended().is_some()
                || slot.series.as_ref().is_some_and(|series| series.current() != Some(job.id))
        };
        if slot.job.as_ref().is_some_and(moved_on) { Err(StoreError::Conflict.into()) } else { Ok(slot) }
    }

    /// Cancels the job, or lets its call finish with nothing after. Ends the series too, unless it is kept.
    async fn clear(&self, app: &App, writes: &mut Writes, keep_series: bool) -> Result<(), Problem> {
        let now = app.engine.now();
        if let Some(old) = &self.job {
            let mut job = old.value.clone();
            job.withdraw(now);
            app.engine.stage_job(writes, old, job, None).await?;
        }
        if let Some(old) = self.series.as_ref().filter(|_| !keep_series) {
            writes.replace(old, Series { progress: Progress::Ended { at: now }, ..old.value.clone() })?;
        }
        Ok(())
    }

    /// Puts `request` here in place of what was, and gives the new job.
    async fn fill(
        &self,
        app: &App,
        caller: &Caller,
        key: &TimerKey,
        request: &JobRequest,
    ) -> Result<job::Job, Problem> {
        let engine = &app.engine;
        let account = &caller.account;
        let vault = engine.vault().await?;
        let mut ids = engine.ids();
        let mut writes = engine.writes();
        let plan = request.plan(ids.at, &engine.settings)?;
        let mut sealed = request.seal(account, vault, &*engine.entropy);
        sealed.correlation_id.get_or_insert_with(|| Label(key.to_string()));
        self.clear(app, &mut writes, plan.recurrence.is_some()).await?;
        let job = match plan.recurrence {
            None => job::Job {
                timer: Some(key.clone()),
                ..job::Job::new(ids.take(), account.clone(), sealed, plan.first)
            },
            Some(recurrence) => {
                let mut series = Series {
                    timer: Some(key.clone()),
                    ..Series::new(ids.take(), account.clone(), sealed, recurrence)
                };
                let number = match self.series.as_ref().zip(self.job.as_ref()) {
                    Some((old, current)) => series.take_over(old, current)?,
                    None => 1,
                };
                let job = series.occurrence(ids.take(), number, plan.first);
                writes.put(self.series.as_ref(), series)?;
                job
            }
        };
        let declared = request
            .timing
            .recurs()
            .then(|| vault.seal(&context(caller), &request.fingerprint(), &*engine.entropy));
        writes.put(self.timer.as_ref(), Timer::new(key.clone(), &job, declared))?;
        let job = writes.create(job)?.value;
        engine.commit(writes).await?;
        Ok(job)
    }

    /// The latest job, if `request` is the recurring one that is in force already.
    async fn unchanged_by(
        &self,
        app: &App,
        caller: &Caller,
        request: &JobRequest,
    ) -> Result<Option<job::Job>, Problem> {
        let Some(timer) = self.timer.as_ref().filter(|timer| timer.is_live(app.engine.now())) else {
            return Ok(None);
        };
        let Some(declared) = &timer.declared else { return Ok(None) };
        if app.engine.vault().await?.open::<String>(&context(caller), declared)? != request.fingerprint() {
            return Ok(None);
        }
        Ok(latest_job(app, timer).await?.map(|job| job.value))
    }
}

fn context(caller: &Caller) -> String {
    format!("{} timer", caller.account)
}

/// Put a timer
///
/// Atomically replaces what was under the key. The same recurring request again changes nothing; a changed one
/// keeps the series' id, its numbering and its pause.
#[utoipa::path(
    put, path = "/timers/{key}", tag = "Timers", security(("key" = ["write"])),
    request_body = NewJob,
    params(
        ("key" = String, Path, pattern = "^[A-Za-z0-9_:@-][A-Za-z0-9._:@-]{0,127}$"),
        (
            "If-None-Match" = Option<String>, Header, nullable = false, pattern = r"^\*$",
            description = "`*` keeps an unfinished job.",
        ),
    ),
    responses(
        (status = 200, description = "The job that now waits under the key.", body = Job),
        (status = 412, description = "`precondition_failed`: an unfinished job was kept."),
    )
)]
pub async fn put_timer(
    State(app): State<App>,
    caller: Caller,
    Id(key): Id<TimerKey>,
    headers: HeaderMap,
    Body(request): Body<JobRequest>,
) -> Answer<Job> {
    let only_if_free = match header(&headers, "If-None-Match")? {
        None => false,
        Some("*" | "\"*\"") => true,
        Some(_) => return Err(Problem::field("If-None-Match", "can only be *")),
    };
    check_url(&app, request.url()).await?;
    let attempt = || async {
        let slot = Slot::read(&app, &caller, &key).await?;
        if let Some(job) = slot.job.as_ref().filter(|_| only_if_free) {
            let detail = format!(
                "The unfinished job {} is under this key, and was kept. Put it with no condition to replace it.",
                job.id
            );
            return Err(Problem::new(Code::PreconditionFailed, detail));
        }
        match slot.unchanged_by(&app, &caller, &request).await? {
            Some(job) => Job::of(&app, job).await,
            None => Job::of(&app, slot.fill(&app, &caller, &key, &request).await?).await,
        }
    };
    app.engine.retry(attempt).await.map(Json)
}

/// Read a timer's latest job
#[utoipa::path(
    get, path = "/timers/{key}", tag = "Timers", security(("key" = ["read"])),
    params(("key" = String, Path)),
    responses((status = 200, description = "The job, finished or not.", body = Job))
)]
pub async fn get_timer(State(app): State<App>, caller: Caller, Id(key): Id<TimerKey>) -> Answer<Job> {
    let read = || async {
        let timer = app
            .engine
            .live::<Timer>(&Key::timer(&caller.account, &key))
            .await?
            .ok_or_else(|| Problem::not_found("timer"))?;
        match latest_job(&app, &timer).await? {
            Some(job) => Job::of(&app, job.value).await,
            None if timer.ended_at.is_none() => Err(StoreError::Conflict.into()),
            None => Err(Problem::not_found("timer")),
        }
    };
    app.engine.retry(read).await.map(Json)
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
) -> Result<StatusCode, Problem> {
    let attempt = || async {
        let slot = Slot::read(&app, &caller, &key).await?;
        let mut writes = app.engine.writes();
        if let Some(old) = slot.timer.as_ref().filter(|timer| !timer.deleted) {
            slot.clear(&app, &mut writes, false).await?;
            let ended_at = old.ended_at.or(Some(app.engine.now()));
            writes.replace(old, Timer { declared: None, deleted: true, ended_at, ..old.value.clone() })?;
            app.engine.commit(writes).await?;
        }
        Ok(StatusCode::NO_CONTENT)
    };
    app.engine.retry(attempt).await
}

pub struct TimerQuery(Option<String>, Paging);

query_parameters!(TimerQuery);

impl Form for TimerQuery {
    fn read(fields: &mut Fields<'_>) -> Option<Self> {
        let prefix = fields.optional::<Chars<128>>("prefix", "Only keys that start with this.");
        Some(Self(prefix.map(|prefix| prefix.0), Paging::read(fields)?))
    }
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
    Query(TimerQuery(prefix, paging)): Query<TimerQuery>,
) -> Answer<Page<JobSummary>> {
    let app = &app;
    let select = |timer: Stored<Timer>| async move {
        Ok(latest_job(app, &timer).await?.map(|job| JobSummary::from(&*job)))
    };
    paging.stored(app, &caller, Listing::timers(&caller.account, prefix.as_deref()), select).await.map(Json)
}
