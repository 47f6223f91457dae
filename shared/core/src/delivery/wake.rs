//! Wake-ups, which tell a worker to look at a record at a given time.
//!
//! They carry no user data, and losing one only makes something late.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{LimiterId, ReceiverId};
use crate::id::{AccountId, EndpointId, EventId, JobId};
use crate::stored::Format;
use crate::time::Instant;

/// How far ahead each tick looks. Ticks are a minute apart, and may each be a minute late.
pub const LOOK_AHEAD: Duration = Duration::from_secs(120);
/// What is due sooner than this is enqueued by its writer, as the poller may have looked past it already.
/// The extra minute allows for a lagging index and for clocks that disagree.
pub const DIRECT_WITHIN: Duration = Duration::from_secs(180);
/// The longest delay that SQS takes.
pub const LONGEST_DELAY: Duration = Duration::from_secs(900);

/// The record that a wake-up is for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Target {
    Job(JobId),
    #[serde(rename = "dispatch")]
    EventDelivery(EventId, EndpointId),
    #[serde(rename = "gate")]
    Limiter(LimiterId),
}

impl Target {
    /// The oldest format that knows this kind of target.
    pub fn format(&self) -> Format {
        match self {
            Self::Job(_) | Self::EventDelivery(..) | Self::Limiter(_) => Format::FIRST,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wake {
    pub account: AccountId,
    pub receiver: ReceiverId,
    pub target: Target,
    /// The due time that it was sent for, or when its delivery was let out of a backlog.
    pub due: Instant,
    /// How often it came early and was sent again.
    pub hops: u8,
}

impl Wake {
    /// The wake-up to send again when this one came before `due`. There is none if this one was for an earlier
    /// time, because whoever moved that sent a new one. There is also none after ten hops: the poller rescues it then.
    pub fn again(&self, due: Instant) -> Option<Self> {
        (self.due >= due && self.hops < 10).then(|| Self { due, hops: self.hops + 1, ..self.clone() })
    }
}
