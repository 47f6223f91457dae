//! DynamoDB inside the process: dynoxide on a thread of its own, reached by the AWS SDK with no socket.

mod database;
mod direct;
mod disk;
mod health;
pub mod snapshot;
#[cfg(test)]
mod tests;
mod threads;
mod transport;

use std::path::Path;
use std::sync::{Arc, mpsc};

use aws_sdk_dynamodb::config::retry::RetryConfig;
use aws_sdk_dynamodb::config::{BehaviorVersion, Region, StalledStreamProtectionConfig};
use aws_sdk_dynamodb::{Client, Config};
use aws_smithy_runtime_api::client::http::{SharedHttpConnector, http_client_fn};
use ringback_core::time::Instant;
use ringback_store::{Objects, Store};
use tokio::sync::{Mutex, oneshot};

pub use database::{Database, OpenError, TABLE};
pub use health::Health;
use threads::Work;

#[derive(Clone, Debug)]
pub struct Embedded {
    work: mpsc::Sender<Work>,
    database: Arc<Database>,
    /// How many writes are known to be on disk.
    synced: Arc<Mutex<u64>>,
}

/// SDK settings for a client whose requests go to `connector` and never leave the process.
pub fn sdk_config(connector: SharedHttpConnector) -> aws_sdk_dynamodb::config::Builder {
    Config::builder()
        .behavior_version(BehaviorVersion::v2026_12_14())
        .region(Region::from_static("local"))
        .endpoint_url("http://embedded.invalid")
        .http_client(http_client_fn(move |_, _| connector.clone()))
        .allow_no_auth()
        .retry_config(RetryConfig::disabled())
        .stalled_stream_protection(StalledStreamProtectionConfig::disabled())
}

impl Embedded {
    /// Opens or makes the database file, and starts its threads.
    pub fn open(path: &Path) -> Result<Self, OpenError> {
        let database = Arc::new(Database::open(path)?);
        Ok(Self { work: threads::start(&database)?, database, synced: Arc::default() })
    }

    /// Returns a cheap factory of stores. Each store limits its own concurrent requests, so one cannot delay
    /// another.
    pub fn stores(&self, objects: Arc<dyn Objects>) -> impl Fn() -> Store + use<> {
        let client = Client::from_conf(sdk_config(SharedHttpConnector::new(self.clone())).build());
        move || Store::new(client.clone(), TABLE, Some(objects.clone())).with_grouped_writes()
    }

    /// Hands work to the database's thread, and waits for its answer.
    async fn ask<T>(&self, work: impl FnOnce(oneshot::Sender<T>) -> Work) -> std::io::Result<T> {
        let (answer, answered) = oneshot::channel();
        let _ = self.work.send(work(answer));
        answered.await.map_err(|_| std::io::Error::other("the storage thread has stopped"))
    }

    /// Returns once every write so far is on disk. Callers that wait together share one sync.
    pub async fn sync(&self) -> std::io::Result<()> {
        let needed = self.database.writes();
        let mut synced = self.synced.lock().await;
        if *synced < needed {
            let database = self.database.clone();
            let covered = self.database.writes();
            tokio::task::spawn_blocking(move || database.sync()).await??;
            *synced = covered;
        }
        Ok(())
    }

    pub fn health(&self) -> &Health {
        &self.database.health
    }

    /// Deletes what has passed its TTL by `now`, a page at a time, so that requests go on meanwhile.
    pub async fn sweep(&self, now: Instant) -> std::io::Result<usize> {
        let mut deleted = 0;
        let mut next = Some(0);
        while let Some(after) = next {
            let step = |answer| Work::Sweep { after, now: now.seconds(), answer };
            let page = self.ask(step).await?.map_err(std::io::Error::other)?;
            deleted += page.deleted;
            next = page.last;
        }
        Ok(deleted)
    }
}
