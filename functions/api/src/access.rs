//! Works out who is calling, and admits or refuses them before any route runs.

use std::collections::BTreeSet;
use std::sync::Arc;

use axum::Extension;
use axum::extract::{FromRequestParts, MatchedPath, Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, Method};
use axum::middleware::Next;
use axum::response::Response;
use ringback_contract::fields::{NoFields, from_body, from_query};
use ringback_contract::problem::ErrorCode;
use ringback_contract::words::Word;
use ringback_core::accounts::{ApiKey, Scope, is_operator};
use ringback_core::id::AccountId;
use ringback_engine::Error;

use crate::extract::{header, read_body};
use crate::request_log::RequestLog;
use crate::route_rules::{Admits, RouteRule, RouteRules};
use crate::{ApiError, App};

pub const ACCOUNT_HEADER: &str = "Ringback-Account";

#[derive(Clone)]
pub struct Caller {
    pub account: AccountId,
    pub scopes: BTreeSet<Scope>,
    pub is_operator: bool,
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
    mut request: Request,
    next: Next,
) -> Result<Response, ApiError> {
    // A method that has no rule has no handler either, so the router answers 405.
    if let Some(rule) = rules.get(request.method(), path.as_str()) {
        if !rule.admits.contains(&Admits::Anyone) {
            let caller = authenticate(&app, rule, request.headers(), &log).await?;
            authorize(&caller, rule)?;
            // This fails under the wrong encryption key, with which nothing at all may be written.
            app.engine.vault().await?;
            request.extensions_mut().insert(caller);
        }
        if !rule.takes_query {
            from_query::<NoFields>(request.uri().query().unwrap_or_default())?;
        }
        // No DELETE takes fields. Ignoring them would carry out a request that asked for a dry run.
        if request.method() == Method::DELETE {
            from_body::<NoFields>(&read_body(std::mem::take(request.body_mut())).await?)?;
        }
    }
    Ok(next.run(request).await)
}

fn unauthorized() -> ApiError {
    ApiError::new(
        ErrorCode::Unauthorized,
        "The key is missing, mistyped or revoked. Send it as `Authorization: Bearer KEY`.",
    )
}

async fn authenticate(
    app: &App,
    rule: &RouteRule,
    headers: &HeaderMap,
    log: &RequestLog,
) -> Result<Caller, ApiError> {
    let credentials =
        header(headers, "Authorization").ok().flatten().and_then(|value| value.split_once([' ', '\t']));
    let (_, text) =
        credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).ok_or_else(unauthorized)?;
    let text = text.trim();
    if is_operator(&app.operator_keys, text) {
        let account =
            if rule.takes_account { named_account(app, headers, log).await? } else { AccountId::default() };
        return Ok(Caller { account, scopes: Scope::ALL.iter().copied().collect(), is_operator: true });
    }
    let key = app.key_cache.find(&app.engine, ApiKey::id_in(text).ok_or_else(unauthorized)?).await?;
    let key = key.filter(|key| key.matches(text)).ok_or_else(unauthorized)?;
    log.set_account(&key.account);
    if headers.contains_key(ACCOUNT_HEADER) {
        let detail = format!("Only the operator key may send {ACCOUNT_HEADER}; leave it out.");
        return Err(ApiError::new(ErrorCode::Forbidden, detail));
    }
    Ok(Caller { account: key.account, scopes: key.scopes, is_operator: false })
}

/// The account that the operator acts on.
async fn named_account(app: &App, headers: &HeaderMap, log: &RequestLog) -> Result<AccountId, ApiError> {
    let named = header(headers, ACCOUNT_HEADER)?.map(AccountId::parse).transpose();
    let id = named.map_err(|why| ApiError::field(ACCOUNT_HEADER, why))?.unwrap_or_default();
    log.set_account(&id);
    if id == AccountId::default() {
        return Ok(id);
    }
    match app.engine.get_account(&id).await {
        Err(Error::AccountNotFound(_)) => Err(ApiError::new(
            ErrorCode::NotFound,
            format!("The account `{id}` in {ACCOUNT_HEADER} does not exist; PUT /accounts/{id} makes it."),
        )),
        found => Ok(found?.id),
    }
}

fn authorize(caller: &Caller, rule: &RouteRule) -> Result<(), ApiError> {
    let mut useful_scopes = Vec::new();
    for admitted in &rule.admits {
        match admitted {
            Admits::Anyone => return Ok(()),
            Admits::Operator if caller.is_operator => return Ok(()),
            Admits::Operator => {}
            Admits::KeyWith(scopes) if scopes.iter().all(|scope| caller.scopes.contains(scope)) => {
                return Ok(());
            }
            Admits::KeyWith(scopes) => useful_scopes.extend(scopes.iter().map(|scope| scope.word())),
        }
    }
    let needed = if useful_scopes.is_empty() {
        "the operator key".to_owned()
    } else {
        format!("a key with the scope `{}`; POST /api-keys makes one", useful_scopes.join("` or `"))
    };
    Err(ApiError::new(ErrorCode::Forbidden, format!("This route needs {needed}.")))
}
