//! Attempts, their errors and what holds them back, as the API shows them for jobs and events alike.

use ringback_core::delivery::{self, Holder};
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
    /// A probe that found nobody there is not counted, and has the number of the attempt that follows it.
    number: u32,
    started_at_utc: Utc,
    /// How long after this attempt was due it started.
    lateness_ms: i64,
    duration_ms: i64,
    status_code: Option<u16>,
    error: Option<Failure>,
    /// The start of the answer's body: 256 bytes if it was accepted, and 1,024 if not. Only the last three of each kind keep theirs.
    response_excerpt: Option<String>,
    /// Whether it was sent to find out if a receiver that is down has come back.
    probe: bool,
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
            probe: attempt.probe,
        }
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum HoldKind {
    Destination,
    Outage,
    Queue,
    Order,
}

/// What keeps a job or a delivery from being sent although it is due.
#[derive(Serialize, ToSchema)]
pub struct HeldBy {
    kind: HoldKind,
    /// The `host` of the destination or of the outage, the name of the queue, or the id of the ordered endpoint.
    name: String,
}

impl From<&Holder> for HeldBy {
    fn from(holder: &Holder) -> Self {
        let (kind, name) = match holder {
            Holder::Destination(host) => (HoldKind::Destination, host.to_string()),
            Holder::Outage(host) => (HoldKind::Outage, host.to_string()),
            Holder::Queue(name) => (HoldKind::Queue, name.to_string()),
            Holder::QueueOrder(name) => (HoldKind::Order, name.to_string()),
            Holder::EndpointOrder(id) => (HoldKind::Order, id.to_string()),
        };
        Self { kind, name }
    }
}
