//! Turning what a caller asks for into a job, and into a series if it recurs.

use super::schedule::{Plan, Timing, Zone};
use super::{Job, JobError, JobRequest, RequestOptions, Series};
use crate::accounts::{AccountIdentity, Policy, QueueMembership};
use crate::delivery::{CallbackUrl, CustomHeaders, RetryRule};
use crate::id::{AccountId, Entropy, JobId, QueueName, SeriesId, TimerKey};
use crate::time::Instant;
use crate::vault::Vault;

/// A job as a caller asks for it.
#[derive(Clone, Debug)]
pub struct JobSpec {
    /// It has no headers yet, as they are stored encrypted.
    pub(super) request: JobRequest,
    pub(super) headers: CustomHeaders,
    pub(super) timing: Timing,
    /// Whether the request itself says how many attempts it gets. If not, the policy may.
    pub(super) has_own_limit: bool,
    pub(super) report_to: Option<AccountId>,
}

impl JobSpec {
    pub fn new(url: CallbackUrl, timing: Timing, mut options: RequestOptions) -> Self {
        let headers = options.headers.take().unwrap_or_default();
        options.max_retries = options.max_retries.or_else(|| options.retry.as_ref()?.attempts());
        let has_own_limit = options.max_retries.is_some();
        let report_to = options.report_to.clone();
        let request = JobRequest::with_defaults(url).with_options(options);
        Self { request, headers, timing, has_own_limit, report_to }
    }

    pub fn in_queue(mut self, queue: Option<QueueMembership>) -> Self {
        self.request.queue = queue;
        self
    }

    pub fn queue(&self) -> Option<&QueueMembership> {
        self.request.queue.as_ref()
    }

    pub fn queue_name(&self) -> Option<&QueueName> {
        self.queue().map(|queue| &queue.name)
    }

    pub fn report_to(&self) -> Option<&AccountId> {
        self.report_to.as_ref()
    }

    /// How many attempts the request itself asks for, if it does.
    pub fn own_limit(&self) -> Option<u32> {
        self.has_own_limit.then_some(self.request.max_retries)
    }

    pub fn url(&self) -> &CallbackUrl {
        &self.request.url
    }

    pub fn headers(&self) -> &CustomHeaders {
        &self.headers
    }

    pub fn timing(&self) -> &Timing {
        &self.timing
    }

    pub fn recurs(&self) -> bool {
        self.timing.repeat.is_some()
    }

    /// A job that was read back and sent again must not call with the redaction marker as its credential.
    pub fn check_not_redacted(&self) -> Result<(), JobError> {
        Ok(self.headers.clone().restore_redacted(&CustomHeaders::default()).map(drop)?)
    }

    /// Works out when the job fires if it is created at `now`.
    pub fn plan(&self, now: Instant, default_zone: &Zone) -> Result<Plan, JobError> {
        self.timing.plan(now, default_zone)
    }

    /// The request as it is stored, with its headers encrypted and its number of attempts settled. `report_to` is the
    /// account that it names for its result.
    pub fn seal(
        &self,
        account: &AccountId,
        policy: &Policy,
        report_to: Option<AccountIdentity>,
        vault: &Vault,
        entropy: &dyn Entropy,
    ) -> JobRequest {
        let mut request = self.request.clone();
        let by_policy = policy.job_retry.as_ref().and_then(RetryRule::attempts);
        request.max_retries = by_policy.filter(|_| !self.has_own_limit).unwrap_or(request.max_retries);
        request.report_to = report_to;
        request.seal_headers(&self.headers, account, vault, entropy);
        request
    }
}

/// All that goes into a new job.
pub struct JobBuilder {
    pub id: JobId,
    /// Used only if the job starts a new series.
    pub series_id: SeriesId,
    pub account: AccountId,
    pub request: JobRequest,
    pub plan: Plan,
    /// The timer that the job is put under.
    pub timer: Option<TimerKey>,
}

impl JobBuilder {
    /// Returns the job and, if it recurs, the series whose first occurrence it is.
    pub fn build(self) -> (Job, Option<Series>) {
        let Self { id, series_id, account, request, plan, timer } = self;
        let request = request.under_timer(timer.as_ref());
        let Some(recurrence) = plan.recurrence.clone() else {
            let mut job = Job::new(id, account, request, plan.first);
            job.timer = timer;
            return (job, None);
        };
        let series = Series::new(series_id, account, timer, id, request, recurrence, &plan);
        (series.build_occurrence(id, plan.first), Some(series))
    }
}
