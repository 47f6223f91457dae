//! Who may call each route. The rules are read from the routes' OpenAPI declarations, so what is documented is what
//! is enforced. A declaration that is missing or not understood stops the start.

use std::collections::{BTreeMap, HashMap};

use axum::http::Method;
use ringback_contract::words::Word;
use ringback_core::accounts::{Authority, Scope};
use serde_json::json;
use utoipa::openapi::OpenApi;
use utoipa::openapi::path::Operation;
use utoipa::openapi::security::SecurityRequirement;

/// The name of the one security scheme.
pub const SCHEME: &str = "key";

#[derive(Debug, thiserror::Error)]
#[error("the route {method} {path} {problem}")]
pub struct BadRoute {
    method: Method,
    path: String,
    problem: String,
}

/// One kind of caller that a route admits.
#[derive(Debug, PartialEq)]
pub enum Admits {
    /// Anyone, with no key: `security(())`.
    Anyone,
    /// Any key that meets all of these: `security(("key" = ["allAccounts", "manage"]))`. The operator key meets them all.
    KeyWith(Vec<Requirement>),
}

/// One of the names that a route lists for a key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Requirement {
    Scope(Scope),
    Operator,
    AllAccounts,
    NoPortalSession,
}

impl Requirement {
    fn name(self) -> &'static str {
        match self {
            Self::Scope(scope) => scope.word(),
            Self::Operator => "operator",
            Self::AllAccounts => "allAccounts",
            Self::NoPortalSession => "noPortalSession",
        }
    }

    fn parse(name: &str) -> Result<Self, String> {
        let scopes = Scope::ALL.iter().copied().map(Self::Scope);
        let found = scopes
            .chain([Self::Operator, Self::AllAccounts, Self::NoPortalSession])
            .find(|known| known.name() == name);
        found.ok_or_else(|| format!("names the unknown scope `{name}`"))
    }

    fn is_met_by(self, authority: &Authority) -> bool {
        match self {
            Self::Scope(scope) => authority.has_scope(scope),
            Self::Operator => authority.is_operator(),
            Self::AllAccounts => authority.spans_accounts(),
            Self::NoPortalSession => !authority.is_session(),
        }
    }

    fn describe(self) -> String {
        match self {
            Self::Scope(scope) => format!("has the scope `{}`", scope.word()),
            Self::Operator => "is the operator key".to_owned(),
            Self::AllAccounts => "has `allAccounts`".to_owned(),
            Self::NoPortalSession => "is not the token of a portal session".to_owned(),
        }
    }
}

fn describe_kind(requirements: &[Requirement]) -> String {
    if requirements == [Requirement::Operator] {
        return "the operator key".to_owned();
    }
    let clauses: Vec<_> = requirements.iter().map(|required| required.describe()).collect();
    format!("a key that {}", clauses.join(" and "))
}

pub struct RouteRule {
    /// A caller must be of at least one of these kinds.
    admits: Vec<Admits>,
    /// Whether its method is one that may change something.
    may_change: bool,
    pub takes_query: bool,
    pub takes_account: bool,
}

/// Whether the route at `path` acts on one account. Those under `/deployment` are about all of them.
pub fn takes_account(path: &str) -> bool {
    !path.starts_with("/deployment/")
}

pub struct RouteRules(HashMap<(Method, String), RouteRule>);

impl RouteRules {
    pub fn from_document(document: &OpenApi) -> Result<Self, BadRoute> {
        let mut rules = HashMap::new();
        for (path, item) in &document.paths.paths {
            let operations = [
                (Method::GET, item.get.as_ref()),
                // The router answers HEAD with the handler of GET, unless it has one of its own.
                (Method::HEAD, item.head.as_ref().or(item.get.as_ref())),
                (Method::POST, item.post.as_ref()),
                (Method::PUT, item.put.as_ref()),
                (Method::PATCH, item.patch.as_ref()),
                (Method::DELETE, item.delete.as_ref()),
                (Method::OPTIONS, item.options.as_ref()),
                (Method::TRACE, item.trace.as_ref()),
            ];
            for (method, operation) in operations {
                let Some(operation) = operation else { continue };
                let bad_route = |problem| BadRoute { method: method.clone(), path: path.clone(), problem };
                let rule = RouteRule::from_operation(&method, path, operation).map_err(bad_route)?;
                rules.insert((method, path.clone()), rule);
            }
        }
        Ok(Self(rules))
    }

    pub fn get(&self, method: &Method, path: &str) -> Option<&RouteRule> {
        self.0.get(&(method.clone(), path.to_owned()))
    }
}

impl RouteRule {
    pub fn is_public(&self) -> bool {
        self.admits.contains(&Admits::Anyone)
    }

    /// The requirements for each kind of key that it admits.
    fn kinds_of_key(&self) -> impl Iterator<Item = &[Requirement]> {
        self.admits.iter().filter_map(|admitted| match admitted {
            Admits::Anyone => None,
            Admits::KeyWith(requirements) => Some(requirements.as_slice()),
        })
    }

    /// Whether the token of a portal session may call it, unless that is read-only.
    pub fn admits_portal_sessions(&self) -> bool {
        self.kinds_of_key()
            .any(|kind| kind.iter().all(|required| *required == Requirement::Scope(Scope::Endpoints)))
    }

    /// Decides whether a caller may use the route. A refusal is a sentence for that caller.
    pub fn authorize(&self, authority: &Authority) -> Result<(), String> {
        if !self.kinds_of_key().any(|kind| kind.iter().all(|required| required.is_met_by(authority))) {
            let kinds: Vec<_> = self.kinds_of_key().map(describe_kind).collect();
            return Err(format!("This route needs {}.", kinds.join(", or ")));
        }
        if self.may_change && authority.is_read_only() {
            return Err("This portal session is read-only, so it cannot change anything.".to_owned());
        }
        Ok(())
    }

    fn from_operation(method: &Method, path: &str, operation: &Operation) -> Result<Self, String> {
        let admits: Vec<_> =
            operation.security.iter().flatten().map(Admits::parse).collect::<Result<_, _>>()?;
        if admits.is_empty() {
            return Err("has no `security`; a public route says `security(())`".to_owned());
        }
        let takes_query =
            operation.parameters.iter().flatten().any(|parameter| json!(parameter)["in"] == "query");
        Ok(Self { admits, may_change: !method.is_safe(), takes_query, takes_account: takes_account(path) })
    }
}

impl Admits {
    fn parse(requirement: &SecurityRequirement) -> Result<Self, String> {
        // utoipa keeps a requirement's contents private, so they are read from its JSON.
        let mut schemes: BTreeMap<String, Vec<String>> =
            serde_json::from_value(json!(requirement)).map_err(|error| error.to_string())?;
        let scopes = schemes.remove(SCHEME);
        if let Some(unknown) = schemes.keys().next() {
            return Err(format!("names the security scheme `{unknown}`, but the only one is `{SCHEME}`"));
        }
        let Some(names) = scopes else { return Ok(Self::Anyone) };
        names.iter().map(|name| Requirement::parse(name)).collect::<Result<_, _>>().map(Self::KeyWith)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    fn admits(method: &str, security: Value) -> Result<Vec<Admits>, String> {
        let operation = json!({"responses": {}, "security": security});
        let document = json!({"openapi": "3.1.0", "info": {"title": "", "version": ""}, "paths": {"/a": {method: operation}}});
        let rules = RouteRules::from_document(&serde_json::from_value(document).unwrap());
        let mut rules = rules.map_err(|bad| bad.to_string())?;
        Ok(rules.0.remove(&(method.to_uppercase().parse().unwrap(), "/a".to_owned())).unwrap().admits)
    }

    #[test]
    fn each_form_of_security_is_read_for_every_method() {
        for method in ["get", "head", "post", "put", "patch", "delete", "options", "trace"] {
            assert_eq!(
                admits(method, json!([{}, {"key": []}, {"key": ["read", "write"]}, {"key": ["operator"]}]))
                    .unwrap(),
                [
                    Admits::Anyone,
                    Admits::KeyWith(vec![]),
                    Admits::KeyWith(vec![Requirement::Scope(Scope::Read), Requirement::Scope(Scope::Write)]),
                    Admits::KeyWith(vec![Requirement::Operator])
                ]
            );
        }
    }

    #[test]
    fn a_route_whose_security_is_missing_or_misspelled_is_refused() {
        for (security, cause) in [
            (json!([{"kye": ["read"]}]), "the route GET /a names the security scheme `kye`"),
            (json!([{"key": ["read"], "other": []}]), "the security scheme `other`"),
            (json!([{"key": ["raed"]}]), "the unknown scope `raed`"),
            (json!([]), "has no `security`"),
            (Value::Null, "has no `security`"),
        ] {
            assert!(admits("get", security).unwrap_err().contains(cause), "{cause}");
        }
    }
}
