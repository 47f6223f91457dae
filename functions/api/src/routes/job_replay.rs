//! Sending finished jobs again.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use futures::{StreamExt, stream};
use ringback_core::delivery::FailureCode;
use ringback_core::destination::Destination;
use ringback_core::form::{Fields, Form};
use ringback_core::id::{Ids, JobId};
use ringback_core::job::{self, JobStatus};
use ringback_core::time::Instant;
use ringback_core::timer::Timer;
use ringback_core::wake::Wake;
use ringback_store::{JobFilter, Key, Record, StoreError, Stored, Writes};

use super::jobs::find_job;
use super::{Answer, AnswerWithStatus};
use crate::access::Caller;
use crate::extract::Id;
use crate::idempotency::{Keyed, Once};
use crate::paging::Cursor;
use crate::views::Replayed;
use crate::views::jobs::Job;
use crate::{App, Problem, body_schema};

pub const REPLAYS_IN_A_REQUEST: usize = 100;
/// Each may hold a 256 KiB payload.
pub const REPLAYS_AT_ONCE: usize = 16;

body_schema!(DeadLetterReplay, Selection, {"from": "2027-01-15T09:00:00Z", "host": "example.com"});

/// Creates the replay and marks the original, together.
async fn stage(
    app: &App,
    old: &Stored<job::Job>,
    id: JobId,
    at: Instant,
) -> Result<(Writes, job::Job), Problem> {
    let mut original = old.value.clone();
    let mut writes = app.engine.writes();
    let mut replay = original.replay(id, at);
    app.engine.store.fetch_text(&old.key(), replay.request.text_mut()).await?;
    writes.replace(old, original)?;
    let replay = writes.create(replay)?.value;
    Ok((writes, replay))
}

/// Replay a job
///
/// A new one-shot job, due now, with the original's `idempotencyKey` and `webhook-id`.
#[utoipa::path(
    post, path = "/scheduled-jobs/{id}/replay", tag = "Jobs", security(("key" = ["write"])),
    params(("id" = String, Path), Once),
    responses(
        (status = 201, description = "The new job.", body = Job),
        (status = 409, description = "`wrong_state`: it has not finished."),
    )
)]
pub async fn replay_job(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id<JobId>,
    Keyed((), once): Keyed<()>,
) -> AnswerWithStatus<Job> {
    let check = |_| async {
        let job = find_job(&app, &caller, id).await?;
        let detail = || {
            format!(
                "The job is {}, and only a finished job can be replayed. \
                 POST /scheduled-jobs/{{id}}/run fires a Pending one now.",
                job.status().as_str()
            )
        };
        job.delivery.ended().map(drop).ok_or_else(|| Problem::wrong_state(detail()))
    };
    let mut ticket = once.ticket(&app, &caller, &id.to_string(), check).await?;
    let replay_id = ticket.ids.take();
    let at = ticket.ids.at;
    let stage = || async { stage(&app, &find_job(&app, &caller, id).await?, replay_id, at).await };
    let (replay, wakes) =
        app.create_once(&Key::job(&caller.account, replay_id), ticket.repeated, stage).await?;
    app.engine.wake(wakes).await;
    Ok((StatusCode::CREATED, Json(Job::of(&app, replay).await?)))
}

pub struct Selection {
    from: Option<Instant>,
    to: Option<Instant>,
    host: Option<Destination>,
    cursor: Cursor,
}

impl Form for Selection {
    fn read(fields: &mut Fields<'_>) -> Option<Self> {
        Some(Self {
            from: fields.optional("from", "Only jobs whose `fireAtUtc` is this or later."),
            to: fields.optional("to", "Only jobs whose `fireAtUtc` is before this."),
            host: fields.optional("host", "Only jobs that call this `host` or `host:port`."),
            cursor: Cursor::read(fields),
        })
    }
}

impl Selection {
    /// Whether sending this dead letter again is still what its author would want.
    async fn takes(&self, app: &App, job: &job::Job, now: Instant) -> Result<bool, StoreError> {
        let elsewhere = self.host.as_ref().is_some_and(|host| !host.covers(&job.request.url));
        if elsewhere || job.replayed_as.is_some() {
            return Ok(false);
        }
        // A replay belongs to no timer or series and has an expiry of its own, so its original speaks for it.
        let original = match job.replay {
            Some(_) => app.engine.store.get::<job::Job>(&Key::job(&job.account, job.webhook_id())).await?,
            None => None,
        };
        let job = original.as_deref().unwrap_or(job);
        let expired = job.policy().expiry(now).is_some()
            || job.delivery.last_error().is_some_and(|error| error.code == FailureCode::Expired);
        if expired || job.occurrence.is_some() {
            return Ok(false);
        }
        let Some(key) = &job.timer else { return Ok(true) };
        Ok(app
            .engine
            .store
            .get::<Timer>(&Key::timer(&job.account, key))
            .await?
            .is_some_and(|timer| timer.stands_for(job)))
    }

    /// The jobs to replay, and the cursor after them. The cursor holds when the first page was asked for, so
    /// that replays which fail again meanwhile are not replayed in their turn, without end.
    async fn choose(
        &self,
        app: &App,
        caller: &Caller,
        now: Instant,
    ) -> Result<(Vec<JobId>, Option<String>), Problem> {
        let (after, began): (Option<String>, Option<Instant>) = self.cursor.open(app, caller).await?.unzip();
        let began = began.unwrap_or(now);
        let to = Some(self.to.map_or(began, |to| to.min(began)));
        let listing =
            JobFilter { status: Some(JobStatus::DeadLetter), from: self.from, to, ..JobFilter::default() }
                .listing(&caller.account, now);
        let select =
            |job: Stored<job::Job>| async move { Ok(self.takes(app, &job, now).await?.then_some(job.id)) };
        let page = app.engine.store.page(&listing, after, REPLAYS_IN_A_REQUEST, now, select).await?;
        Ok((page.items, Cursor::seal(app, caller, page.next.map(|next| (next, began))).await?))
    }
}

/// Replays a job unless another request has. Gives `None` in that case, and otherwise the wake-ups to send.
async fn replay_once(
    app: &App,
    caller: &Caller,
    id: JobId,
    replay_id: JobId,
    at: Instant,
) -> Result<Option<Vec<Wake>>, Problem> {
    let attempt = || async {
        let Some(old) = app.engine.live::<job::Job>(&Key::job(&caller.account, id)).await? else {
            return Ok(None);
        };
        match old.replayed_as {
            Some(existing) => Ok((existing == replay_id).then(Vec::new)),
            None => Ok(Some(app.engine.store.commit(stage(app, &old, replay_id, at).await?.0).await?)),
        }
    };
    app.engine.retry(attempt).await
}

/// Sends the wake-ups of the replays that were made, whatever became of the others, and counts them.
pub async fn finish_replays(
    app: &App,
    outcomes: Vec<Result<Option<Vec<Wake>>, Problem>>,
    next_cursor: Option<String>,
) -> Answer<Replayed> {
    app.engine.wake(outcomes.iter().flatten().flatten().flatten().cloned().collect()).await;
    let replayed = outcomes.into_iter().collect::<Result<Vec<_>, _>>()?.iter().flatten().count();
    Ok(Json(Replayed { replayed, next_cursor }))
}

/// Replay dead letters
///
/// Up to 100, by `fireAtUtc`. It leaves out those replayed before, expired ones, occurrences of a series, and
/// timers since replaced or deleted.
#[utoipa::path(
    post, path = "/scheduled-jobs/replay", tag = "Jobs", security(("key" = ["write"])),
    params(Once),
    request_body = Option<DeadLetterReplay>,
    responses((status = 200, description = "How many were replayed.", body = Replayed))
)]
pub async fn replay_dead_letters(
    State(app): State<App>,
    caller: Caller,
    Keyed(selection, once): Keyed<Selection>,
) -> Answer<Replayed> {
    let mut ticket =
        once.ticket(&app, &caller, "", |ids: Ids| selection.choose(&app, &caller, ids.at)).await?;
    let (jobs, next_cursor) = ticket.plan;
    let at = ticket.ids.at;
    let replays: Vec<_> =
        jobs.into_iter().map(|id| replay_once(&app, &caller, id, ticket.ids.take(), at)).collect();
    finish_replays(&app, stream::iter(replays).buffer_unordered(REPLAYS_AT_ONCE).collect().await, next_cursor)
        .await
}
