//! Order, as receivers saw it: one call at a time, and nothing before all that took a place earlier has ended.

use std::collections::BTreeSet;
use std::ops::Range;

use serde_json::Value;

use super::Case;
use super::edits::recurs;
use super::events::disables;
use super::promise::ORDER;
use crate::history::{Call, Exchange, Op, instant, items, text};
use crate::world::{Millis, SECOND};

/// When a job or an event took its place.
struct Place<'a> {
    /// From when it was first asked for until that was first answered.
    taken: Range<Millis>,
    request: &'a Value,
    /// Its position, if the request is a batch.
    index: usize,
}

impl Place<'_> {
    fn is_before(&self, other: &Self) -> bool {
        self.taken.end < other.taken.start || self.request == other.request && self.index < other.index
    }
}

fn names_a_time(fields: &Value) -> bool {
    !fields["fireAtUtc"].is_null() || !fields["delaySeconds"].is_null()
}

/// The period in which the first of `tries`, which are one request and its repeats, had its effect.
fn taken_in(tries: &[&Exchange]) -> Option<Range<Millis>> {
    let answered =
        tries.iter().filter(|exchange| exchange.succeeded()).map(|exchange| exchange.answered).min();
    Some(tries.iter().map(|exchange| exchange.sent).min()?..answered.unwrap_or(Millis::MAX))
}

impl<'a> Case<'a> {
    fn jobs_of_same_key(&self, job: &Value) -> Vec<&'a Value> {
        let shares = |other: &&Value| other["queue"] == job["queue"] && other["queueKey"] == job["queueKey"];
        self.audit.jobs.iter().filter(|other| other["id"] != job["id"]).filter(shares).collect()
    }

    /// The instants at which the job may have got its turn. Under a limit on concurrency, those are when a call of its
    /// key ended. In an order, they are when another job of its key ended or was moved, or when its queue went.
    pub(super) fn turns_in_queue(&self, job: &Value) -> Vec<Millis> {
        let changes = self.queue_changes(text(&job["queue"]));
        let Some(settings) = changes.first().map(|put| &put.body) else { return Vec::new() };
        let mut turns = Vec::new();
        if settings["maxConcurrent"].is_number() {
            let calls = self.jobs_of_same_key(job).into_iter().flat_map(|other| self.calls_of(other));
            turns.extend(calls.map(|call| call.ended));
        }
        if settings["ordered"] != true {
            return turns;
        }
        turns.extend(changes.iter().map(|change| change.sent));
        for other in self.jobs_of_same_key(job) {
            turns.extend(other["completedAtUtc"].as_str().map(instant));
            let pauses = self.acts(&[Op::PauseSeries], text(&other["seriesId"]));
            // A series that is paused during its call gives up the turn once that has failed.
            turns.extend(self.calls_of(other).iter().filter(|_| !pauses.is_empty()).map(|call| call.ended));
            turns.extend(
                self.acts(&[Op::PatchJob], text(&other["id"])).iter().chain(&pauses).map(|act| act.sent),
            );
        }
        turns
    }

    /// The instants at which a delivery to the endpoint may have got its turn.
    pub(super) fn turns_at_endpoint(&self, endpoint: &str) -> Vec<Millis> {
        if self.changes(endpoint).iter().all(|change| change.body["ordered"] != true) {
            return Vec::new();
        }
        let calls = self.calls.iter().filter(|call| call.endpoint() == Some(endpoint));
        let replays = self.exchanges.iter().filter(|exchange| exchange.op == Op::ReplayEvent);
        calls.map(|call| call.ended).chain(replays.map(|replay| replay.sent)).collect()
    }

    /// The place of a job that was due when it was created. Any other has no promised one.
    fn place_of_job(&self, job: &Value) -> Option<Place<'a>> {
        let origins = self.origins(job);
        let (request, fields) = *origins.first()?;
        let is_promised = !names_a_time(fields) && !recurs(fields) && job["replayOf"].is_null();
        let tries: Vec<_> = origins.iter().map(|(exchange, _)| *exchange).collect();
        let index =
            items(&request.body["jobs"]).iter().position(|listed| listed == fields).unwrap_or_default();
        Some(Place { taken: taken_in(&tries).filter(|_| is_promised)?, request: &request.body, index })
    }

    /// `calls` are those of `jobs` while the queue existed, oldest first.
    pub(super) fn check_ordered_key(&self, jobs: &[&'a Value], calls: &[&'a Call]) {
        let world = self.world;
        self.check_one_at_a_time(calls, 5 * SECOND);
        let placed: Vec<_> = jobs.iter().filter_map(|job| Some((*job, self.place_of_job(job)?))).collect();
        for (later, later_place) in &placed {
            let Some(first_call) = calls.iter().find(|call| later["id"] == call.id()) else { continue };
            for (earlier, _) in placed.iter().filter(|(_, place)| place.is_before(later_place)) {
                let patches = self.acts(&[Op::PatchJob], text(&earlier["id"]));
                if patches.iter().any(|patch| names_a_time(&patch.body) && patch.sent <= first_call.at) {
                    world.saw("places given up", 1);
                    continue;
                }
                let ended_at = earlier["completedAtUtc"].as_str().map_or(Millis::MAX, instant);
                let has_ended = ended_at <= first_call.at + self.clock_error()
                    && self.calls_of(earlier).iter().all(|call| call.at <= first_call.at);
                world.require(has_ended, ORDER, || {
                    format!("{first_call} came before {} had ended", earlier["id"])
                });
                self.count_turn(earlier);
            }
        }
    }

    fn count_turn(&self, after: &Value) {
        let was_probe = items(&after["attempts"]).iter().any(|attempt| attempt["probe"] == true);
        self.world.saw("jobs kept in order", 1);
        self.world.saw("turns after a retry", usize::from(after["attemptCount"].as_u64() > Some(1)));
        self.world.saw("turns after a cancel", usize::from(after["status"] == "Cancelled"));
        self.world.saw("turns after an expiry", usize::from(after["lastError"]["code"] == "expired"));
        self.world.saw("turns after an outage", usize::from(was_probe));
    }

    /// A frozen worker cannot close its connection, so a call counts as ended after `timeout` at the latest.
    fn check_one_at_a_time(&self, calls: &[&Call], timeout: Millis) {
        for pair in calls.windows(2) {
            let ended =
                if pair[0].process.froze() { pair[0].ended.min(pair[0].at + timeout) } else { pair[0].ended };
            self.world
                .require(pair[1].at >= ended, ORDER, || format!("{} began during {}", pair[1], pair[0]));
        }
    }

    fn place_of_event(&self, event: &Value) -> Option<Place<'a>> {
        let publishes =
            |exchange: &&Exchange| exchange.op == Op::PublishEvent && exchange.body["data"] == event["data"];
        let tries: Vec<_> = self.exchanges.iter().copied().filter(publishes).collect();
        Some(Place { taken: taken_in(&tries)?, request: &tries[0].body, index: 0 })
    }

    pub(super) fn check_ordered_endpoints(&self) {
        let ordered =
            self.exchanges.iter().filter(|put| put.op == Op::PutEndpoint && put.body["ordered"] == true);
        let endpoints: BTreeSet<_> = ordered.map(|put| put.target.as_str()).collect();
        for endpoint in endpoints.into_iter().filter(|endpoint| !self.was_switched_off(endpoint)) {
            // Disabling an endpoint starts another line, and so does what ends its order.
            let changes = self.changes(endpoint);
            let breaks = changes.iter().filter(|change| disables(change) || change.body["ordered"] == false);
            let mut calls: Vec<_> =
                self.calls.iter().copied().filter(|call| call.endpoint() == Some(endpoint)).collect();
            let first_break = breaks.map(|change| change.sent).min().unwrap_or(Millis::MAX);
            self.check_order_of_events(endpoint, &calls, &changes);
            calls.retain(|call| call.at < first_break);
            self.check_one_at_a_time(&calls, 15 * SECOND);
        }
    }

    fn check_order_of_events(&self, endpoint: &str, calls: &[&Call], changes: &[&Exchange]) {
        let unordered_from =
            changes.iter().find(|change| change.body["ordered"] == false).map(|change| change.sent);
        let placed = self
            .audit
            .events
            .iter()
            .filter_map(|event| Some((text(&event["event_id"]), self.place_of_event(event)?)));
        let placed: Vec<_> =
            placed.filter(|(_, place)| unordered_from.is_none_or(|at| place.taken.end < at)).collect();
        for (later, later_place) in &placed {
            let Some(first_call) = calls.iter().find(|call| call.id() == *later) else { continue };
            for (earlier, place) in placed.iter().filter(|(_, place)| place.is_before(later_place)) {
                let restarts =
                    [self.acts(&[Op::ReplayEvent], earlier), self.acts(&[Op::RecoverEndpoint], endpoint)]
                        .concat();
                let is_excused = |call: &Call| {
                    let is_other_line =
                        |change: &&Exchange| disables(change) && change.answered > place.taken.start;
                    let mut excuses =
                        changes.iter().copied().filter(is_other_line).chain(restarts.iter().copied());
                    excuses.any(|excuse| excuse.sent <= call.at)
                };
                for call in calls.iter().filter(|call| call.id() == *earlier && !is_excused(call)) {
                    self.world.saw("events kept in order", 1);
                    self.world.require(call.at <= first_call.at, ORDER, || {
                        format!("{call} came after {first_call}")
                    });
                }
            }
        }
    }
}
