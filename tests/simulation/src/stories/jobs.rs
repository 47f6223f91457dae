//! One-shot jobs, alone and in batches.

use futures::future::{join, join_all};
use ringback_test_support::capacity::BackPressure;
use serde_json::{Value, json};

use super::{Story, merged};
use crate::caller::secret;
use crate::history::{Op, items, text};
use crate::receivers::{DEAD, FLAKY, GOOD};
use crate::world::{MINUTE, Millis, SECOND, rfc3339, sleep};

impl Story<'_> {
    /// A time within `most` from now, written either way.
    pub(super) fn within(&self, max: Millis) -> Value {
        let delay = self.world.between(0..=max);
        match self.world.chance(0.5) {
            true => json!({"delaySeconds": delay / SECOND}),
            false => json!({"fireAtUtc": rfc3339(self.world.now() + delay)}),
        }
    }

    /// A time that is now, near enough for the API to queue the wake-up, or so far off that the poller must find
    /// it.
    pub(super) fn some_time(&self) -> Value {
        self.within(self.world.pick(&[0, 10 * SECOND, MINUTE, 5 * MINUTE]))
    }

    pub(super) fn job_for(&self, host: &str, timing: Value) -> Value {
        let world = self.world;
        let caller = self.caller;
        let job = json!({
            "name": caller.tag(),
            "callbackUrl": format!("https://{host}/{}", caller.account),
            "payload": caller.payload(),
            "headers": {"X-Token": caller.tag()},
            "maxRetries": world.pick(&[1, 2, 2, 3, 3, if host == FLAKY { 7 } else { 2 }]),
            "retry": world.chance(0.15).then(|| json!({"waitsSeconds": [20, 45], "jitter": 0.5})),
            "timeoutSeconds": world.pick(&[5, 15, 40]),
            "reportResult": world.chance(0.15),
            "expiresAfterSeconds": world.chance(0.1).then(|| world.between(5..=200)),
            "queue": self.is_queued.then_some(&self.name),
            "queueKey": self.is_queued.then(|| world.pick(&["one", "one", "one", "two"])),
            "idempotencyKey": world.chance(0.3).then(|| caller.tag()),
        });
        merged(job, timing)
    }

    pub(super) fn job(&self, timing: Value) -> Value {
        self.job_for(self.world.pick(&[GOOD, GOOD, FLAKY, FLAKY, FLAKY, DEAD]), timing)
    }

    /// Sends one random request about a job. Returns the job from the response, if there is one.
    pub(super) async fn act_on_job(&self, id: &str) -> Value {
        let world = self.world;
        let caller = self.caller;
        let patch = |more| merged(json!({"payload": caller.payload()}), more);
        let exchange = match world.between(0..=9) {
            0..=1 => caller.ask(Op::CancelJob, id).await,
            2..=3 => caller.send(Op::PatchJob, id, patch(self.some_time())).await,
            4 => caller.send(Op::PatchJob, id, patch(json!({}))).await,
            5 => caller.create(Op::RunJob, id, Value::Null).await,
            6 => caller.create(Op::ReplayJob, id, Value::Null).await,
            7 => {
                self.stranger
                    .ask(world.pick(&[Op::GetJob, Op::CancelJob, Op::RunJob, Op::ReplayJob]), id)
                    .await
            }
            _ => caller.ask(Op::GetJob, id).await,
        };
        exchange.reply
    }

    pub(super) async fn one_job(&self) {
        let mut job = self.caller.create(Op::CreateJob, "", self.job(self.some_time())).await.reply;
        let Some(id) = job["id"].as_str().map(str::to_owned) else { return };
        for _ in 0..self.world.between(0..=3) {
            self.wait_for_next_attempt(&job).await;
            job = match self.world.chance(0.3) {
                true => join(self.act_on_job(&id), self.act_on_job(&id)).await.0,
                false => self.act_on_job(&id).await,
            };
        }
    }

    /// More jobs come due together than the table has room to settle within a lease.
    pub(super) async fn throttled_burst(&self) {
        let world = self.world;
        let due = world.now() + 20 * SECOND;
        let small = || json!({"fireAtUtc": rfc3339(due), "payload": self.caller.tag(), "timeoutSeconds": 5});
        let jobs: Vec<_> = (0..world.between(15..=30)).map(|_| self.job_for(GOOD, small())).collect();
        self.caller.create(Op::CreateBatch, "", json!({"jobs": jobs})).await;
        sleep(due - world.now()).await;
        self.caller.service.table.limit_capacity(BackPressure::OnWritesToTheIndex);
        world.saw("throttled bursts", 1);
    }

    pub(super) async fn batch(&self) {
        let world = self.world;
        let caller = self.caller;
        let label = format!("batch of {}.", self.name);
        let timing = merged(self.some_time(), json!({"correlationId": label}));
        let mut jobs: Vec<_> = (0..world.between(2..=4)).map(|_| self.job(timing.clone())).collect();
        // This one is soon a dead letter, for the bulk changes at the end.
        jobs.push(self.job_for(DEAD, json!({"correlationId": label, "delaySeconds": 0, "maxRetries": 1})));
        let created = caller.create(Op::CreateBatch, "", json!({"jobs": jobs})).await.reply;
        let follow = async |job: &Value| {
            self.wait_for_next_attempt(job).await;
            self.act_on_job(text(&job["id"])).await;
        };
        let filter =
            || world.pick(&[json!({"correlationId": label}), json!({"search": label.to_uppercase()})]);
        let cancel = async {
            if world.chance(0.5) {
                self.wait_for_next_attempt(&created["items"][0]).await;
                join_all((0..world.between(1..=2)).map(|_| caller.send(Op::CancelJobs, "", filter()))).await;
            }
        };
        join(join_all(items(&created["items"]).iter().take(2).map(follow)), cancel).await;
        if world.chance(0.3) {
            caller.send(Op::RotateSecret, "", json!({"secret": secret(caller.account, 1)})).await;
        }
        world.sleep_within(0..=2 * MINUTE).await;
        let replay = || caller.create(Op::ReplayDeadLetters, "", json!({}));
        let dismiss = world.chance(0.5).then(|| caller.send(Op::DismissDeadLetters, "", filter()));
        join(join_all((0..world.between(0..=2)).map(|_| replay())), join_all(dismiss)).await;
    }
}
