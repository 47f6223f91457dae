//! `/openapi.json`: the routes' declarations, completed with what they all have in common.

use std::sync::{Arc, LazyLock};

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;
use ringback_contract::calls::STANDARD_WEBHOOKS_HEADERS;
use ringback_contract::events::catalogue::{BuiltInType, built_in_types};
use ringback_contract::examples;
use ringback_contract::fields::NamedSchemas;
use ringback_contract::fields::schema::reference;
use ringback_contract::problem::Problem;
use ringback_contract::words::view::{EndpointState, StepSize};
use ringback_core::id::AccountId;
use serde_json::{Value, json};
use utoipa::OpenApi;

use crate::App;
use crate::access::ACCOUNT_HEADER;
use crate::extract::IDEMPOTENCY_HEADER;
use crate::route_rules::{SCHEME, takes_account};

#[derive(OpenApi)]
#[openapi(
    info(
        title = "Ringback",
        description = "Scheduled HTTP callbacks and signed webhook events. Answers may gain fields, and new \
            event names and error codes may appear: ignore what you do not know. Every answer has a \
            `Ringback-Request-Id` header, by which the service's log can be searched."
    ),
    tags(
        (name = "Jobs", description = "A call to a URL, after a delay or at an instant, retried until it is accepted."),
        (name = "Series", description = "Jobs that repeat: at an interval, at wall-clock times or by cron."),
        (name = "Timers", description = "Jobs under your own key, where a new one replaces the last."),
        (name = "Events", description = "What happened, sent to every endpoint that wants it."),
        (name = "Event types", description = "The names that the deployment publishes events under, with examples."),
        (name = "Endpoints", description = "The URLs that receive an account's events."),
        (name = "Thresholds", description = "Reported values that give one event each time they cross a limit."),
        (name = "Destinations", description = "Limits that protect one receiver."),
        (name = "Queues", description = "Limits and order that belong to the work, and hold for each key by itself."),
        (name = "Policies", description = "How deliveries are retried, and what happens when a receiver is down."),
        (name = "Outages", description = "Receivers that are down or recovering, whose deliveries are held."),
        (name = "Stats", description = "How many jobs wait or have failed, and what has ended in each hour."),
        (name = "Keys", description = "API keys, portal sessions, and the secret that jobs are signed with."),
        (name = "Accounts", description = "One for each customer of a host application."),
        (name = "Service", description = "About the service and the caller."),
    ),
    components(schemas(Problem, EndpointState, StepSize))
)]
pub struct Base;

pub fn route(declared: utoipa::openapi::OpenApi) -> Router<App> {
    // The document is completed on first use, as most cold starts never need it.
    let document = Arc::new(LazyLock::new(move || complete(json!(declared)).to_string()));
    Router::new().route(
        "/openapi.json",
        get(async move || ([(CONTENT_TYPE, "application/json")], String::clone(&document))),
    )
}

/// An error that many routes can give: its status, its name in the document, and its description.
type SharedError = (&'static str, &'static str, &'static str);

const INVALID_FIELD: SharedError =
    ("422", "InvalidField", "`invalid_field`: a field, parameter or header is invalid or unknown.");
const KEY_REUSED: SharedError =
    ("409", "IdempotencyKeyReused", "`idempotency_key_reused`: the key was sent with another body.");
const WITH_A_KEY: [SharedError; 5] = [
    ("401", "Unauthorized", "`unauthorized`: no valid key."),
    ("403", "Forbidden", "`forbidden`: the key may not use the route, or a field of the request."),
    ("404", "NotFound", "`not_found`: no such id in this account, or no such account."),
    ("500", "Internal", "`internal`: stored data could not be used."),
    (
        "503",
        "Unavailable",
        "`unavailable`: the database is busy or unreachable, or the record is contended. Try again after `Retry-After` seconds.",
    ),
];
const WITH_A_BODY: [SharedError; 2] = [
    ("400", "UnreadableBody", "`unreadable_body`: the body is not one JSON object."),
    ("413", "TooLarge", "`too_large`: the request is over 4 MiB, or a payload is over 2 MiB."),
];

fn complete(mut document: Value) -> Value {
    let mut components = document["components"].take();
    let mut named = NamedSchemas::default();
    for (path, item) in document["paths"].as_object_mut().into_iter().flatten() {
        for (method, operation) in item.as_object_mut().into_iter().flatten() {
            complete_operation(method, path, operation, &mut components["responses"]);
        }
    }
    document["webhooks"] = built_in_types().map(|event| (event.name, webhook(&event, &mut named))).collect();
    components["securitySchemes"][SCHEME] = json!({
        "type": "http",
        "scheme": "bearer",
        "description": "An API key that meets one of the lists which the route has, or the operator key, which meets them all. \
            Besides scopes, a list may have `operator` for the operator key alone, `allAccounts` for a key that was made \
            with that, and `noPortalSession` for a key that is not a session's token. A read-only token may only GET.",
    });
    components["parameters"]["Account"] = json!({
        "name": ACCOUNT_HEADER,
        "in": "header",
        "description": "With the operator key or one with `allAccounts`: the account to act on, instead of `default` or the key's own.",
        "schema": named.refer_to::<AccountId>(),
    });
    complete_schemas(&mut components["schemas"], named);
    document["components"] = components;
    document
}

/// Adds the examples of responses, and the schemas that no route refers to.
fn complete_schemas(schemas: &mut Value, named: NamedSchemas) {
    for (name, schema) in named {
        schemas[name] = schema;
    }
    for (name, example) in examples::responses().as_object().into_iter().flatten() {
        schemas[name]["examples"] = json!([example]);
        if let Some(page) = schemas.get_mut(format!("Page_{name}")) {
            // utoipa writes a generic type's argument out in full.
            page["properties"]["items"]["items"] = reference(name);
            page["examples"] = json!([{"items": [example], "nextCursor": null}]);
        }
    }
    schemas["CreatedJobs"]["examples"] = json!([{"items": [examples::responses()["JobSummary"]]}]);
}

fn problem_response(description: &str) -> Value {
    json!({"description": description, "content": {"application/problem+json": {"schema": reference("Problem")}}})
}

/// Adds the errors and the header that follow from what kind of route it is. Errors go into `shared_responses`.
fn complete_operation(method: &str, path: &str, operation: &mut Value, shared_responses: &mut Value) {
    let needs_key = operation["security"] != json!([{}]);
    let mut parameters = operation["parameters"].as_array().cloned().unwrap_or_default();
    let mut errors = vec![INVALID_FIELD];
    if !matches!(method, "get" | "delete") {
        errors.extend(WITH_A_BODY);
    }
    if parameters.iter().any(|parameter| parameter["name"] == IDEMPOTENCY_HEADER) {
        errors.push(KEY_REUSED);
    }
    if needs_key {
        errors.extend(WITH_A_KEY);
    }
    if needs_key && takes_account(path) {
        parameters.push(json!({"$ref": "#/components/parameters/Account"}));
        operation["parameters"] = parameters.into();
    }

    let declared = operation["responses"].as_object_mut().into_iter().flatten();
    for (_, response) in declared.filter(|(status, _)| status.as_str() >= "400") {
        *response = problem_response(response["description"].as_str().unwrap_or_default());
    }
    for (status, name, description) in errors {
        let response = &mut operation["responses"][status];
        *response = match response["description"].as_str() {
            Some(own) => problem_response(&format!("{own} {description}")),
            None => {
                shared_responses[name] = problem_response(description);
                json!({"$ref": format!("#/components/responses/{name}")})
            }
        };
    }
}

fn webhook(event: &BuiltInType, named: &mut NamedSchemas) -> Value {
    let mut example = examples::responses()["Envelope"].clone();
    example["event"] = event.name.into();
    example["data"] = examples::event_data(event.name).clone();
    let envelope = json!({
        "type": "object",
        "required": ["event_id", "event", "occurred_at", "data"],
        "properties": {
            "event_id": {"type": "string", "description": "The same on every attempt and replay: deduplicate by it."},
            "event": {"type": "string", "const": event.name},
            "occurred_at": reference("Utc"),
            "test": {"type": "boolean", "description": "Only in a test event, where it is true."},
            "data": (event.data_schema)(named),
        },
        "examples": [example],
    });
    let headers = STANDARD_WEBHOOKS_HEADERS
        .map(|name| json!({"name": name, "in": "header", "required": true, "schema": {"type": "string"}}));
    json!({"post": {
        "summary": event.description,
        "parameters": headers,
        "requestBody": {"required": true, "content": {"application/json": {"schema": envelope}}},
        "responses": {"2XX": {"description": "Accepted. Any other answer is a failed attempt."}},
    }})
}
