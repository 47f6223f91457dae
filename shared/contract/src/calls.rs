//! The calls that receivers get: their bodies, their headers and their signatures.

use ringback_core::accounts::Secret;
use ringback_core::delivery::address::Purpose;
use ringback_core::delivery::{
    Call, CallbackUrl, CustomHeaders, EVENT_TIMEOUT, HeadersError, Method, Retries, UrlError, signature,
};
use ringback_core::events::{Endpoint, Event, EventDelivery};
use ringback_core::jobs::Job;
use ringback_core::settings::HeaderPrefixes;
use ringback_core::time::Instant;
use serde_json::{Value, json};

use crate::fields::{FromField, NamedSchemas, RawField, ValueError};

/// What follows the prefix in the name of each header of a job's call, and of an event's.
const JOB_HEADERS: [&str; 5] = ["Idempotency-Key", "Correlation-Id", "Job-Id", "Attempt", "Scheduled-At"];
const EVENT_HEADERS: [&str; 2] = ["Event-ID", "Attempt"];
const SIGNATURE_HEADER: &str = "Signature";
/// A header of the response, by which the receiver asks for no retry.
const NO_RETRY_HEADER: &str = "No-Retry";
pub const STANDARD_WEBHOOKS_HEADERS: [&str; 3] = ["webhook-id", "webhook-timestamp", "webhook-signature"];

impl FromField for CallbackUrl {
    const SCHEMA_NAME: Option<&'static str> = Some("CallbackUrl");

    fn read(raw: &RawField<'_>) -> Result<Self, ValueError> {
        Self::parse(&raw.string()?).map_err(|error| match error {
            UrlError::Credentials => format!("{error}; send credentials in `headers`").into(),
            _ => error.to_string().into(),
        })
    }

    fn schema(_: &mut NamedSchemas) -> Value {
        json!({"type": "string", "format": "uri", "pattern": "^https?://", "maxLength": 2048})
    }
}

/// Refuses the headers that Ringback sets itself.
pub fn check_custom_headers(headers: &CustomHeaders, prefixes: &HeaderPrefixes) -> Result<(), HeadersError> {
    let names = headers.iter().map(|(name, _)| name);
    let reserved: Vec<_> =
        names.filter(|name| is_reserved_header(name, prefixes)).map(str::to_owned).collect();
    if reserved.is_empty() { Ok(()) } else { Err(HeadersError::Reserved(reserved)) }
}

fn is_reserved_header(name: &str, prefixes: &HeaderPrefixes) -> bool {
    let is_among = |prefix: &str, suffixes: &[&str]| {
        let mut suffixes = suffixes.iter().chain([&SIGNATURE_HEADER]);
        suffixes.any(|suffix| name.eq_ignore_ascii_case(&format!("{prefix}-{suffix}")))
    };
    is_among(&prefixes.job_prefix, &JOB_HEADERS)
        || is_among(&prefixes.event_prefix, &EVENT_HEADERS)
        || STANDARD_WEBHOOKS_HEADERS.iter().any(|known| name.eq_ignore_ascii_case(known))
}

/// How a call is signed.
pub struct Signing<'a> {
    /// With none, the call goes unsigned.
    pub secrets: &'a [Secret],
    /// What the names of Ringback's own headers start with.
    pub prefix: &'a str,
    /// The real time, which differs from the service's if its clock has been moved.
    pub at: Instant,
}

impl Signing<'_> {
    fn header_name(&self, suffix: &str) -> String {
        format!("{}-{suffix}", self.prefix)
    }

    fn prefixed(&self, suffix: &str, value: String) -> (String, String) {
        (self.header_name(suffix), value)
    }

    /// Adds Ringback's own signature under `tag`, and the Standard Webhooks one for the message `id`.
    fn sign(&self, mut call: Call, tag: &str, id: String) -> Call {
        if self.secrets.is_empty() {
            return call;
        }
        let time = self.at.seconds();
        let own = signature::timestamped(self.secrets, tag, time, call.body.as_bytes());
        let standard = signature::standard(self.secrets, &id, time, call.body.as_bytes());
        call.own_headers.push(self.prefixed(SIGNATURE_HEADER, own));
        let names = STANDARD_WEBHOOKS_HEADERS.map(str::to_owned);
        call.own_headers.extend(names.into_iter().zip([id, time.to_string(), standard]));
        call
    }
}

/// The call for a job's next attempt. `payload` is ignored if the job's method sends no body.
pub fn job_call(
    job: &Job,
    payload: Option<String>,
    custom_headers: CustomHeaders,
    retries: &Retries,
    signing: &Signing<'_>,
) -> Call {
    let request = &job.request;
    let body = request.body.as_ref().filter(|_| request.method.sends_body());
    let values = [
        Some(job.idempotency_key()),
        request.correlation_id.as_ref().map(|id| id.0.clone()),
        Some(job.id.to_string()),
        Some((job.delivery.attempt_count() + 1).to_string()),
        Some(job.fire_at().to_string()),
    ];
    let own_headers =
        JOB_HEADERS.iter().zip(values).filter_map(|(name, value)| Some(signing.prefixed(name, value?)));
    let call = Call {
        url: request.url.clone(),
        method: request.method,
        content_type: body.map(|body| body.content_type()),
        body: body.and(payload).unwrap_or_default(),
        custom_headers,
        own_headers: own_headers.collect(),
        purpose: Purpose::Job,
        timeout: job.terms().timeout,
        wanted_bytes: request.report_result.then_some(request.max_result_bytes()),
        accepted_statuses: retries.accepted_statuses().to_vec(),
        no_retry_header: signing.header_name(NO_RETRY_HEADER),
    };
    signing.sign(call, "s", job.original_id().to_string())
}

/// The call for the next attempt of an event's delivery. The event's data must be loaded.
pub fn event_call(
    event: &Event,
    delivery: &EventDelivery,
    endpoint: &Endpoint,
    custom_headers: CustomHeaders,
    retries: &Retries,
    signing: &Signing<'_>,
) -> Call {
    let values = [event.id.to_string(), (delivery.delivery.attempt_count() + 1).to_string()];
    let Event { id, name, occurred_at, .. } = event;
    let name = json!(name.as_str());
    let data = event.data.loaded().unwrap_or_default();
    let test = if event.is_test() { r#""test":true,"# } else { "" };
    let call = Call {
        url: endpoint.url.clone(),
        method: Method::Post,
        content_type: Some("application/json"),
        body: format!(
            r#"{{"event_id":"{id}","event":{name},"occurred_at":"{occurred_at}",{test}"data":{data}}}"#
        ),
        custom_headers,
        own_headers: EVENT_HEADERS
            .iter()
            .zip(values)
            .map(|(name, value)| signing.prefixed(name, value))
            .collect(),
        purpose: Purpose::Endpoint,
        timeout: EVENT_TIMEOUT,
        wanted_bytes: None,
        accepted_statuses: retries.accepted_statuses().to_vec(),
        no_retry_header: signing.header_name(NO_RETRY_HEADER),
    };
    signing.sign(call, "v1", event.id.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(text: &str) -> String {
        match CallbackUrl::read(&RawField::Url(text.into())) {
            Err(ValueError::Invalid(message)) => message,
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn a_url_that_cannot_be_sent_as_written_is_refused() {
        for (text, cause) in [
            ("example.com/hook", "must start with"),
            ("ftp://example.com/", "must start with"),
            ("https://user:pass@example.com/", "`headers`"),
            ("https://example.com/a\nb", "control character"),
            ("https://example.com/a/%2E./b", "segment"),
            ("https://example.com\\a", "backslash"),
            ("https://", "not a URL"),
            ("https://example.com:0/", "port"),
            ("https://exa{mple.com/", "cannot carry"),
        ] {
            assert!(refusal(text).contains(cause), "{text}");
        }
    }
}
