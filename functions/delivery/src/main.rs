//! The delivery function on Lambda, fed by SQS.

use aws_lambda_events::sqs::{SqsBatchResponse, SqsEvent};
use lambda_runtime::{Error, LambdaEvent, service_fn};
use ringback_core::delivery::wake::LONGEST_DELAY;
use ringback_engine::counters::Counters;
use ringback_engine::worker::Worker;
use ringback_runtime::aws::{self, Aws};
use ringback_runtime::metrics;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    let aws = Aws::start().await?;
    let engine = aws.engine(aws.keyring().await?, LONGEST_DELAY)?;
    let megabytes = usize::try_from(lambda_runtime::Config::from_env().memory)?;
    let worker = Worker::with_memory(engine, megabytes * 1024 * 1024);
    lambda_runtime::run(service_fn(|event| handle(&worker, event))).await
}

async fn handle(worker: &Worker, event: LambdaEvent<SqsEvent>) -> Result<SqsBatchResponse, Error> {
    let records = &event.payload.records;
    let counters = Counters::default();
    let bodies: Vec<_> = records.iter().map(|record| record.body.as_deref().unwrap_or_default()).collect();
    let failed = worker.handle(&bodies, Some(aws::deadline(event.context.deadline())), &counters).await;
    metrics::emit(&counters, worker.engine.now());
    let mut response = SqsBatchResponse::default();
    for id in failed.into_iter().filter_map(|index| records.get(index)?.message_id.as_ref()) {
        response.add_failure(id);
    }
    Ok(response)
}
