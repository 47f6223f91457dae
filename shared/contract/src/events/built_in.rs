//! The events that Ringback itself publishes in an account about its jobs, thresholds and endpoints.

use ringback_core::delivery::{FailureCode, Outcome, Reply};
use ringback_core::events::{EventName, EventSpec, Reading, Subject, Threshold};
use ringback_core::id::{EndpointId, JobId};
use ringback_core::jobs::Job;
use ringback_core::payload::MAX_PAYLOAD_BYTES;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use super::catalogue::{
    BALANCE_LOW, DEAD_LETTERED, GROUP_SPEND, KEY_SPEND, REQUEST_COMPLETED, RequestStatus,
};
use crate::attempts::Failure;
use crate::fields::{MAX_DEPTH, json_depth};
use crate::words::Word;

pub(super) fn event(name: &'static str, data: &impl Serialize) -> EventSpec {
    let data = serde_json::to_string(data).unwrap_or_default();
    EventSpec { name: EventName::built_in(name), data, occurred_at: None, only_for: None }
}

pub fn test_event(endpoint: &EndpointId) -> EventSpec {
    EventSpec {
        only_for: Some(endpoint.clone()),
        ..event("ringback.test", &json!({"endpoint_id": endpoint}))
    }
}

/// The alert for a threshold that has just crossed its limit.
pub fn threshold_alert(threshold: &Threshold) -> Option<EventSpec> {
    let currency = &threshold.report.currency;
    let (name, kind, id) = match (&threshold.subject, &threshold.report.reading) {
        (_, Reading::Balance { balance, threshold }) => {
            return Some(event(
                BALANCE_LOW,
                &json!({"balance": balance, "threshold": threshold, "currency": currency}),
            ));
        }
        (Subject::Key(id), _) => (KEY_SPEND, "key", id),
        (Subject::Group(id), _) => (GROUP_SPEND, "group", id),
        (Subject::Balance, _) => return None,
    };
    let Reading::Spend { name: spender, usage, limit, percent } = &threshold.report.reading else {
        return None;
    };
    let data = json!({
        format!("{kind}_id"): id,
        format!("{kind}_name"): spender,
        "usage": usage,
        "spend_limit": limit,
        "threshold_percent": percent,
        "currency": currency,
    });
    Some(event(name, &data))
}

#[derive(Serialize)]
struct RequestCompleted {
    request_id: JobId,
    status: &'static str,
    response_status: Option<u16>,
    /// Left out if there was no response, and `null` if it cannot be passed on.
    #[serde(skip_serializing_if = "Option::is_none")]
    response: Option<Option<Box<RawValue>>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    response_truncated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Failure>,
}

/// The receiver's response as it is if it is JSON, and otherwise as a string. `None` if it was cut short or is too large.
fn response_body(reply: &Reply, max_result_bytes: usize) -> Option<Box<RawValue>> {
    let text = String::from_utf8_lossy(&reply.body);
    let json = serde_json::from_str::<Box<RawValue>>(text.trim_start_matches('\u{feff}')).ok();
    let value = json.filter(|json| json_depth(json.get()) < MAX_DEPTH).or_else(|| to_raw_value(&text).ok());
    // Escaping can make a string six times as long, and twice is allowed for. The rest of the event's data takes less
    // than 4 KiB.
    let max_data_bytes = (2 * max_result_bytes).clamp(256 * 1024, MAX_PAYLOAD_BYTES);
    let is_whole = reply.body_complete && reply.body.len() <= max_result_bytes;
    value.filter(|value| is_whole && value.get().len() <= max_data_bytes - 4096)
}

/// The events to publish for a job that has just ended. `reply` is the result of the call that ended it, if one did.
pub fn job_ended(job: &Job, reply: Option<&Reply>) -> Vec<EventSpec> {
    let Some((outcome, _)) = job.delivery.ended() else { return Vec::new() };
    let error = job.delivery.last_error();
    let mut events = Vec::new();
    if job.request.report_result {
        let status = match (outcome, error.map(|error| error.code)) {
            (Outcome::Accepted, _) => RequestStatus::Completed,
            (Outcome::Cancelled, _) => RequestStatus::Cancelled,
            (Outcome::Failed, Some(FailureCode::Expired)) => RequestStatus::Expired,
            (Outcome::Failed, _) => RequestStatus::Failed,
        };
        let response = reply
            .filter(|reply| reply.status.is_some())
            .map(|reply| response_body(reply, job.request.max_result_bytes()));
        let data = RequestCompleted {
            request_id: job.id,
            status: status.word(),
            response_status: job.delivery.attempts().last().and_then(|attempt| attempt.status),
            response_truncated: matches!(response, Some(None)),
            response,
            error: error.map(Failure::from),
        };
        events.push(event(REQUEST_COMPLETED, &data));
    }
    events.extend(dead_letter_data(job).map(|data| event(DEAD_LETTERED, &data)));
    events
}

/// The data of `job.dead_lettered`, if the job has failed.
pub(super) fn dead_letter_data(job: &Job) -> Option<Value> {
    matches!(job.delivery.ended(), Some((Outcome::Failed, _))).then(|| {
        json!({
            "job_id": job.id,
            "name": job.request.name,
            "series_id": job.occurrence().map(|occurrence| occurrence.series),
            "attempts": job.delivery.attempt_count(),
            "error": job.delivery.last_error().map(Failure::from),
        })
    })
}
