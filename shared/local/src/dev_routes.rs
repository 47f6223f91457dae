//! The routes of the movable clock, which only `dev` has.

use std::sync::Arc;

use axum::extract::State;
use axum::{Extension, Json};
use ringback_api::{ApiError, App, Body};
use ringback_contract::fields::{FieldReader, FromFields, Seconds};
use ringback_core::time::{FURTHEST_AHEAD, Instant, SECOND};
use serde::Serialize;
use serde_json::json;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::ticker::Ticker;

pub(crate) fn routes(ticker: Arc<Ticker>) -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(get_clock, move_clock)).layer(Extension(ticker))
}

#[derive(FromFields)]
#[fields(check = check_one_target, example = json!({"advanceSeconds": 3600}))]
struct ClockJump {
    /// How far to move it.
    advance_seconds: Option<Seconds>,
    /// Where to move it, in place of `advanceSeconds`.
    to_utc: Option<Instant>,
}

fn check_one_target(fields: &mut FieldReader<'_>) {
    if fields.has("advanceSeconds") == fields.has("toUtc") {
        fields.reject("advanceSeconds", "or `toUtc` is required, and only one of them");
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Clock {
    #[schema(format = DateTime)]
    now_utc: String,
}

/// Read the clock
#[utoipa::path(
    get, path = "/dev/clock", tag = "Development", security(("key" = ["operator"])),
    responses((status = 200, description = "The service's time.", body = Clock))
)]
async fn get_clock(State(app): State<App>) -> Json<Clock> {
    Json(Clock { now_utc: app.engine.now().to_string() })
}

/// Move the clock forward
///
/// As if the service had been off for that long. It then runs the minute tick, and whatever is due fires.
#[utoipa::path(
    post, path = "/dev/clock", tag = "Development", security(("key" = ["operator"])),
    request_body = ClockJump,
    responses((status = 200, description = "The service's time.", body = Clock))
)]
async fn move_clock(
    State(app): State<App>,
    Extension(ticker): Extension<Arc<Ticker>>,
    Body(jump): Body<ClockJump>,
) -> Result<Json<Clock>, ApiError> {
    let now = app.engine.now();
    // The clock runs on while a request travels, so an instant that has only just passed is not an error.
    if jump.to_utc.is_some_and(|to| !(now - SECOND * 5..=now + FURTHEST_AHEAD).contains(&to)) {
        return Err(ApiError::field(
            "toUtc",
            format!("must be in the ten years after {now}: the clock only moves forward"),
        ));
    }
    let by = || match jump.to_utc {
        Some(to) => to.since(app.engine.now()),
        None => jump.advance_seconds.map(|seconds| seconds.0).unwrap_or_default(),
    };
    ticker.jump(by).await?;
    Ok(get_clock(State(app)).await)
}
