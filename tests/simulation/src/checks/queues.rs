//! Queues: the limits and the pause hold for each key across all workers, and a key that is done leaves nothing behind.

use std::collections::BTreeMap;

use serde_json::Value;

use super::promise::{LIMITS, UNSTUCK};
use super::{Case, falls_in, in_force};
use crate::history::{Call, Exchange, Op, text};
use crate::service::Service;
use crate::world::Millis;

/// Callers cannot see what an idle key costs, so this check reads the table. It is for a time when all work has ended.
pub fn check_keys_are_idle(service: &Service) {
    for (pk, sk) in service.table.traces_of_keys() {
        service.world.require(false, UNSTUCK, || format!("{pk} {sk} is left"));
    }
}

impl<'a> Case<'a> {
    /// The first of them made the queue. A story gives it its settings once, and then only pauses and releases it.
    pub(super) fn queue_changes(&self, name: &str) -> Vec<&'a Exchange> {
        self.acts(&[Op::PutQueue, Op::PatchQueue, Op::DeleteQueue], name)
    }

    /// Whether anything but an order may have held the job in its queue.
    pub(super) fn is_limited_by_queue(&self, job: &Value) -> bool {
        let only_orders = |change: &&Exchange| change.body == serde_json::json!({"ordered": true});
        !self.queue_changes(text(&job["queue"])).iter().all(only_orders)
    }

    pub(super) fn check_queues(&self) {
        for queue in &self.audit.queues {
            self.world.require(queue["held"] == 0, UNSTUCK, || queue.to_string());
        }
        let mut keys = BTreeMap::<_, Vec<&Value>>::new();
        for job in self.audit.jobs.iter().filter(|job| job["queue"].is_string()) {
            keys.entry((text(&job["queue"]), text(&job["queueKey"]))).or_default().push(job);
        }
        keys.iter().for_each(|((name, _), jobs)| self.check_key(name, jobs));
    }

    fn check_key(&self, name: &str, jobs: &[&'a Value]) {
        let world = self.world;
        let changes = self.queue_changes(name);
        let deletion = changes.iter().find(|change| change.op == Op::DeleteQueue);
        let deleted_at = deletion.map_or(Millis::MAX, |deletion| deletion.sent);
        let (mut calls, later): (Vec<&Call>, Vec<_>) =
            jobs.iter().flat_map(|job| self.calls_of(job)).partition(|call| call.at < deleted_at);
        calls.sort_by_key(|call| call.at);
        world.saw("calls after a deletion", later.len());

        for pause in changes.iter().filter(|change| change.body["paused"] == true && change.succeeded()) {
            let span = in_force(pause, &changes, |other| other.body["paused"] != true);
            world.saw("calls held by a queue", calls.iter().filter(|call| call.at >= span.end).count());
            for call in &calls {
                world.require(!falls_in(call, &span), LIMITS, || format!("{call} followed {pause}"));
            }
        }
        let settings = &changes[0].body;
        if let Some(rate) = settings["maxPerSecond"].as_f64() {
            world.saw("calls under a key's limit", calls.len());
            self.check_rate(&calls, (1000.0 / rate) as Millis);
        }
        if let Some(cap) = settings["maxConcurrent"].as_u64() {
            self.check_cap(&calls, cap as usize);
        }
        if settings["ordered"] == true {
            self.check_ordered_key(jobs, &calls);
        }
    }
}
