//! Sending finished jobs again.

use ringback_core::accounts::Authority;
use ringback_core::delivery::LimiterSubject;
use ringback_core::delivery::wake::Wake;
use ringback_core::id::{AccountId, IdSequence, JobId};
use ringback_core::jobs::{DeadLetterFilter, Job, JobFilter, JobStatus, Timer};
use ringback_core::paging::{BulkRequest, Cursor, ReplayProgress};
use ringback_core::time::Instant;
use ringback_store::{Key, ListQuery, Record, StoreError, Stored, Writes};

use crate::bulk_replay::REPLAYS_IN_A_REQUEST;
use crate::idempotency::IdempotencyScope;
use crate::{Engine, Error, IdempotencyKey, JobAction, JobDetails, WrongState};

const BULK_REPLAY: &str = "/scheduled-jobs/replay";

impl Engine {
    /// Returns the new job.
    pub async fn replay_job(
        &self,
        account: &AccountId,
        caller: &Authority,
        id: JobId,
        key: Option<&IdempotencyKey>,
    ) -> Result<JobDetails, Error> {
        let scope =
            IdempotencyScope { account, operation: "/scheduled-jobs/{id}/replay", subject: &id.to_string() };
        let check = |_| async {
            let job = self.find_job_to_direct(account, caller, id).await?;
            let unfinished = WrongState::JobNotFinished { status: job.status(), action: JobAction::Replay };
            job.delivery.ended().map(drop).ok_or(Error::WrongState(unfinished))
        };
        let mut plan = self.plan_idempotently(key, scope, check).await?;
        let replay_id = plan.ids.take();
        let stage = || async {
            self.stage_replay(&self.find_job_to_direct(account, caller, id).await?, replay_id, plan.ids.at)
                .await
        };
        let (replay, wakes) =
            self.create_if_missing(&Key::job(account, replay_id), plan.is_repeat, stage).await?;
        self.send_wakes(wakes).await;
        self.job_details(replay).await
    }

    pub async fn replay_dead_letters(
        &self,
        account: &AccountId,
        caller: &Authority,
        filter: &DeadLetterFilter,
        request: &BulkRequest,
        key: Option<&IdempotencyKey>,
    ) -> Result<ReplayProgress, Error> {
        let cursor = request.cursor.as_ref();
        // A dry run stores nothing under its key, so the real call can use the same one.
        if request.dry_run {
            let (jobs, next) = self.choose_dead_letters(account, caller, filter, cursor, self.now()).await?;
            return Ok(ReplayProgress { replayed: jobs.len(), next });
        }
        let scope = IdempotencyScope { account, operation: BULK_REPLAY, subject: "" };
        let choose = |ids: IdSequence| self.choose_dead_letters(account, caller, filter, cursor, ids.at);
        let plan = self.plan_idempotently(key, scope, choose).await?;
        let (jobs, next) = plan.details;
        let mut ids = plan.ids;
        let orders = self.orders_of(account, &jobs).await?;
        let replays =
            jobs.into_iter().map(|id| self.replay_unless_replayed(account, caller, id, ids.take(), ids.at));
        self.run_replays(orders.into_iter().zip(replays).collect(), next).await
    }

    /// For each of the jobs, the order that its replay joins.
    async fn orders_of(
        &self,
        account: &AccountId,
        ids: &[JobId],
    ) -> Result<Vec<Option<LimiterSubject>>, Error> {
        let keys: Vec<_> = ids.iter().map(|id| Key::job(account, *id)).collect();
        let jobs = self.store.get_each::<Job>(keys.clone()).await?;
        let members: Vec<_> =
            keys.iter().map(|key| jobs.get(key)?.as_ref().ok()?.request.queue.as_ref()).collect();
        let names: Vec<_> = members.iter().flatten().map(|member| &member.name).collect();
        let queues = self.load_queues(account, names).await?;
        Ok(members.into_iter().map(|member| queues.order_of(member?)).collect())
    }

    /// Returns the jobs to replay, and the cursor after them. The cursor also holds when the first page was asked for.
    /// Without that, replays that fail again would be replayed in their turn, and the pages might never end.
    async fn choose_dead_letters(
        &self,
        account: &AccountId,
        caller: &Authority,
        filter: &DeadLetterFilter,
        cursor: Option<&Cursor>,
        now: Instant,
    ) -> Result<(Vec<JobId>, Option<Cursor>), Error> {
        let pager = self.pager(account, BULK_REPLAY);
        let (after, began) = pager.open::<(String, Instant)>(cursor).await?.unzip();
        let began = began.unwrap_or(now);
        let dead_letters = JobFilter {
            status: Some(JobStatus::DeadLetter),
            from: filter.from,
            to: Some(filter.to.map_or(began, |to| to.min(began))),
            ..JobFilter::default()
        };
        let select = |job: Stored<Job>| async move {
            let on_host = filter.host.as_ref().is_none_or(|host| host.covers(&job.request.url));
            let is_permitted = caller.check_may_direct(&job.request).is_ok();
            Ok((on_host && is_permitted && self.is_still_wanted(&job, now).await?).then_some(job.id))
        };
        let query = ListQuery::jobs(account, &dead_letters, now);
        let page = self.store.page(&query, after, REPLAYS_IN_A_REQUEST, now, select).await?;
        Ok((page.items, pager.seal(page.next.map(|position| (position, began))).await?))
    }

    /// Whether the author of a dead letter would still want it sent. They would not if it has been replayed, has
    /// expired, belongs to a series that has moved on, or belongs to a timer that was replaced or deleted.
    async fn is_still_wanted(&self, job: &Job, now: Instant) -> Result<bool, StoreError> {
        if job.replayed_as().is_some() {
            return Ok(false);
        }
        // A replay has no timer or series, and its expiry counts from the replay, so the original is checked instead.
        let original = match job.replay_of() {
            Some(_) => self.store.get::<Job>(&Key::job(&job.account, job.original_id())).await?,
            None => None,
        };
        let job = original.as_deref().unwrap_or(job);
        if job.is_expired(now) || job.occurrence().is_some() {
            return Ok(false);
        }
        let Some(key) = job.timer() else { return Ok(true) };
        let timer = self.store.get::<Timer>(&Key::timer(&job.account, key)).await?;
        Ok(timer.is_some_and(|timer| timer.points_at(job)))
    }

    /// Returns the wake-ups to send, or `None` if another request has replayed the job or `caller` may not.
    async fn replay_unless_replayed(
        &self,
        account: &AccountId,
        caller: &Authority,
        id: JobId,
        replay_id: JobId,
        at: Instant,
    ) -> Result<Option<Vec<Wake>>, Error> {
        self.retry_on_conflict(|| async {
            let Some(old) = self.get_retained::<Job>(&Key::job(account, id)).await? else { return Ok(None) };
            if old.replayed_as() == Some(replay_id) {
                let replay = self.store.get::<Job>(&Key::job(account, replay_id)).await?;
                return Ok(Some(replay.iter().filter_map(Stored::writers_wake).collect()));
            }
            if old.replayed_as().is_some() || caller.check_may_direct(&old.request).is_err() {
                return Ok(None);
            }
            let (writes, _) = self.stage_replay(&old, replay_id, at).await?;
            Ok(Some(self.commit_without_waking(writes).await?))
        })
        .await
    }

    /// Returns the replay, and the writes that create it and point the original at it.
    async fn stage_replay(&self, old: &Stored<Job>, id: JobId, at: Instant) -> Result<(Writes, Job), Error> {
        let mut original = old.value.clone();
        let mut writes = self.new_writes();
        let replay = original.replay(id, at);
        self.stage_job_update(&mut writes, old, original, None).await?;
        let replay = self.stage_new_job(&mut writes, replay, Some(&old.key())).await?;
        Ok((writes, replay))
    }
}
