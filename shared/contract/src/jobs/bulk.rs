//! Cancelling, dismissing and replaying many jobs: the requests, and their answers.

use ringback_core::id::JobId;
use ringback_core::jobs::{BulkProgress, Dismissal, JobFilter, Skipped};
use ringback_core::paging::{BulkRequest, ReplayProgress};
use serde::Serialize;
use serde_json::json;
use utoipa::ToSchema;

use super::filter::FilterFields;
use crate::fields::{FieldReader, FromFields, List};
use crate::paging::{BulkFields, NextCall, Replayed};
use crate::words::view::SkipReason;

/// The name of a field that narrows which jobs are changed. An unknown name counts too, as that is refused anyway.
fn any_filter(fields: &FieldReader<'_>) -> Option<String> {
    fields.names().find(|name| !["all", "ids", "cursor", "dryRun"].contains(name)).map(str::to_owned)
}

/// A filter that was forgotten, or sent as null, must not reach every job.
fn check_reach_is_meant(fields: &mut FieldReader<'_>) {
    if any_filter(fields).is_none() && fields.valid_as::<bool>("all") != Some(true) {
        fields.reject("all", "must be true when no filter is given, as every job would match");
    }
}

#[derive(FromFields)]
#[fields(check = check_reach_is_meant, example = json!({"search": "spring campaign", "dryRun": true}))]
pub struct JobCancellation {
    #[fields(flatten)]
    filter: FilterFields,
    /// It must be true if no filter is given. A filter applies even so.
    #[expect(dead_code, reason = "only the check reads it")]
    all: Option<bool>,
    #[fields(flatten)]
    bulk: BulkFields,
}

impl JobCancellation {
    pub fn into_parts(self) -> (JobFilter, BulkRequest) {
        (self.filter.into(), self.bulk.into())
    }
}

fn check_dismissal(fields: &mut FieldReader<'_>) {
    if !fields.has("ids") {
        return check_reach_is_meant(fields);
    }
    let all = (fields.valid_as::<bool>("all") == Some(true)).then(|| "all".to_owned());
    if let Some(other) = any_filter(fields).or(all).or(fields.has("cursor").then(|| "cursor".to_owned())) {
        fields
            .reject("ids", format!("cannot go with `{}`; give one of them", ringback_core::shorten(&other)));
    }
}

#[derive(FromFields)]
#[fields(check = check_dismissal, example = json!({"host": "example.com", "completedTo": "2027-01-15T09:00:00Z"}))]
pub struct DeadLetterDismissal {
    /// In place of the filters. An id that is not an unresolved dead letter is ignored.
    ids: Option<List<JobId, 1, 100>>,
    #[fields(flatten)]
    filter: FilterFields,
    /// It must be true if neither `ids` nor a filter is given. A filter applies even so.
    #[expect(dead_code, reason = "only the check reads it")]
    all: Option<bool>,
    #[fields(flatten)]
    bulk: BulkFields,
}

impl DeadLetterDismissal {
    pub fn into_parts(self) -> (Dismissal, BulkRequest) {
        let dismissal = match self.ids {
            Some(ids) => Dismissal::Listed(ids.0),
            None => Dismissal::Matching(Box::new(self.filter.into())),
        };
        (dismissal, self.bulk.into())
    }
}

#[derive(FromFields)]
#[fields(example = json!({"from": "2027-01-15T09:00:00Z", "host": "example.com"}))]
pub struct DeadLetterReplay {
    #[fields(flatten)]
    filter: FilterFields,
    /// It is not needed here, and is taken so that one body serves every bulk change.
    #[expect(dead_code, reason = "it has no effect")]
    all: Option<bool>,
    #[fields(flatten)]
    bulk: BulkFields,
}

impl DeadLetterReplay {
    pub fn into_parts(self) -> (JobFilter, BulkRequest) {
        (self.filter.into(), self.bulk.into())
    }
}

#[derive(Serialize, ToSchema)]
pub struct SkippedJob {
    id: String,
    reason: SkipReason,
}

/// The jobs that matched, and were left as they are.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Skips {
    skipped: usize,
    /// Each of them. New reasons may appear.
    skipped_jobs: Vec<SkippedJob>,
}

impl From<Vec<Skipped>> for Skips {
    fn from(skipped: Vec<Skipped>) -> Self {
        let view = |Skipped { id, reason }| SkippedJob { id: id.to_string(), reason: SkipReason(reason) };
        Self { skipped: skipped.len(), skipped_jobs: skipped.into_iter().map(view).collect() }
    }
}

#[derive(Serialize, ToSchema)]
pub struct CancelledJobs {
    cancelled: usize,
    #[serde(flatten)]
    skips: Skips,
    #[serde(flatten)]
    next: NextCall,
}

impl From<BulkProgress> for CancelledJobs {
    fn from(BulkProgress { changed, skipped, next }: BulkProgress) -> Self {
        Self { cancelled: changed, skips: skipped.into(), next: next.into() }
    }
}

#[derive(Serialize, ToSchema)]
pub struct DismissedJobs {
    dismissed: usize,
    #[serde(flatten)]
    next: NextCall,
}

impl From<BulkProgress> for DismissedJobs {
    fn from(progress: BulkProgress) -> Self {
        Self { dismissed: progress.changed, next: progress.next.into() }
    }
}

#[derive(Serialize, ToSchema)]
pub struct ReplayedJobs {
    #[serde(flatten)]
    progress: Replayed,
    #[serde(flatten)]
    skips: Skips,
}

impl From<BulkProgress> for ReplayedJobs {
    fn from(BulkProgress { changed, skipped, next }: BulkProgress) -> Self {
        Self { progress: ReplayProgress { replayed: changed, next }.into(), skips: skipped.into() }
    }
}
