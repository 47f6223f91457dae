//! The filters that the list of jobs and the bulk changes share.

use ringback_core::accounts::Destination;
use ringback_core::id::{Label, QueueName, SeriesId, TimerKey};
use ringback_core::jobs::{JobFilter, JobStatus, SearchText};
use ringback_core::paging::{PageRequest, SortOrder};
use ringback_core::time::{Instant, Span};
use serde_json::{Value, json};

use crate::fields::{FieldReader, FromField, FromFields, NamedSchemas, RawField, ValueError, parsed_text};
use crate::paging::Paging;
use crate::time::check_span;

parsed_text!(SearchText, {"type": "string", "minLength": 1, "maxLength": 2048});

#[derive(FromFields)]
#[fields(check = check_spans)]
pub(super) struct FilterFields {
    /// Only jobs in this state.
    status: Option<JobStatus>,
    /// Only dead letters that have been replayed or dismissed, or only those that have not.
    resolved: Option<bool>,
    /// Only jobs whose `fireAtUtc` is this or later.
    from: Option<Instant>,
    /// Only jobs whose `fireAtUtc` is before this.
    to: Option<Instant>,
    /// Only jobs that were created at this instant or later.
    created_from: Option<Instant>,
    /// Only jobs that were created before this.
    created_to: Option<Instant>,
    /// Only jobs that finished at this instant or later.
    completed_from: Option<Instant>,
    /// Only jobs that finished before this.
    completed_to: Option<Instant>,
    /// Only occurrences of this series.
    series_id: Option<SeriesId>,
    /// Only jobs under this timer key.
    timer_key: Option<TimerKey>,
    /// Only jobs with this correlation id. A timer's jobs have its key as theirs, unless they were given one.
    correlation_id: Option<Label>,
    /// Only jobs that call this `host` or `host:port`.
    host: Option<Destination>,
    /// Only jobs in this queue.
    queue: Option<QueueName>,
    /// Only jobs that have this text anywhere in their name, correlation id or URL, in any letter case.
    search: Option<SearchText>,
}

/// `from` and `to` are not checked, because 0.1.0 accepts them in either order.
fn check_spans(fields: &mut FieldReader<'_>) {
    check_span(fields, "createdFrom", "createdTo");
    check_span(fields, "completedFrom", "completedTo");
}

impl From<FilterFields> for JobFilter {
    fn from(fields: FilterFields) -> Self {
        Self {
            status: fields.status,
            resolved: fields.resolved,
            fire_at: Span { from: fields.from, to: fields.to },
            created: Span { from: fields.created_from, to: fields.created_to },
            completed: Span { from: fields.completed_from, to: fields.completed_to },
            series: fields.series_id,
            timer: fields.timer_key,
            correlation_id: fields.correlation_id,
            host: fields.host,
            queue: fields.queue,
            search: fields.search,
        }
    }
}

#[derive(FromFields)]
pub struct JobQuery {
    #[fields(flatten)]
    filter: FilterFields,
    /// Default asc.
    order: Option<SortOrder>,
    #[fields(flatten)]
    paging: Paging,
}

impl JobQuery {
    pub fn into_parts(self) -> (JobFilter, SortOrder, PageRequest) {
        (self.filter.into(), self.order.unwrap_or_default(), self.paging.into())
    }
}

impl FromField for SortOrder {
    fn read(raw: &RawField<'_>) -> Result<Self, ValueError> {
        match raw.string()?.to_ascii_lowercase().as_str() {
            "asc" => Ok(Self::Ascending),
            "desc" => Ok(Self::Descending),
            _ => Err("must be asc or desc".into()),
        }
    }

    fn schema(_: &mut NamedSchemas) -> Value {
        json!({"type": "string", "enum": ["asc", "desc"]})
    }
}
