//! A recurring timer that is patched, skipped and put again at every point of an occurrence's life.

use futures::future::join_all;
use serde_json::{Value, json};

use super::{Story, merged};
use crate::history::{Op, text};
use crate::receivers::{DEAD, FLAKY, GOOD};

/// The patch that leaves a series as a put of `job` would.
fn as_patch(job: Value) -> Value {
    let optional = ["expiresAfterSeconds", "idempotencyKey", "endAtUtc"];
    let absent: Vec<_> = optional.into_iter().filter(|field| job[field].is_null()).collect();
    merged(job, json!({"clear": absent}))
}

impl Story<'_> {
    async fn edit(&self, series: &str, job: Value) {
        let caller = self.caller;
        match self.world.between(0..=4) {
            0 => caller.create(Op::SkipOccurrence, series, Value::Null).await,
            1..=2 => caller.send(Op::PatchSeries, series, as_patch(job)).await,
            _ => caller.send(Op::PutTimer, &self.name, job).await,
        };
    }

    pub(super) async fn edited_series(&self) {
        let world = self.world;
        let caller = self.caller;
        let key = &self.name;
        // Behind a paused host, an occurrence is due for a long time without having started.
        let own_host = &format!("{key}.test");
        let is_held = world.chance(0.3);
        let pause =
            |paused| caller.send_until_certain(Op::PatchDestination, own_host, json!({"paused": paused}));
        if is_held {
            pause(true).await;
        }
        let job_with = |rule: &Value| {
            let host = if is_held && world.chance(0.7) { own_host } else { world.pick(&[GOOD, FLAKY, DEAD]) };
            self.job_for(host, rule.clone())
        };
        let mut rule = self.rule();
        let mut job = caller.send_until_certain(Op::PutTimer, key, job_with(&rule)).await.reply;
        for _ in 0..world.between(1..=4) {
            let series = text(&job["seriesId"]);
            self.wait_for_next_attempt(&job).await;
            if world.chance(0.3) {
                rule = self.rule();
            }
            let is_paused = world.chance(0.15);
            if is_paused {
                caller.send_until_certain(Op::PauseSeries, series, Value::Null).await;
            }
            caller.ask(Op::GetTimer, key).await;
            let edits = (0..world.pick(&[1, 1, 1, 2])).map(|_| self.edit(series, job_with(&rule)));
            join_all(edits).await;
            if is_paused {
                caller.send_until_certain(Op::ResumeSeries, series, Value::Null).await;
            }
            job = caller.send_until_certain(Op::GetTimer, key, Value::Null).await.reply;
        }
        if is_held {
            pause(false).await;
        }
    }
}
