//! What a limiter is for, and the id that follows from that.

use serde::{Deserialize, Serialize};

use crate::accounts::Destination;
use crate::delivery::{CallbackUrl, ReceiverId};
use crate::id::digest;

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

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LimiterSubject {
    /// The limit that an account has set on a destination.
    Destination(Destination),
    /// The outages of one receiver, which is a host with a port.
    Outage(Destination),
}

impl LimiterSubject {
    pub fn destination(&self) -> &Destination {
        match self {
            Self::Destination(destination) | Self::Outage(destination) => destination,
        }
    }

    /// The text that is hashed is part of the stored format.
    pub fn id(&self) -> LimiterId {
        LimiterId(digest::<12>(match self {
            Self::Destination(destination) => destination.to_string(),
            Self::Outage(receiver) => format!("outage {receiver}"),
        }))
    }

    /// What the limiter's own wake-ups are grouped by.
    pub fn receiver_id(&self) -> ReceiverId {
        match self {
            Self::Destination(_) => ReceiverId(self.id().0),
            Self::Outage(_) => ReceiverId(format!("{OUTAGE_PREFIX}{}", self.id().0)),
        }
    }

    /// The subject with this id, among those that can hold a call to `url`.
    pub fn with_id(id: &LimiterId, url: &CallbackUrl) -> Option<Self> {
        let receiver = Destination::receiver_of(url);
        [
            Self::Destination(receiver.without_port()),
            Self::Destination(receiver.clone()),
            Self::Outage(receiver),
        ]
        .into_iter()
        .find(|subject| subject.id() == *id)
    }
}
