//! What a limiter is for, and the id that follows from that.

use serde::{Deserialize, Serialize};

use crate::accounts::{Destination, QueueId};
use crate::delivery::ReceiverId;
use crate::id::{EndpointId, QueueKey, Token, digest};

const OUTAGE_PREFIX: &str = "outage-";

impl ReceiverId {
    /// Whether its wake-ups are those of an outage, all of whose work is late on purpose.
    pub fn is_of_outage(&self) -> bool {
        self.0.starts_with(OUTAGE_PREFIX)
    }
}

/// A digest of a limiter's subject, which names it in keys and messages.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LimiterId(pub String);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum LimiterSubject {
    /// The outages of one receiver, which is a host with a port.
    Outage(Destination),
    Queue(QueueId, QueueLimiter),
    /// The order of the events for an endpoint, while it has this epoch.
    EndpointOrder(EndpointId, Token),
    /// The limit that an account has set on a destination. It is stored as plain text, as 0.1.0 reads it.
    #[serde(untagged)]
    Destination(Destination),
}

/// The limiters that a queue can have. Each exists only once it has been needed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum QueueLimiter {
    /// Holds the jobs of all keys while the queue is paused.
    Pause,
    /// The rate and the concurrency of one key.
    Key(Option<QueueKey>),
    /// The order of one key.
    Order(Option<QueueKey>),
    /// Its backlog lists every job that waits in the line of any key. So they can be counted, and can be let go when
    /// the queue is deleted, which is the only time that this limiter is woken.
    Lines,
}

impl LimiterSubject {
    /// The host that it protects, if it protects one.
    pub fn destination(&self) -> Option<&Destination> {
        match self {
            Self::Destination(destination) | Self::Outage(destination) => Some(destination),
            Self::Queue(..) | Self::EndpointOrder(..) => None,
        }
    }

    pub fn queue(&self) -> Option<&QueueId> {
        if let Self::Queue(id, _) = self { Some(id) } else { None }
    }

    /// Whether it gives one delivery at a time its turn, in place of giving permits.
    pub fn keeps_order(&self) -> bool {
        matches!(self, Self::Queue(_, QueueLimiter::Order(_)) | Self::EndpointOrder(..))
    }

    /// Whether deliveries wait for it in a line, as opposed to only in the due index.
    pub fn has_line(&self) -> bool {
        self.keeps_order() || matches!(self, Self::Queue(_, QueueLimiter::Key(_)))
    }

    /// The text that is hashed is part of the stored format.
    pub fn id(&self) -> LimiterId {
        let text = |key: &Option<QueueKey>| key.as_ref().map(QueueKey::to_string).unwrap_or_default();
        LimiterId(digest::<12>(match self {
            Self::Destination(destination) => destination.to_string(),
            Self::Outage(receiver) => format!("outage {receiver}"),
            Self::EndpointOrder(id, epoch) => format!("endpoint {id} {}", epoch.0),
            Self::Queue(QueueId { name, epoch }, which) => {
                let which = match which {
                    QueueLimiter::Pause => "pause".to_owned(),
                    QueueLimiter::Key(key) => format!("key {}", text(key)),
                    QueueLimiter::Order(key) => format!("order {}", text(key)),
                    QueueLimiter::Lines => "lines".to_owned(),
                };
                format!("queue {name} {} {which}", epoch.0)
            }
        }))
    }

    /// The limiter under which the due index lists the deliveries that wait for this one.
    pub fn backlog_id(&self) -> LimiterId {
        match self {
            Self::Queue(id, QueueLimiter::Key(_) | QueueLimiter::Order(_)) => {
                Self::Queue(id.clone(), QueueLimiter::Lines).id()
            }
            _ => self.id(),
        }
    }

    /// What the limiter's own wake-ups are grouped by.
    pub fn receiver_id(&self) -> ReceiverId {
        let prefix = if matches!(self, Self::Outage(_)) { OUTAGE_PREFIX } else { "" };
        ReceiverId(format!("{prefix}{}", self.id().0))
    }
}
