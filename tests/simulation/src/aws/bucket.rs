//! S3, as the store sees it once the SDK has made its own retries.

use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use bytes::Bytes;
use ringback_core::payload::ObjectName;
use ringback_store::{ObjectError, ObjectPage, Objects};
use ringback_test_support::Bucket as Contents;
use tokio::sync::oneshot;

use crate::faults::{Fault, LONGEST_FAULT, MAX_DELAY};
use crate::process::Process;
use crate::world::{Millis, SECOND, World, duration};

/// The SDK's time-out for a whole operation.
const TIMEOUT: Millis = 8 * SECOND;

pub struct Bucket {
    world: Arc<World>,
    pub contents: Arc<Contents>,
    away_until: Mutex<Millis>,
}

fn injected<T>() -> Result<T, ObjectError> {
    Err(ObjectError::Failed("injected".to_owned()))
}

impl Bucket {
    pub fn new(world: Arc<World>) -> Arc<Self> {
        Arc::new(Self { world, contents: Arc::default(), away_until: Mutex::default() })
    }

    fn refuses(&self) -> bool {
        let world = &self.world;
        let mut away_until = self.away_until.lock().unwrap();
        if world.now() >= *away_until && world.injects(Fault::BucketOutage) {
            *away_until = world.now() + world.between(SECOND..=LONGEST_FAULT / 3);
        }
        world.now() < *away_until || world.injects(Fault::BucketError)
    }

    /// Each request runs as its own task, so it takes effect even if its sender dies or has given up.
    async fn serve<T: Send + 'static, F: Future<Output = Result<T, ObjectError>> + Send + 'static>(
        &self,
        what: String,
        request: impl FnOnce(Arc<Contents>) -> F,
    ) -> Result<T, ObjectError> {
        let world = self.world.clone();
        let sender = Process::current();
        let is_refused = self.refuses();
        let is_delayed = world.injects(Fault::BucketRequestDelayed);
        let is_reply_lost = world.injects(Fault::BucketReplyLost);
        if is_refused || is_delayed || is_reply_lost {
            sender.meet_storage_fault();
        }
        let request = request(self.contents.clone());
        let (reply, replied) = oneshot::channel();
        self.world.spawn(async move {
            world.sleep_within(5..=if is_delayed { 2 * MAX_DELAY } else { 40 }).await;
            let outcome = if is_refused { injected() } else { request.await };
            world.log(|| format!("{} {what}: {:?}", sender.name, outcome.as_ref().map(drop)));
            drop(reply.send(if is_reply_lost { injected() } else { outcome }));
        });
        tokio::time::timeout(duration(TIMEOUT), replied).await.map_or_else(|_| injected(), Result::unwrap)
    }
}

#[async_trait]
impl Objects for Bucket {
    async fn put(&self, name: &ObjectName, bytes: Bytes) -> Result<(), ObjectError> {
        let name = name.clone();
        self.world.saw("objects stored", 1);
        self.serve(format!("puts {}", name.0), |contents| async move { contents.put(&name, bytes).await })
            .await
    }

    async fn copy(&self, from: &ObjectName, to: &ObjectName) -> Result<(), ObjectError> {
        let [from, to] = [from, to].map(Clone::clone);
        self.world.saw("objects copied", 1);
        self.serve(format!("copies {} to {}", from.0, to.0), |contents| async move {
            contents.copy(&from, &to).await
        })
        .await
    }

    async fn get(&self, name: &ObjectName) -> Result<Bytes, ObjectError> {
        let name = name.clone();
        self.serve(format!("gets {}", name.0), |contents| async move { contents.get(&name).await }).await
    }

    async fn list(&self, after: &str, limit: usize) -> Result<ObjectPage, ObjectError> {
        let after = after.to_owned();
        let limit = if self.world.injects(Fault::ShortPage) { 1 } else { limit };
        self.serve(
            format!("lists after {after}"),
            |contents| async move { contents.list(&after, limit).await },
        )
        .await
    }

    async fn delete(&self, names: &[ObjectName]) -> Result<(), ObjectError> {
        let mut names = names.to_vec();
        let is_partial = self.world.injects(Fault::ObjectsLeftUndeleted);
        names.truncate(names.len() - usize::from(is_partial));
        self.world.saw("objects deleted", names.len());
        self.serve(format!("deletes {names:?}"), |contents| async move { contents.delete(&names).await })
            .await?;
        if is_partial { injected() } else { Ok(()) }
    }
}
