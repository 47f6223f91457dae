//! The body of an error response (RFC 9457).

use http::StatusCode;
use serde::Serialize;
use utoipa::ToSchema;

use crate::fields::{BodyError, FieldError, FieldErrors};

/// A stable name for what went wrong. More may be added.
///
/// - `unreadable_body` (400): the body is not one JSON object.
/// - `unauthorized` (401): no valid key.
/// - `forbidden` (403): the key may not use the route, or a field of the request.
/// - `not_found` (404): no such route, or no such id in this account.
/// - `method_not_allowed` (405): the route does not take that method.
/// - `wrong_state` (409): the state of the job, series, endpoint or account does not allow it.
/// - `idempotency_key_reused` (409): the same `Idempotency-Key` came with another body.
/// - `precondition_failed` (412): `If-None-Match: *` on a timer that is in use.
/// - `too_large` (413): a payload or the request is over its limit.
/// - `invalid_field` (422): `errors` names the fields, parameters or headers at fault.
/// - `limit_reached` (422): there are as many endpoints, destinations, queues or event types as there may be.
/// - `internal` (500): stored data could not be used.
/// - `unavailable` (503): the database is busy or unreachable, or many requests are changing one record. The change may have been made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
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

impl ErrorCode {
    pub fn status(self) -> StatusCode {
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

#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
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
    code: ErrorCode,
    /// The cause and the remedy.
    detail: String,
    /// The fields at fault, if any are.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    errors: Vec<FieldError>,
    /// With a status of 500 or more: the id under which the service has logged the cause.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    request_id: Option<String>,
}

impl Problem {
    pub fn new(code: ErrorCode, detail: impl Into<String>) -> Self {
        let status = code.status();
        let title = status.canonical_reason().unwrap_or_default();
        Self {
            title,
            status: status.as_u16(),
            code,
            detail: detail.into(),
            errors: Vec::new(),
            request_id: None,
        }
    }

    pub fn with_request_id(self, id: &str) -> Self {
        Self { request_id: Some(id.to_owned()), ..self }
    }

    pub fn code(&self) -> ErrorCode {
        self.code
    }
}

impl From<FieldErrors> for Problem {
    fn from(FieldErrors(errors): FieldErrors) -> Self {
        let too_large = errors.iter().any(|error| error.too_large);
        let code = if too_large { ErrorCode::TooLarge } else { ErrorCode::InvalidField };
        let sentence = |error: &FieldError| {
            let stop = if error.message.ends_with(['?', '.']) { "" } else { "." };
            format!("`{}` {}{stop}", error.field, error.message)
        };
        let detail = errors.iter().map(sentence).collect::<Vec<_>>().join(" ");
        Self { errors, ..Self::new(code, detail) }
    }
}

impl From<BodyError> for Problem {
    fn from(error: BodyError) -> Self {
        match error {
            BodyError::Unreadable(detail) => Self::new(ErrorCode::UnreadableBody, detail),
            BodyError::Invalid(errors) => errors.into(),
        }
    }
}
