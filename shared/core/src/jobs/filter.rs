//! Choosing jobs to list or to replay.

use super::{Job, JobStatus};
use crate::accounts::Destination;
use crate::id::{Label, SeriesId};
use crate::time::Instant;

/// Which jobs to list. `from` and `to` bound the planned instant.
#[derive(Default)]
pub struct JobFilter {
    pub status: Option<JobStatus>,
    pub from: Option<Instant>,
    pub to: Option<Instant>,
    pub series: Option<SeriesId>,
    pub correlation_id: Option<Label>,
    pub descending: bool,
}

impl JobFilter {
    /// Checks the conditions that the index which the job was read from may not have covered.
    pub fn matches(&self, job: &Job) -> bool {
        self.status.is_none_or(|status| status == job.status())
            && (self.correlation_id.is_none() || self.correlation_id == job.request.correlation_id)
    }
}

/// Which dead letters to replay. `from` and `to` bound the planned instant.
pub struct DeadLetterFilter {
    pub from: Option<Instant>,
    pub to: Option<Instant>,
    pub host: Option<Destination>,
}
