//! An event that is erased while it waits in the line of an ordered endpoint, or is being sent there.

use serde_json::{Value, json};

use crate::caller::Caller;
use crate::checks::promise::{ANSWERS, ERASED, UNSTUCK};
use crate::history::{Exchange, Op, items, text};
use crate::receivers::FLAKY;
use crate::world::SECOND;

pub struct EventErasure<'a> {
    caller: &'a Caller,
    erased: Exchange,
    /// The events that were before and behind it.
    others: Vec<String>,
}

pub async fn erase_an_event(caller: &Caller) -> EventErasure<'_> {
    let world = caller.world();
    let mut endpoint = caller.endpoint(FLAKY, "in-order", "private.*");
    endpoint["ordered"] = true.into();
    caller.send_until_certain(Op::PutEndpoint, "in-order", endpoint).await;
    let mut others = Vec::new();
    for number in 0..3 {
        let event = json!({"event": "private.matter", "data": caller.payload()});
        let published =
            caller.insist_under(Some(&format!("event-{number}")), Op::PublishEvent, "", event).await;
        others.push(text(&published.reply["event_id"]).to_owned());
    }
    world.sleep_within(0..=world.pick(&[50, 3 * SECOND])).await;
    let id = others.remove(world.pick(&[0, 1]));
    let erased = caller.send_until_certain(Op::EraseEvent, &id, Value::Null).await;
    world.require(matches!(erased.status, Some(204 | 404)), ANSWERS, || {
        format!("{erased} got {}", erased.reply)
    });
    world.saw("events erased", 1);
    EventErasure { caller, erased, others }
}

impl EventErasure<'_> {
    /// It is for a time when faults have stopped, and all work has finished.
    pub async fn check(self) {
        let Self { caller, erased, others } = self;
        let world = caller.world();
        let id = &erased.target;
        let mut left = caller.service.table.items_with(&format!("#event#{id}"));
        left.retain(|(_, sort_key)| sort_key != "-");
        let is_gone = left.is_empty() && caller.ask(Op::GetEvent, id).await.status == Some(404);
        let is_quiet = world
            .history()
            .calls
            .iter()
            .all(|call| call.id() != id || call.process.started <= erased.answered);
        world.require(is_gone && is_quiet, ERASED, || format!("{id} is still there, or was sent"));
        for other in others {
            let event = caller.ask(Op::GetEvent, &other).await.reply;
            let has_ended = |delivery: &Value| !matches!(text(&delivery["status"]), "pending" | "delivering");
            world.require(
                event["event_id"] == other && items(&event["deliveries"]).iter().all(has_ended),
                UNSTUCK,
                || event.to_string(),
            );
        }
    }
}
