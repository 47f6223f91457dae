//! Series and timers. Every rule here has an end, so that every run can finish.

use futures::future::{join, join_all};
use serde_json::{Value, json};

use super::{Story, merged};
use crate::history::{Op, text};
use crate::world::{MINUTE, rfc3339};

impl Story<'_> {
    pub(super) fn rule(&self) -> Value {
        let world = self.world;
        let coming_minute = |ahead| rfc3339(world.now() + ahead * MINUTE)[11..16].to_owned();
        let rule = match world.between(0..=5) {
            0 => json!({"cron": "* * * * *", "timeZone": "Europe/Rome"}),
            1 => json!({
                "scheduleTimes": ([2, 3, 5].map(coming_minute)),
                "timeZone": "UTC",
                "endAtUtc": rfc3339(world.now() + 10 * MINUTE),
            }),
            _ => merged(json!({"recurrenceSeconds": world.pick(&[60, 60, 90, 1000])}), self.within(MINUTE)),
        };
        merged(rule, json!({"maxOccurrences": world.between(2..=4)}))
    }

    pub(super) async fn series(&self) {
        let world = self.world;
        let caller = self.caller;
        let mut job = caller.create(Op::CreateJob, "", self.job(self.rule())).await.reply;
        let Some(id) = job["seriesId"].as_str().map(str::to_owned) else { return };
        for _ in 0..world.between(0..=3) {
            self.wait_for_next_attempt(&job).await;
            match world.between(0..=6) {
                0 => drop(caller.ask(Op::EndSeries, &id).await),
                1..=3 => {
                    join(caller.send_until_certain(Op::PauseSeries, &id, Value::Null), self.wait_a_while())
                        .await;
                    if world.chance(0.2) {
                        self.act_on_job(text(&job["id"])).await;
                    }
                    caller.send_until_certain(Op::ResumeSeries, &id, Value::Null).await;
                }
                4 => drop(self.stranger.ask(world.pick(&[Op::GetSeries, Op::EndSeries]), &id).await),
                _ => drop(self.act_on_job(text(&job["id"])).await),
            }
            let series = caller.ask(Op::GetSeries, &id).await.reply;
            let Some(current) = series["currentJobId"].as_str() else { return };
            job = json!({"id": current, "nextAttemptAtUtc": series["nextFireAtUtc"]});
        }
    }

    async fn set_timer(&self) {
        let world = self.world;
        let caller = self.caller;
        let key = &self.name;
        world.sleep_within(0..=40).await;
        let job = self.job(if world.chance(0.35) { self.rule() } else { self.some_time() });
        match world.between(0..=6) {
            0 => caller.ask(Op::DeleteTimer, key).await,
            1 => caller.send(Op::PutTimerIfFree, key, job).await,
            _ => caller.send(Op::PutTimer, key, job).await,
        };
    }

    pub(super) async fn timer(&self) {
        let world = self.world;
        let caller = self.caller;
        let key = &self.name;
        if world.chance(0.3) {
            // As a deploy script would, again and again.
            let declared = self.job(self.rule());
            for _ in 0..2 {
                caller.send_until_certain(Op::PutTimer, key, declared.clone()).await;
                self.wait_a_while().await;
            }
        }
        for _ in 0..world.between(1..=3) {
            join_all((0..world.between(1..=3)).map(|_| self.set_timer())).await;
            let job = caller.ask(Op::GetTimer, key).await.reply;
            match world.between(0..=9) {
                0 => drop(caller.list(Op::ListTimers, "prefix=story").await),
                1 => drop(caller.list(Op::ListJobs, &format!("correlationId={key}&order=desc")).await),
                2 if job["id"].is_string() => drop(self.act_on_job(text(&job["id"])).await),
                _ => {}
            }
            self.wait_for_next_attempt(&job).await;
        }
    }
}
