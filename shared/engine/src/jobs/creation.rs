//! Where a job is created.
//!
//! [`Engine::stage_new_job`] writes every new job: one that a caller asks for, a series' next occurrence, an extra
//! run and a replay. [`Engine::stage_requested_job`] builds the first kind, with its series, for a create, a batch
//! and a timer alike.

use std::collections::BTreeSet;

use futures::future::{join_all, try_join_all};
use ringback_contract::calls::check_custom_headers;
use ringback_core::accounts::{AccountIdentity, Authority, Queues};
use ringback_core::delivery::address::Purpose;
use ringback_core::delivery::wake::{Target, Wake};
use ringback_core::delivery::{CallbackUrl, LimiterSubject};
use ringback_core::id::{AccountId, IdSequence, JobId, QueueName, SeriesId, TimerKey};
use ringback_core::jobs::{Job, JobBuilder, JobError, JobRequest, JobSpec};
use ringback_core::time::Instant;
use ringback_store::{Key, Writes};

use crate::idempotency::IdempotencyScope;
use crate::lines::{Joiner, run_in_line_order};
use crate::{Engine, Error, IdempotencyKey, JobDetails};

/// Where a requested job goes.
#[derive(Clone, Copy)]
pub(crate) struct JobPlacement<'a> {
    pub account: &'a AccountId,
    id: JobId,
    series_id: SeriesId,
    /// The instant that the job's timing counts from.
    created_at: Instant,
    pub timer: Option<&'a TimerKey>,
}

impl<'a> JobPlacement<'a> {
    /// Takes two ids, whether or not the job recurs. A stored idempotency key relies on that, and on their order.
    pub fn new(account: &'a AccountId, ids: &mut IdSequence) -> Self {
        Self { account, id: ids.take(), series_id: ids.take(), created_at: ids.at, timer: None }
    }
}

fn check_known(name: Option<&QueueName>, queues: &Queues) -> Result<(), JobError> {
    name.filter(|name| !queues.contains(name))
        .map_or(Ok(()), |name| Err(JobError::UnknownQueue(name.clone())))
}

impl Engine {
    pub async fn create_job(
        &self,
        account: &AccountId,
        caller: &Authority,
        spec: &JobSpec,
        key: Option<&IdempotencyKey>,
    ) -> Result<JobDetails, Error> {
        caller.check_result_account(spec.report_to())?;
        let scope = IdempotencyScope { account, operation: "/scheduled-jobs", subject: "" };
        let check = |ids: IdSequence| async move {
            let queues = self.load_queues(account, spec.queue_name()).await?;
            self.result_account(spec.report_to()).await?;
            Ok(self.check_job(spec, &queues, ids.at).await?)
        };
        let mut plan = self.plan_idempotently(key, scope, check).await?;
        let placement = JobPlacement::new(account, &mut plan.ids);
        let (job, wakes) = self.create_job_if_missing(spec, placement, plan.is_repeat).await?;
        self.send_wakes(wakes).await;
        self.job_details(job).await
    }

    /// Creates none of the jobs if any is invalid. After another error some may exist, and a repeat with the same
    /// key creates the rest. Those that take their place in one ordered line are created in the order given.
    pub async fn create_jobs(
        &self,
        account: &AccountId,
        caller: &Authority,
        specs: &[JobSpec],
        key: Option<&IdempotencyKey>,
    ) -> Result<Vec<Job>, Error> {
        caller.check_result_account(specs.iter().find_map(JobSpec::report_to))?;
        let scope = IdempotencyScope { account, operation: "/scheduled-jobs/batch", subject: "" };
        let names: Vec<_> = specs.iter().filter_map(JobSpec::queue_name).collect();
        let queues = &self.load_queues(account, names).await?;
        let check = |ids: IdSequence| async move {
            let missing = &self.missing_result_accounts(specs).await?;
            let checks = specs.iter().map(|spec| async move {
                match spec.report_to().filter(|id| missing.contains(id)) {
                    Some(id) => Err(JobError::UnknownResultAccount(id.clone())),
                    None => self.check_job(spec, queues, ids.at).await,
                }
            });
            let results = join_all(checks).await;
            let refused: Vec<_> =
                (0..).zip(results).filter_map(|(index, result)| Some((index, result.err()?))).collect();
            if refused.is_empty() { Ok(()) } else { Err(Error::InvalidJobs(refused)) }
        };
        let mut plan = self.plan_idempotently(key, scope, check).await?;
        let create = |spec| {
            let placement = JobPlacement::new(account, &mut plan.ids);
            let line = self.line_joined_at_once(spec, queues, placement.created_at);
            (line, self.create_job_if_missing(spec, placement, plan.is_repeat))
        };
        let mut results = run_in_line_order(specs.iter().map(create).collect(), specs.len()).await;
        // Sent together, the wake-ups fill their messages. They are sent even if some of the jobs failed.
        self.send_wakes(results.iter_mut().flatten().flat_map(|(_, wakes)| std::mem::take(wakes)).collect())
            .await;
        results.into_iter().map(|result| result.map(|(job, _)| job)).collect()
    }

    fn line_joined_at_once(&self, spec: &JobSpec, queues: &Queues, now: Instant) -> Option<LimiterSubject> {
        let order = queues.order_of(spec.queue()?)?;
        spec.plan(now, &self.settings.default_zone).is_ok_and(|plan| plan.first <= now).then_some(order)
    }

    async fn create_job_if_missing(
        &self,
        spec: &JobSpec,
        placement: JobPlacement<'_>,
        is_repeat: bool,
    ) -> Result<(Job, Vec<Wake>), Error> {
        let stage = || async {
            let mut writes = self.new_writes();
            let job = self.stage_requested_job(&mut writes, spec, placement).await?;
            Ok((writes, job))
        };
        self.create_if_missing(&Key::job(placement.account, placement.id), is_repeat, stage).await
    }

    /// Adds the job that `spec` asks for to `writes`, with its series if it recurs.
    pub(crate) async fn stage_requested_job(
        &self,
        writes: &mut Writes,
        spec: &JobSpec,
        placement: JobPlacement<'_>,
    ) -> Result<Job, Error> {
        let builder = JobBuilder {
            id: placement.id,
            series_id: placement.series_id,
            account: placement.account.clone(),
            plan: spec.plan(placement.created_at, &self.settings.default_zone)?,
            request: self.seal_request(placement.account, spec).await?,
            timer: placement.timer.cloned(),
        };
        let (job, series) = builder.build();
        if let Some(series) = series {
            writes.create(series)?;
        }
        self.stage_new_job(writes, job, None).await
    }

    /// The request of `spec` as it is stored.
    pub(crate) async fn seal_request(
        &self,
        account: &AccountId,
        spec: &JobSpec,
    ) -> Result<JobRequest, Error> {
        let policy = self.effective_policy(account).await?;
        let report_to = self.result_account(spec.report_to()).await?;
        Ok(spec.seal(account, &policy, report_to, self.vault().await?, &*self.entropy))
    }

    /// Looks up the account that a request names for its result, if it names one.
    pub(crate) async fn result_account(
        &self,
        id: Option<&AccountId>,
    ) -> Result<Option<AccountIdentity>, Error> {
        let Some(id) = id else { return Ok(None) };
        let account =
            self.live_account(id).await?.ok_or_else(|| JobError::UnknownResultAccount(id.clone()))?;
        Ok(Some(account.identity()))
    }

    async fn missing_result_accounts<'a>(&self, specs: &'a [JobSpec]) -> Result<Vec<&'a AccountId>, Error> {
        let named: BTreeSet<_> = specs.iter().filter_map(JobSpec::report_to).collect();
        let reads: Vec<_> = named.iter().map(|id| self.live_account(id)).collect();
        let accounts = try_join_all(reads).await?;
        Ok(named
            .into_iter()
            .zip(accounts)
            .filter_map(|(id, account)| account.is_none().then_some(id))
            .collect())
    }

    /// Adds a new job to `writes`, with its place in an ordered queue if it is due already. If its request is a copy,
    /// `copied_from` is the record that holds the payload.
    pub(crate) async fn stage_new_job(
        &self,
        writes: &mut Writes,
        mut job: Job,
        copied_from: Option<&Key>,
    ) -> Result<Job, Error> {
        if let Some(source) = copied_from {
            self.store.load_if_external(source, job.request.payload_mut()).await?;
        }
        if let Some(member) = job.request.queue.as_ref().filter(|_| job.is_due_from_the_start())
            && let Some(order) = self.load_queues(&job.account, [&member.name]).await?.order_of(member)
        {
            let deadline = job.terms().not_after;
            let joiner = Joiner { target: Target::Job(job.id), delivery: &mut job.delivery, deadline };
            Box::pin(self.stage_join(writes, &job.account, &order, joiner)).await?;
        }
        Ok(writes.create(job)?.value)
    }

    /// Makes the checks that need the time, the settings, the account's queues or DNS.
    async fn check_job(&self, spec: &JobSpec, queues: &Queues, now: Instant) -> Result<(), JobError> {
        check_known(spec.queue_name(), queues)?;
        self.check_spec_headers(spec)?;
        spec.timing().check_cron(None)?;
        spec.plan(now, &self.settings.default_zone)?;
        self.check_job_url(spec.url()).await
    }

    pub(crate) async fn check_queue(
        &self,
        account: &AccountId,
        name: Option<&QueueName>,
    ) -> Result<(), Error> {
        Ok(check_known(name, &self.load_queues(account, name).await?)?)
    }

    pub(crate) fn check_spec_headers(&self, spec: &JobSpec) -> Result<(), JobError> {
        check_custom_headers(spec.headers(), &self.settings.headers)?;
        spec.check_not_redacted()
    }

    pub(crate) async fn check_job_url(&self, url: &CallbackUrl) -> Result<(), JobError> {
        self.outbound.check(url, Purpose::Job).await.map_err(JobError::UrlRefused)
    }
}
