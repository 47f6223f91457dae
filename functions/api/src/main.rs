//! The API on Lambda, behind an API Gateway HTTP API.

use std::sync::Arc;

use futures::future::try_join;
use lambda_http::Error;
use lambda_http::tower::ServiceExt;
use ringback_api::{App, gateway, router};
use ringback_core::wake::DIRECT_WITHIN;
use ringback_outbound::{Outbound, SystemResolver};
use ringback_runtime::aws::Aws;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    let aws = Aws::start().await?;
    let (keyring, operator_keys) = try_join(aws.keyring(), aws.operator_keys()).await?;
    let engine = aws.engine(keyring, DIRECT_WITHIN)?;
    let outbound = Outbound::new(engine.settings.guard.clone(), Arc::new(SystemResolver));
    let router = router(App::new(engine, outbound, operator_keys), Default::default());
    lambda_http::run(router.map_request(gateway::with_path_as_sent)).await
}
