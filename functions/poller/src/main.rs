//! The poller on Lambda, invoked each minute by EventBridge.

use std::time::Duration;

use lambda_runtime::{Error, LambdaEvent, service_fn};
use ringback_core::delivery::wake::DIRECT_WITHIN;
use ringback_engine::counters::Counters;
use ringback_engine::tick::Tick;
use ringback_engine::{Engine, Keyring};
use ringback_runtime::aws::{self, Aws};
use ringback_runtime::metrics;
use serde_json::Value;

/// How long before the deadline the tick stops, so that the step under way can finish and the watermarks be saved.
const WIND_DOWN: Duration = Duration::from_secs(15);

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    // The poller opens nothing that is encrypted, so it is given no key.
    let engine = Aws::start().await?.engine(Keyring::default(), DIRECT_WITHIN)?;
    lambda_runtime::run(service_fn(|event| tick(&engine, event))).await
}

async fn tick(engine: &Engine, event: LambdaEvent<Value>) -> Result<(), Error> {
    let stop_at = aws::deadline(event.context.deadline()).checked_sub(WIND_DOWN);
    let counters = Counters::default();
    let outcome = Tick { engine, stop_at, counters: &counters }.run().await;
    metrics::emit(&counters, engine.now());
    Ok(outcome.inspect_err(|error| tracing::error!(%error, "a tick failed"))?)
}
