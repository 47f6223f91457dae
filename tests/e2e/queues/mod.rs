//! Queues and ordered endpoints: limits and order for each key.

mod combined;
mod endpoints;
mod limits;
mod order;
mod races;
mod routes;

use ringback_test_support::*;

/// A rig that has the queue `q`.
async fn rig_with(settings: Value) -> Rig {
    let rig = Rig::new();
    rig.put("/queues/q", settings).await.is(200);
    rig
}

async fn ordered() -> Rig {
    rig_with(json!({"ordered": true})).await
}

/// A job in the queue `q`. Its payload is `name`, and its key the first letter of that.
fn job(rig: &Rig, name: &str, more: Value) -> Value {
    merged(rig.job(json!({"queue": "q", "queueKey": name[..1], "body": name})), more)
}

async fn add(rig: &Rig, name: &str, more: Value) -> String {
    rig.schedule(job(rig, name, more)).await
}

async fn add_each<const N: usize>(rig: &Rig, names: [&str; N]) -> [String; N] {
    let mut paths = Vec::new();
    for name in names {
        paths.push(add(rig, name, json!({})).await);
    }
    paths.try_into().unwrap()
}

/// Adds a job whose first attempt fails, and whose retry is a minute later.
async fn add_failing_once(rig: &Rig, name: &str) -> String {
    add(
        rig,
        name,
        json!({"callbackUrl": rig.receiver.script(&format!("/{}", name.replace(' ', "-")), [500, 200])}),
    )
    .await
}

fn names(key: &str, count: usize) -> Vec<String> {
    (0..count).map(|number| format!("{key}{number}")).collect()
}

async fn add_batches(rig: &Rig, names: &[String], more: Value) {
    for names in names.chunks(100) {
        let jobs: Vec<_> = names.iter().map(|name| job(rig, name, more.clone())).collect();
        rig.post("/scheduled-jobs/batch", json!({"jobs": jobs})).await.is(201);
    }
}

/// The bodies of the calls so far.
fn received(rig: &Rig) -> Vec<String> {
    rig.receiver.calls().into_iter().map(|call| call.body).collect()
}

fn received_of(rig: &Rig, key: &str) -> Vec<String> {
    received(rig).into_iter().filter(|name| name.starts_with(key)).collect()
}

async fn held_by(rig: &Rig, path: &str) -> Value {
    rig.read(path).await["heldBy"].take()
}

/// Asserts that the keys which have been used have left nothing behind but limiters that will expire.
fn assert_keys_are_idle(rig: &Rig) {
    for item in rig.tap.items() {
        assert!(!text(&item["sk"]["S"]).starts_with("at#"), "{item}");
        let is_of_a_key = text(&item["pk"]["S"]).contains("#gate#")
            && ["{\"Key\":", "{\"Order\":", "EndpointOrder"]
                .iter()
                .any(|kind| item["doc"]["S"].as_str().is_some_and(|doc| doc.contains(kind)));
        assert!(!is_of_a_key || item["duePk"].is_null() && item["ttl"].is_object(), "{item}");
    }
}
