//! The API on Lambda, behind an API Gateway HTTP API.

use axum::middleware::map_response;
use futures::future::try_join;
use lambda_http::Error;
use lambda_http::tower::ServiceExt;
use ringback_api::{App, gateway, router};
use ringback_core::delivery::wake::DIRECT_WITHIN;
use ringback_runtime::aws::Aws;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    let aws = Aws::start().await?;
    let (keyring, operator_keys) = try_join(aws.keyring(), aws.operator_keys()).await?;
    let app = App::new(aws.engine(keyring, DIRECT_WITHIN)?, operator_keys);
    let router = router(app, Default::default())?.layer(map_response(gateway::fit_answer));
    lambda_http::run(router.map_request(gateway::adapt)).await
}
