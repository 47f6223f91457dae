//! A model of S3, which counts what it would bill.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use ringback_core::payload::ObjectName;
use ringback_store::{ObjectError, ObjectPage, Objects};
use ringback_test_support::Bucket;
use tokio::time::sleep;

use super::meter::Meter;

/// Assumed: how long a function waits for S3.
const READ_TIME: Duration = Duration::from_millis(25);
const WRITE_TIME: Duration = Duration::from_millis(40);

pub struct S3 {
    pub bucket: Arc<Bucket>,
    pub meter: Meter,
}

impl S3 {
    /// A listing costs as much as a write.
    async fn count_write(&self) {
        self.meter.usage().object_writes += 1.0;
        sleep(WRITE_TIME).await;
    }
}

#[async_trait]
impl Objects for S3 {
    async fn put(&self, name: &ObjectName, bytes: Bytes) -> Result<(), ObjectError> {
        self.count_write().await;
        self.bucket.put(name, bytes).await
    }

    async fn copy(&self, from: &ObjectName, to: &ObjectName) -> Result<(), ObjectError> {
        self.count_write().await;
        self.bucket.copy(from, to).await
    }

    async fn get(&self, name: &ObjectName) -> Result<Bytes, ObjectError> {
        self.meter.usage().object_reads += 1.0;
        sleep(READ_TIME).await;
        self.bucket.get(name).await
    }

    async fn list(&self, after: &str, limit: usize) -> Result<ObjectPage, ObjectError> {
        self.count_write().await;
        self.bucket.list(after, limit).await
    }

    /// Deleting is free.
    async fn delete(&self, names: &[ObjectName]) -> Result<(), ObjectError> {
        sleep(WRITE_TIME).await;
        self.bucket.delete(names).await
    }
}
