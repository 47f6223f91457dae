//! What a job sends, and how it is retried.

use serde::{Deserialize, Serialize};

use crate::accounts::{AccountIdentity, QueueMembership};
use crate::delivery::{CallbackUrl, CustomHeaders, Method, RetryRule};
use crate::id::{AccountId, Entropy, Label, TimerKey};
use crate::payload::Payload;
use crate::stored::{Format, UnknownFields, is_default};
use crate::vault::{DecryptError, Sealed, Vault};

const DEFAULT_RESULT_BYTES: u32 = 128 * 1024;

/// The part of a job that its caller chooses, apart from the timing. A series repeats it, and a replay copies it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JobRequest {
    pub url: CallbackUrl,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub method: Method,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) headers: Option<Sealed>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub body: Option<Body>,
    #[serde(rename = "tries")]
    pub max_retries: u32,
    #[serde(rename = "timeout")]
    pub timeout_seconds: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub idempotency_key: Option<Label>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub correlation_id: Option<Label>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub expires_after_seconds: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub report_result: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub retry: Option<RetryRule>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) max_result_bytes: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub queue: Option<QueueMembership>,
    /// The account in which its result is published, in place of its own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub report_to: Option<AccountIdentity>,
    #[serde(flatten)]
    pub(super) unknown: UnknownFields,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Body {
    /// Whether it is JSON, as opposed to plain text.
    #[serde(rename = "json")]
    pub is_json: bool,
    /// The store keeps it outside the record's JSON.
    #[serde(skip)]
    pub payload: Payload,
    #[serde(flatten)]
    unknown: UnknownFields,
}

/// The optional parts of a request, as a caller gives them when creating or changing a job. `None` keeps the
/// default, or the value that the job has.
#[derive(Clone, Debug)]
pub struct RequestOptions {
    pub name: Option<String>,
    pub method: Option<Method>,
    pub headers: Option<CustomHeaders>,
    pub body: Option<Body>,
    pub max_retries: Option<u32>,
    pub timeout_seconds: Option<u32>,
    pub idempotency_key: Option<Label>,
    pub correlation_id: Option<Label>,
    pub expires_after_seconds: Option<u32>,
    pub report_result: Option<bool>,
    pub retry: Option<RetryRule>,
    pub max_result_bytes: Option<u32>,
    pub report_to: Option<AccountId>,
}

/// An optional part of a request, which a patch can remove or put back to its default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RequestField {
    Name,
    Method,
    Headers,
    /// A body that is JSON.
    Payload,
    /// A body that is plain text.
    Body,
    MaxRetries,
    TimeoutSeconds,
    IdempotencyKey,
    CorrelationId,
    ExpiresAfterSeconds,
    ReportResult,
    Retry,
    MaxResultBytes,
    ReportTo,
}

impl JobRequest {
    pub(super) fn with_defaults(url: CallbackUrl) -> Self {
        Self {
            url,
            name: None,
            method: Method::Post,
            headers: None,
            body: None,
            max_retries: 5,
            timeout_seconds: 15,
            idempotency_key: None,
            correlation_id: None,
            expires_after_seconds: None,
            report_result: false,
            retry: None,
            max_result_bytes: None,
            queue: None,
            report_to: None,
            unknown: UnknownFields::default(),
        }
    }

    /// Takes every option that was given, except for the headers, which must be encrypted first, and the account for the
    /// result, which must be looked up.
    pub(super) fn with_options(self, options: RequestOptions) -> Self {
        Self {
            url: self.url,
            name: options.name.or(self.name),
            method: options.method.unwrap_or(self.method),
            headers: self.headers,
            body: options.body.or(self.body),
            max_retries: options.max_retries.unwrap_or(self.max_retries),
            timeout_seconds: options.timeout_seconds.unwrap_or(self.timeout_seconds),
            idempotency_key: options.idempotency_key.or(self.idempotency_key),
            correlation_id: options.correlation_id.or(self.correlation_id),
            expires_after_seconds: options.expires_after_seconds.or(self.expires_after_seconds),
            report_result: options.report_result.unwrap_or(self.report_result || options.report_to.is_some()),
            retry: options.retry.or(self.retry),
            // Naming the default is the same as leaving it out.
            max_result_bytes: (options.max_result_bytes.or(self.max_result_bytes))
                .filter(|bytes| *bytes != DEFAULT_RESULT_BYTES),
            queue: self.queue,
            report_to: self.report_to,
            unknown: self.unknown,
        }
    }

    pub(super) fn clear(&mut self, field: RequestField) {
        let defaults = Self::with_defaults(self.url.clone());
        match field {
            RequestField::Name => self.name = None,
            RequestField::Method => self.method = defaults.method,
            RequestField::Headers => self.headers = None,
            RequestField::Payload => self.body = self.body.take().filter(|body| !body.is_json),
            RequestField::Body => self.body = self.body.take().filter(|body| body.is_json),
            RequestField::MaxRetries => self.max_retries = defaults.max_retries,
            RequestField::TimeoutSeconds => self.timeout_seconds = defaults.timeout_seconds,
            RequestField::IdempotencyKey => self.idempotency_key = None,
            RequestField::CorrelationId => self.correlation_id = None,
            RequestField::ExpiresAfterSeconds => self.expires_after_seconds = None,
            RequestField::ReportResult => self.report_result = defaults.report_result,
            RequestField::Retry => self.retry = None,
            RequestField::MaxResultBytes => self.max_result_bytes = None,
            RequestField::ReportTo => self.report_to = None,
        }
    }

    /// Under a timer, a request with no correlation id has the timer's key, by which its history is listed.
    pub(super) fn under_timer(mut self, timer: Option<&TimerKey>) -> Self {
        self.correlation_id = self.correlation_id.or(timer.map(|key| Label(key.to_string())));
        self
    }

    /// 0.1.0 would ignore a retry rule, a limit on the result, a queue and an account for the result. It would then retry what
    /// must not be retried, drop or misplace a result that was asked for, or break the queue's limits and order.
    pub fn format(&self) -> Format {
        let has_result_settings = self.max_result_bytes.is_some() || self.report_to.is_some();
        Format::second_if(self.retry.is_some() || self.queue.is_some() || has_result_settings)
    }

    /// The longest response that `report_result` passes on.
    pub fn max_result_bytes(&self) -> usize {
        self.max_result_bytes.unwrap_or(DEFAULT_RESULT_BYTES) as usize
    }

    /// The payload that a call sends. Some methods send none.
    pub fn payload_to_send(&self) -> Option<&Payload> {
        self.payload().filter(|_| self.method.sends_body())
    }

    pub fn payload(&self) -> Option<&Payload> {
        self.body.as_ref().map(|body| &body.payload)
    }

    pub fn payload_mut(&mut self) -> Option<&mut Payload> {
        self.body.as_mut().map(|body| &mut body.payload)
    }

    pub fn open_headers(&self, account: &AccountId, vault: &Vault) -> Result<CustomHeaders, DecryptError> {
        CustomHeaders::open(self.headers.as_ref(), account, vault)
    }

    pub(super) fn seal_headers(
        &mut self,
        headers: &CustomHeaders,
        account: &AccountId,
        vault: &Vault,
        entropy: &dyn Entropy,
    ) {
        self.headers = headers.seal(account, vault, entropy);
    }
}

impl Body {
    pub fn json(text: String) -> Self {
        Self { is_json: true, ..Self::text(text) }
    }

    pub fn text(text: String) -> Self {
        Self { is_json: false, payload: Payload::Loaded(text), unknown: UnknownFields::default() }
    }

    pub fn content_type(&self) -> &'static str {
        if self.is_json { "application/json" } else { "text/plain; charset=utf-8" }
    }
}
