//! Choosing jobs to list, or to change in bulk.

use super::{Job, JobStatus, SearchText};
use crate::accounts::Destination;
use crate::id::{Label, QueueName, SeriesId, TimerKey};
use crate::time::Span;

/// A job matches if it meets every condition that is set. The default has none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct JobFilter {
    pub status: Option<JobStatus>,
    /// Either value leaves only dead letters.
    pub resolved: Option<bool>,
    pub fire_at: Span,
    pub created: Span,
    /// Either bound leaves only finished jobs.
    pub completed: Span,
    pub series: Option<SeriesId>,
    pub timer: Option<TimerKey>,
    pub correlation_id: Option<Label>,
    pub host: Option<Destination>,
    pub queue: Option<QueueName>,
    pub search: Option<SearchText>,
}

/// Whether a job's value is the wanted one, if any is wanted.
fn allows<T: PartialEq>(wanted: &Option<T>, actual: Option<&T>) -> bool {
    wanted.is_none() || wanted.as_ref() == actual
}

impl JobFilter {
    /// Checks every condition, whichever index the job was found in. An index can lag, and a job can change.
    pub fn matches(&self, job: &Job) -> bool {
        let request = &job.request;
        self.admits(job.status())
            && self.resolved.is_none_or(|resolved| resolved == job.is_resolved())
            && self.fire_at.contains(job.fire_at())
            && self.created.contains(job.id.created_at())
            && job.delivery.ended().is_none_or(|(_, at)| self.completed.contains(at))
            && allows(&self.series, job.occurrence().map(|occurrence| &occurrence.series))
            && allows(&self.timer, job.timer())
            && allows(&self.correlation_id, request.correlation_id.as_ref())
            && allows(&self.queue, request.queue.as_ref().map(|member| &member.name))
            && self.host.as_ref().is_none_or(|host| host.covers(&request.url))
            && self.search.as_ref().is_none_or(|search| search.is_found_in(request))
    }

    /// Whether a job in `status` can match.
    pub fn admits(&self, status: JobStatus) -> bool {
        self.status.is_none_or(|wanted| wanted == status)
            && (self.resolved.is_none() || status == JobStatus::DeadLetter)
            && (self.completed == Span::default() || status.is_finished())
    }
}
