//! Which endpoints have missed an event, and why. A recovery sends exactly these.

use super::{DeliveryDetails, DeliveryStatus, Endpoint, Event};
use crate::accounts::Account;
use crate::id::EndpointId;
use crate::time::Instant;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MissCause {
    /// Its delivery used up its attempts.
    Failed,
    /// The endpoint was disabled while the delivery waited.
    Cancelled,
    /// The endpoint has been disabled since before the event was published.
    Disabled,
    /// The event has no delivery to it. The endpoint was disabled for a time that is over, or did not subscribe yet.
    NotSent,
}

impl MissCause {
    /// Why `endpoint` lacks `event`, given the status of its delivery. `None` if it has accepted it or it is on its way.
    pub fn of(event: &Event, endpoint: &Endpoint, delivery: Option<DeliveryStatus>) -> Option<Self> {
        // 0.1.0 did not record when it disabled an endpoint.
        let was_disabled =
            !endpoint.is_enabled() && endpoint.disabled_at().is_none_or(|at| at <= event.published_at());
        match delivery {
            Some(DeliveryStatus::Pending | DeliveryStatus::Delivering | DeliveryStatus::Delivered) => None,
            Some(DeliveryStatus::Failed) => Some(Self::Failed),
            Some(DeliveryStatus::Cancelled) => Some(Self::Cancelled),
            None if was_disabled => Some(Self::Disabled),
            None => Some(Self::NotSent),
        }
    }
}

/// An endpoint that subscribes to an event and is older than it, but has not accepted it and is not being sent it.
pub struct Miss {
    pub endpoint: EndpointId,
    pub cause: MissCause,
    /// Since when the endpoint has been disabled, if it is.
    pub disabled_at: Option<Instant>,
}

impl Miss {
    pub fn all(event: &Event, deliveries: &[DeliveryDetails], account: &Account) -> Vec<Self> {
        let miss = |endpoint: &Endpoint| {
            let delivery = deliveries.iter().find(|delivery| delivery.record.endpoint == endpoint.id);
            let cause = MissCause::of(event, endpoint, delivery.map(|delivery| delivery.status))?;
            Some(Self { endpoint: endpoint.id.clone(), cause, disabled_at: endpoint.disabled_at() })
        };
        let expects = |endpoint: &&Endpoint| {
            endpoint.created_at <= event.published_at() && endpoint.subscribes_to(event)
        };
        account.endpoints.values().filter(expects).filter_map(miss).collect()
    }
}
