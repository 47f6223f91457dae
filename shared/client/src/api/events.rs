//! Events, and their deliveries to endpoints.

use std::ops::Deref;

use http::Method;
use serde::{Deserialize, Serialize};

use crate::fields::{Fields, setters};
use crate::values::words;
use crate::{Attempt, Client, Failure, HeldBy, List, Payload, Result, Timestamp};

#[derive(Clone, Copy, Debug)]
pub struct Events<'a>(pub(crate) &'a Client);

impl Events<'_> {
    /// Stores the event for every enabled endpoint that wants it. It does not wait for them.
    pub async fn publish(self, event: &NewEvent) -> Result<Envelope> {
        self.0.request(Method::POST, &["events"]).fields(&event.0).with_idempotency_key().send().await
    }

    pub async fn get(self, id: &str) -> Result<Event> {
        self.0.request(Method::GET, &["events", id]).send().await
    }

    /// Newest first.
    pub fn list(self, filter: &EventFilter) -> List<EventSummary> {
        List::new(self.0.request(Method::GET, &["events"]).fields(&filter.0))
    }

    /// Starts a fresh round of attempts, to one endpoint or to all that want the event. Sent once.
    pub async fn replay(self, id: &str, replay: &EventReplay) -> Result<Event> {
        let request = self.0.request(Method::POST, &["events", id, "replay"]);
        request.fields(&replay.0).without_retries().send().await
    }
}

/// Where to replay an event. By default, to every endpoint that wants it.
#[derive(Clone, Debug, Default)]
pub struct EventReplay(Fields);

impl EventReplay {
    setters! {
        endpoint_id(id: impl Into<String>) "endpointId" = id.into();
    }
}

#[derive(Clone, Debug)]
pub struct NewEvent(Fields);

impl NewEvent {
    /// `name` is dotted words, and `data` a JSON object.
    pub fn new(name: impl Into<String>, data: Payload) -> Self {
        Self(Fields::one("event", name.into()).with("data", data))
    }

    setters! {
        /// Default now.
        occurred_at(instant: impl Into<Timestamp>) "occurred_at" = instant.into();
    }
}

/// Which events to list. By default all.
#[derive(Clone, Debug, Default)]
pub struct EventFilter(Fields);

impl EventFilter {
    setters! {
        event(name: impl Into<String>) "event" = name.into();
        /// That occurred at this instant or later.
        from(instant: impl Into<Timestamp>) "from" = instant.into();
        /// That occurred before this instant.
        to(instant: impl Into<Timestamp>) "to" = instant.into();
        /// With a delivery to this endpoint.
        endpoint_id(id: impl Into<String>) "endpointId" = id.into();
        /// With a delivery in this state.
        status(status: DeliveryStatus) "status" = status;
    }
}

/// What an endpoint receives: a receiver can deserialize a call's body into it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Envelope {
    pub event_id: String,
    pub event: String,
    pub occurred_at: Timestamp,
    pub data: Payload,
    /// Whether it was sent as a test of an endpoint, so that nothing has really happened.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub test: bool,
}

/// An event, and how its deliveries went.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    pub event_id: String,
    pub event: String,
    pub occurred_at: Timestamp,
    pub data: Payload,
    /// Whether it was sent as a test of an endpoint, so that nothing has really happened.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub test: bool,
    pub deliveries: Vec<Delivery>,
    #[serde(rename = "missedBy", default, skip_serializing_if = "Vec::is_empty")]
    pub missed_by: Vec<Miss>,
}

/// An event as lists show it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EventSummary {
    pub event_id: String,
    pub event: String,
    pub occurred_at: Timestamp,
    /// Whether it was sent as a test of an endpoint, so that nothing has really happened.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub test: bool,
    pub deliveries: Vec<DeliverySummary>,
    #[serde(rename = "missedBy", default, skip_serializing_if = "Vec::is_empty")]
    pub missed_by: Vec<Miss>,
}

words!(MissCause { Failed = "failed", Cancelled = "cancelled", Disabled = "disabled", NotSent = "not_sent", });

/// An endpoint that subscribes to an event, but has not accepted it and is not being sent it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Miss {
    pub endpoint_id: String,
    pub cause: MissCause,
    /// Since when the endpoint has been disabled, if it is.
    pub disabled_at_utc: Option<Timestamp>,
    /// When the event was published, which is the time that a recovery goes by.
    pub published_at_utc: Timestamp,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct DeliverySummary {
    pub endpoint_id: String,
    pub status: DeliveryStatus,
    pub next_attempt_at_utc: Option<Timestamp>,
    pub held_by: Option<HeldBy>,
    pub attempt_count: u32,
    pub last_error: Option<Failure>,
}

/// A delivery with its attempts. The fields of its summary read as its own.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Delivery {
    #[serde(flatten)]
    pub summary: DeliverySummary,
    pub attempts: Vec<Attempt>,
}

impl Deref for Delivery {
    type Target = DeliverySummary;

    fn deref(&self) -> &DeliverySummary {
        &self.summary
    }
}

words!(DeliveryStatus {
    Pending = "pending",
    Delivering = "delivering",
    Delivered = "delivered",
    Failed = "failed",
    Cancelled = "cancelled",
});
