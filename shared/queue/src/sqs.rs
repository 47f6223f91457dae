//! The queue on AWS.

use async_trait::async_trait;
use aws_sdk_sqs::Client;
use aws_sdk_sqs::error::DisplayErrorContext;
use aws_sdk_sqs::types::{QueueAttributeName, SendMessageBatchRequestEntry};
use futures::future::join_all;
use ringback_core::delivery::wake::Wake;
use ringback_core::time::Instant;
use tokio::sync::Semaphore;

use crate::{Message, Queue, QueueError};

const MESSAGES_IN_A_BATCH: usize = 10;
/// Shared by all senders, because a batch's 500 calls may all need a retry at once, and each request holds a connection.
const MAX_REQUESTS: usize = 32;
const TRIES: usize = 3;

pub struct Sqs {
    client: Client,
    url: String,
    requests: Semaphore,
}

fn failed(error: impl std::error::Error) -> QueueError {
    QueueError(DisplayErrorContext(error).to_string())
}

impl Sqs {
    pub fn new(client: Client, url: String) -> Self {
        Self { client, url, requests: Semaphore::new(MAX_REQUESTS) }
    }

    /// A batch can be answered 200 with some of its entries failed, so those are sent again.
    async fn send_batch(&self, messages: &[Message]) -> Result<(), QueueError> {
        let _room = self.requests.acquire().await;
        let entry = |(index, message): (usize, &Message)| {
            SendMessageBatchRequestEntry::builder()
                .id(index.to_string())
                .message_body(&message.body)
                .delay_seconds(message.delay_seconds)
                // On a standard queue this turns on fair queuing, and nothing else.
                .message_group_id(message.account.as_str())
                .build()
        };
        let mut entries =
            messages.iter().enumerate().map(entry).collect::<Result<Vec<_>, _>>().map_err(failed)?;
        let mut code = String::new();
        for _ in 0..TRIES {
            let request =
                self.client.send_message_batch().queue_url(&self.url).set_entries(Some(entries.clone()));
            let output = Box::pin(request.send()).await.map_err(failed)?;
            let Some(first) = output.failed().first() else { return Ok(()) };
            first.code().clone_into(&mut code);
            entries.retain(|entry| output.failed().iter().any(|failure| failure.id() == entry.id()));
        }
        Err(QueueError(format!("{} messages were refused with {code}", entries.len())))
    }
}

#[async_trait]
impl Queue for Sqs {
    async fn send(&self, wakes: Vec<Wake>, now: Instant) -> Result<(), QueueError> {
        let messages = Message::pack(wakes, now);
        let batches = messages.chunks(MESSAGES_IN_A_BATCH).map(|batch| self.send_batch(batch));
        join_all(batches).await.into_iter().collect()
    }

    async fn depth(&self) -> Result<u64, QueueError> {
        let name = QueueAttributeName::ApproximateNumberOfMessages;
        let request = self.client.get_queue_attributes().queue_url(&self.url).attribute_names(name.clone());
        let output = request.send().await.map_err(failed)?;
        let count = output.attributes().and_then(|attributes| attributes.get(&name)?.parse().ok());
        count.ok_or_else(|| QueueError("its length was not given".to_owned()))
    }
}
