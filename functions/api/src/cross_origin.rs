//! Lets pages on the portal's origins call the routes that a session's token may use. No other route or origin is open to
//! a page of another site.

use std::sync::Arc;

use axum::extract::{MatchedPath, Request, State};
use axum::http::header::{
    ACCESS_CONTROL_ALLOW_HEADERS, ACCESS_CONTROL_ALLOW_METHODS, ACCESS_CONTROL_ALLOW_ORIGIN,
    ACCESS_CONTROL_EXPOSE_HEADERS, ACCESS_CONTROL_MAX_AGE, ACCESS_CONTROL_REQUEST_METHOD, ORIGIN, VARY,
};
use axum::http::{HeaderValue, Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use crate::route_rules::{RouteRule, RouteRules};
use crate::{ApiError, App};

/// For a preflight, the method that the page wants to use.
fn preflight_method(request: &Request) -> Option<Method> {
    let asked = request
        .headers()
        .get(ACCESS_CONTROL_REQUEST_METHOD)
        .filter(|_| request.method() == Method::OPTIONS)?;
    Method::from_bytes(asked.as_bytes()).ok()
}

pub async fn allow_portal_origins(
    State((app, rules)): State<(App, Arc<RouteRules>)>,
    request: Request,
    next: Next,
) -> Result<Response, ApiError> {
    let preflight = preflight_method(&request);
    let method = preflight.as_ref().unwrap_or(request.method());
    let rule = request.extensions().get::<MatchedPath>().and_then(|path| rules.get(method, path.as_str()));
    if !rule.is_some_and(RouteRule::admits_portal_sessions) {
        return Ok(next.run(request).await);
    }
    let mut origin = request.headers().get(ORIGIN).cloned();
    if let Some(given) = &origin
        && !app.engine.portal_settings().await?.origins.iter().any(|listed| given == listed.as_str())
    {
        origin = None;
    }
    let mut response = match preflight.filter(|_| origin.is_some()) {
        Some(method) => {
            let headers = [
                (ACCESS_CONTROL_ALLOW_METHODS, method.as_str()),
                (ACCESS_CONTROL_ALLOW_HEADERS, "Authorization, Content-Type, Idempotency-Key"),
                (ACCESS_CONTROL_MAX_AGE, "600"),
            ];
            (StatusCode::NO_CONTENT, headers).into_response()
        }
        None => next.run(request).await,
    };
    let headers = response.headers_mut();
    headers.insert(VARY, HeaderValue::from_static("Origin"));
    if let Some(origin) = origin {
        headers.insert(ACCESS_CONTROL_ALLOW_ORIGIN, origin);
        headers.insert(
            ACCESS_CONTROL_EXPOSE_HEADERS,
            HeaderValue::from_static("Retry-After, Ringback-Request-Id"),
        );
    }
    Ok(response)
}
