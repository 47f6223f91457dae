//! What jobs, deliveries and endpoints say about their retries and their receivers.

use serde::{Deserialize, Serialize};

use crate::values::words;
use crate::{Failure, Timestamp};

/// The retry rule of a job or an endpoint. A field that it does not set comes from the policy.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RetryRule {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub waits_seconds: Option<Vec<u32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub jitter: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stop_on: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accept_on: Option<Vec<String>>,
}

words!(HoldKind { Destination = "destination", Outage = "outage", Queue = "queue", Order = "order", });

/// What keeps a job or a delivery from being sent although it is due.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HeldBy {
    pub kind: HoldKind,
    /// The host of the destination or of the outage, the name of the queue, or the id of the ordered endpoint.
    pub name: String,
}

words!(HealthStatus { Healthy = "healthy", Failing = "failing", });
words!(DisabledReason { Manual = "manual", Failing = "failing", Gone = "gone", });

/// An endpoint is failing from a failed attempt until the next accepted one, or until its URL changes.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct EndpointHealth {
    pub status: HealthStatus,
    pub failing_since_utc: Option<Timestamp>,
    pub last_error: Option<Failure>,
}
