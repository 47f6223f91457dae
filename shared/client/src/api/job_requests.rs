//! What is asked of the job and timer routes.

use std::collections::BTreeMap;
use std::time::Duration;

use super::schedules::start_setters;
use crate::fields::{Fields, setters};
use crate::{JobStatus, Payload, Recurrence, RetryRule, Timestamp};

/// The setters that creating and changing a job have in common.
macro_rules! call_setters {
    () => {
        setters! {
            /// A description.
            name(name: impl Into<String>) "name" = name.into();
            /// `POST` (the default), `GET`, `HEAD`, `PUT`, `PATCH` or `DELETE`.
            method(method: impl AsRef<str>) "method" = method.as_ref();
            /// All the headers to send with the callback.
            headers(headers: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>) "headers" =
                headers.into_iter().map(|(name, value)| (name.into(), value.into())).collect::<BTreeMap<String, String>>();
            /// Sent as `application/json`, byte for byte.
            payload(payload: Payload) "payload" = payload;
            /// In place of a payload: text, sent as it is.
            body(text: impl Into<String>) "body" = text.into();
            /// The most attempts in all. Default 5.
            max_retries(count: u32) "maxRetries" = count;
            /// For one whole attempt, in whole seconds. Default 15.
            timeout(timeout: Duration) "timeoutSeconds" = timeout.as_secs_f64();
            /// Passed to the receiver, so that it can drop duplicates. It does not stop a second job from being
            /// created: [`Client::with_idempotency_key`](crate::Client::with_idempotency_key) does.
            idempotency_key(key: impl Into<String>) "idempotencyKey" = key.into();
            /// Passed to the receiver, logged, and searchable.
            correlation_id(id: impl Into<String>) "correlationId" = id.into();
            /// No attempt starts later than this after the planned instant. In whole seconds.
            expires_after(lateness: Duration) "expiresAfterSeconds" = lateness.as_secs_f64();
            /// Publishes `request.completed` when the job ends.
            report_result(report: bool) "reportResult" = report;
            /// The longest response that `request.completed` passes on. Default 131,072.
            max_result_bytes(bytes: u32) "maxResultBytes" = bytes;
            /// How it is retried. Start from [`RetryRule::default`], which sets nothing.
            retry(rule: &RetryRule) "retry" = rule;
        }
    };
}

/// A job to schedule. With no delay, instant or rule it fires now.
#[derive(Clone, Debug)]
pub struct NewJob(pub(crate) Fields);

impl NewJob {
    pub fn new(callback_url: impl Into<String>) -> Self {
        Self(Fields::one("callbackUrl", callback_url.into()))
    }

    /// Makes it the first occurrence of a series.
    #[must_use]
    pub fn repeat(self, rule: Recurrence) -> Self {
        Self(self.0.merged(rule.0))
    }

    start_setters!();
    call_setters!();
}

/// Changes to a pending job. What is not set stays as it is.
#[derive(Clone, Debug, Default)]
pub struct JobChanges(pub(crate) Fields);

impl JobChanges {
    setters! {
        /// A URL on another origin drops the stored headers.
        callback_url(url: impl Into<String>) "callbackUrl" = url.into();
    }
    start_setters!();
    call_setters!();
}

/// Which jobs to list. By default all, earliest first.
#[derive(Clone, Debug, Default)]
pub struct JobFilter(pub(crate) Fields);

impl JobFilter {
    setters! {
        status(status: JobStatus) "status" = status;
        /// Planned for this instant or later.
        from(instant: impl Into<Timestamp>) "from" = instant.into();
        /// Planned for before this instant.
        to(instant: impl Into<Timestamp>) "to" = instant.into();
        series_id(id: impl Into<String>) "seriesId" = id.into();
        /// A timer's key finds its history.
        correlation_id(id: impl Into<String>) "correlationId" = id.into();
        descending(descending: bool) "order" = if descending { "desc" } else { "asc" };
    }
}

/// Which dead letters to replay. By default all.
#[derive(Clone, Debug, Default)]
pub struct DeadLetters(pub(crate) Fields);

impl DeadLetters {
    setters! {
        /// Planned for this instant or later.
        from(instant: impl Into<Timestamp>) "from" = instant.into();
        /// Planned for before this instant.
        to(instant: impl Into<Timestamp>) "to" = instant.into();
        /// That call this `host` or `host:port`.
        host(host: impl Into<String>) "host" = host.into();
    }
}
