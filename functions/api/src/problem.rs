//! Errors as callers see them (RFC 9457). What went wrong inside is logged, not told.

use axum::Json;
use axum::http::header::{CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use ringback_core::form::{Faults, Refusal, Rejection};
use ringback_core::vault::Unsealable;
use ringback_engine::{Contended, Error};
use ringback_store::StoreError;
use serde::Serialize;
use utoipa::ToSchema;

/// A stable name for what went wrong. More may be added.
///
/// - `unreadable_body` (400): the body is not one JSON object.
/// - `unauthorized` (401): no valid key.
/// - `forbidden` (403): the key lacks the scope.
/// - `not_found` (404): no such route, or no such id in this account.
/// - `method_not_allowed` (405): the route does not take that method.
/// - `wrong_state` (409): the state of the job, series or endpoint does not allow it.
/// - `idempotency_key_reused` (409): the same `Idempotency-Key` came with another body.
/// - `precondition_failed` (412): `If-None-Match: *` on a timer that is in use.
/// - `too_large` (413): a payload or the request is over its limit.
/// - `invalid_field` (422): `errors` names the fields, parameters or headers at fault.
/// - `limit_reached` (422): the account has as many endpoints or destinations as it may.
/// - `internal` (500): stored data could not be used.
/// - `unavailable` (503): storage is throttled or away. The change may have been made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = ErrorCode)]
pub enum Code {
    UnreadableBody,
    Unauthorized,
    Forbidden,
    NotFound,
    MethodNotAllowed,
    WrongState,
    IdempotencyKeyReused,
    PreconditionFailed,
    TooLarge,
    InvalidField,
    LimitReached,
    Internal,
    Unavailable,
}

impl Code {
    fn status(self) -> StatusCode {
        match self {
            Self::UnreadableBody => StatusCode::BAD_REQUEST,
            Self::Unauthorized => StatusCode::UNAUTHORIZED,
            Self::Forbidden => StatusCode::FORBIDDEN,
            Self::NotFound => StatusCode::NOT_FOUND,
            Self::MethodNotAllowed => StatusCode::METHOD_NOT_ALLOWED,
            Self::WrongState | Self::IdempotencyKeyReused => StatusCode::CONFLICT,
            Self::PreconditionFailed => StatusCode::PRECONDITION_FAILED,
            Self::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::InvalidField | Self::LimitReached => StatusCode::UNPROCESSABLE_ENTITY,
            Self::Internal => StatusCode::INTERNAL_SERVER_ERROR,
            Self::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
        }
    }
}

#[derive(Debug, Serialize, ToSchema)]
pub struct FieldError {
    /// Its path in the body, such as `jobs[3].callbackUrl`, or the name of a parameter or header.
    field: String,
    message: String,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(examples(json!({
    "title": "Unprocessable Entity",
    "status": 422,
    "code": "invalid_field",
    "detail": "`delaySecond` is not known here; did you mean `delaySeconds`?",
    "errors": [{"field": "delaySecond", "message": "is not known here; did you mean `delaySeconds`?"}]
})))]
pub struct Problem {
    title: &'static str,
    status: u16,
    code: Code,
    /// The cause and the remedy.
    detail: String,
    /// The fields at fault, if any are.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    errors: Vec<FieldError>,
    /// Someone else wrote first, so deciding again may succeed.
    #[serde(skip)]
    conflict: bool,
}

impl Problem {
    pub fn new(code: Code, detail: impl Into<String>) -> Self {
        let title = code.status().canonical_reason().unwrap_or_default();
        let status = code.status().as_u16();
        Self { title, status, code, detail: detail.into(), errors: Vec::new(), conflict: false }
    }

    pub fn field(name: &str, message: impl Into<Rejection>) -> Self {
        Faults::one(name, message).into()
    }

    pub(crate) fn not_found(what: &str) -> Self {
        Self::new(
            Code::NotFound,
            format!(
                "This account has no such {what}. Check the id and the account; what ended 30 days ago is gone."
            ),
        )
    }

    pub(crate) fn wrong_state(detail: impl Into<String>) -> Self {
        Self::new(Code::WrongState, detail)
    }

    pub fn unavailable(cause: impl std::fmt::Display) -> Self {
        tracing::warn!(error = %cause, "a request found storage unavailable");
        Self::new(
            Code::Unavailable,
            "Storage is throttled or away. Try again shortly, with the same Idempotency-Key if the request had one.",
        )
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let extra = match self.code {
            Code::Unauthorized => Some([(WWW_AUTHENTICATE, "Bearer")]),
            Code::Unavailable => Some([(RETRY_AFTER, "1")]),
            _ => None,
        };
        (
            self.code.status(),
            extra,
            [(CONTENT_TYPE, HeaderValue::from_static("application/problem+json"))],
            Json(self),
        )
            .into_response()
    }
}

impl From<Faults> for Problem {
    fn from(Faults(faults): Faults) -> Self {
        let code =
            if faults.iter().any(|fault| fault.too_large) { Code::TooLarge } else { Code::InvalidField };
        let sentences = faults.iter().map(|fault| {
            let stop = if fault.message.ends_with(['?', '.']) { "" } else { "." };
            format!("`{}` {}{stop}", fault.field, fault.message)
        });
        let problem = Self::new(code, sentences.collect::<Vec<_>>().join(" "));
        Self {
            errors: faults
                .into_iter()
                .map(|fault| FieldError { field: fault.field, message: fault.message })
                .collect(),
            ..problem
        }
    }
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Unreadable(detail) => Self::new(Code::UnreadableBody, detail),
            Refusal::Invalid(faults) => faults.into(),
        }
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        match error {
            Error::Store(StoreError::Conflict) => Self {
                conflict: true,
                ..Self::new(Code::Unavailable, "Many requests are changing this at once. Try again shortly.")
            },
            Error::Store(StoreError::Unavailable(_)) => Self::unavailable(error),
            Error::WrongKey => {
                tracing::error!(%error, "a request was refused");
                Self::new(
                    Code::Unavailable,
                    "The service's encryption key does not fit its data. Its operator must restore the key.",
                )
            }
            Error::Store(StoreError::Unusable(_)) => {
                tracing::error!(%error, "a request failed");
                Self::new(Code::Internal, "Stored data could not be used. The cause is in the service's log.")
            }
        }
    }
}

impl From<StoreError> for Problem {
    fn from(error: StoreError) -> Self {
        Error::from(error).into()
    }
}

impl From<Unsealable> for Problem {
    fn from(error: Unsealable) -> Self {
        Error::from(error).into()
    }
}

impl Contended for Problem {
    fn is_conflict(&self) -> bool {
        self.conflict
    }
}
