//! Destination limits, across all workers.

use serde_json::Value;

use super::attempts::host_of;
use super::promise::LIMITS;
use super::{Case, falls_in, in_force};
use crate::history::{Call, Op};
use crate::world::{Millis, SECOND};

/// How long after its permit's start time a call may begin, which allows for a claim and a few reads.
const CLAIM: Millis = 150;
/// A worker that is delayed for longer than this between its permit and its call may have lost the permit.
const PERMIT_KEPT: Millis = 20 * SECOND;

const SETS_LIMIT: [Op; 2] = [Op::PutDestination, Op::PatchDestination];

impl Case<'_> {
    /// Whether the host in `url` has ever had a limit.
    pub(super) fn is_limited(&self, url: &Value) -> bool {
        !self.acts(&SETS_LIMIT, host_of(url)).is_empty()
    }

    pub(super) fn check_limits(&self) {
        let world = self.world;
        for change in
            self.exchanges.iter().filter(|change| SETS_LIMIT.contains(&change.op) && change.succeeded())
        {
            let host = &change.target;
            let changes = self.acts(&[Op::PutDestination, Op::PatchDestination, Op::DeleteDestination], host);
            let span = in_force(change, &changes, |other| other.body["paused"] != change.body["paused"]);
            let to_host = || self.calls.iter().copied().filter(|call| call.host == *host);
            let calls: Vec<_> = to_host().filter(|call| falls_in(call, &span)).collect();
            if change.body["paused"] == true {
                world.saw("calls held by a pause", to_host().filter(|call| call.at >= span.end).count());
                world.require(calls.is_empty(), LIMITS, || format!("{} followed {change}", calls[0]));
            }
            // A story puts one limit on its host, and then only pauses and releases that. A patch must keep it.
            let Some(put) = changes.iter().find(|put| put.op == Op::PutDestination) else { continue };
            if let Some(rate) = put.body["maxPerSecond"].as_f64() {
                self.check_rate(&calls, (1000.0 / rate) as Millis);
            }
            if let Some(cap) = put.body["maxConcurrent"].as_u64() {
                self.check_cap(&calls, cap as usize);
            }
        }
    }

    pub(super) fn check_rate(&self, calls: &[&Call], spacing: Millis) {
        let mut prompt: Vec<_> = calls.iter().filter(|call| call.prompt).collect();
        prompt.sort_by_key(|call| call.clock());
        self.world.saw("calls under a rate", prompt.len());
        for pair in prompt.windows(2) {
            let spaced = pair[1].clock() - pair[0].clock() >= spacing - CLAIM;
            self.world
                .require(spaced, LIMITS, || format!("{} came within {spacing} ms of {}", pair[1], pair[0]));
        }
    }

    pub(super) fn check_cap(&self, calls: &[&Call], cap: usize) {
        let has_room = |call: &&&Call| !call.process.froze() && call.at - call.process.started < PERMIT_KEPT;
        let calls: Vec<_> = calls.iter().filter(has_room).collect();
        self.world.saw("calls under a cap", calls.len());
        for call in &calls {
            let under_way = calls.iter().filter(|other| (other.at..other.ended).contains(&call.at)).count();
            self.world.require(under_way <= cap, LIMITS, || format!("{call} made {under_way} at once"));
        }
    }
}
