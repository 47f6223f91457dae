//! The routes of the movable clock, which only `dev` has.

use std::sync::Arc;

use axum::extract::State;
use axum::{Extension, Json};
use ringback_api::{App, Body, Problem, body_schema};
use ringback_core::form::{Fields, Form, Seconds};
use ringback_core::schedule::Start;
use ringback_core::time::{FURTHEST_AHEAD, Instant, SECOND};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::ticker::Ticker;

body_schema!(ClockJump, Jump, {"advanceSeconds": 3600});

pub(crate) fn routes(ticker: Arc<Ticker>) -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(get_clock, move_clock)).layer(Extension(ticker))
}

struct Jump(Start);

impl Form for Jump {
    fn read(fields: &mut Fields<'_>) -> Option<Self> {
        let by = fields
            .optional::<Seconds>("advanceSeconds", "How far to move it.")
            .map(|seconds| Start::After(seconds.0));
        let to = fields
            .optional::<Instant>("toUtc", "Where to move it, in place of `advanceSeconds`.")
            .map(Start::At);
        if fields.has("advanceSeconds") == fields.has("toUtc") {
            fields.fault("advanceSeconds", "or `toUtc` is required, and only one of them");
        }
        by.or(to).map(Self)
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
    Body(Jump(jump)): Body<Jump>,
) -> Result<Json<Clock>, Problem> {
    let now = app.engine.now();
    // The clock runs on while a request travels, so an instant that has only just passed is not an error.
    if matches!(jump, Start::At(to) if !(now - SECOND * 5..=now + FURTHEST_AHEAD).contains(&to)) {
        return Err(Problem::field(
            "toUtc",
            format!("must be in the ten years after {now}: the clock only moves forward"),
        ));
    }
    let by = || match jump {
        Start::At(to) => to.since(app.engine.now()),
        Start::After(duration) => duration,
    };
    ticker.jump(by).await?;
    Ok(get_clock(State(app)).await)
}
