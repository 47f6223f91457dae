//! SQS, and the side of Lambda's mapping that receives from it.

use std::sync::{Arc, Mutex, MutexGuard};

use async_trait::async_trait;
use serde_json::{Value, json};
use tokio::sync::Notify;

use super::{Backend, Reply};
use crate::faults::{Fault, LONGEST_FAULT};
use crate::history::text;
use crate::process::Process;
use crate::world::{MINUTE, Millis, SECOND, World, sleep};

// As in the template.
const VISIBILITY: Millis = 420 * SECOND;
const MAX_RECEIVES: u32 = 5;
const BATCH: usize = 10;

#[derive(Clone)]
pub struct Message {
    pub body: String,
    receives: u32,
}

#[derive(Default)]
struct State {
    visible: Vec<Message>,
    backlog_until: Millis,
}

pub struct Queue {
    world: Arc<World>,
    state: Mutex<State>,
    arrived: Notify,
}

impl Queue {
    pub fn new(world: Arc<World>) -> Arc<Self> {
        Arc::new(Self { world, state: Mutex::default(), arrived: Notify::new() })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    fn show_after(self: &Arc<Self>, delay: Millis, message: Message) {
        let queue = self.clone();
        self.world.spawn(async move {
            sleep(delay).await;
            queue.state().visible.push(message);
            queue.arrived.notify_one();
        });
    }

    /// Waits for the next batch.
    pub async fn receive(&self) -> Vec<Message> {
        let world = &self.world;
        while self.state().visible.is_empty() {
            self.arrived.notified().await;
        }
        if world.injects(Fault::QueueBacklog) {
            let until = world.now() + world.between(MINUTE..=20 * MINUTE);
            self.state().backlog_until = until;
            while world.now() < until && world.state().injecting_faults {
                sleep(10 * SECOND).await;
            }
            self.state().backlog_until = 0;
        }
        world.sleep_within(0..=20).await;
        let visible = &mut self.state().visible;
        if visible.len() > 1 && world.injects(Fault::MessagesReordered) {
            world.shuffle(visible);
        }
        let count = world.between(1..=visible.len().min(BATCH) as i64) as usize;
        visible.drain(..count).collect()
    }

    /// Takes back a message that was received at `received` and not deleted.
    pub fn give_back(self: &Arc<Self>, mut message: Message, received: Millis) {
        message.receives += 1;
        if message.receives < MAX_RECEIVES {
            self.show_after(received + VISIBILITY - self.world.now(), message);
        }
    }

    fn accept(self: &Arc<Self>, sender: &Process, entry: &Value) {
        let world = &self.world;
        let body = text(&entry["MessageBody"]);
        let delay = entry["DelaySeconds"].as_i64().unwrap_or(0) * SECOND;
        assert!((0..=900 * SECOND).contains(&delay));
        world.log(|| format!("{} enqueues for {delay} ms {body}", sender.name));
        if world.injects(Fault::MessageLost) {
            return;
        }
        for _ in 0..=u8::from(world.injects(Fault::MessageDoubled)) {
            let delay = if delay > 0 && world.injects(Fault::MessageEarly) {
                world.between(0..=delay - 1)
            } else if world.injects(Fault::MessageLate) {
                delay + world.between(SECOND..=LONGEST_FAULT)
            } else {
                delay + world.between(0..=20)
            };
            self.show_after(delay, Message { body: body.to_owned(), receives: 0 });
        }
    }

    fn send_batch(self: &Arc<Self>, sender: &Process, request: &Value) -> Value {
        let entries = request["Entries"].as_array().unwrap();
        assert!((1..=BATCH).contains(&entries.len()));
        let mut sent = Vec::new();
        let mut failed = Vec::new();
        for entry in entries {
            if self.world.injects(Fault::BatchEntryFailed) {
                failed.push(json!({"Id": entry["Id"], "SenderFault": false, "Code": "InternalError"}));
            } else {
                self.accept(sender, entry);
                sent.push(json!({"Id": entry["Id"], "MessageId": "-", "MD5OfMessageBody": "-"}));
            }
        }
        json!({"Successful": sent, "Failed": failed})
    }
}

#[async_trait]
impl Backend for Queue {
    async fn serve(self: Arc<Self>, sender: &Process, operation: &str, request: Value) -> Reply {
        if self.world.injects(Fault::QueueError) {
            return Reply::error(500, "InternalError");
        }
        let answer = match operation {
            "SendMessageBatch" => self.send_batch(sender, &request),
            "GetQueueAttributes" => {
                let state = self.state();
                let count =
                    state.visible.len() + if self.world.now() < state.backlog_until { 5000 } else { 0 };
                json!({"Attributes": {"ApproximateNumberOfMessages": count.to_string()}})
            }
            _ => panic!("{operation} is not simulated"),
        };
        if self.world.injects(Fault::QueueReplyLost) {
            sender.meet_storage_fault();
            return Reply::lost(&self.world);
        }
        Reply::ok(&answer)
    }
}
