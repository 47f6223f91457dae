//! One attempt: claim, call, settle.

use std::time::Duration;

use ringback_core::call::Reply;
use ringback_core::delivery::{Delivery, LEASE_MARGIN, Outcome, State, Verdict};
use ringback_core::id::Token;
use ringback_core::time::PreciseInstant;
use ringback_engine::Error;
use ringback_store::StoreError;

use crate::task::Task;
use crate::{Batch, contained};

/// The waits before asking storage again. An outcome that is not recorded means a second call.
const PATIENCE_MS: [u64; 4] = [100, 400, 1500, 5000];
/// How much of a lease must be left over after the longest the call can take.
const TO_SETTLE: Duration = Duration::from_secs(15);

impl Batch<'_> {
    /// Runs `step` until it neither loses a race nor finds storage away, within reason.
    async fn persist<T, F: Future<Output = Result<T, Error>>>(
        &self,
        step: impl Fn() -> F,
    ) -> Result<T, Error> {
        for wait in PATIENCE_MS {
            match self.engine.retry(&step).await {
                Err(Error::Store(StoreError::Unavailable(_))) => {
                    tokio::time::sleep(Duration::from_millis(wait)).await
                }
                outcome => return outcome,
            }
        }
        self.engine.retry(&step).await
    }

    /// Writes the state that `decide` gives, if any, deciding again whenever the write fails. A write that
    /// failed may have been applied, so `decide` must leave its own result alone. Gives the task as it then is.
    pub(crate) async fn update(
        &self,
        task: &Task,
        reply: Option<&Reply>,
        decide: impl Fn(&Task) -> Option<Delivery>,
    ) -> Result<Task, Error> {
        let apply = |task: Task| async {
            let Some(delivery) = decide(&task) else { return Ok(task) };
            let written = Box::pin(task.write(self.engine, delivery, reply)).await?;
            self.report_change(&{ task }, &written);
            Ok(written)
        };
        match apply(task.clone()).await {
            Err(Error::Store(StoreError::Conflict | StoreError::Unavailable(_))) => {}
            outcome => return outcome,
        }
        let gone = || StoreError::Unusable("an unfinished delivery is gone from the table".to_owned());
        Box::pin(self.persist(|| async { apply(task.reload(self.engine).await?.ok_or_else(gone)?).await }))
            .await
    }

    /// Ends a delivery that is not to be called.
    pub(crate) async fn abandon(&self, task: Task) {
        let ended = self.update(&task, None, |task| {
            let Verdict::Abandon(outcome, reason) = task.verdict(&self.account, self.engine.now()) else {
                return None;
            };
            let mut delivery = task.delivery().clone();
            delivery.end(outcome, reason, self.engine.now());
            Some(delivery)
        });
        self.conclude(&task, ended.await.map(drop));
    }

    /// Makes one attempt, at `turn` if a gate gave it one.
    pub(crate) async fn attempt(&self, task: Task, turn: Option<PreciseInstant>) {
        let needed = task.policy(&self.account).timeout + LEASE_MARGIN;
        if self.deadline.is_some_and(|deadline| tokio::time::Instant::now() + needed > deadline) {
            return self.fail(&task.key());
        }
        self.conclude(&task, contained(self.claim_call_settle(&task, turn)).await);
    }

    async fn claim_call_settle(&self, task: &Task, turn: Option<PreciseInstant>) -> Result<(), Error> {
        let lease = self.engine.token();
        let mut claimed = self.claim(task, &lease, turn).await?;
        if !claimed.delivery().is_leased_to(&lease) {
            return Ok(());
        }
        let call = self.persist(|| Box::pin(claimed.call(self.engine, self.vault, &self.account))).await?;
        if let Some(turn) = turn {
            tokio::time::sleep(turn.since(self.engine.clock.now())).await;
        }
        // A worker that has been held up may have lost its lease, and the job may have been cancelled since.
        // It may be held up in the renewal too.
        while claimed.delivery().is_leased_to(&lease) && !self.lease_outlasts_call(&claimed) {
            claimed = self.renew(&claimed, &lease).await?;
        }
        let Some(due) = claimed.delivery().due().filter(|_| claimed.delivery().is_leased_to(&lease)) else {
            return Ok(());
        };
        let started_at = self.engine.now();
        let started = tokio::time::Instant::now();
        let expiry = claimed.policy(&self.account).expiry(started_at);
        let Some(call) = call.filter(|_| expiry.is_none()) else {
            let outcome = if expiry.is_some() { Outcome::Failed } else { Outcome::Cancelled };
            let stand_down = |task: &Task| {
                let mut delivery = held_by(task, &lease)?;
                delivery.stand_down();
                delivery.end(outcome, expiry.clone(), self.engine.now());
                Some(delivery)
            };
            return self.update(&claimed, None, stand_down).await.map(drop);
        };

        let reply = Box::pin(self.outbound.call(call)).await;
        let attempt =
            reply.attempt(claimed.delivery().attempt_count() + 1, due, started_at, started.elapsed());
        let ended_at = self.engine.now();
        let retry_after = reply.retry_after(self.engine.clock.real());
        self.report_attempt(&claimed, &attempt);
        let settle = |task: &Task| {
            let mut delivery = held_by(task, &lease)?;
            delivery.settle(attempt.clone(), retry_after, ended_at, &task.policy(&self.account));
            Some(delivery)
        };
        self.update(&claimed, Some(&reply), settle).await.map(drop)
    }

    async fn claim(&self, task: &Task, lease: &Token, turn: Option<PreciseInstant>) -> Result<Task, Error> {
        let limit = task.limit(&self.account);
        let was_held = matches!(task.delivery().state, State::Held { .. });
        let claim = |task: &Task| {
            let now = self.engine.now();
            let mut delivery = task.delivery().clone();
            let joined_line = !was_held && matches!(delivery.state, State::Held { .. });
            // What it was admitted as must still hold, if it has been changed since it was read.
            if task.verdict(&self.account, now) != Verdict::Start
                || task.limit(&self.account) != limit
                || joined_line
            {
                return None;
            }
            if task.is_paused() {
                // Its series was paused during a call whose worker then died.
                delivery.move_to(State::Waiting { due: delivery.due()? });
            } else {
                delivery.claim(
                    lease.clone(),
                    turn.map_or(now, |turn| turn.instant().max(now)),
                    &task.policy(&self.account),
                );
            }
            Some(delivery)
        };
        self.update(task, None, claim).await
    }

    fn lease_outlasts_call(&self, task: &Task) -> bool {
        let needed = self.engine.now() + task.policy(&self.account).timeout + TO_SETTLE;
        matches!(task.delivery().state, State::Firing { until, .. } if needed <= until)
    }

    async fn renew(&self, task: &Task, lease: &Token) -> Result<Task, Error> {
        let renew = |task: &Task| {
            let mut delivery = held_by(task, lease).filter(|_| !self.lease_outlasts_call(task))?;
            delivery.stand_down();
            delivery.claim(lease.clone(), self.engine.now(), &task.policy(&self.account));
            Some(delivery)
        };
        self.update(task, None, renew).await
    }
}

/// The delivery, if `lease` is still the one on it.
fn held_by(task: &Task, lease: &Token) -> Option<Delivery> {
    task.delivery().is_leased_to(lease).then(|| task.delivery().clone())
}
