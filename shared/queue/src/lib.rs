//! The queue of wake-ups. Any of them may be lost, repeated, early or late, and the only harm is lateness.

mod message;
mod sqs;

use async_trait::async_trait;
use ringback_core::delivery::wake::Wake;
use ringback_core::time::Instant;

pub use message::{Message, WAKES_IN_A_MESSAGE, unpack};
pub use sqs::Sqs;

#[derive(Debug, thiserror::Error)]
#[error("the queue failed: {0}")]
pub struct QueueError(pub String);

#[async_trait]
pub trait Queue: Send + Sync {
    /// Sends each wake-up so that it arrives at its due time, or less than a second before. After an error, some may have been sent.
    async fn send(&self, wakes: Vec<Wake>, now: Instant) -> Result<(), QueueError>;

    /// Roughly how many messages are due and waiting for a worker, apart from those that [`Queue::holds`] knows of.
    async fn depth(&self) -> Result<u64, QueueError>;

    /// Whether the wake-up is known to be waiting for a worker, or to be with one. SQS cannot tell.
    fn holds(&self, _wake: &Wake) -> bool {
        false
    }
}
