//! Checks that apply to every delivery of a job or an event. They compare its calls with its recorded attempts.

use std::ops::RangeInclusive;

use serde_json::Value;

use super::Case;
use super::promise::{ATTEMPT_LIMITS, DUPLICATES, FINISHES, KEPT, NOT_EARLY, ON_TIME, RECORD, RELEASED};
use crate::faults::{Fault, MAX_SKEW};
use crate::history::{Call, instant, items, text};
use crate::receivers::ASKED_WAIT;
use crate::world::{MINUTE, Millis, SECOND};

/// A worker waits up to 100 ms for others that are due with it, and a few requests follow.
const PUNCTUAL: Millis = 400;
/// All writes to one line go one at a time, so its head may also wait for those who join it. This is still less than
/// the shortest delay of a message.
const PUNCTUAL_IN_A_LINE: Millis = 800;
/// How long after its time-out an attempt that was cut off is made again.
const RECOVERY: Millis = 3 * MINUTE;
/// How long the calls of one story can keep each other waiting at a limited destination.
const LONGEST_BACKLOG: Millis = 6 * MINUTE;

#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    Accepted,
    Cancelled,
    Failed,
}

pub struct Delivery<'a> {
    pub name: String,
    pub calls: Vec<&'a Call>,
    /// Without the free probes.
    pub attempts: Vec<&'a Value>,
    /// Every host that it may have been meant for.
    pub hosts: Vec<&'a str>,
    /// `None` if it has not finished.
    pub fate: Option<Fate>,
    pub last_error: &'a str,
    /// From the shortest that it may have had to the longest.
    pub timeout: RangeInclusive<Millis>,
    /// The wait after each failed attempt but the last.
    pub waits: Vec<Millis>,
    /// How many requests may have begun a fresh round of attempts.
    pub restarts: usize,
    /// Whether a request may have brought a retry forward.
    pub hastened: bool,
    /// Whether it may have waited behind a limit.
    pub was_limited: bool,
    /// When its turn may have come, if it had to wait for others. Its lateness counts from the last of these.
    pub turns: Vec<Millis>,
}

/// The attempts of a job or a delivery that the service has counted. A probe that it took as free has the number of the
/// entry after it, or a number beyond the count. Whether it was right to is checked against the calls.
pub fn counted(record: &Value) -> Vec<&Value> {
    let listed = items(&record["attempts"]);
    let is_free = |index: usize| {
        let number = &listed[index]["number"];
        let is_used_again = listed.get(index + 1).is_some_and(|next| next["number"] == *number);
        listed[index]["probe"] == true && (is_used_again || number.as_u64() > record["attemptCount"].as_u64())
    };
    (0..listed.len()).filter(|index| !is_free(*index)).map(|index| &listed[index]).collect()
}

/// The host of a URL.
pub fn host_of(url: &Value) -> &str {
    text(url).split('/').nth(2).unwrap_or_default()
}

impl Case<'_> {
    /// Whether this call may have been a free probe, which is not an attempt.
    pub(super) fn may_be_free(&self, call: &Call) -> bool {
        call.found_nobody() && self.held_until(&[&call.host], call.process.started, call.at).is_some()
    }

    /// How far the clocks of two functions can differ.
    pub(super) fn clock_error(&self) -> Millis {
        if self.world.fault_profile.has(Fault::ClockSkew) { 2 * MAX_SKEW } else { 0 }
    }

    pub(super) fn check_delivery(&self, delivery: &Delivery<'_>) {
        let world = self.world;
        let Delivery { name, calls, attempts, .. } = delivery;
        let in_a_round = delivery.waits.len() + 1;
        let max_attempts = in_a_round * (delivery.restarts + 1);
        let within = attempts.len() <= max_attempts
            && calls.iter().all(|call| call.attempt() as usize <= max_attempts);
        world.require(within, ATTEMPT_LIMITS, || format!("{name} had more than {max_attempts}"));
        match delivery.fate {
            None => world.require(false, FINISHES, || format!("{name} has not")),
            Some(Fate::Accepted) => {
                let accepted =
                    calls.iter().any(|call| call.attempt() as usize == attempts.len() && call.was_accepted());
                world.require(accepted, KEPT, || format!("{name} reads as accepted, and was not"));
            }
            Some(Fate::Failed) => {
                let gave_up = match delivery.last_error {
                    "expired" => true,
                    "receiver_down" => {
                        self.check_held_too_long(name, &delivery.hosts);
                        true
                    }
                    "worker_lost" => !world.fault_profile.has_only_receiver_faults(),
                    _ => attempts.len() >= in_a_round,
                };
                world.require(gave_up, KEPT, || format!("{name} failed with attempts left"));
            }
            Some(Fate::Cancelled) => {}
        }
        self.check_record(delivery);
        calls.windows(2).for_each(|pair| self.check_sequence(delivery, pair[0], pair[1]));
    }

    fn check_record(
        &self,
        Delivery { name, calls, attempts, hosts, timeout, was_limited, turns, .. }: &Delivery<'_>,
    ) {
        let world = self.world;
        let tells_of = |attempt: &Value, call: &Call| {
            attempt["number"] == call.attempt() && attempt["statusCode"] == Value::from(call.status)
        };
        for (number, attempt) in (1..).zip(attempts) {
            let happened =
                attempt["statusCode"].is_null() || calls.iter().any(|call| tells_of(attempt, call));
            world
                .require(attempt["number"] == number && happened, RECORD, || format!("{name} has {attempt}"));

            let started = instant(text(&attempt["startedAtUtc"]));
            let late = attempt["latenessMs"].as_i64().unwrap();
            let turn = turns.iter().copied().filter(|turn| *turn <= started + self.clock_error()).max();
            let due = (started - late).max(turn.unwrap_or_default());
            let late = started - due;
            let outage_end = self.held_until(hosts, due, started);
            world.saw("calls held by an outage", usize::from(outage_end.is_some() && late > MINUTE));
            world.saw("probes that counted", usize::from(attempt["probe"] == true));
            self.check_released(name, hosts, due, started);
            let held = *was_limited || outage_end.is_some();
            let resumed = started
                <= self.calm.max(due).max(outage_end.unwrap_or(due))
                    + if held { LONGEST_BACKLOG } else { timeout.end() + RECOVERY };
            world.require(resumed, if outage_end.is_some() { RELEASED } else { FINISHES }, || {
                format!("{name} was slow to resume: {attempt}")
            });
            let allowed = if turns.is_empty() { PUNCTUAL } else { PUNCTUAL_IN_A_LINE };
            let punctual = late <= allowed || held || !world.fault_profile.has_only_receiver_faults();
            world.require(punctual, ON_TIME, || format!("{name} has {attempt}"));
        }
        for call in calls.iter().filter(|call| !call.process.was_cut_off()) {
            let recorded = attempts.iter().any(|attempt| tells_of(attempt, call));
            world.saw("free probes", usize::from(!recorded));
            world.require(recorded || self.may_be_free(call), RECORD, || format!("{call} is not in it"));
        }
    }

    fn check_sequence(&self, delivery: &Delivery<'_>, first: &Call, next: &Call) {
        let world = self.world;
        // A frozen worker cannot close its connection, so a call counts as ended at its time-out at the latest.
        let sequential = next.at >= first.ended.min(first.at + delivery.timeout.start());
        world.require(sequential, DUPLICATES, || format!("{next} began during {first}"));
        world.require(next.attempt() >= first.attempt(), RECORD, || format!("{next} followed {first}"));
        if next.attempt() == first.attempt() {
            let is_free = self.may_be_free(first);
            world.saw("duplicate calls", usize::from(!is_free));
            world.require(is_free || first.process.was_cut_off(), DUPLICATES, || {
                format!("{next} repeats {first}")
            });
        } else if delivery.restarts == 0 {
            world.saw("retries", 1);
            let heard = !first.process.was_cut_off();
            world.require(!(heard && first.was_accepted()), DUPLICATES, || format!("{next} follows a 2xx"));
            let wait = delivery.waits.get(first.attempt() as usize - 1).copied().unwrap_or(SECOND);
            let wait = if heard && first.status == Some(429) { wait.max(ASKED_WAIT) } else { wait };
            let waited = delivery.hastened || next.clock() >= first.clock() + wait;
            world.require(waited, NOT_EARLY, || format!("{next} came within {wait} ms of {first}"));
        }
    }
}
