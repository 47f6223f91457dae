//! Simulated DynamoDB and SQS, behind the AWS SDK's HTTP client, and S3.

mod bucket;
mod index;
mod queue;
mod table;

use std::sync::Arc;

use async_trait::async_trait;
use aws_sdk_dynamodb::config::retry::{RetryPartition, TokenBucket};
use aws_sdk_dynamodb::config::{BehaviorVersion, Region, StalledStreamProtectionConfig};
use aws_smithy_runtime_api::client::http::{
    HttpConnector, HttpConnectorFuture, SharedHttpConnector, http_client_fn,
};
use aws_smithy_runtime_api::client::orchestrator::{HttpRequest, HttpResponse};
use aws_smithy_runtime_api::client::result::ConnectorError;
use ringback_runtime::aws::{retries, timeouts};
use serde_json::{Value, json};
use tokio::sync::oneshot;

pub use bucket::Bucket;
pub use queue::Queue;
pub use table::{Table, Work};

use crate::process::Process;
use crate::world::World;

pub enum Reply {
    Http(u16, Vec<u8>),
    /// The connection breaks.
    Reset,
    /// Nothing comes back, ever.
    Silence,
}

impl Reply {
    fn ok(body: &Value) -> Self {
        Self::Http(200, body.to_string().into())
    }

    fn error(status: u16, code: &str) -> Self {
        Self::Http(status, json!({"__type": code, "message": "injected"}).to_string().into())
    }

    /// What the sender gets in place of the reply to a request that was carried out.
    fn lost(world: &World) -> Self {
        match world.between(0..=2) {
            0 => Self::Reset,
            1 => Self::Silence,
            _ => Self::error(500, "InternalServerError"),
        }
    }
}

#[async_trait]
trait Backend: Send + Sync {
    async fn serve(self: Arc<Self>, sender: &Process, operation: &str, request: Value) -> Reply;
}

struct Network(Arc<World>, Arc<dyn Backend>);

impl std::fmt::Debug for Network {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Network")
    }
}

impl HttpConnector for Network {
    /// Each request runs as its own task, so it takes effect even if its sender dies.
    fn call(&self, request: HttpRequest) -> HttpConnectorFuture {
        let world = self.0.clone();
        let backend = self.1.clone();
        let sender = Process::current();
        let (reply, replied) = oneshot::channel();
        self.0.spawn(async move {
            let operation = request.headers().get("x-amz-target").unwrap().rsplit('.').next().unwrap();
            let body = serde_json::from_slice(request.body().bytes().unwrap()).unwrap();
            world.sleep_within(1..=10).await;
            let answer = backend.serve(&sender, operation, body).await;
            world.sleep_within(1..=10).await;
            drop(reply.send(answer));
        });
        HttpConnectorFuture::new(async {
            match replied.await {
                Ok(Reply::Http(status, body)) => {
                    Ok(HttpResponse::new(status.try_into().unwrap(), body.into()))
                }
                Ok(Reply::Silence) => std::future::pending().await,
                Ok(Reply::Reset) | Err(_) => Err(ConnectorError::io("the connection was reset".into())),
            }
        })
    }
}

/// Each client has retry tokens of its own, as each instance of a function has. A seed has too little traffic to use up
/// the SDK's 500, so some clients have only a few.
fn own_retry_allowance(world: &World) -> RetryPartition {
    RetryPartition::custom("simulation").token_bucket(TokenBucket::new(world.pick(&[500, 500, 15]))).build()
}

pub fn table_client(world: &Arc<World>, table: Arc<Table>) -> aws_sdk_dynamodb::Client {
    let config = ringback_embedded::sdk_config(SharedHttpConnector::new(Network(world.clone(), table)))
        .retry_config(retries())
        .retry_partition(own_retry_allowance(world))
        .timeout_config(timeouts());
    aws_sdk_dynamodb::Client::from_conf(config.build())
}

pub fn queue_client(world: &Arc<World>, queue: Arc<Queue>) -> aws_sdk_sqs::Client {
    let connector = SharedHttpConnector::new(Network(world.clone(), queue));
    let config = aws_sdk_sqs::Config::builder()
        .behavior_version(BehaviorVersion::v2026_12_14())
        .region(Region::from_static("local"))
        .endpoint_url("http://queue.invalid")
        .http_client(http_client_fn(move |_, _| connector.clone()))
        .allow_no_auth()
        .stalled_stream_protection(StalledStreamProtectionConfig::disabled())
        .retry_config(retries())
        .retry_partition(own_retry_allowance(world))
        .timeout_config(timeouts());
    aws_sdk_sqs::Client::from_conf(config.build())
}
