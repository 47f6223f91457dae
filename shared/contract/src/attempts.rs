//! Attempts and their errors, as the API shows them for jobs and events alike.

use ringback_core::delivery;
use serde::Serialize;
use utoipa::ToSchema;

use crate::time::{Utc, utc};
use crate::words::view::FailureCode;

#[derive(Serialize, ToSchema)]
pub struct Failure {
    code: FailureCode,
    message: String,
}

impl From<&delivery::Failure> for Failure {
    fn from(failure: &delivery::Failure) -> Self {
        Self { code: FailureCode(failure.code), message: failure.message.clone() }
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Attempt {
    number: u32,
    started_at_utc: Utc,
    /// How long after this attempt was due it started.
    lateness_ms: i64,
    duration_ms: i64,
    status_code: Option<u16>,
    error: Option<Failure>,
    /// The start of the answer's body. Only the last three failures keep theirs.
    response_excerpt: Option<String>,
}

impl From<&delivery::Attempt> for Attempt {
    fn from(attempt: &delivery::Attempt) -> Self {
        Self {
            number: attempt.number,
            started_at_utc: utc(attempt.started_at),
            lateness_ms: attempt.lateness_ms,
            duration_ms: attempt.duration_ms,
            status_code: attempt.status,
            error: attempt.error.as_ref().map(Failure::from),
            response_excerpt: attempt.excerpt.clone(),
        }
    }
}
