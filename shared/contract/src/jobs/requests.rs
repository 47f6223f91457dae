//! Requests that create jobs, and that list series and timers.

use ringback_core::accounts::QueueMembership;
use ringback_core::delivery::{CallbackUrl, CustomHeaders, Method};
use ringback_core::id::{AccountId, Label, QueueKey, QueueName};
use ringback_core::jobs::{Body, JobSpec, RequestOptions, SeriesStatus};
use serde_json::json;

use super::errors::{KEY_NEEDS_QUEUE, RESULT_ACCOUNT_NEEDS_RESULT};
use super::timing::TimingFields;
use crate::fields::{FieldReader, FromFields, Integer, JsonText, List, Nested, PayloadText, Text};
use crate::paging::Paging;
use crate::retries::RetryOptions;

/// The optional fields that creating a job and changing one have in common.
#[derive(FromFields)]
#[fields(check = check_result_is_reported)]
pub(super) struct OptionFields {
    #[fields(flatten)]
    body: BodyFields,
    /// A description.
    name: Option<Text<256>>,
    /// Default POST. GET and HEAD send no body.
    method: Option<Method>,
    /// Sent with the callback, and stored encrypted. 8 KiB together.
    headers: Option<CustomHeaders>,
    /// The most attempts in all. Default 5, or one more than a retry rule has waits; 0 means 1.
    max_retries: Option<Integer<0, 100>>,
    /// How it is retried. Each field wins over the policy's `jobRetry`.
    retry: Option<Nested<RetryOptions>>,
    /// For one whole attempt. Default 15.
    timeout_seconds: Option<Integer<1, 300>>,
    /// Passed to the receiver so that it can drop duplicates. Generated if absent.
    idempotency_key: Option<Label>,
    /// Passed to the receiver, logged, and searchable.
    correlation_id: Option<Label>,
    /// No attempt starts later than this after `fireAtUtc`.
    expires_after_seconds: Option<Integer<1, 315_619_200>>,
    /// Publish `request.completed` when the job ends.
    report_result: Option<bool>,
    /// The longest response that `reportResult` passes on. Default 131,072.
    max_result_bytes: Option<Integer<0, 2_000_000>>,
    /// The account in which `request.completed` is published. It implies `reportResult`, and needs the operator key or one
    /// with `allAccounts`.
    report_to: Option<AccountId>,
}

fn check_result_is_reported(fields: &mut FieldReader<'_>) {
    if fields.has("reportTo") && fields.valid_as::<bool>("reportResult") == Some(false) {
        fields.reject("reportResult", RESULT_ACCOUNT_NEEDS_RESULT);
    }
}

impl From<OptionFields> for RequestOptions {
    fn from(fields: OptionFields) -> Self {
        let BodyFields { payload, body } = fields.body;
        Self {
            body: payload.map(|json| Body::json(json.0)).or(body.map(|text| Body::text(text.0))),
            name: fields.name.map(|name| name.0),
            method: fields.method,
            headers: fields.headers,
            max_retries: fields.max_retries.map(|count| count.0),
            retry: fields.retry.map(Into::into),
            timeout_seconds: fields.timeout_seconds.map(|seconds| seconds.0),
            idempotency_key: fields.idempotency_key,
            correlation_id: fields.correlation_id,
            expires_after_seconds: fields.expires_after_seconds.map(|seconds| seconds.0),
            report_result: fields.report_result,
            max_result_bytes: fields.max_result_bytes.map(|bytes| bytes.0),
            report_to: fields.report_to,
        }
    }
}

#[derive(FromFields)]
#[fields(check = check_one_body)]
struct BodyFields {
    /// Any JSON, sent byte for byte as written here. At most 2 MiB.
    payload: Option<JsonText>,
    /// In place of `payload`: a string, sent as it is. At most 2 MiB, as it is written here.
    body: Option<PayloadText>,
}

fn check_one_body(fields: &mut FieldReader<'_>) {
    if fields.has("payload") && fields.has("body") {
        fields.reject("body", "cannot go with `payload`; give one of them");
    }
}

#[derive(FromFields)]
pub(super) struct QueueFields {
    /// The queue whose limits and order it is under. PUT /queues/{name} makes one.
    pub queue: Option<QueueName>,
    /// The queue's limits and order hold for each key by itself. Jobs with no key share one.
    pub queue_key: Option<QueueKey>,
}

fn check_key_has_queue(fields: &mut FieldReader<'_>) {
    if fields.has("queueKey") && !fields.has("queue") {
        fields.reject("queueKey", KEY_NEEDS_QUEUE);
    }
}

#[derive(FromFields)]
#[fields(check = check_key_has_queue, example = json!({
    "name": "Reminder",
    "callbackUrl": "https://example.com/hooks/reminder",
    "delaySeconds": 3600,
    "payload": {"orderId": "abc123"}
}))]
pub struct NewJob {
    /// The http or https URL to call.
    callback_url: CallbackUrl,
    #[fields(flatten)]
    timing: TimingFields,
    #[fields(flatten)]
    options: OptionFields,
    #[fields(flatten)]
    queue: QueueFields,
}

impl From<NewJob> for JobSpec {
    fn from(job: NewJob) -> Self {
        let QueueFields { queue, queue_key } = job.queue;
        let membership = queue.map(|name| QueueMembership::new(name, queue_key));
        Self::new(job.callback_url, job.timing.into(), job.options.into()).in_queue(membership)
    }
}

#[derive(FromFields)]
#[fields(example = json!({"jobs": [{"callbackUrl": "https://example.com/hooks/reminder", "delaySeconds": 60}]}))]
pub struct NewJobs {
    /// One invalid job refuses them all.
    jobs: List<Nested<NewJob>, 1, 100>,
}

impl From<NewJobs> for Vec<JobSpec> {
    fn from(batch: NewJobs) -> Self {
        batch.jobs.0.into_iter().map(|job| job.0.into()).collect()
    }
}

#[derive(FromFields)]
pub struct SeriesQuery {
    /// Only series in this state.
    pub status: Option<SeriesStatus>,
    #[fields(flatten)]
    pub paging: Paging,
}

#[derive(FromFields)]
pub struct TimerQuery {
    /// Only keys that start with this.
    pub prefix: Option<Text<128>>,
    #[fields(flatten)]
    pub paging: Paging,
}
