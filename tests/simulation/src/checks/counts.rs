//! Counts: `now` is the truth once faults have stopped. `steps` never exceed it, and without faults equal it.

use std::collections::BTreeMap;

use ringback_test_support::sum;
use serde_json::{Value, json};

use super::Case;
use super::attempts::counted;
use super::promise::{COUNTED, COUNTED_ONCE};
use crate::audit::{Audit, Stats};
use crate::history::{Op, instant, items, text};
use crate::world::{Millis, World};

const COUNTERS: [&str; 5] =
    ["/jobs/done", "/jobs/deadLetter", "/events/delivered", "/attempts/accepted", "/attempts/failed"];

fn was_accepted(attempt: &Value) -> bool {
    attempt["error"].is_null()
}

fn ended_at(attempt: &Value) -> Millis {
    instant(text(&attempt["startedAtUtc"])) + attempt["durationMs"].as_i64().unwrap()
}

fn deliveries(audit: &Audit) -> impl Iterator<Item = &Value> {
    audit.events.iter().flat_map(|event| items(&event["deliveries"]))
}

/// All that has ended, by the records, each with its counter and its time.
fn endings(audit: &Audit) -> Vec<(&'static str, Millis)> {
    let jobs = audit.jobs.iter().filter_map(|job| {
        let counter = match text(&job["status"]) {
            "Done" => "/jobs/done",
            "DeadLetter" => "/jobs/deadLetter",
            _ => return None,
        };
        Some((counter, instant(text(&job["completedAtUtc"]))))
    });
    let attempts = audit.jobs.iter().chain(deliveries(audit)).flat_map(counted).map(|attempt| {
        (if was_accepted(attempt) { "/attempts/accepted" } else { "/attempts/failed" }, ended_at(attempt))
    });
    // A delivery that is replayed can be delivered again.
    let delivered = deliveries(audit).flat_map(counted).filter(|attempt| was_accepted(attempt));
    jobs.chain(attempts).chain(delivered.map(|attempt| ("/events/delivered", ended_at(attempt)))).collect()
}

/// Holds the steps of `stats` against the records of all the accounts that they cover.
pub fn check_steps(world: &World, stats: &Stats, audits: &[&Audit]) {
    let mut truth = BTreeMap::<_, u64>::new();
    for (counter, at) in audits.iter().flat_map(|audit| endings(audit)) {
        *truth.entry((at - at % stats.step, counter)).or_default() += 1;
    }
    let is_faultless = world.fault_profile.has_only_receiver_faults();
    for step in items(&stats.answer["steps"]) {
        for counter in COUNTERS {
            let reported = step.pointer(counter).and_then(Value::as_u64).unwrap();
            let actual = truth.remove(&(instant(text(&step["fromUtc"])), counter)).unwrap_or_default();
            let describe =
                || format!("{counter} from {} is {reported}, and should be {actual}", step["fromUtc"]);
            world.require(reported <= actual, COUNTED_ONCE, describe);
            world.require(reported == actual || !is_faultless, COUNTED, describe);
            world.saw("endings counted", reported as usize);
            world.saw("endings not counted", actual.saturating_sub(reported) as usize);
        }
    }
    world.require(truth.is_empty(), COUNTED, || format!("no step holds {truth:?}"));
}

/// The operator's list has the dead letters of every account.
pub fn check_troubled_accounts(world: &World, troubled: &[Value], audits: &[Audit]) {
    let counts: Vec<_> = audits.iter().map(|audit| audit.stats.answer["now"].clone()).collect();
    let truth = sum(&counts, "/deadLetters");
    world.require(sum(troubled, "/deadLetters") == truth, COUNTED, || {
        format!("{troubled:?} should have {truth} dead letters")
    });
}

impl Case<'_> {
    pub(super) fn check_counts(&self) {
        let world = self.world;
        let Audit { jobs, stats, .. } = self.audit;
        let waiting: Vec<_> = jobs.iter().filter(|job| job["completedAtUtc"].is_null()).collect();
        let truth = json!({
            "waiting": waiting.len(),
            "due": waiting.iter().filter(|job| instant(text(&job["fireAtUtc"])) <= stats.read_at).count(),
            "deadLetters": jobs.iter().filter(|job| job["status"] == "DeadLetter" && job["resolved"] == false).count(),
            "capped": false,
        });
        world.require(stats.answer["now"] == truth, COUNTED, || {
            format!("{} should be {truth}", stats.answer["now"])
        });
        check_steps(world, stats, &[self.audit]);

        // A delivery's record does not say how its earlier rounds ended, so each new round may have followed a failure.
        let restarts = self
            .exchanges
            .iter()
            .filter(|exchange| exchange.may_have_acted())
            .filter(|exchange| matches!(exchange.op, Op::ReplayEvent | Op::RecoverEndpoint));
        let failed = deliveries(self.audit).filter(|delivery| delivery["status"] == "failed").count();
        let most = failed + restarts.count() * deliveries(self.audit).count();
        let reported = sum(items(&stats.answer["steps"]), "/events/failed") as usize;
        let describe = || format!("{reported} failed deliveries were counted, and {failed} are listed");
        world.require(reported <= most, COUNTED_ONCE, describe);
        world.require(
            reported >= failed || !world.fault_profile.has_only_receiver_faults(),
            COUNTED,
            describe,
        );
    }
}
