//! Checks which statuses and which accounts' data may appear in a response or a call.

use ringback_core::accounts::Secret;
use ringback_core::delivery::signature::verifies;

use super::Case;
use super::promise::{ANSWERS, ONCE, PRIVATE};
use crate::audit::Audit;
use crate::caller::secret;
use crate::history::{Exchange, Op, items, text};

/// What a request created.
fn created(exchange: &Exchange) -> Vec<&str> {
    let records = items(&exchange.reply["items"]).iter().chain([&exchange.reply]);
    records.flat_map(|record| [text(&record["id"]), text(&record["event_id"])]).collect()
}

impl Case<'_> {
    pub(super) fn check_answers(&self, other: &Audit) {
        let world = self.world;
        let mark = format!("{}-", other.account);
        let foreign: Vec<_> = (other.jobs.iter().chain(&other.series).map(|record| text(&record["id"])))
            .chain(other.events.iter().map(|event| text(&event["event_id"])))
            .collect();
        for exchange in &self.exchanges {
            let expected = match (exchange.status, exchange.op) {
                (None | Some(503), _) => exchange.troubled,
                (Some(404), _) if foreign.contains(&exchange.target.as_str()) => true,
                // A timer that was never put, an outage that is over, and a deletion that is being repeated.
                (
                    Some(404),
                    Op::GetTimer
                    | Op::ProbeOutage
                    | Op::DeleteEndpoint
                    | Op::DeleteThreshold
                    | Op::DeleteQueue
                    | Op::DeleteDestination,
                ) => true,
                (Some(409), _) => exchange.reply["code"] == "wrong_state",
                (Some(412), Op::PutTimerIfFree) => true,
                (Some(422), Op::PutTimer | Op::PatchSeries) => {
                    matches!(text(&exchange.reply["errors"][0]["field"]), "maxOccurrences" | "endAtUtc")
                }
                (Some(422), Op::PatchJob) => text(&exchange.reply["detail"]).contains("`endAtUtc`"),
                _ => exchange.succeeded(),
            };
            world.require(expected, ANSWERS, || format!("{exchange} was answered {}", exchange.reply));

            let reply = exchange.reply.to_string();
            let trespassed = foreign.contains(&exchange.target.as_str())
                && !(exchange.status == Some(404) || exchange.is_in_doubt());
            let leaked = reply.contains(&mark) || foreign.iter().any(|id| reply.contains(id));
            world.require(!trespassed && !leaked, PRIVATE, || exchange.to_string());

            let twins = self.exchanges.iter().filter(|twin| twin.idempotency_key == exchange.idempotency_key);
            if exchange.succeeded() && exchange.idempotency_key.is_some() {
                let agree =
                    twins.filter(|twin| twin.succeeded()).all(|twin| created(twin) == created(exchange));
                world.require(agree, ONCE, || format!("{exchange} was answered in two ways"));
            }
        }

        let secrets = [0, 1].map(|rotations| Secret::parse(&secret(self.audit.account, rotations)).unwrap());
        for call in &self.calls {
            let id = call.header("webhook-id");
            let time = call.header("webhook-timestamp").parse().unwrap_or(0);
            let signed =
                |secret| verifies(secret, call.header("webhook-signature"), id, time, call.body.as_bytes());
            let leaked = call.body.contains(&mark) || call.header("x-token").contains(&mark);
            world.require(secrets.iter().any(signed) && !leaked, PRIVATE, || call.to_string());
        }
    }
}
