//! Large payloads in S3.

use std::time::Duration;

use async_trait::async_trait;
use aws_sdk_s3::Client;
use aws_sdk_s3::error::{DisplayErrorContext, ProvideErrorMetadata, SdkError};
use aws_sdk_s3::types::{Delete, ObjectIdentifier};
use bytes::Bytes;
use ringback_core::payload::ObjectName;
use ringback_store::{ObjectError, ObjectPage, Objects};

/// The SDK's time-outs end with the head of a response, so its body needs one of its own.
const BODY_TIMEOUT: Duration = Duration::from_secs(5);

pub struct Bucket {
    pub client: Client,
    pub name: String,
}

fn failed(error: impl std::error::Error) -> ObjectError {
    ObjectError::Failed(DisplayErrorContext(error).to_string())
}

/// S3 says that an object is missing only to a role that may also list the bucket.
fn refused<E: ProvideErrorMetadata + std::error::Error + 'static>(error: SdkError<E>) -> ObjectError {
    match error.code() {
        Some("NoSuchKey") => ObjectError::Missing,
        Some(code) => ObjectError::Failed(format!("{code}: {}", error.message().unwrap_or_default())),
        None => failed(error),
    }
}

#[async_trait]
impl Objects for Bucket {
    async fn put(&self, name: &ObjectName, bytes: Bytes) -> Result<(), ObjectError> {
        let request = self.client.put_object().bucket(&self.name).key(&name.0).body(bytes.into());
        request.send().await.map(drop).map_err(refused)
    }

    async fn copy(&self, from: &ObjectName, to: &ObjectName) -> Result<(), ObjectError> {
        // A name has only characters that need no escaping.
        let source = format!("{}/{}", self.name, from.0);
        let request = self.client.copy_object().bucket(&self.name).key(&to.0).copy_source(source);
        request.send().await.map(drop).map_err(refused)
    }

    async fn get(&self, name: &ObjectName) -> Result<Bytes, ObjectError> {
        let object =
            self.client.get_object().bucket(&self.name).key(&name.0).send().await.map_err(refused)?;
        let body = tokio::time::timeout(BODY_TIMEOUT, object.body.collect()).await.map_err(failed)?;
        Ok(body.map_err(failed)?.into_bytes())
    }

    async fn list(&self, after: &str, limit: usize) -> Result<ObjectPage, ObjectError> {
        let request = self
            .client
            .list_objects_v2()
            .bucket(&self.name)
            .set_start_after((!after.is_empty()).then(|| after.to_owned()))
            .max_keys(limit.try_into().unwrap_or(i32::MAX));
        // Among many deleted objects a page can be empty although more follow, and only its token leads on from there.
        let mut pages = request.into_paginator().send();
        while let Some(page) = pages.try_next().await.map_err(refused)? {
            let names: Vec<_> = page
                .contents()
                .iter()
                .filter_map(|object| Some(ObjectName(object.key()?.to_owned())))
                .collect();
            if !names.is_empty() {
                return Ok(ObjectPage { names, has_more: page.is_truncated() == Some(true) });
            }
        }
        Ok(ObjectPage { names: Vec::new(), has_more: false })
    }

    async fn delete(&self, names: &[ObjectName]) -> Result<(), ObjectError> {
        let objects = names.iter().map(|name| ObjectIdentifier::builder().key(&name.0).build());
        let objects = objects.collect::<Result<_, _>>().map_err(failed)?;
        let delete = Delete::builder().set_objects(Some(objects)).quiet(true).build().map_err(failed)?;
        let output =
            self.client.delete_objects().bucket(&self.name).delete(delete).send().await.map_err(refused)?;
        // The request can be answered 200 with some of its objects left.
        match output.errors() {
            [] => Ok(()),
            errors @ [first, ..] => Err(ObjectError::Failed(format!(
                "{} objects were not deleted: {}",
                errors.len(),
                first.code().unwrap_or_default()
            ))),
        }
    }
}
