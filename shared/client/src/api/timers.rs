//! Timers: jobs under the caller's own key.

use http::Method;

use crate::fields::{Fields, setters};
use crate::transport::random_key;
use crate::{Client, Job, JobSummary, List, NewJob, Result};

#[derive(Clone, Copy, Debug)]
pub struct Timers<'a>(pub(crate) &'a Client);

impl Timers<'_> {
    /// Atomically replaces what was under the key. The same recurring request again changes nothing.
    pub async fn put(self, key: &str, job: &NewJob) -> Result<Job> {
        // If a reply is lost and the job fires before the request is repeated, the receiver gets two calls. One
        // key for both lets it drop the second. A recurring request must stay the same, to be recognised.
        let recurs = ["recurrenceSeconds", "scheduleTimes", "cron"].iter().any(|rule| job.0.has(rule));
        let fields = Fields::one("idempotencyKey", (!recurs).then(random_key)).merged(job.0.clone());
        self.0.request(Method::PUT, &["timers", key]).fields(&fields).send().await
    }

    /// Fails with `PreconditionFailed` if an unfinished job is under the key. Sent once, as a repeat would find
    /// its own job there.
    pub async fn put_if_absent(self, key: &str, job: &NewJob) -> Result<Job> {
        let request = self.0.request(Method::PUT, &["timers", key]).header("If-None-Match", "*");
        request.fields(&job.0).without_retries().send().await
    }

    /// The latest job under the key, finished or not.
    pub async fn get(self, key: &str) -> Result<Job> {
        self.0.request(Method::GET, &["timers", key]).send().await
    }

    /// The unfinished timers, by key.
    pub fn list(self, filter: &TimerFilter) -> List<JobSummary> {
        List::new(self.0.request(Method::GET, &["timers"]).fields(&filter.0))
    }

    /// Frees the key, whether or not anything was waiting.
    pub async fn delete(self, key: &str) -> Result<()> {
        self.0.request(Method::DELETE, &["timers", key]).send().await
    }
}

/// Which timers to list. By default all.
#[derive(Clone, Debug, Default)]
pub struct TimerFilter(Fields);

impl TimerFilter {
    setters! {
        /// Whose keys start with this.
        prefix(prefix: impl Into<String>) "prefix" = prefix.into();
    }
}
