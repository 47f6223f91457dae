//! A burst of jobs and events for a receiver that is limited, and sometimes paused.

use futures::future::join;
use serde_json::{Value, json};

use super::{Story, merged};
use crate::history::{Op, items, text};
use crate::receivers::GOOD;
use crate::world::{MINUTE, SECOND, sleep};

impl Story<'_> {
    /// Has an event wait at a paused host, behind more jobs than a limiter reads at once, and then moves its endpoint.
    async fn move_endpoint_off(&self, host: &str) {
        let jobs: Vec<_> = (0..6).map(|_| self.job_for(host, json!({"expiresAfterSeconds": 100}))).collect();
        self.caller.create(Op::CreateBatch, "", json!({"jobs": jobs})).await;
        self.subscribe(host).await;
        self.publish().await;
        self.world.sleep_within(0..=self.world.pick(&[200, 5 * SECOND])).await;
        self.subscribe(GOOD).await;
        sleep(2 * MINUTE).await;
    }

    pub(super) async fn limited_destination(&self) {
        let world = self.world;
        let caller = self.caller;
        let host = &format!("{}.test", self.name);
        let rate = world.pick(&[0.3, 1.0, 2.0]);
        let cap = world.between(1..=2);
        let limit = world.pick(&[
            json!({"maxPerSecond": rate}),
            json!({"maxConcurrent": cap}),
            json!({"maxPerSecond": rate, "maxConcurrent": cap}),
        ]);
        let put = |paused: bool| {
            let whole = merged(limit.clone(), json!({"paused": paused}));
            caller.send_until_certain(Op::PutDestination, host, whole)
        };
        let set = async |paused: bool| match world.chance(0.5) {
            true => put(paused).await,
            false => caller.send_until_certain(Op::PatchDestination, host, json!({"paused": paused})).await,
        };
        // Only a seed without faults can tell whether an event followed its endpoint in time.
        let moves = world.chance(if world.fault_profile.has_only_receiver_faults() { 0.6 } else { 0.1 });
        let paused = moves || world.chance(0.3);
        put(paused).await;
        if moves {
            self.move_endpoint_off(host).await;
        }

        // Due in different seconds, so that different workers get them.
        let jobs: Vec<_> =
            (0..world.between(3..=5)).map(|_| self.job_for(host, self.within(3 * SECOND))).collect();
        let events = async {
            if world.chance(0.3) {
                self.subscribe(host).await;
                self.publish().await;
            }
        };
        let created = join(caller.create(Op::CreateBatch, "", json!({"jobs": jobs})), events).await.0.reply;
        world.sleep_within(0..=6 * SECOND).await;
        if let Some(id) = items(&created["items"]).last().map(|job| text(&job["id"])) {
            let elsewhere = json!({"payload": caller.payload(), "callbackUrl": format!("https://{GOOD}/{}", caller.account)});
            match world.chance(0.3) {
                true => drop(caller.send(Op::PatchJob, id, elsewhere).await),
                false => drop(self.act_on_job(id).await),
            }
        }
        let paused_now = !paused && world.chance(0.15);
        if paused_now {
            set(true).await;
        }
        if paused || paused_now {
            world.sleep_within(0..=MINUTE).await;
            set(false).await;
        }
        if world.chance(0.25) {
            self.wait_a_while().await;
            caller.send_until_certain(Op::DeleteDestination, host, Value::Null).await;
        }
    }
}
