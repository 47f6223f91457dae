//! Queues: named limits that belong to the work and not to a host, and that hold for each key by itself.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Limit, LimitPatch};
use crate::delivery::{LimiterSubject, QueueLimiter};
use crate::id::{AccountId, Entropy, QueueKey, QueueName, Token};
use crate::stored::{UnknownFields, is_default};
use crate::time::Instant;

pub const MAX_QUEUES: u32 = 1000;

/// One queue from its creation to its deletion. A later queue of the same name has another epoch, and so shares no
/// limiter with it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct QueueId {
    pub name: QueueName,
    pub(crate) epoch: Token,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Queue {
    pub account: AccountId,
    pub id: QueueId,
    pub limit: Limit,
    ordered: bool,
    pub created_at: Instant,
    #[serde(flatten)]
    unknown: UnknownFields,
}

/// Changes to a queue.
pub struct QueuePatch {
    pub limit: LimitPatch,
    /// It must be what the queue already has.
    pub ordered: Option<bool>,
}

/// How many queues an account has. Creating and deleting one change it in the same transaction.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct QueueCount {
    pub account: AccountId,
    pub queues: u32,
    #[serde(flatten)]
    unknown: UnknownFields,
}

impl QueueCount {
    pub fn zero(account: AccountId) -> Self {
        Self { account, ..Self::default() }
    }
}

/// The queue that a job names, and its key there. Jobs with no key share one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct QueueMembership {
    pub name: QueueName,
    #[serde(default, skip_serializing_if = "is_default")]
    pub key: Option<QueueKey>,
    #[serde(flatten)]
    unknown: UnknownFields,
}

impl QueueMembership {
    pub fn new(name: QueueName, key: Option<QueueKey>) -> Self {
        Self { name, key, unknown: UnknownFields::default() }
    }
}

impl Queue {
    /// A queue with no limit.
    pub fn new(
        account: AccountId,
        name: QueueName,
        ordered: bool,
        now: Instant,
        entropy: &dyn Entropy,
    ) -> Self {
        Self {
            account,
            id: QueueId { name, epoch: Token::new(entropy) },
            limit: Limit::default(),
            ordered,
            created_at: now,
            unknown: UnknownFields::default(),
        }
    }

    pub fn is_ordered(&self) -> bool {
        self.ordered
    }

    pub fn limiter(&self, which: QueueLimiter) -> LimiterSubject {
        LimiterSubject::Queue(self.id.clone(), which)
    }

    /// The limit on each key. An ordered key has one call at a time anyway, so its calls need not be counted.
    fn limit_of_a_key(&self) -> Limit {
        Limit::new(self.limit.max_per_second, self.limit.max_concurrent.filter(|_| !self.ordered), false)
    }
}

/// Some of an account's queues, as they were read together. Any other name counts as that of a deleted queue.
#[derive(Default)]
pub struct Queues(BTreeMap<QueueName, Queue>);

impl FromIterator<Queue> for Queues {
    fn from_iter<I: IntoIterator<Item = Queue>>(queues: I) -> Self {
        Self(queues.into_iter().map(|queue| (queue.id.name.clone(), queue)).collect())
    }
}

impl Queues {
    pub fn contains(&self, name: &QueueName) -> bool {
        self.0.contains_key(name)
    }

    /// The queue with this id, unless it has been deleted.
    pub fn get(&self, id: &QueueId) -> Option<&Queue> {
        self.0.get(&id.name).filter(|queue| queue.id == *id)
    }

    /// The limiter that keeps the order of the member's key, if its queue is ordered.
    pub fn order_of(&self, member: &QueueMembership) -> Option<LimiterSubject> {
        let queue = self.0.get(&member.name).filter(|queue| queue.ordered)?;
        Some(queue.limiter(QueueLimiter::Order(member.key.clone())))
    }

    /// The limiter of its queue that the member needs a permit from, if there is one.
    pub fn limiter_of(&self, member: &QueueMembership) -> Option<LimiterSubject> {
        let queue = self.0.get(&member.name)?;
        if queue.limit.paused {
            return Some(queue.limiter(QueueLimiter::Pause));
        }
        let is_limited = queue.limit_of_a_key() != Limit::default();
        is_limited.then(|| queue.limiter(QueueLimiter::Key(member.key.clone())))
    }

    /// What one of a queue's limiters admits. That of a deleted queue admits everything.
    pub fn limit(&self, id: &QueueId, which: &QueueLimiter) -> Limit {
        match (self.get(id), which) {
            (Some(queue), QueueLimiter::Pause) => Limit::new(None, None, queue.limit.paused),
            (Some(queue), QueueLimiter::Key(_)) => queue.limit_of_a_key(),
            (None, _) | (_, QueueLimiter::Order(_) | QueueLimiter::Lines) => Limit::default(),
        }
    }
}
