//! Destination limits, across all workers.

use super::promise::LIMITS;
use super::{Case, falls_in, in_force};
use crate::history::{Call, Op};
use crate::world::{Millis, SECOND};

/// How long after its permit's start time a call may begin, which allows for a claim and a few reads.
const CLAIM: Millis = 150;
/// A worker that is delayed for longer than this between its permit and its call may have lost the permit.
const PERMIT_KEPT: Millis = 20 * SECOND;

impl Case<'_> {
    pub(super) fn check_limits(&self) {
        let world = self.world;
        for put in self.exchanges.iter().filter(|put| put.op == Op::PutDestination && put.succeeded()) {
            let changes = self.acts(&[Op::PutDestination, Op::DeleteDestination], &put.target);
            let span = in_force(put, &changes, |other| other.body != put.body);
            let to_host = || self.calls.iter().copied().filter(|call| call.host == put.target);
            let calls: Vec<_> = to_host().filter(|call| falls_in(call, &span)).collect();
            if put.body["paused"] == true {
                world.saw("calls held by a pause", to_host().filter(|call| call.at >= span.end).count());
                world.require(calls.is_empty(), LIMITS, || format!("{} followed {put}", calls[0]));
            }
            if let Some(rate) = put.body["maxPerSecond"].as_f64() {
                self.check_rate(&calls, (1000.0 / rate) as Millis);
            }
            if let Some(cap) = put.body["maxConcurrent"].as_u64() {
                self.check_cap(&calls, cap as usize);
            }
        }
    }

    fn check_rate(&self, calls: &[&Call], spacing: Millis) {
        let mut prompt: Vec<_> = calls.iter().filter(|call| call.prompt).collect();
        prompt.sort_by_key(|call| call.clock());
        self.world.saw("calls under a rate", prompt.len());
        for pair in prompt.windows(2) {
            let spaced = pair[1].clock() - pair[0].clock() >= spacing - CLAIM;
            self.world
                .require(spaced, LIMITS, || format!("{} came within {spacing} ms of {}", pair[1], pair[0]));
        }
    }

    fn check_cap(&self, calls: &[&Call], cap: usize) {
        let has_room = |call: &&&Call| !call.process.froze() && call.at - call.process.started < PERMIT_KEPT;
        let calls: Vec<_> = calls.iter().filter(has_room).collect();
        self.world.saw("calls under a cap", calls.len());
        for call in &calls {
            let under_way = calls.iter().filter(|other| (other.at..other.ended).contains(&call.at)).count();
            self.world.require(under_way <= cap, LIMITS, || format!("{call} made {under_way} at once"));
        }
    }
}
