//! The events that Ringback itself publishes in an account about its jobs, thresholds and endpoints.

use ringback_core::delivery::{self, FailureCode, Outcome, Reply};
use ringback_core::events::{EventName, EventSpec, Level, Reading, Subject, Threshold};
use ringback_core::id::{EndpointId, JobId, Label};
use ringback_core::jobs::Job;
use ringback_core::payload::MAX_PAYLOAD_BYTES;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use super::catalogue::{
    BALANCE_LOW, DEAD_LETTERED, GROUP_SPEND, KEY_SPEND, REQUEST_COMPLETED, RequestStatus, TEST,
};
use crate::attempts::Failure;
use crate::fields::{MAX_DEPTH, json_depth};
use crate::words::Word;

pub(super) fn event(name: &'static str, data: &impl Serialize) -> EventSpec {
    let data = serde_json::to_string(data).unwrap_or_default();
    EventSpec::new(EventName::built_in(name), data, None)
}

pub fn test_event(endpoint: &EndpointId) -> EventSpec {
    event(TEST, &json!({"endpoint_id": endpoint})).only_for(endpoint.clone())
}

/// The alert for a threshold that has just crossed `level`.
pub fn threshold_alert(threshold: &Threshold, level: Level) -> Option<EventSpec> {
    let report = &threshold.report;
    let (name, mut data) = match &report.reading {
        Reading::Balance { balance, threshold } => {
            (BALANCE_LOW, json!({"balance": balance, "threshold": threshold}))
        }
        Reading::Spend { name: spender, usage, limit, .. } => {
            let (name, kind, id) = match &threshold.subject {
                Subject::Key(id) => (KEY_SPEND, "key", id),
                Subject::Group(id) => (GROUP_SPEND, "group", id),
                Subject::Balance => return None,
            };
            let data = json!({
                format!("{kind}_id"): id,
                format!("{kind}_name"): spender,
                "usage": usage,
                "spend_limit": limit,
                "threshold_percent": level,
            });
            (name, data)
        }
    };
    data["currency"] = json!(report.currency);
    if let Some(period) = &report.period {
        data["period"] = json!(period);
    }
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
    #[serde(skip_serializing_if = "Option::is_none")]
    correlation_id: Option<Label>,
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

/// A failure as another account may read it. The stored message can name the job's URL, its address or a redirect's
/// target, so none of it is used.
fn without_addresses(failure: &delivery::Failure, status: Option<u16>) -> Failure {
    let message = match (failure.code, status) {
        (FailureCode::HttpStatus, Some(status)) => &format!("the receiver answered {status}"),
        (FailureCode::HttpStatus | FailureCode::Redirect, _) => "the receiver's answer was not accepted",
        (FailureCode::Timeout, _) => "no answer came in time",
        (FailureCode::Dns | FailureCode::Connection | FailureCode::AddressRefused, _) => {
            "the receiver could not be reached"
        }
        (FailureCode::Expired, _) => "it expired before it was accepted",
        (FailureCode::WorkerLost, _) => "its attempts were cut off",
        (FailureCode::ReceiverDown, _) => "the receiver was down for too long",
    };
    Failure::from(&delivery::Failure::new(failure.code, message))
}

/// The result of a job that has just ended, if it is to be reported. `reply` is that of the call that ended the job, if
/// one did.
pub fn request_completed(job: &Job, reply: Option<&Reply>) -> Option<EventSpec> {
    let (outcome, _) = job.delivery.ended().filter(|_| job.request.report_result)?;
    let error = job.delivery.last_error();
    let status = match (outcome, error.map(|error| error.code)) {
        (Outcome::Accepted, _) => RequestStatus::Completed,
        (Outcome::Cancelled, _) => RequestStatus::Cancelled,
        (Outcome::Failed, Some(FailureCode::Expired)) => RequestStatus::Expired,
        (Outcome::Failed, _) => RequestStatus::Failed,
    };
    let is_for_another_account = job.request.report_to.is_some();
    // The body of a redirect usually repeats where it leads.
    let may_be_passed_on = |status: u16| !(is_for_another_account && (300..400).contains(&status));
    let response = reply
        .filter(|reply| reply.status.is_some_and(may_be_passed_on))
        .map(|reply| response_body(reply, job.request.max_result_bytes()));
    let response_status = job.delivery.attempts().last().and_then(|attempt| attempt.status);
    let describe = |error| {
        if is_for_another_account { without_addresses(error, response_status) } else { Failure::from(error) }
    };
    let data = RequestCompleted {
        request_id: job.id,
        status: status.word(),
        response_status,
        response_truncated: matches!(response, Some(None)),
        response,
        error: error.map(describe),
        correlation_id: job.request.correlation_id.clone(),
    };
    Some(event(REQUEST_COMPLETED, &data))
}

/// The event for a job that has just ended, if it has failed.
pub fn dead_lettered(job: &Job) -> Option<EventSpec> {
    dead_letter_data(job).map(|data| event(DEAD_LETTERED, &data))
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
