//! Bulk changes: each takes only jobs that match its filter, and no two of them claim the same job.

use serde_json::Value;

use super::Case;
use super::promise::{COUNTED_ONCE, FILTERED};
use crate::history::{Op, text};

impl Case<'_> {
    /// The stories choose the jobs of one batch, by their correlation id or by searching for that.
    pub(super) fn may_have_been_changed_in_bulk(&self, op: Op, job: &Value) -> bool {
        self.acts(&[op], "").iter().any(|request| {
            let label = request.body["search"].as_str().unwrap_or(text(&request.body["correlationId"]));
            label.eq_ignore_ascii_case(text(&job["correlationId"]))
        })
    }

    pub(super) fn check_bulk_changes(&self) {
        let world = self.world;
        let jobs = &self.audit.jobs;
        for job in jobs {
            let is_dead = job["status"] == "DeadLetter";
            let is_right = match (job["resolved"] == true, is_dead && job["replayedAs"].is_string()) {
                (true, false) => is_dead && self.may_have_been_changed_in_bulk(Op::DismissDeadLetters, job),
                (is_resolved, was_replayed) => is_resolved == was_replayed,
            };
            world
                .require(is_right, FILTERED, || format!("{} has `resolved: {}`", job["id"], job["resolved"]));
        }
        for (op, answer, sight, field, value) in [
            (Op::CancelJobs, "cancelled", "jobs cancelled in bulk", "status", Value::from("Cancelled")),
            (Op::DismissDeadLetters, "dismissed", "dead letters dismissed", "resolved", Value::from(true)),
        ] {
            let claimed: u64 =
                self.acts(&[op], "").iter().filter_map(|request| request.reply[answer].as_u64()).sum();
            let changed =
                jobs.iter().filter(|job| job[field] == value && self.may_have_been_changed_in_bulk(op, job));
            world.saw(sight, claimed as usize);
            world.require(claimed <= changed.count() as u64, COUNTED_ONCE, || {
                format!("{claimed} were {answer}")
            });
        }
    }
}
