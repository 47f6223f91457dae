//! Changing a pending job.

use super::schedule::Start;
use super::{CustomHeaders, Job, JobError, RequestOptions};
use crate::delivery::CallbackUrl;
use crate::id::Entropy;
use crate::time::Instant;
use crate::vault::Vault;

/// Changes to a job. `None` leaves a field as it is.
pub struct JobPatch {
    pub url: Option<CallbackUrl>,
    pub start: Option<Start>,
    pub options: RequestOptions,
}

impl JobPatch {
    /// Returns the changed job. `stored_headers` are the job's headers, decrypted.
    pub fn apply(
        &self,
        job: &Job,
        stored_headers: CustomHeaders,
        now: Instant,
        vault: &Vault,
        entropy: &dyn Entropy,
    ) -> Result<Job, JobError> {
        let mut changed = job.clone();
        changed.request = changed.request.with_options(self.options.clone());
        if let Some(url) = &self.url {
            changed.request.url = url.clone();
            // The new receiver may have another limit or none, so the job leaves any backlog that it is in.
            changed.delivery.release();
        }

        // Headers may hold credentials, so they do not follow the job to another origin.
        let same_origin = changed.request.url.same_origin(&job.request.url);
        let mut headers = if same_origin { stored_headers } else { CustomHeaders::default() };
        if let Some(given) = &self.options.headers {
            headers = given.clone().restore_redacted(&headers)?;
        }
        changed.request.seal_headers(&headers, &job.account, vault, entropy);

        let made = job.delivery.attempt_count();
        if changed.request.max_retries <= made {
            return Err(JobError::NoAttemptsLeft { made });
        }
        if let Some(start) = self.start {
            let at = start.resolve(now)?;
            if let Some(occurrence) = &mut changed.occurrence {
                if let Some(end) = occurrence.recurrence.end_at.filter(|end| at > *end) {
                    return Err(JobError::StartAfterEndOfSeries { start, end });
                }
                occurrence.moved_from.get_or_insert(job.fire_at());
            }
            changed.reschedule(at);
        }
        Ok(changed)
    }
}
