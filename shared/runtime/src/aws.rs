//! Starting up on Lambda.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use aws_config::retry::RetryConfig;
use aws_config::timeout::TimeoutConfig;
use aws_config::{BehaviorVersion, SdkConfig};
use aws_sdk_secretsmanager::error::DisplayErrorContext;
use ringback_core::settings::{KeyPair, Settings};
use ringback_engine::{Engine, Keyring, SystemClock, SystemEntropy};
use ringback_outbound::{Outbound, SystemResolver};
use ringback_queue::Sqs;
use ringback_store::{Objects, Store};

use crate::bucket::Bucket;
use crate::logging;

/// Lambda allows 1,024 file descriptors. The rest are for DynamoDB (64), SQS (32), S3 (16) and the process itself.
const DESCRIPTORS_FOR_CALLS: usize = 850;

pub type StartError = Box<dyn std::error::Error + Send + Sync>;

/// By default the SDK waits minutes for a response, which is longer than a lease's margin and the gateway's time-out.
pub fn timeouts() -> TimeoutConfig {
    TimeoutConfig::builder()
        .connect_timeout(Duration::from_secs(2))
        .operation_attempt_timeout(Duration::from_secs(3))
        .operation_timeout(Duration::from_secs(8))
        .build()
}

pub fn retries() -> RetryConfig {
    RetryConfig::standard().with_max_attempts(4).with_initial_backoff(Duration::from_millis(50))
}

/// An invocation's deadline, on the clock that time-outs use.
pub fn deadline(at: SystemTime) -> tokio::time::Instant {
    tokio::time::Instant::now() + at.duration_since(SystemTime::now()).unwrap_or_default()
}

fn required(name: &str) -> Result<String, StartError> {
    std::env::var(name)
        .ok()
        .filter(|value| !value.is_empty())
        .ok_or_else(|| format!("{name} is not set").into())
}

pub struct Aws(SdkConfig);

impl Aws {
    /// Starts logging, and reads the region and credentials from the environment.
    pub async fn start() -> Result<Self, StartError> {
        logging::start().map_err(|bad| bad.to_string())?;
        let loader = aws_config::defaults(BehaviorVersion::v2026_12_14());
        Ok(Self(loader.timeout_config(timeouts()).retry_config(retries()).load().await))
    }

    /// The text of the secret whose ARN is in the variable `name`.
    async fn secret(&self, name: &str) -> Result<String, StartError> {
        let request =
            aws_sdk_secretsmanager::Client::new(&self.0).get_secret_value().secret_id(required(name)?);
        let output = request
            .send()
            .await
            .map_err(|error| format!("{name} could not be read: {}", DisplayErrorContext(error)))?;
        Ok(output.secret_string.unwrap_or_default())
    }

    pub async fn operator_keys(&self) -> Result<KeyPair, StartError> {
        Ok(KeyPair::operator(&self.secret("RINGBACK_OPERATOR_KEY_SECRET").await?)
            .map_err(|bad| bad.to_string())?)
    }

    pub async fn keyring(&self) -> Result<Keyring, StartError> {
        let keys = KeyPair::encryption(&self.secret("RINGBACK_ENCRYPTION_KEY_SECRET").await?);
        Ok(Keyring::new(keys.map_err(|bad| bad.to_string())?))
    }

    pub fn engine(&self, keyring: Keyring, wakes_within: Duration) -> Result<Engine, StartError> {
        let settings = Settings::read(crate::variable).map_err(|bad| bad.to_string())?;
        let bucket = required("RINGBACK_BUCKET").ok().map(|name| {
            Arc::new(Bucket { client: aws_sdk_s3::Client::new(&self.0), name }) as Arc<dyn Objects>
        });
        Ok(Engine {
            store: Store::new(aws_sdk_dynamodb::Client::new(&self.0), &required("RINGBACK_TABLE")?, bucket),
            queue: Arc::new(Sqs::new(aws_sdk_sqs::Client::new(&self.0), required("RINGBACK_QUEUE_URL")?)),
            outbound: Outbound::with_descriptors(
                settings.guard.clone(),
                Arc::new(SystemResolver),
                DESCRIPTORS_FOR_CALLS,
            ),
            clock: Arc::new(SystemClock),
            entropy: Arc::new(SystemEntropy),
            settings: Arc::new(settings),
            keyring: Arc::new(keyring),
            caches: Arc::default(),
            line_locks: Arc::default(),
            tallies: Arc::default(),
            wakes_within,
        })
    }
}
