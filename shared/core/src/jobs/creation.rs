//! Turning what a caller asks for into a job, and into a series if it recurs.

use super::schedule::{Plan, Timing, Zone};
use super::{CustomHeaders, Job, JobError, JobRequest, RequestOptions, Series};
use crate::delivery::CallbackUrl;
use crate::id::{AccountId, Entropy, JobId, Label, SeriesId, TimerKey};
use crate::time::Instant;
use crate::vault::Vault;

/// A job as a caller asks for it.
#[derive(Clone, Debug)]
pub struct JobSpec {
    /// It has no headers yet, as they are stored encrypted.
    pub(super) request: JobRequest,
    pub(super) headers: CustomHeaders,
    pub(super) timing: Timing,
}

impl JobSpec {
    pub fn new(url: CallbackUrl, timing: Timing, mut options: RequestOptions) -> Self {
        let headers = options.headers.take().unwrap_or_default();
        Self { request: JobRequest::with_defaults(url).with_options(options), headers, timing }
    }

    pub fn url(&self) -> &CallbackUrl {
        &self.request.url
    }

    pub fn headers(&self) -> &CustomHeaders {
        &self.headers
    }

    pub fn recurs(&self) -> bool {
        self.timing.repeat.is_some()
    }

    /// Works out when the job fires if it is created at `now`.
    pub fn plan(&self, now: Instant, default_zone: &Zone) -> Result<Plan, JobError> {
        // A job that was read back and sent again must not call with the redaction marker as its credential.
        self.headers.clone().restore_redacted(&CustomHeaders::default())?;
        self.timing.plan(now, default_zone)
    }

    /// The request as it is stored, with its headers encrypted.
    pub fn seal(&self, account: &AccountId, vault: &Vault, entropy: &dyn Entropy) -> JobRequest {
        let mut request = self.request.clone();
        request.seal_headers(&self.headers, account, vault, entropy);
        request
    }
}

/// All that goes into a new job.
pub struct JobBuilder<'a> {
    pub id: JobId,
    /// Used only if the job starts a new series.
    pub series_id: SeriesId,
    pub account: AccountId,
    pub request: JobRequest,
    pub plan: Plan,
    /// The timer that the job is put under.
    pub timer: Option<TimerKey>,
    /// The series that runs under that timer, with its current job. If the new job recurs, it continues that series.
    pub previous: Option<(&'a Series, &'a Job)>,
}

impl JobBuilder<'_> {
    /// Returns the job and, if it recurs, the series whose current occurrence it is.
    pub fn build(mut self) -> Result<(Job, Option<Series>), JobError> {
        if let Some(key) = &self.timer {
            self.request.correlation_id.get_or_insert_with(|| Label(key.to_string()));
        }
        let Some(recurrence) = self.plan.recurrence else {
            let mut job = Job::new(self.id, self.account, self.request, self.plan.first);
            job.timer = self.timer;
            return Ok((job, None));
        };
        let series = match self.previous {
            Some((series, current)) => series.redefined(current, self.id, self.request, recurrence)?,
            None => Series::new(self.series_id, self.account, self.timer, self.id, self.request, recurrence),
        };
        Ok((series.build_occurrence(self.id, self.plan.first), Some(series)))
    }
}
