//! Requests that change some fields of a job or of a series.

use ringback_core::delivery::CallbackUrl;
use ringback_core::jobs::schedule::ScheduleField;
use ringback_core::jobs::{JobPatch, QueueChanges, RequestField, RequestPatch, SeriesPatch};
use serde_json::json;

use super::requests::{OptionFields, QueueFields};
use super::timing::{RECURRENCE_FIELDS, StartFields, TimingChanges};
use crate::fields::{Clear, Clearable, FromFields, check_clear};

impl Clearable for RequestField {
    fn all() -> Vec<(&'static str, Self)> {
        vec![
            ("name", Self::Name),
            ("method", Self::Method),
            ("headers", Self::Headers),
            ("payload", Self::Payload),
            ("body", Self::Body),
            ("maxRetries", Self::MaxRetries),
            ("retry", Self::Retry),
            ("timeoutSeconds", Self::TimeoutSeconds),
            ("idempotencyKey", Self::IdempotencyKey),
            ("correlationId", Self::CorrelationId),
            ("expiresAfterSeconds", Self::ExpiresAfterSeconds),
            ("reportResult", Self::ReportResult),
            ("maxResultBytes", Self::MaxResultBytes),
            ("reportTo", Self::ReportTo),
        ]
    }
}

#[derive(FromFields)]
#[fields(check = check_clear, example = json!({"delaySeconds": 600}))]
#[fields(forbid = (RECURRENCE_FIELDS, "belongs to a series, and this changes one job; use PATCH /series/{id}"))]
#[fields(forbid = (&["queue", "queueKey"], "cannot be changed; cancel the job, and create another in its place"))]
pub struct JobChanges {
    /// A URL on another origin drops the stored headers.
    callback_url: Option<CallbackUrl>,
    #[fields(flatten)]
    start: StartFields,
    #[fields(flatten)]
    options: OptionFields,
    /// Fields to remove, or to put back to their defaults.
    clear: Option<Clear<RequestField>>,
}

impl From<JobChanges> for JobPatch {
    fn from(JobChanges { callback_url, start, options, clear }: JobChanges) -> Self {
        let clear = clear.unwrap_or_default().0;
        let request = RequestPatch {
            url: callback_url,
            options: options.into(),
            queue: QueueChanges::default(),
            clear,
        };
        Self { request, start: start.start() }
    }
}

#[derive(Clone, Copy)]
enum SeriesField {
    Request(RequestField),
    Schedule(ScheduleField),
    Queue,
    QueueKey,
}

impl Clearable for SeriesField {
    fn all() -> Vec<(&'static str, Self)> {
        let schedule = [
            ("scheduleDaysOfWeek", ScheduleField::DaysOfWeek),
            ("timeZone", ScheduleField::Zone),
            ("excludeDates", ScheduleField::ExcludedDates),
            ("endAtUtc", ScheduleField::EndAt),
            ("maxOccurrences", ScheduleField::MaxOccurrences),
        ];
        let request = RequestField::all().into_iter().map(|(name, field)| (name, Self::Request(field)));
        let schedule = schedule.map(|(name, field)| (name, Self::Schedule(field)));
        request.chain(schedule).chain([("queue", Self::Queue), ("queueKey", Self::QueueKey)]).collect()
    }
}

#[derive(FromFields)]
#[fields(check = check_clear, example = json!({"cron": "30 9 * * MON-FRI", "timeZone": "Europe/Rome", "clear": ["endAtUtc"]}))]
pub struct SeriesChanges {
    /// A URL on another origin drops the stored headers.
    callback_url: Option<CallbackUrl>,
    #[fields(flatten)]
    timing: TimingChanges,
    #[fields(flatten)]
    options: OptionFields,
    #[fields(flatten)]
    queue: QueueFields,
    /// Fields to remove, or to put back to their defaults. Removing `queue` removes `queueKey` too.
    clear: Option<Clear<SeriesField>>,
}

impl From<SeriesChanges> for SeriesPatch {
    fn from(SeriesChanges { callback_url, timing, options, queue, clear }: SeriesChanges) -> Self {
        let queue = QueueChanges { name: queue.queue, key: queue.queue_key, ..QueueChanges::default() };
        let mut request =
            RequestPatch { url: callback_url, options: options.into(), queue, clear: Vec::new() };
        let mut timing = timing.into_patch();
        for field in clear.unwrap_or_default().0 {
            match field {
                SeriesField::Request(field) => request.clear.push(field),
                SeriesField::Schedule(field) => timing.clear.push(field),
                SeriesField::Queue => request.queue.clear_name = true,
                SeriesField::QueueKey => request.queue.clear_key = true,
            }
        }
        Self { request, timing }
    }
}
