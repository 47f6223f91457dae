//! Endpoints and events, as the API shows them.

use ringback_core::accounts::Secret;
use ringback_core::events::{self, DeliveryStatus, EventDelivery};
use ringback_core::time::Instant;
use serde::Serialize;
use serde_json::value::RawValue;
use utoipa::ToSchema;

use crate::attempts::{Attempt, Failure};
use crate::jobs::views::raw_json;
use crate::time::{Utc, utc};
use crate::words::view;

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Endpoint {
    id: String,
    url: String,
    events: Vec<String>,
    enabled: bool,
    description: Option<String>,
    /// Shown only in the answer that made it.
    #[serde(skip_serializing_if = "Option::is_none")]
    secret: Option<String>,
    /// Until when calls are also signed with the secret before this one.
    overlap_ends_at_utc: Option<Utc>,
    created_at_utc: Utc,
}

impl Endpoint {
    pub fn new(endpoint: &events::Endpoint, secret: Option<&Secret>, now: Instant) -> Self {
        Self {
            id: endpoint.id.to_string(),
            url: endpoint.url.to_string(),
            events: endpoint.events.iter().map(ToString::to_string).collect(),
            enabled: endpoint.is_enabled(),
            description: endpoint.description.clone(),
            secret: secret.map(|secret| secret.expose().to_owned()),
            overlap_ends_at_utc: endpoint.secrets.overlap_ends_at(now).map(utc),
            created_at_utc: utc(endpoint.created_at),
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct EventHead {
    event_id: String,
    event: String,
    occurred_at: Utc,
}

impl From<&events::Event> for EventHead {
    fn from(event: &events::Event) -> Self {
        Self {
            event_id: event.id.to_string(),
            event: event.name.to_string(),
            occurred_at: utc(event.occurred_at),
        }
    }
}

/// What endpoints receive.
#[derive(Serialize, ToSchema)]
pub struct Envelope {
    #[serde(flatten)]
    head: EventHead,
    #[schema(value_type = HashMap<String, Value>)]
    data: Option<Box<RawValue>>,
}

impl From<&events::Event> for Envelope {
    fn from(event: &events::Event) -> Self {
        Self { head: event.into(), data: raw_json(&event.data) }
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct DeliverySummary {
    endpoint_id: String,
    status: view::DeliveryStatus,
    next_attempt_at_utc: Option<Utc>,
    attempt_count: u32,
    last_error: Option<Failure>,
}

impl DeliverySummary {
    fn new((EventDelivery { endpoint, delivery, .. }, status): &(EventDelivery, DeliveryStatus)) -> Self {
        Self {
            endpoint_id: endpoint.to_string(),
            status: view::DeliveryStatus(*status),
            next_attempt_at_utc: delivery.due().filter(|_| *status == DeliveryStatus::Pending).map(utc),
            attempt_count: delivery.attempt_count(),
            last_error: delivery.last_error().map(Failure::from),
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct Delivery {
    #[serde(flatten)]
    summary: DeliverySummary,
    attempts: Vec<Attempt>,
}

/// An event as lists show it: without its data and its attempts.
#[derive(Serialize, ToSchema)]
pub struct EventSummary {
    #[serde(flatten)]
    head: EventHead,
    deliveries: Vec<DeliverySummary>,
}

impl EventSummary {
    pub fn new(event: &events::Event, deliveries: &[(EventDelivery, DeliveryStatus)]) -> Self {
        Self { head: event.into(), deliveries: deliveries.iter().map(DeliverySummary::new).collect() }
    }
}

#[derive(Serialize, ToSchema)]
pub struct Event {
    #[serde(flatten)]
    envelope: Envelope,
    deliveries: Vec<Delivery>,
}

impl Event {
    /// The event's data must be loaded.
    pub fn new(event: &events::Event, deliveries: &[(EventDelivery, DeliveryStatus)]) -> Self {
        let with_attempts = |entry: &(EventDelivery, DeliveryStatus)| Delivery {
            summary: DeliverySummary::new(entry),
            attempts: entry.0.delivery.attempts().iter().map(Attempt::from).collect(),
        };
        Self { envelope: event.into(), deliveries: deliveries.iter().map(with_attempts).collect() }
    }
}
