//! Hosting many customers: who may do what, what a customer gets, and how it is removed.

pub mod account_erasure;
mod event_erasure;
mod event_types;
mod headers;
mod keys;
mod levels;
mod networks;
mod portal;
mod results;
mod retention;

use ringback_test_support::*;

/// Makes an account, and returns the operator's client for it.
pub async fn customer(operator: &Api, id: &str) -> Api {
    operator.put(&format!("/accounts/{id}"), json!({})).await.is(200);
    operator.with("ringback-account", id)
}

/// A key or a session's token.
pub struct Made {
    pub answer: Value,
    /// A client that sends it, and names no account.
    pub api: Api,
}

impl Made {
    fn path(&self) -> String {
        format!("/api-keys/{}", text(&self.answer["id"]))
    }
}

pub async fn new_key(rig: &Rig, maker: &Api, request: Value) -> Made {
    let answer = maker.post("/api-keys", request).await.is(201);
    Made { api: rig.with_key(text(&answer["key"])), answer }
}

pub async fn new_session(rig: &Rig, maker: &Api, request: Value) -> Made {
    let answer = maker.post("/portal-sessions", request).await.is(201);
    Made { api: rig.with_key(text(&answer["token"])), answer }
}

/// The API as another process serves it, which remembers nothing of what the rig's own has done.
fn other_instance(rig: &Rig) -> Api {
    Api::of_engine(ringback_engine::Engine { caches: Default::default(), ..rig.worker.engine.clone() })
}

/// The format of the one item that holds `marker`.
#[track_caller]
fn format_of(rig: &Rig, marker: &str) -> String {
    let mut items = rig.tap.items();
    items.retain(|item| item.to_string().contains(marker));
    assert_eq!(items.len(), 1, "{marker}");
    text(&items[0]["v"]["N"]).to_owned()
}

/// The data of the events of this name that an account has, oldest first.
async fn published(api: &Api, name: &str) -> Vec<Value> {
    let mut data = Vec::new();
    for event in api.all(&format!("/events?event={name}")).await.iter().rev() {
        data.push(api.read(&format!("/events/{}", text(&event["event_id"]))).await["data"].take());
    }
    data
}
