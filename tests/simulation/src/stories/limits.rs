//! A burst of jobs and events for a receiver that is limited, and sometimes paused.

use futures::future::join;
use serde_json::{Value, json};

use super::{Story, merged};
use crate::history::{Op, items, text};
use crate::receivers::GOOD;
use crate::world::{MINUTE, SECOND};

impl Story<'_> {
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
        let set = |paused: bool| {
            caller.send_until_certain(
                Op::PutDestination,
                host,
                merged(limit.clone(), json!({"paused": paused})),
            )
        };
        let paused = world.chance(0.35);
        set(paused).await;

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
