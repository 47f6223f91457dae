//! An endpoint's life, and the events published during it.

use futures::future::join;
use serde_json::{Value, json};

use super::Story;
use crate::caller::secret;
use crate::history::Op;
use crate::receivers::{DEAD, FLAKY};
use crate::world::{START, rfc3339};

impl Story<'_> {
    /// Makes the story's endpoint, which wants only the story's events.
    pub(super) async fn subscribe(&self, host: &str) {
        let mut endpoint = self.caller.endpoint(host, &self.name, &format!("{}.*", self.name));
        endpoint["ordered"] = self.is_queued.into();
        self.caller.send_until_certain(Op::PutEndpoint, &self.name, endpoint).await;
    }

    /// Returns the event's id, if it was acknowledged.
    pub(super) async fn publish(&self) -> Option<String> {
        let event = json!({"event": format!("{}.happened", self.name), "data": self.caller.payload()});
        self.caller.create(Op::PublishEvent, "", event).await.reply["event_id"].as_str().map(str::to_owned)
    }

    /// Disables or deletes the endpoint while an event is published, and brings it back.
    pub(super) async fn interrupt(&self, host: &str) {
        let world = self.world;
        let caller = self.caller;
        let id = &self.name;
        let switch =
            |enabled: bool| caller.send_until_certain(Op::PatchEndpoint, id, json!({"enabled": enabled}));
        if world.chance(0.3) {
            join(self.publish(), caller.send_until_certain(Op::DeleteEndpoint, id, Value::Null)).await;
            self.wait_a_while().await;
            self.subscribe(host).await;
        } else {
            join(self.publish(), switch(false)).await;
            self.wait_a_while().await;
            switch(true).await;
        }
        if world.chance(0.5) {
            caller.send(Op::RecoverEndpoint, id, json!({"from": rfc3339(START)})).await;
        }
    }

    pub(super) async fn endpoint(&self) {
        let world = self.world;
        let caller = self.caller;
        let id = &self.name;
        let host = if world.chance(0.1) { DEAD } else { FLAKY };
        self.subscribe(host).await;
        let event = self.publish().await;
        for _ in 0..world.between(1..=3) {
            self.wait_a_while().await;
            match (world.between(0..=11), &event) {
                (0..=2, _) => self.interrupt(host).await,
                (3..=4, Some(event)) => {
                    let to = world.chance(0.5).then_some(id);
                    caller.send(Op::ReplayEvent, event, json!({"endpointId": to})).await;
                }
                (5, Some(event)) => {
                    drop(self.stranger.ask(world.pick(&[Op::GetEvent, Op::ReplayEvent]), event).await)
                }
                (6, Some(event)) => drop(caller.ask(Op::GetEvent, event).await),
                (7, _) => drop(caller.create(Op::TestEndpoint, id, Value::Null).await),
                (8, _) => {
                    caller
                        .send(Op::RotateEndpointSecret, id, json!({"secret": secret(caller.account, 1)}))
                        .await;
                }
                (9, _) => drop(
                    caller.create(Op::CreateEndpoint, "", caller.endpoint(host, "idle", "never.sent")).await,
                ),
                _ => drop(self.publish().await),
            }
        }
    }
}
