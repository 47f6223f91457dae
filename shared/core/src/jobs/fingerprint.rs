//! A timer's fingerprint, which tells whether a recurring request is the one that is already in force.
//!
//! Fingerprints are stored, and are compared with those that a later release computes. If the text that is hashed
//! changed, every recurring timer would look changed at the next deploy. So that text is spelled out here, and
//! depends on no other type's `Serialize`. Never change what it is for a request that was already possible. A new
//! field goes at the end of its object, and is left out while it has its default.

use serde_json::{Value, json};

use super::schedule::{Repeat, Start, Timing};
use super::{JobRequest, JobSpec};
use crate::delivery::{Method, RetryRule};
use crate::id::{AccountId, digest};
use crate::payload::Payload;

impl JobSpec {
    /// Equal for requests that mean the same, however they were laid out.
    pub fn fingerprint(&self) -> String {
        let payload = json!(self.request.payload().and_then(Payload::loaded));
        let headers = json!(self.headers.iter().collect::<Vec<_>>());
        digest::<16>(format!(
            "[{},{payload},{headers},{}]",
            request(&self.request, self.report_to.as_ref()),
            timing(&self.timing)
        ))
    }
}

/// Writes a JSON object with its fields in the order given, and without those that are `None`.
fn object<const N: usize>(fields: [(&str, Option<String>); N]) -> String {
    let written: Vec<_> =
        fields.into_iter().filter_map(|(name, value)| Some(format!("\"{name}\":{}", value?))).collect();
    format!("{{{}}}", written.join(","))
}

fn always(value: impl Into<Value>) -> Option<String> {
    Some(value.into().to_string())
}

fn if_set(value: Option<impl Into<Value>>) -> Option<String> {
    value.and_then(always)
}

fn request(request: &JobRequest, report_to: Option<&AccountId>) -> String {
    // Every field is named, so that adding one does not compile until it has been considered here.
    let JobRequest {
        url,
        name,
        method,
        headers: _,
        body,
        max_retries,
        timeout_seconds,
        idempotency_key,
        correlation_id,
        expires_after_seconds,
        report_result,
        retry,
        max_result_bytes,
        queue,
        report_to: _,
        unknown: _,
    } = request;
    object([
        ("url", always(url.to_string())),
        ("name", if_set(name.as_deref())),
        ("method", if_set((*method != Method::Post).then(|| method.as_str()))),
        ("body", body.as_ref().map(|body| object([("json", always(body.is_json))]))),
        ("tries", always(*max_retries)),
        ("timeout", always(*timeout_seconds)),
        ("idempotency_key", if_set(idempotency_key.as_ref().map(|key| key.0.as_str()))),
        ("correlation_id", if_set(correlation_id.as_ref().map(|id| id.0.as_str()))),
        ("expires_after_seconds", if_set(*expires_after_seconds)),
        ("report_result", if_set(report_result.then_some(true))),
        ("retry", retry.as_ref().map(retry_rule)),
        ("max_result_bytes", if_set(*max_result_bytes)),
        ("queue", if_set(queue.as_ref().map(|queue| queue.name.as_str()))),
        ("queue_key", if_set(queue.as_ref().and_then(|queue| Some(queue.key.as_ref()?.as_str())))),
        ("report_to", if_set(report_to.map(AccountId::as_str))),
    ])
}

fn retry_rule(rule: &RetryRule) -> String {
    let RetryRule { waits_seconds, jitter, stop_on, accept_on, unknown: _ } = rule;
    let stop_on =
        stop_on.as_ref().map(|patterns| patterns.iter().map(ToString::to_string).collect::<Vec<_>>());
    object([
        ("waits_seconds", if_set(waits_seconds.clone())),
        ("jitter", if_set(*jitter)),
        ("stop_on", if_set(stop_on)),
        ("accept_on", if_set(accept_on.clone())),
    ])
}

fn timing(timing: &Timing) -> String {
    let Timing { start, repeat, end_at, max_occurrences, excluded_dates } = timing;
    let excluded_dates: Vec<_> = excluded_dates.iter().map(ToString::to_string).collect();
    let start = match start {
        None => "null".to_owned(),
        Some(Start::At(at)) => format!(r#"{{"At":{}}}"#, at.millis()),
        Some(Start::After(delay)) => {
            format!(r#"{{"After":{{"secs":{},"nanos":{}}}}}"#, delay.as_secs(), delay.subsec_nanos())
        }
    };
    let repeat = match repeat {
        None => "null".to_owned(),
        Some(Repeat::Every(seconds)) => format!(r#"{{"Every":{seconds}}}"#),
        Some(Repeat::Weekly(weekly, zone)) => {
            let times = json!(weekly.times.iter().map(ToString::to_string).collect::<Vec<_>>());
            let days = json!(weekly.days);
            let zone = json!(zone.as_ref().map(ToString::to_string));
            format!(r#"{{"Weekly":[{{"times":{times},"days":{days}}},{zone}]}}"#)
        }
        Some(Repeat::Cron(cron, zone)) => json!({"Cron": [cron.to_string(), zone.to_string()]}).to_string(),
    };
    object([
        ("start", Some(start)),
        ("repeat", Some(repeat)),
        ("end_at", always(end_at.map(|at| at.millis()))),
        ("max_occurrences", always(*max_occurrences)),
        ("excluded_dates", if_set((!excluded_dates.is_empty()).then_some(excluded_dates))),
    ])
}
