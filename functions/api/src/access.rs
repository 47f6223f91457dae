//! Works out who is calling, and admits or refuses them before any route runs.

use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::extract::{FromRequestParts, MatchedPath, Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, Method};
use axum::middleware::Next;
use axum::response::Response;
use ringback_contract::fields::{NoFields, from_body, from_query};
use ringback_contract::problem::ErrorCode;
use ringback_core::accounts::{Authority, is_operator};
use ringback_core::id::AccountId;
use ringback_engine::Error;

use crate::extract::{header, read_body};
use crate::request_log::RequestLog;
use crate::route_rules::{RouteRule, RouteRules};
use crate::{ApiError, App};

pub const ACCOUNT_HEADER: &str = "Ringback-Account";

/// A caller whose body takes longer than this to arrive is admitted once more. Otherwise a request that was held open
/// could act long after its key had ended or its account had been erased.
const SLOW_BODY: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub struct Caller {
    /// The account that the request acts on.
    pub account: AccountId,
    pub authority: Authority,
}

impl<S: Sync> FromRequestParts<S> for Caller {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, ApiError> {
        parts.extensions.get().cloned().ok_or_else(unauthorized)
    }
}

pub async fn admit(
    State((app, rules)): State<(App, Arc<RouteRules>)>,
    path: MatchedPath,
    Extension(log): Extension<Arc<RequestLog>>,
    request: Request,
    next: Next,
) -> Result<Response, ApiError> {
    let (mut parts, mut body) = request.into_parts();
    // A method that has no rule has no handler either, so the router answers 405.
    if let Some(rule) = rules.get(&parts.method, path.as_str()) {
        let began = app.engine.now();
        identify(&app, rule, &mut parts, &log).await?;
        if !rule.takes_query {
            from_query::<NoFields>(parts.uri.query().unwrap_or_default())?;
        }
        if !parts.method.is_safe() {
            let bytes = read_body(body).await?;
            if app.engine.now() > began + SLOW_BODY {
                identify(&app, rule, &mut parts, &log).await?;
            }
            // No DELETE takes fields. Ignoring them would carry out a request that asked for a dry run.
            if parts.method == Method::DELETE {
                from_body::<NoFields>(&bytes)?;
            }
            body = bytes.into();
        }
    }
    Ok(next.run(Request::from_parts(parts, body)).await)
}

/// Adds the [`Caller`] to a request that needs a key, or refuses it.
async fn identify(app: &App, rule: &RouteRule, parts: &mut Parts, log: &RequestLog) -> Result<(), ApiError> {
    if rule.is_public() {
        return Ok(());
    }
    let authority = authenticate(app, &parts.headers).await?;
    let own_account = match &authority {
        Authority::Operator => AccountId::default(),
        Authority::Key(key) => key.account.clone(),
    };
    let is_naming_account = parts.headers.contains_key(ACCOUNT_HEADER);
    if !is_naming_account || !authority.spans_accounts() {
        log.set_account(&own_account);
    }
    // Both refusals come before the named account is looked up, so that they do not tell whether it exists.
    if is_naming_account && !authority.spans_accounts() {
        let detail = format!(
            "Only the operator key, or one with `allAccounts`, may send {ACCOUNT_HEADER}; leave it out."
        );
        return Err(ApiError::new(ErrorCode::Forbidden, detail));
    }
    rule.authorize(&authority).map_err(|detail| ApiError::new(ErrorCode::Forbidden, detail))?;
    let named = if rule.takes_account { named_account(app, &parts.headers, log).await? } else { None };
    // This fails under the wrong encryption key, with which nothing at all may be written.
    app.engine.vault().await?;
    parts.extensions.insert(Caller { account: named.unwrap_or(own_account), authority });
    Ok(())
}

fn unauthorized() -> ApiError {
    ApiError::new(
        ErrorCode::Unauthorized,
        "The key is missing, mistyped, expired or revoked. Send it as `Authorization: Bearer KEY`.",
    )
}

async fn authenticate(app: &App, headers: &HeaderMap) -> Result<Authority, ApiError> {
    let credentials =
        header(headers, "Authorization").ok().flatten().and_then(|value| value.split_once([' ', '\t']));
    let (_, text) =
        credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).ok_or_else(unauthorized)?;
    let text = text.trim();
    if is_operator(&app.operator_keys, text) {
        return Ok(Authority::Operator);
    }
    app.engine.authenticate(text).await?.map(Authority::Key).ok_or_else(unauthorized)
}

/// The account in the request's header, if it has one.
async fn named_account(
    app: &App,
    headers: &HeaderMap,
    log: &RequestLog,
) -> Result<Option<AccountId>, ApiError> {
    let Some(text) = header(headers, ACCOUNT_HEADER)? else { return Ok(None) };
    let id = AccountId::parse(text).map_err(|why| ApiError::field(ACCOUNT_HEADER, why))?;
    log.set_account(&id);
    match app.engine.check_account_is_live(&id).await {
        Err(Error::AccountNotFound(_)) => Err(ApiError::new(
            ErrorCode::NotFound,
            format!(
                "The account `{id}` in {ACCOUNT_HEADER} does not exist or is being erased; PUT /accounts/{id} makes it."
            ),
        )),
        checked => Ok(checked.map(|()| Some(id))?),
    }
}
