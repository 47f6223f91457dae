//! What keeps a delivery from being sent although it is due, as a caller is told it.

use super::{CallbackUrl, LimiterId, LimiterSubject};
use crate::accounts::Destination;
use crate::id::{EndpointId, QueueName};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Holder {
    Destination(Destination),
    Outage(Destination),
    /// The queue is paused, or the key is at its limit.
    Queue(QueueName),
    /// An earlier job of the key has not ended.
    QueueOrder(QueueName),
    /// An earlier event for the endpoint has not ended.
    EndpointOrder(EndpointId),
}

impl Holder {
    /// The holder whose limiter has this id, among those that protect the host of `url`.
    pub(crate) fn at_host(id: &LimiterId, url: &CallbackUrl) -> Option<Self> {
        let receiver = Destination::receiver_of(url);
        if LimiterSubject::Outage(receiver.clone()).id() == *id {
            return Some(Self::Outage(receiver));
        }
        let is_limited = |host: &Destination| LimiterSubject::Destination(host.clone()).id() == *id;
        [receiver.without_port(), receiver].into_iter().find(is_limited).map(Self::Destination)
    }
}
