//! Events: each is kept, and goes to the endpoints that wanted it and to no others.

use serde_json::Value;

use super::attempts::{Delivery, Fate, counted, host_of};
use super::promise::{FOLLOWS, IDENTITY, KEPT, ONCE, STOPS};
use super::{Case, falls_in, in_force};
use crate::caller::MAIN;
use crate::history::{Call, Exchange, Op, instant, items, text};
use crate::receivers::GOOD;
use crate::world::{Millis, SECOND};

const WAITS: [Millis; 5] = [5, 30, 120, 600, 3600];

pub(super) fn disables(change: &Exchange) -> bool {
    change.op == Op::DeleteEndpoint || change.body["enabled"] == false
}

impl<'a> Case<'a> {
    pub(super) fn changes(&self, endpoint: &str) -> Vec<&'a Exchange> {
        self.acts(&[Op::PutEndpoint, Op::PatchEndpoint, Op::DeleteEndpoint], endpoint)
    }

    pub(super) fn check_events(&self) {
        let world = self.world;
        let events = &self.audit.events;
        let find = |id: &str| events.iter().find(|event| event["event_id"] == id);
        let publishes = |exchange: &&&Exchange| matches!(exchange.op, Op::PublishEvent | Op::TestEndpoint);
        for request in self.exchanges.iter().filter(publishes) {
            let event = find(text(&request.reply["event_id"]));
            if request.op == Op::PublishEvent {
                let copies = events.iter().filter(|event| event["data"] == request.body["data"]).count();
                world.require(copies <= 1, ONCE, || format!("{request} made {copies} events"));
                world.require(!request.succeeded() || copies > 0, KEPT, || request.to_string());
            }
            world.require(!request.succeeded() || event.is_some(), KEPT, || request.to_string());
            if let Some(event) = event {
                self.check_fan_out(request, event);
            }
        }
        for call in self.calls.iter().filter(|call| call.endpoint().is_some()) {
            let mut envelope = find(call.id()).cloned().unwrap_or_default();
            let mut take = |member| envelope.as_object_mut().and_then(|event| event.remove(member));
            take("missedBy");
            let deliveries = take("deliveries").unwrap_or_default();
            let listed =
                items(&deliveries).iter().any(|delivery| delivery["endpointId"].as_str() == call.endpoint());
            let whole = serde_json::from_str::<Value>(&call.body).is_ok_and(|body| body == envelope);
            world.require(listed && whole, KEPT, || format!("{call} is not of a stored event"));
            let same = self.calls.iter().all(|other| other.id() != call.id() || other.body == call.body);
            world.require(same && call.header("webhook-id") == call.id(), IDENTITY, || call.to_string());
        }
        for event in events {
            let deliveries = items(&event["deliveries"]);
            let to_main = deliveries.iter().any(|delivery| delivery["endpointId"] == MAIN);
            world.require(to_main != (event["event"] == "ringback.test"), KEPT, || {
                format!("{} went to the wrong endpoints", event["event_id"])
            });
            deliveries.iter().for_each(|delivery| self.check_trip(event, delivery));
            self.check_misses(event);
        }
    }

    /// An endpoint is said to have missed an event only if its delivery failed, was cancelled or was never made.
    fn check_misses(&self, event: &Value) {
        for miss in items(&event["missedBy"]) {
            self.world.saw("missed events", 1);
            let delivery = items(&event["deliveries"])
                .iter()
                .find(|delivery| delivery["endpointId"] == miss["endpointId"]);
            let is_true = match delivery {
                Some(delivery) => delivery["status"] == miss["cause"],
                None => ["disabled", "not_sent"].contains(&text(&miss["cause"])),
            };
            self.world.require(is_true, KEPT, || format!("{} was not missed as {miss}", event["event_id"]));
        }
    }

    /// An endpoint that was enabled from the first request for an event until this answer has a delivery.
    fn check_fan_out(&self, request: &Exchange, event: &Value) {
        let name = text(&event["event"]).split('.').next().unwrap();
        let endpoint = if request.op == Op::TestEndpoint { &request.target } else { name };
        let twins = self.exchanges.iter().filter(|twin| twin.idempotency_key == request.idempotency_key);
        let first_sent = twins.filter(|twin| twin.idempotency_key.is_some()).map(|twin| twin.sent).min();
        let changes = self.changes(endpoint);
        let enabled = changes.iter().filter(|change| change.succeeded() && !disables(change)).any(|change| {
            let span = in_force(change, &changes, disables);
            span.start <= first_sent.unwrap_or(request.sent) && request.answered < span.end
        });
        let reached: Vec<_> =
            items(&event["deliveries"]).iter().map(|delivery| text(&delivery["endpointId"])).collect();
        let right = (!enabled || self.was_switched_off(endpoint) || reached.contains(&endpoint))
            && reached.iter().all(|id| [MAIN, endpoint].contains(id));
        self.world.require(right, KEPT, || format!("{request} reached {reached:?}"));
    }

    /// Without faults, an event that waits at a host that is paused or down arrives soon after its endpoint has moved
    /// to a good one. One that an outage has ended by then does not.
    fn check_follows_endpoint(
        &self,
        name: &str,
        event: &Value,
        delivery: &Value,
        changes: &[&Exchange],
        calls: &[&Call],
    ) {
        let [.., held, moved] = changes else { return };
        let was_held = match self.downtimes.iter().any(|downtime| downtime.host == host_of(&held.body["url"]))
        {
            true => delivery["status"] == "delivered",
            false => self.is_limited(&held.body["url"]),
        };
        let has_moved =
            text(&moved.body["url"]).contains(GOOD) && instant(text(&event["occurred_at"])) < moved.sent;
        let is_ordered = moved.body["ordered"] == true;
        if was_held && has_moved && !is_ordered && self.world.fault_profile.has_only_receiver_faults() {
            self.world.saw("held events that moved", 1);
            let in_time = calls.first().is_some_and(|call| call.at <= moved.answered + 30 * SECOND);
            self.world.require(in_time, FOLLOWS, || format!("{name} still waited after {moved}"));
        }
    }

    fn check_trip(&self, event: &Value, delivery: &'a Value) {
        let world = self.world;
        let id = text(&event["event_id"]);
        let endpoint = text(&delivery["endpointId"]);
        let calls: Vec<_> = self
            .calls
            .iter()
            .copied()
            .filter(|call| call.id() == id && call.endpoint() == Some(endpoint))
            .collect();
        let restarts =
            [self.acts(&[Op::ReplayEvent], id), self.acts(&[Op::RecoverEndpoint], endpoint)].concat();
        let changes = self.changes(endpoint);
        let name = format!("{id} to {endpoint}");
        for change in changes.iter().filter(|change| disables(change) && change.succeeded()) {
            // An event from before the endpoint was disabled stays cancelled until it is asked for again.
            let older =
                self.exchanges.iter().any(|seen| seen.reply["event_id"] == id && seen.answered < change.sent);
            let span = match older {
                true => in_force(change, &restarts, |_| true),
                false => in_force(change, &changes, |other| !disables(other)),
            };
            for call in &calls {
                world.require(!falls_in(call, &span), STOPS, || format!("{call} followed {change}"));
            }
        }
        self.check_follows_endpoint(&name, event, delivery, &changes, &calls);
        let fate = match text(&delivery["status"]) {
            "delivered" => Some((Fate::Accepted, "events delivered")),
            "cancelled" => Some((Fate::Cancelled, "events cancelled")),
            "failed" => Some((Fate::Failed, "events failed")),
            _ => None,
        };
        fate.inspect(|(_, sight)| world.saw(sight, 1));
        let explained = delivery["status"] != "cancelled"
            || self.was_switched_off(endpoint)
            || changes.iter().any(|change| disables(change));
        world.require(explained && delivery["lastError"]["code"] != "expired", KEPT, || {
            format!("{name} was dropped")
        });
        self.check_delivery(&Delivery {
            name,
            calls,
            attempts: counted(delivery),
            hosts: changes.iter().map(|change| host_of(&change.body["url"])).collect(),
            fate: fate.map(|(fate, _)| fate),
            last_error: text(&delivery["lastError"]["code"]),
            timeout: 15 * SECOND..=15 * SECOND,
            waits: WAITS.map(|seconds| seconds * SECOND).into(),
            restarts: restarts.len(),
            hastened: false,
            was_limited: changes.iter().any(|change| self.is_limited(&change.body["url"])),
            turns: self.turns_at_endpoint(endpoint),
        });
    }
}
