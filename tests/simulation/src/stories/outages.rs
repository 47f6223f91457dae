//! A receiver that is down for minutes or for hours, while work comes due for it and the policy changes.

use serde_json::{Value, json};

use super::Story;
use crate::caller::{Caller, OPERATIONS};
use crate::history::{Breakdown, Downtime, Op, items, text};
use crate::receivers::GOOD;
use crate::world::{HOUR, MINUTE, Millis, SECOND, World, sleep};

fn some_outage_settings(world: &World) -> Value {
    json!({"afterFailures": world.pick(&[2, 2, 3, 5]), "holdSeconds": world.pick(&[300, 1800, 259_200, 259_200])})
}

/// Names the notice account, for the whole run. In half of the runs it also turns outages on for every account, so
/// that all other stories meet them too.
pub async fn set_deployment_policy(operator: &Caller) {
    let world = operator.world();
    let outage = world.chance(0.5).then(|| some_outage_settings(world));
    operator.send(Op::PutDeploymentPolicy, "", json!({"noticeAccount": OPERATIONS, "outage": outage})).await;
}

impl Story<'_> {
    pub(super) async fn outage(&self) {
        let world = self.world;
        let caller = self.caller;
        let host = &format!("{}.test", self.name.replace("story", "down"));
        let disable_after = world.chance(0.25).then(|| world.pick(&[20, 1200]));
        let policy = json!({"outage": some_outage_settings(world), "disableAfterSeconds": disable_after});
        caller.send_until_certain(Op::PutPolicy, "", policy).await;
        if world.chance(0.25) {
            caller
                .send_until_certain(Op::PutDestination, host, json!({"maxConcurrent": 2, "paused": false}))
                .await;
        }
        self.subscribe(host).await;

        let mut back_at = self.take_down(host, world.pick(&[3 * MINUTE, 20 * MINUTE, 20 * MINUTE, 3 * HOUR]));
        let mut jobs = self.add_work(host).await;
        for _ in 0..world.between(2..=5) {
            world.sleep_within(0..=(back_at - world.now()).max(SECOND) / 2).await;
            match world.between(0..=9) {
                0..=3 => jobs.extend(self.add_work(host).await),
                4 => drop(caller.ask(Op::ProbeOutage, host).await),
                5 => self.change_policy().await,
                6 if !jobs.is_empty() => drop(self.act_on_job(&world.pick(&jobs)).await),
                7 => self.subscribe(world.pick(&[GOOD, host])).await,
                _ => drop(caller.list(Op::ListOutages, "limit=100").await),
            }
        }
        sleep(back_at - world.now()).await;
        if world.chance(0.3) {
            // It relapses, perhaps in the middle of its recovery.
            caller.ask(Op::ProbeOutage, host).await;
            world.sleep_within(0..=4 * SECOND).await;
            back_at = self.take_down(host, 2 * MINUTE);
            self.add_work(host).await;
            sleep(back_at - world.now()).await;
        }
        // Faults go on during the recovery.
        world.sleep_within(0..=6 * MINUTE).await;
    }

    /// Returns when the receiver comes back.
    fn take_down(&self, host: &str, longest: Millis) -> Millis {
        use Breakdown::{Answers, Hangs, RefusesConnections};
        let world = self.world;
        let span = world.now()..world.now() + world.between(longest / 2..=longest);
        let breakdown = world.pick(&[Answers(503), Answers(503), RefusesConnections, Answers(500), Hangs]);
        world.history().downtimes.push(Downtime { host: host.to_owned(), span: span.clone(), breakdown });
        span.end
    }

    /// Creates jobs for the receiver, and publishes an event to it. Returns the ids of the jobs.
    async fn add_work(&self, host: &str) -> Vec<String> {
        let timing = || if self.is_queued && self.world.chance(0.6) { json!({}) } else { self.some_time() };
        let jobs: Vec<_> = (0..self.world.between(2..=5)).map(|_| self.job_for(host, timing())).collect();
        let created = self.caller.create(Op::CreateBatch, "", json!({"jobs": jobs})).await.reply;
        self.publish().await;
        items(&created["items"]).iter().map(|job| text(&job["id"]).to_owned()).collect()
    }

    /// Turns outages off, for a while or for good, or gives them other settings.
    async fn change_policy(&self) {
        let set = |outage| self.caller.send_until_certain(Op::PatchPolicy, "", json!({"outage": outage}));
        if self.world.chance(0.8) {
            set(json!({"enabled": false})).await;
            self.wait_a_while().await;
        }
        if self.world.chance(0.6) {
            set(some_outage_settings(self.world)).await;
        }
    }
}
