//! The OpenAPI document: its copy in the docs, its examples and its error codes.

use ringback_api::App;
use ringback_core::settings::KeyPair;
use ringback_test_support::*;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

const SNAPSHOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/openapi.json");

/// From `serve`, which has the routes that AWS has, and `/metrics`.
async fn document() -> Value {
    Process::start(&["serve"], &[]).await.read("/openapi.json").await
}

fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn operations(document: &Value) -> impl Iterator<Item = (&String, &String, &Value)> {
    entries(&document["paths"])
        .flat_map(|(path, item)| entries(item).map(move |(method, operation)| (path, method, operation)))
}

fn resolved<'a>(document: &'a Value, schema: &'a Value) -> &'a Value {
    schema["$ref"].as_str().map_or(schema, |reference| document.pointer(&reference[1..]).unwrap())
}

/// A schema, and all that it is made of through `allOf`.
fn parts<'a>(document: &'a Value, schema: &'a Value) -> Vec<&'a Value> {
    let schema = resolved(document, schema);
    items(&schema["allOf"]).flat_map(|part| parts(document, part)).chain([schema]).collect()
}

/// The schema of a JSON body, which may be optional.
fn schema_of<'a>(document: &'a Value, body: &'a Value) -> Option<&'a Value> {
    let schema =
        &entries(&resolved(document, body)["content"]).find(|(kind, _)| kind.ends_with("json"))?.1["schema"];
    Some(resolved(document, items(&schema["oneOf"]).find(|one| one["type"] != "null").unwrap_or(schema)))
}

#[tokio::test]
async fn the_copy_in_the_docs_is_what_the_service_serves() {
    let served = format!("{:#}\n", document().await);
    if std::env::var_os("UPDATE_OPENAPI").is_some() {
        std::fs::write(SNAPSHOT, &served).unwrap();
    }
    let saved = std::fs::read_to_string(SNAPSHOT).unwrap();
    let difference = saved.lines().zip(served.lines()).find(|(saved, served)| saved != served);
    assert!(
        saved == served,
        "docs/openapi.json is stale; run `make openapi`. It first differs at {difference:#?}"
    );
}

#[tokio::test]
async fn every_body_has_an_example_with_the_fields_of_its_schema() {
    let document = &document().await;
    for (path, method, operation) in operations(document) {
        let bodies = entries(&operation["responses"]).map(|(_, answer)| answer);
        for schema in bodies.chain([&operation["requestBody"]]).filter_map(|body| schema_of(document, body)) {
            let example = &schema["examples"][0];
            let parts = parts(document, schema);
            assert!(example.is_object(), "{method} {path} has a body with no example: {schema}");
            for (field, _) in entries(example) {
                let known = parts.iter().any(|part| part["properties"].get(field).is_some());
                assert!(known, "{method} {path}: the example's `{field}` is not in its schema");
            }
            for field in parts.iter().flat_map(|part| items(&part["required"])) {
                assert!(example.get(text(field)).is_some(), "{method} {path}: the example lacks {field}");
            }
        }
    }
}

#[tokio::test]
async fn the_service_accepts_every_example_of_a_request_or_an_event() {
    let service = Process::dev().await;
    let receiver = Receiver::on_loopback().await;
    let document = &service.read("/openapi.json").await;
    let job = service.schedule(json!({"callbackUrl": receiver.url("/"), "delaySeconds": DAY})).await;
    let daily = json!({"callbackUrl": receiver.url("/"), "recurrenceSeconds": DAY, "delaySeconds": DAY});
    let series = service.post("/scheduled-jobs", daily).await.is(201)["seriesId"].take();
    service.put("/endpoints/main", json!({"url": receiver.url("/")})).await.is(201);
    let event = service.post("/events", json!({"event": "order.shipped", "data": {}})).await.is(202);

    let mut requests: Vec<_> = operations(document)
        .filter_map(|(path, method, operation)| {
            let example = &schema_of(document, &operation["requestBody"])?["examples"][0];
            Some((method.to_uppercase(), path.clone(), example.clone()))
        })
        .collect();
    for (_, webhook) in entries(&document["webhooks"]) {
        let envelope = &schema_of(document, &webhook["post"]["requestBody"]).unwrap()["examples"][0];
        let event = json!({"event": envelope["event"], "data": envelope["data"]});
        requests.push(("POST".into(), "/events".into(), event));
    }
    // Last, since one of them disables the endpoint.
    requests.sort_by_key(|(method, ..)| method == "PATCH");
    assert!(requests.len() > 20);
    for (method, path, example) in requests {
        let path = (path.replace("/scheduled-jobs/{id}", &job))
            .replace("/events/{id}", &format!("/events/{}", text(&event["event_id"])))
            .replace("/series/{id}", &format!("/series/{}", text(&series)))
            .replace("{id}", "main")
            .replace("{key}", "main")
            .replace("{name}", "main")
            .replace("{host}", "api.example.com");
        let body = example.to_string().replace("https://example.com", &receiver.url(""));
        let answer = service.send(&method, &path, body).await;
        assert!(answer.status < 300, "{method} {path}: {}", answer.text);
    }
}

#[tokio::test]
async fn every_error_code_is_explained_there_and_in_the_manual() {
    let document = document().await;
    let manual = include_str!("../../docs/api.md");
    let codes = &document["components"]["schemas"]["ErrorCode"];
    assert!(codes["enum"][0].is_string());
    for code in items(&codes["enum"]).map(text) {
        let (_, explained) = text(&codes["description"]).split_once(&format!("`{code}` (")).expect(code);
        assert!(manual.contains(&format!("| {} | `{code}` |", &explained[..3])), "{code}");
    }
}

/// Every object in `value`, at any depth.
fn objects(value: &Value) -> Vec<&Value> {
    let children = entries(value).map(|(_, child)| child).chain(items(value));
    children.flat_map(objects).chain(value.is_object().then_some(value)).collect()
}

#[tokio::test]
async fn every_reference_resolves_and_no_enum_or_object_is_written_out_twice() {
    let document = &Process::dev().await.read("/openapi.json").await;
    let mut seen = Vec::new();
    for object in objects(document) {
        if let Some(reference) = object["$ref"].as_str() {
            assert!(document.pointer(&reference[1..]).is_some(), "{reference} leads nowhere");
        }
        for definition in
            [&object["enum"], &object["properties"]].into_iter().filter(|found| !found.is_null())
        {
            assert!(!seen.contains(&definition), "give this a name, and refer to it: {definition}");
            seen.push(definition);
        }
    }
    assert!(seen.len() > 50);
}

/// A route whose security scheme is misspelled.
#[utoipa::path(get, path = "/misspelled", security(("kye" = ["read"])), responses())]
async fn misspelled() {}

#[tokio::test]
async fn a_route_with_an_unknown_security_scheme_stops_the_start() {
    let app = App::new(Rig::new().worker.engine, KeyPair::operator(OPERATOR_KEY).unwrap());
    let refused = ringback_api::router(app, OpenApiRouter::new().routes(routes!(misspelled))).unwrap_err();
    assert_eq!(
        refused.to_string(),
        "the route GET /misspelled names the security scheme `kye`, but the only one is `key`"
    );
}
