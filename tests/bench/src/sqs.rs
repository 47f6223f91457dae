//! A model of SQS, and of how Lambda's mapping receives from it.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use async_trait::async_trait;
use ringback_core::delivery::wake::Wake;
use ringback_core::time::{Instant, SECOND};
use ringback_queue::{Message, Queue, QueueError};
use sha2::{Digest, Sha256};
use tokio::time::sleep;

use super::meter::Meter;

/// Assumed: how long a function waits for SQS.
const QUEUE_TIME: Duration = Duration::from_millis(10);
/// Lambda's SQS mapping shares what is visible between its pollers, each taking at most a batch.
pub const POLLERS: usize = 5;
const BATCH: usize = 10;
/// As in the template.
const VISIBILITY: Duration = Duration::from_secs(420);

#[derive(Default)]
struct State {
    /// By when they become visible, and then in the order they were sent.
    messages: BTreeMap<(tokio::time::Instant, u64), String>,
    sent: u64,
    longest_hand_over: Duration,
}

pub struct Sqs {
    meter: Meter,
    state: Mutex<State>,
}

impl State {
    fn visible(&self) -> usize {
        self.messages.range(..(tokio::time::Instant::now(), u64::MAX)).count()
    }

    fn show_at(&mut self, at: tokio::time::Instant, body: String) {
        self.sent += 1;
        let hash = Sha256::digest(self.sent.to_le_bytes());
        let share = f64::from(u16::from_le_bytes([hash[0], hash[1]])) / f64::from(u16::MAX);
        self.messages.insert((at + self.longest_hand_over.mul_f64(share), self.sent), body);
    }
}

impl Sqs {
    pub fn new(meter: Meter) -> Self {
        Self { meter, state: Mutex::default() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// Has each message come later than its delay, by a time that is evenly distributed from zero to `longest`.
    pub fn hand_over_within(&self, longest: Duration) {
        self.state().longest_hand_over = longest;
    }

    /// One batch for each of up to `pollers`.
    pub fn receive(&self, pollers: usize) -> Vec<Vec<String>> {
        let mut state = self.state();
        let count = state.visible().min(pollers * BATCH);
        let bodies: Vec<_> = (0..count).map(|_| state.messages.pop_first().unwrap().1).collect();
        bodies.chunks(count.div_ceil(pollers.max(1)).max(1)).map(<[_]>::to_vec).collect()
    }

    /// Takes back a message that was received at `received` and not deleted.
    pub fn give_back(&self, body: String, received: tokio::time::Instant) {
        self.state().show_at(received + VISIBILITY, body);
    }
}

#[async_trait]
impl Queue for Sqs {
    async fn send(&self, wakes: Vec<Wake>, now: Instant) -> Result<(), QueueError> {
        self.meter.usage().wakes += wakes.len() as f64;
        let messages = Message::pack(wakes, now);
        self.meter.usage().queue_requests += messages.len().div_ceil(BATCH) as f64;
        sleep(QUEUE_TIME).await;
        for Message { delay_seconds, body, .. } in messages {
            self.state().show_at(tokio::time::Instant::now() + SECOND * delay_seconds as u32, body);
        }
        Ok(())
    }

    async fn depth(&self) -> Result<u64, QueueError> {
        self.meter.usage().queue_requests += 1.0;
        sleep(QUEUE_TIME).await;
        Ok(self.state().visible() as u64)
    }
}
