//! Series and timers: one job at a time, the right number of them, and none once stopped.

use std::collections::BTreeMap;
use std::ops::Range;

use serde_json::Value;

use super::edits::may_define;
use super::promise::{FINISHES, ONCE, STOPS, SUCCESSOR, TIMER};
use super::{Case, falls_in, in_force};
use crate::history::{Exchange, Op, instant, text};
use crate::world::{MINUTE, Millis, SECOND};

impl<'a> Case<'a> {
    /// When a job is known to have been live: from the first sign that it existed, until the last that it was
    /// waiting or could still be claimed.
    fn life(&self, job: &Value) -> Range<Millis> {
        let seen: Vec<_> = self.sightings().filter(|(_, seen)| seen["id"] == job["id"]).collect();
        let calls = self.calls_of(job);
        let existed =
            seen.iter().map(|(exchange, _)| exchange.answered).chain(calls.iter().map(|call| call.at));
        let waited =
            seen.iter().filter(|(_, seen)| seen["status"] == "Pending").map(|(exchange, _)| exchange.sent);
        let claimed = calls.iter().map(|call| call.process.started);
        existed.min().unwrap_or(Millis::MAX)..waited.chain(claimed).max().unwrap_or(Millis::MIN)
    }

    /// The requests that delete a job's timer, or put something else under its key. If that recurs too, the job may
    /// live on under the new name.
    fn replacements(&self, job: &Value) -> Vec<&'a Exchange> {
        let mut requests = self.acts(&[Op::PutTimer, Op::DeleteTimer], text(&job["timerKey"]));
        requests.retain(|request| request.body["name"] != job["name"]);
        requests
    }

    /// Whether someone may have ended the job, and its series with it.
    pub(super) fn may_have_been_stopped(&self, job: &Value) -> bool {
        let origins = self.origins(job);
        let series = text(&job["seriesId"]);
        let ran_out = job["endAtUtc"].is_string() && !self.acts(&[Op::ResumeSeries], series).is_empty();
        let replaced = |request: &&Exchange| {
            !may_define(request, job) && origins.iter().any(|(origin, _)| request.answered >= origin.sent)
        };
        ran_out
            || !self.acts(&[Op::CancelJob], text(&job["id"])).is_empty()
            || self.may_have_been_changed_in_bulk(Op::CancelJobs, job)
            || !self.acts(&[Op::EndSeries], series).is_empty()
            || self.replacements(job).iter().any(replaced)
    }

    pub(super) fn check_series_and_timers(&self) {
        let world = self.world;
        let jobs = &self.audit.jobs;
        let lives: Vec<_> = jobs.iter().map(|job| (job, self.life(job))).collect();
        for (index, (job, life)) in lives.iter().enumerate() {
            for (other, other_life) in &lives[..index] {
                let together = life.start.max(other_life.start) < life.end.min(other_life.end);
                for (field, promise) in [("timerKey", TIMER), ("seriesId", SUCCESSOR)] {
                    let rivals = job[field].is_string() && job[field] == other[field];
                    world.require(!(rivals && together), promise, || {
                        format!("{} and {} were live together", job["id"], other["id"])
                    });
                }
            }
            self.check_stops(job, life);
        }

        let mut chains = BTreeMap::<_, Vec<_>>::new();
        for job in jobs.iter().filter(|job| job["seriesId"].is_string()) {
            chains.entry(text(&job["seriesId"])).or_default().push(job);
            let mut namesakes = jobs.iter().filter(|other| other["name"] == job["name"]);
            let has_one =
                namesakes.all(|other| other["seriesId"].is_null() || other["seriesId"] == job["seriesId"]);
            world.require(has_one, ONCE, || format!("{} has two series", job["name"]));
        }
        for mut chain in chains.into_values() {
            // An occurrence that was skipped or replaced hands its number on.
            chain.sort_by_key(|job| {
                (
                    job["occurrenceNumber"].as_i64(),
                    job["status"] != "Cancelled",
                    instant(text(&job["fireAtUtc"])),
                )
            });
            self.check_chain(&chain);
        }
        for series in &self.audit.series {
            world.require(series["status"] == "Ended", FINISHES, || {
                format!("series {} has not", series["id"])
            });
        }
    }

    fn check_stops(&self, job: &Value, life: &Range<Millis>) {
        let origins = self.origins(job);
        let series = text(&job["seriesId"]);
        let came_after = |request: &&Exchange| {
            origins.iter().all(|(origin, _)| origin.succeeded() && origin.answered < request.sent)
        };
        let stops =
            self.replacements(job).into_iter().filter(came_after).chain(self.acts(&[Op::EndSeries], series));
        for stop in stops.filter(|stop| stop.succeeded()) {
            self.world.require(life.end <= stop.answered, STOPS, || format!("{} outlived {stop}", job["id"]));
        }
        let changes = self.acts(&[Op::PauseSeries, Op::ResumeSeries], series);
        for pause in changes.iter().filter(|change| change.op == Op::PauseSeries && change.succeeded()) {
            let paused = in_force(pause, &changes, |change| change.op == Op::ResumeSeries);
            for call in self.calls_of(job) {
                self.world.require(!falls_in(call, &paused), STOPS, || format!("{call} followed {pause}"));
            }
        }
    }

    /// Whether `next` must be a whole number of steps after `job`, the occurrence before it in `chain`.
    fn shares_grid(&self, chain: &[&Value], job: &Value, next: &Value) -> bool {
        let rule = |fields: &Value| {
            ["recurrenceSeconds", "cron", "scheduleTimes", "delaySeconds", "fireAtUtc"]
                .map(|name| fields[name].clone())
        };
        let definitions = self.definitions(job);
        let has_one_rule = definitions.windows(2).all(|pair| rule(&pair[0].body) == rule(&pair[1].body));
        // The first occurrence of a request may have been owed under the rule before it.
        let is_first = chain
            .iter()
            .find(|other| other["name"] == job["name"])
            .is_some_and(|first| first["id"] == job["id"]);
        let is_plain = job["status"] != "Cancelled" && next["status"] != "Cancelled";
        has_one_rule || job["name"] == next["name"] && !is_first && is_plain
    }

    /// `chain` is the occurrences of one series, in order.
    fn check_chain(&self, chain: &[&Value]) {
        let world = self.world;
        let number = |job: &Value| job["occurrenceNumber"].as_i64().unwrap();
        let planned = |job: &Value| instant(text(&job["fireAtUtc"]));
        let is_patched = |job: &Value| !self.acts(&[Op::PatchJob], text(&job["id"])).is_empty();
        world.saw("successors", chain.len() - 1);
        for pair in chain.windows(2) {
            let job = pair[0];
            let next = pair[1];
            let step = next["recurrenceSeconds"].as_i64().map_or(MINUTE, |seconds| seconds * SECOND);
            let gap = planned(next) - planned(job);
            let is_used = job["status"] != "Cancelled";
            let on_grid = gap % step == 0 && (gap > 0 || !is_used);
            let may_be_off = is_patched(job) || is_patched(next) || !self.shares_grid(chain, job, next);
            let follows = number(next) == number(job) + i64::from(is_used) && (on_grid || may_be_off);
            world.require(follows, SUCCESSOR, || format!("{} follows {}", next["id"], job["id"]));
        }
        let first = chain[0];
        let last = chain[chain.len() - 1];
        // A rule with an end has three slots, which an occurrence that was late, moved or skipped may outlast.
        let is_late = |job: &Value| {
            job["completedAtUtc"].as_str().is_none_or(|at| instant(at) > planned(job) + 20 * SECOND)
        };
        let may_lack_slots = !world.fault_profile.has_only_receiver_faults()
            || chain.len() == 3
            || self.skips(last) > 0
            || self.was_redefined(last)
            || chain.iter().any(|job| is_late(job) || is_patched(job));
        let is_end = |job: &&Value| {
            let is_used_up = job["status"] != "Cancelled" && job["maxOccurrences"] == number(job);
            is_used_up || job["endAtUtc"].is_string() && may_lack_slots || self.may_have_been_stopped(job)
        };
        let complete = chain.iter().filter(|job| number(job) == number(last)).any(is_end);
        let within = chain.iter().all(|job| Some(number(job)) <= job["maxOccurrences"].as_i64());
        world.require(number(first) == 1 && complete && within, SUCCESSOR, || {
            format!("{} ran from {} to {}", first["seriesId"], number(first), number(last))
        });
    }
}
