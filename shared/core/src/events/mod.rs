//! Events, the endpoints that they are delivered to, and the thresholds that publish alerts.

mod amount;
mod endpoint;
mod event_delivery;
mod health;
mod name;
mod threshold;

use serde::{Deserialize, Serialize};

pub use amount::Amount;
pub use endpoint::{DisabledReason, Endpoint, EndpointField, EndpointPatch, EndpointSpec};
pub use event_delivery::{DeliveryDetails, DeliveryStatus, EventDelivery, RecoveryFilter};
pub use health::{EndpointDetails, EndpointHealth, EndpointState, Failing, HealthChange, HealthSign};
pub use name::{EventName, EventPattern};
pub use threshold::{Currency, MAX_REPORT_LEAD, Reading, Report, Subject, Threshold};

use crate::id::{AccountId, EndpointId, EventId};
use crate::payload::Payload;
use crate::stored::UnknownFields;
use crate::time::{Instant, PreciseInstant, RETENTION};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub id: EventId,
    pub account: AccountId,
    pub name: EventName,
    pub occurred_at: PreciseInstant,
    /// The store keeps it outside the record's JSON.
    #[serde(skip)]
    pub data: Payload,
    /// A test event goes to this endpoint, whatever its patterns, and to no other.
    pub only_for: Option<EndpointId>,
    #[serde(flatten)]
    unknown: UnknownFields,
}

impl Event {
    pub fn retained_until(&self) -> Instant {
        self.id.created_at() + RETENTION
    }
}

/// An event that has not been published yet.
#[derive(Clone, Debug)]
pub struct EventSpec {
    pub name: EventName,
    /// A JSON object, as it is to be sent.
    pub data: String,
    /// `None` means when it is published.
    pub occurred_at: Option<PreciseInstant>,
    pub only_for: Option<EndpointId>,
}

impl EventSpec {
    pub fn into_event(self, id: EventId, account: AccountId, now: PreciseInstant) -> Event {
        Event {
            id,
            account,
            name: self.name,
            occurred_at: self.occurred_at.unwrap_or(now),
            data: Payload::Loaded(self.data),
            only_for: self.only_for,
            unknown: UnknownFields::default(),
        }
    }
}

/// Which events to list.
pub struct EventFilter {
    pub name: Option<EventName>,
    pub from: Option<PreciseInstant>,
    pub to: Option<PreciseInstant>,
    /// Where both this and `status` are set, one and the same delivery must match them.
    pub endpoint: Option<EndpointId>,
    pub status: Option<DeliveryStatus>,
}
