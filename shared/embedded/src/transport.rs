//! An HTTP client for the AWS SDK that passes each request to the database's thread.

use aws_smithy_runtime_api::client::http::{HttpConnector, HttpConnectorFuture};
use aws_smithy_runtime_api::client::orchestrator::{HttpRequest, HttpResponse};
use aws_smithy_runtime_api::client::result::ConnectorError;
use aws_smithy_runtime_api::http::StatusCode;

use crate::Embedded;
use crate::threads::Work;

impl HttpConnector for Embedded {
    fn call(&self, request: HttpRequest) -> HttpConnectorFuture {
        let embedded = self.clone();
        HttpConnectorFuture::new(async move {
            let handled = embedded.ask(|answer| Work::Request(Box::new(request), answer));
            let (status, body) = handled.await.map_err(|error| ConnectorError::io(error.into()))?;
            let status =
                StatusCode::try_from(status).map_err(|error| ConnectorError::other(error.into(), None))?;
            Ok(HttpResponse::new(status, body.into()))
        })
    }
}
