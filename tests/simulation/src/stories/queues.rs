//! Queues and ordered endpoints. Any other story may have its jobs in a queue too.

use futures::future::{join, join_all};
use serde_json::{Value, json};

use super::{Story, merged};
use crate::history::{Op, items};
use crate::receivers::{FLAKY, GOOD};
use crate::world::{MINUTE, SECOND};

impl Story<'_> {
    /// Makes the story's queue, and pauses, releases or deletes it while `story` goes on.
    pub(super) async fn with_queue(&self, story: impl Future<Output = ()>) {
        let world = self.world;
        let caller = self.caller;
        let rate = world.pick(&[0.3, 1.0, 2.0]);
        let cap = world.between(1..=2);
        let settings = world.pick(&[
            json!({"ordered": true}),
            json!({"ordered": true}),
            json!({"ordered": true}),
            json!({"ordered": true, "maxPerSecond": rate}),
            json!({"maxConcurrent": cap}),
            json!({"maxPerSecond": rate}),
            json!({"maxPerSecond": rate, "maxConcurrent": cap}),
        ]);
        caller.send_until_certain(Op::PutQueue, &self.name, settings.clone()).await;
        let set = async |paused: bool| match world.chance(0.5) {
            true => caller.send_until_certain(Op::PatchQueue, &self.name, json!({"paused": paused})).await,
            false => {
                caller
                    .send_until_certain(
                        Op::PutQueue,
                        &self.name,
                        merged(settings.clone(), json!({"paused": paused})),
                    )
                    .await
            }
        };
        let pause_for_a_while = async {
            if world.chance(0.3) {
                self.wait_a_while().await;
                set(true).await;
                world.sleep_within(0..=MINUTE).await;
                caller.ask(Op::GetQueue, &self.name).await;
                set(false).await;
            }
        };
        join(story, pause_for_a_while).await;
        if world.chance(0.25) {
            if world.chance(0.3) {
                set(true).await;
            }
            self.wait_a_while().await;
            caller.send_until_certain(Op::DeleteQueue, &self.name, Value::Null).await;
        }
    }

    /// Creates one job or a batch. Most are due at once, and so take their places before the answer.
    async fn add_to_queue(&self) -> Vec<String> {
        let world = self.world;
        let job = || {
            let timing = if world.chance(0.2) { self.within(10 * SECOND) } else { json!({}) };
            self.job_for(world.pick(&[GOOD, GOOD, FLAKY]), timing)
        };
        let created = match world.between(1..=4) {
            1 => self.caller.create(Op::CreateJob, "", job()).await,
            count => {
                self.caller
                    .create(
                        Op::CreateBatch,
                        "",
                        json!({"jobs": (0..count).map(|_| job()).collect::<Vec<_>>()}),
                    )
                    .await
            }
        };
        let jobs = items(&created.reply["items"]).iter().chain([&created.reply]);
        jobs.filter_map(|job| job["id"].as_str()).map(str::to_owned).collect()
    }

    pub(super) async fn busy_queue(&self) {
        let world = self.world;
        let mut jobs = Vec::new();
        for _ in 0..world.between(2..=3) {
            jobs.extend(join_all((0..world.pick(&[1, 1, 2])).map(|_| self.add_to_queue())).await.concat());
            world.sleep_within(0..=world.pick(&[50, 3 * SECOND])).await;
            for _ in 0..world.between(0..=2).min(jobs.len() as i64) {
                self.act_on_job(&world.pick(&jobs)).await;
            }
        }
    }

    pub(super) async fn ordered_endpoint(&self) {
        let world = self.world;
        let id = &self.name;
        self.subscribe(FLAKY).await;
        let mut events = Vec::new();
        for _ in 0..world.between(3..=5) {
            events.extend(
                join_all((0..world.pick(&[1, 1, 2])).map(|_| self.publish())).await.into_iter().flatten(),
            );
            match world.between(0..=11) {
                0 => self.interrupt(FLAKY).await,
                1..=2 if !events.is_empty() => {
                    self.caller.send(Op::ReplayEvent, &world.pick(&events), json!({"endpointId": id})).await;
                }
                3..=4 => self.wait_a_while().await,
                _ => {}
            }
        }
        if world.chance(0.3) {
            self.caller.send_until_certain(Op::PatchEndpoint, id, json!({"ordered": false})).await;
            self.publish().await;
        }
    }
}
