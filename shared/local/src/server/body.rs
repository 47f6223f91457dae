//! The body of a request, which must come in time, and must wait for its turn if it is large.

use std::sync::Arc;
use std::time::Duration;

use axum::BoxError;
use axum::body::Body;
use futures::{StreamExt, stream};
use http_body_util::BodyExt;
use hyper::body::Incoming;
use tokio::time::{Instant, timeout_at};

use super::connections::Connection;

/// For the whole body, from the end of the head. API Gateway gives a request as long.
const BODY_TIMEOUT: Duration = Duration::from_secs(30);
const LARGE_BYTES: usize = 128 * 1024;

pub(super) fn limited(body: Incoming, connection: Arc<Connection>) -> Body {
    let start = (body.into_data_stream(), connection, 0, Instant::now() + BODY_TIMEOUT);
    Body::from_stream(stream::try_unfold(
        start,
        |(mut chunks, connection, length, mut deadline)| async move {
            if length > LARGE_BYTES {
                // The client is not to blame for the time that it has to wait.
                let began = Instant::now();
                connection.allow_large_body().await;
                deadline += began.elapsed();
            }
            connection.note_waiting();
            let chunk = timeout_at(deadline, chunks.next()).await;
            connection.note_working();
            let Some(chunk) = chunk?.transpose()? else { return Ok::<_, BoxError>(None) };
            let length = length + chunk.len();
            Ok(Some((chunk, (chunks, connection, length, deadline))))
        },
    ))
}
