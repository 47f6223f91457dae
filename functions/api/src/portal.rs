//! The portal's page, which a session's URL opens and the policy's origins may frame.

use axum::Router;
use axum::extract::State;
use axum::response::Response;
use axum::routing::get;

use crate::{ApiError, App, dashboard};

const PAGE: &str = include_str!("../dashboard/portal.html");
const DEFAULT_TITLE: &str = "Webhooks";

pub fn route() -> Router<App> {
    Router::new().route("/portal", get(page))
}

async fn page(State(app): State<App>) -> Result<Response, ApiError> {
    let settings = app.engine.portal_settings().await?;
    // This escapes `/` as well, so a title cannot be taken for the placeholder of the files' folder.
    let title = html_escape::encode_safe(settings.title.as_deref().unwrap_or(DEFAULT_TITLE));
    Ok(dashboard::html(&PAGE.replace("TITLE", &title), "dashboard/", &settings.origins))
}
