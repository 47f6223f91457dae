//! Endpoints and events, as the API shows them.

use std::collections::BTreeMap;

use ringback_core::accounts::Secret;
use ringback_core::delivery::REDACTED;
use ringback_core::events::{self, DeliveryDetails, DeliveryStatus, EndpointDetails, EventDelivery, Failing};
use ringback_core::id::AccountId;
use ringback_core::time::Instant;
use serde::Serialize;
use serde_json::value::RawValue;
use utoipa::ToSchema;

use crate::accounts::views::InAccount;
use crate::attempts::{Attempt, Failure, HeldBy};
use crate::jobs::views::raw_json;
use crate::retries::RetryRule;
use crate::time::{Utc, utc};
use crate::words::view;

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum HealthStatus {
    Healthy,
    Failing,
}

/// An endpoint is failing from a failed attempt until the next accepted one, or until its URL changes.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct EndpointHealth {
    status: HealthStatus,
    failing_since_utc: Option<Utc>,
    last_error: Option<Failure>,
}

impl From<Option<&Failing>> for EndpointHealth {
    fn from(failing: Option<&Failing>) -> Self {
        Self {
            status: failing.map_or(HealthStatus::Healthy, |_| HealthStatus::Failing),
            failing_since_utc: failing.map(|failing| utc(failing.since)),
            last_error: failing.map(|failing| Failure::from(&failing.last_error)),
        }
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Endpoint {
    id: String,
    url: String,
    events: Vec<String>,
    enabled: bool,
    /// Null while it is enabled, and if 0.1.0 disabled it.
    disabled_at_utc: Option<Utc>,
    disabled_reason: Option<view::DisabledReason>,
    health: EndpointHealth,
    /// Its own rule, without the policy's.
    retry: Option<RetryRule>,
    ordered: bool,
    /// Every value reads `[redacted]`.
    headers: BTreeMap<String, &'static str>,
    description: Option<String>,
    /// Shown only in the answer that made it.
    #[serde(skip_serializing_if = "Option::is_none")]
    secret: Option<String>,
    /// Until when calls are also signed with the secret before this one.
    overlap_ends_at_utc: Option<Utc>,
    created_at_utc: Utc,
}

impl Endpoint {
    pub fn new(
        EndpointDetails { endpoint, failing }: &EndpointDetails,
        secret: Option<&Secret>,
        now: Instant,
    ) -> Self {
        Self {
            id: endpoint.id.to_string(),
            url: endpoint.url.to_string(),
            events: endpoint.events.iter().map(ToString::to_string).collect(),
            enabled: endpoint.is_enabled(),
            disabled_at_utc: endpoint.disabled_at().map(utc),
            disabled_reason: endpoint.disabled_reason().map(view::DisabledReason),
            health: failing.as_ref().into(),
            retry: endpoint.retry.as_ref().map(RetryRule::from),
            ordered: endpoint.ordered,
            headers: endpoint.header_names().iter().map(|name| (name.clone(), REDACTED)).collect(),
            description: endpoint.description.clone(),
            secret: secret.map(|secret| secret.expose().to_owned()),
            overlap_ends_at_utc: endpoint.secrets.overlap_ends_at(now).map(utc),
            created_at_utc: utc(endpoint.created_at),
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct AccountEndpoint {
    #[serde(flatten)]
    account: InAccount,
    #[serde(flatten)]
    endpoint: Endpoint,
}

impl AccountEndpoint {
    pub fn new(account: &AccountId, details: &EndpointDetails, now: Instant) -> Self {
        Self { account: account.into(), endpoint: Endpoint::new(details, None, now) }
    }
}

#[derive(Serialize, ToSchema)]
pub struct EventHead {
    event_id: String,
    event: String,
    occurred_at: Utc,
    /// Only in a test event, where it is true.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    test: Option<bool>,
}

impl From<&events::Event> for EventHead {
    fn from(event: &events::Event) -> Self {
        Self {
            event_id: event.id.to_string(),
            event: event.name.to_string(),
            occurred_at: utc(event.occurred_at),
            test: event.is_test().then_some(true),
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
    /// Null unless it is due and something holds it back.
    held_by: Option<HeldBy>,
    attempt_count: u32,
    last_error: Option<Failure>,
}

impl DeliverySummary {
    fn new(DeliveryDetails { record, status, held_by }: &DeliveryDetails) -> Self {
        let EventDelivery { endpoint, delivery, .. } = record;
        Self {
            endpoint_id: endpoint.to_string(),
            status: view::DeliveryStatus(*status),
            next_attempt_at_utc: delivery.due().filter(|_| *status == DeliveryStatus::Pending).map(utc),
            held_by: held_by.as_ref().map(HeldBy::from),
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

/// An endpoint that subscribes to an event and is older than it, but has not accepted it and is not being sent it.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Miss {
    endpoint_id: String,
    cause: view::MissCause,
    /// Since when the endpoint has been disabled, if it is.
    disabled_at_utc: Option<Utc>,
    /// When the event was published, which is the time that a recovery's `from` and `to` go by.
    published_at_utc: Utc,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Misses {
    /// The endpoints that have missed it. It is absent if there are none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    missed_by: Vec<Miss>,
}

impl Misses {
    fn new(event: &events::Event, misses: &[events::Miss]) -> Self {
        let view = |miss: &events::Miss| Miss {
            endpoint_id: miss.endpoint.to_string(),
            cause: view::MissCause(miss.cause),
            disabled_at_utc: miss.disabled_at.map(utc),
            published_at_utc: utc(event.published_at()),
        };
        Self { missed_by: misses.iter().map(view).collect() }
    }
}

/// An event as lists show it: without its data and its attempts.
#[derive(Serialize, ToSchema)]
pub struct EventSummary {
    #[serde(flatten)]
    head: EventHead,
    deliveries: Vec<DeliverySummary>,
    #[serde(flatten)]
    misses: Misses,
}

impl EventSummary {
    pub fn new(event: &events::Event, deliveries: &[DeliveryDetails], misses: &[events::Miss]) -> Self {
        Self {
            head: event.into(),
            deliveries: deliveries.iter().map(DeliverySummary::new).collect(),
            misses: Misses::new(event, misses),
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct Event {
    #[serde(flatten)]
    envelope: Envelope,
    deliveries: Vec<Delivery>,
    #[serde(flatten)]
    misses: Misses,
}

impl Event {
    /// The event's data must be loaded.
    pub fn new(event: &events::Event, deliveries: &[DeliveryDetails], misses: &[events::Miss]) -> Self {
        let with_attempts = |details: &DeliveryDetails| Delivery {
            summary: DeliverySummary::new(details),
            attempts: details.record.delivery.calls().into_iter().map(Attempt::from).collect(),
        };
        Self {
            envelope: event.into(),
            deliveries: deliveries.iter().map(with_attempts).collect(),
            misses: Misses::new(event, misses),
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct ReplayedEvent {
    #[serde(flatten)]
    pub event: Event,
    /// How many deliveries got a new round of attempts. It is 0 if no enabled endpoint wants the event.
    pub queued: usize,
}
