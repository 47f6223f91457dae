//! Outages: a receiver that is down is spared, and whatever is held for it goes on once it is back.

use std::ops::Range;

use serde_json::Value;

use super::promise::{KEPT, RELEASED, SPARED};
use super::{Case, falls_in, in_force};
use crate::faults::MAX_SKEW;
use crate::history::{Call, Downtime, Exchange, Op, instant, text};
use crate::world::{HOUR, MINUTE, Millis, SECOND};

/// The shortest and the longest time between two probes.
const PROBE_INTERVAL: Range<Millis> = 30 * SECOND..5 * MINUTE;
/// How long the calls of one story take in a recovery, even two at a time.
const RECOVERY: Millis = MINUTE;
const POLICY_APPLIES_WITHIN: Millis = 30 * SECOND;

fn turns_off(change: &Exchange) -> bool {
    change.body["outage"]["enabled"] == false
}

/// The period in which `change` may have had outages turned off: until a later one of `changes` turned them on again.
fn may_be_off(change: &Exchange, changes: &[&Exchange]) -> Range<Millis> {
    let turning_on = changes
        .iter()
        .filter(|other| other.sent >= change.answered && other.succeeded() && !turns_off(other));
    change.sent..turning_on.map(|other| other.answered).min().unwrap_or(Millis::MAX)
}

impl<'a> Case<'a> {
    /// The account's outages on `host`, each from its start until the notice of its end.
    pub(super) fn outages(&self, host: &str) -> Vec<Range<Millis>> {
        let span =
            |notice: &Value| instant(text(&notice["data"]["since"]))..instant(text(&notice["occurred_at"]));
        self.notices("ringback.outage.ended", "host", &format!("{host}:443")).into_iter().map(span).collect()
    }

    fn policy_changes(&self) -> Vec<&'a Exchange> {
        self.acts(&[Op::PutPolicy, Op::PatchPolicy], "")
    }

    /// Until when an outage on one of `hosts` may have held a delivery that was due at `due` and started at `started`.
    pub(super) fn held_until(&self, hosts: &[&str], due: Millis, started: Millis) -> Option<Millis> {
        let overlaps = |outage: &Range<Millis>| {
            outage.start - 2 * MAX_SKEW <= started && due <= outage.end + 2 * MAX_SKEW
        };
        hosts.iter().flat_map(|host| self.outages(host)).filter(overlaps).map(|outage| outage.end).max()
    }

    /// From when faults can no longer have kept anything waiting.
    fn undisturbed_from(&self) -> Millis {
        if self.world.fault_profile.has_only_receiver_faults() { 0 } else { self.calm }
    }

    /// A delivery to a receiver with downtimes starts soon after that is back, or the policy is off, whichever is first.
    pub(super) fn check_released(&self, name: &str, hosts: &[&str], due: Millis, started: Millis) {
        let downtimes = self.downtimes.iter().filter(|downtime| hosts.contains(&downtime.host.as_str()));
        let Some(back_at) = downtimes.map(|downtime| downtime.span.end).max() else { return };
        // A worker that died may leave a lease and a permit to run out first.
        let grace = if self.undisturbed_from() == 0 { RECOVERY } else { RECOVERY + 5 * MINUTE };
        let from = due.max(self.undisturbed_from());
        let by_probe = from.max(back_at + PROBE_INTERVAL.end);
        let changes = self.policy_changes();
        let off = changes.iter().filter(|change| change.succeeded() && turns_off(change));
        let by_policy = off.filter_map(|change| {
            let span = in_force(change, &changes, |other| !turns_off(other));
            Some(from.max(span.start + POLICY_APPLIES_WITHIN)).filter(|at| at + grace < span.end)
        });
        let latest = by_policy
            .fold(by_probe + if self.undisturbed_from() == 0 { 0 } else { PROBE_INTERVAL.end }, Millis::min);
        self.world.require(started <= latest + grace, RELEASED, || {
            format!("{name} started {} s after that", (started - latest) / SECOND)
        });
    }

    /// A delivery fails with `receiver_down` only in an outage that has lasted as long as some policy allowed.
    pub(super) fn check_held_too_long(&self, name: &str, hosts: &[&str]) {
        const SHORTEST_HOLD: Millis = 300 * SECOND;
        self.world.saw("held for too long", 1);
        let mut outages = hosts.iter().flat_map(|host| self.outages(host));
        let was_down = outages.any(|outage| outage.end - outage.start >= SHORTEST_HOLD - 2 * MAX_SKEW);
        self.world.require(was_down, KEPT, || format!("{name} failed as held, with no outage that long"));
    }

    pub(super) fn check_outages(&self) {
        let Some(operator) = self.operator else { return };
        self.world
            .require(operator.outages.is_empty(), RELEASED, || format!("{} goes on", operator.outages[0]));
        let changes = self.policy_changes();
        for notice in operator.notices.iter().filter(|notice| notice["event"] == "ringback.outage.ended") {
            let data = &notice["data"];
            if data["account_id"] == self.audit.account {
                let ended_at = instant(text(&notice["occurred_at"]));
                let follows =
                    |change: &&Exchange| (0..POLICY_APPLIES_WITHIN).contains(&(ended_at - change.sent));
                self.world.saw("outages", 1);
                self.world.saw(
                    "outages of over an hour",
                    usize::from(ended_at - instant(text(&data["since"])) > HOUR + MINUTE),
                );
                self.world.saw(
                    "outages ended by policy",
                    changes.iter().copied().filter(follows).any(turns_off).into(),
                );
            }
        }
        self.downtimes.iter().for_each(|downtime| self.check_spared(downtime, &changes));
    }

    /// Once its outage has been announced, a receiver that is down gets calls only as far apart as probes are.
    fn check_spared(&self, downtime: &Downtime, changes: &[&Exchange]) {
        let to_host = || self.calls.iter().copied().filter(|call| call.host == downtime.host);
        for outage in self.outages(&downtime.host) {
            // A call from before the downtime may be reported late, and is then taken as a sign of life.
            let is_late_news = to_host().any(|call| {
                call.was_accepted() && call.at < downtime.span.end && !call.process.is_untouched()
            });
            let mut started =
                self.notices("ringback.outage.started", "host", &format!("{}:443", downtime.host));
            started.retain(|notice| instant(text(&notice["data"]["since"])) == outage.start);
            let Some(notice) =
                started.first().filter(|_| downtime.span.contains(&outage.start) && !is_late_news)
            else {
                continue;
            };
            // The write of the notice may itself have been held up.
            let announced = instant(text(&notice["occurred_at"]))
                + if self.undisturbed_from() == 0 { SECOND } else { 3 * MINUTE };
            let span = announced..downtime.span.end.min(outage.end - MAX_SKEW);
            // Another worker may still remember the policy from before outages were first turned on.
            let known_from = changes.first().map_or(0, |first| first.answered + POLICY_APPLIES_WITHIN);
            let is_probe = |call: &&Call| call.prompt && falls_in(call, &span) && call.at >= known_from;
            let probes: Vec<_> = to_host().filter(is_probe).collect();
            for pair in probes.windows(2) {
                let by_hand = self.acts(&[Op::ProbeOutage], &downtime.host);
                let by_hand = by_hand.iter().map(|request| request.sent..request.answered);
                // Faults can put off the end of an outage, but calls go out as soon as the policy is off.
                let off = changes.iter().filter(|change| turns_off(change));
                let is_excused = by_hand
                    .chain(off.map(|change| may_be_off(change, changes)))
                    .any(|span| span.start < pair[1].at && pair[0].at - 3 * MINUTE < span.end);
                let is_spaced = pair[1].at - pair[0].at >= PROBE_INTERVAL.start - 2 * MAX_SKEW;
                self.world
                    .require(is_spaced || is_excused, SPARED, || format!("{} followed {}", pair[1], pair[0]));
            }
        }
    }
}
