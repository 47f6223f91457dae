//! One attempt: claim the delivery, make the call, and settle.

use std::time::Duration;

use ringback_core::delivery::{Delivery, LEASE_MARGIN, NextStep, Permit, Phase, Policy, Reply};
use ringback_core::id::Token;
use ringback_store::StoreError;

use super::task::{Prepared, Task};
use super::{Batch, catch_panic};
use crate::Error;

/// The waits before the database is tried again. It is worth waiting, as an outcome that is not stored means a
/// second call.
const UNAVAILABLE_WAITS_MS: [u64; 4] = [100, 400, 1500, 5000];
/// How much of a lease must be left for settling, after the longest that the call can take.
const TIME_TO_SETTLE: Duration = Duration::from_secs(15);

impl Batch<'_> {
    /// Runs `step` again after a conflict, and a few more times while the database is unavailable.
    async fn retry_while_unavailable<T, F: Future<Output = Result<T, Error>>>(
        &self,
        step: impl Fn() -> F,
    ) -> Result<T, Error> {
        for wait in UNAVAILABLE_WAITS_MS {
            match self.engine.retry_on_conflict(&step).await {
                Err(Error::Store(StoreError::Unavailable(_))) => {
                    tokio::time::sleep(Duration::from_millis(wait)).await
                }
                outcome => return outcome,
            }
        }
        self.engine.retry_on_conflict(&step).await
    }

    /// Applies `transition` to the task's delivery, stores the result if it returns `true`, and returns the task as it
    /// then is. If the write fails, the task is read again and `transition` runs again. A write that failed may still
    /// have been applied, so `transition` must return `false` for its own result.
    pub(super) async fn update(
        &self,
        task: &Task,
        reply: Option<&Reply>,
        transition: impl Fn(&Task, &mut Delivery) -> bool,
    ) -> Result<Task, Error> {
        let apply = |task: Task| async {
            let mut delivery = task.delivery().clone();
            if !transition(&task, &mut delivery) {
                return Ok(task);
            }
            let written = Box::pin(task.write(self.engine, delivery, reply)).await?;
            self.report_change(&task, &written);
            Ok(written)
        };
        match apply(task.clone()).await {
            Err(Error::Store(StoreError::Conflict | StoreError::Unavailable(_))) => {}
            outcome => return outcome,
        }
        let gone = || StoreError::Unusable("an unfinished delivery is gone from the table".to_owned());
        let reload_and_apply = || async { apply(task.reload(self.engine).await?.ok_or_else(gone)?).await };
        Box::pin(self.retry_while_unavailable(reload_and_apply)).await
    }

    /// Ends a delivery that is not to be called. One that has changed since it was read, as by a replay, is left to a
    /// worker with a newer view of the account.
    pub(super) async fn abandon(&self, task: Task) {
        let end = |current: &Task, delivery: &mut Delivery| {
            delivery == task.delivery() && delivery.abandon(self.engine.now(), &current.policy(&self.account))
        };
        let abandon = async {
            self.pass_on(&self.update(&task, None, end).await?).await;
            Ok(())
        };
        self.redeliver_task_on_error(&task, abandon.await);
    }

    /// Wakes another worker for a delivery that this one has let go of, if it still waits although it is due. A change
    /// that leaves its due time alone sends no wake-up.
    pub(super) async fn pass_on(&self, task: &Task) {
        let step = task.next_step(&self.account, self.engine.now());
        if task.delivery().phase() == Phase::Waiting
            && matches!(step, NextStep::Start | NextStep::Abandon(..))
        {
            self.engine.send_wakes(task.wake().into_iter().collect()).await;
        }
    }

    /// Makes one attempt. With a permit, the call starts when the permit says.
    pub(super) async fn attempt(&self, task: Task, permit: Option<Permit>) {
        let needed = task.policy(&self.account).timeout + LEASE_MARGIN;
        if self.deadline.is_some_and(|deadline| tokio::time::Instant::now() + needed > deadline) {
            return self.redeliver(&task.key());
        }
        self.redeliver_task_on_error(&task, catch_panic(self.claim_call_settle(&task, permit)).await);
    }

    async fn claim_call_settle(&self, task: &Task, permit: Option<Permit>) -> Result<(), Error> {
        let lease = self.engine.new_token();
        let mut claimed = self.claim(task, &lease, permit).await?;
        if !claimed.delivery().is_leased_to(&lease) {
            self.pass_on(&claimed).await;
            return Ok(());
        }
        let prepare = || Box::pin(claimed.prepare_call(self.engine, self.vault, &self.account));
        let call = match self.retry_while_unavailable(prepare).await? {
            Prepared::Call(call) => Some(*call),
            Prepared::Gone => None,
            Prepared::Outdated => {
                let give_back = |task: &Task, delivery: &mut Delivery| {
                    delivery.give_back(&lease, self.engine.now(), &task.policy(&self.account))
                };
                self.pass_on(&self.update(&claimed, None, give_back).await?).await;
                return Ok(());
            }
        };
        // The call keeps this time-out, even if the job is given another from here on.
        let timeout = claimed.policy(&self.account).timeout;
        if let Some(permit) = permit {
            tokio::time::sleep(permit.start_at.since(self.engine.clock.now())).await;
        }
        // A worker that has been held up may have lost its lease, and the job may have been cancelled since. This is a
        // loop because the worker can be held up during the renewal too.
        while self.lease_needs_renewal(&claimed, &lease, timeout) {
            claimed = self.renew(&claimed, &lease, timeout).await?;
        }
        let Some(due) = claimed.delivery().due().filter(|_| claimed.delivery().is_leased_to(&lease)) else {
            return Ok(());
        };
        let started_at = self.engine.now();
        let stopwatch = tokio::time::Instant::now();
        let expiry = claimed.policy(&self.account).expiry(started_at);
        let Some(call) = call.filter(|_| expiry.is_none()) else {
            let end = |_: &Task, delivery: &mut Delivery| {
                delivery.settle_without_call(&lease, expiry.clone(), self.engine.now())
            };
            return self.update(&claimed, None, end).await.map(drop);
        };

        let reply = Box::pin(self.engine.outbound.call(call)).await;
        let attempt =
            reply.attempt(claimed.delivery().attempt_count() + 1, due, started_at, stopwatch.elapsed());
        let ended_at = self.engine.now();
        let retry_after = reply.retry_after(self.engine.clock.real());
        self.report_attempt(&claimed, &attempt);
        let settle = |task: &Task, delivery: &mut Delivery| {
            delivery.settle(&lease, attempt.clone(), retry_after, ended_at, &task.policy(&self.account))
        };
        self.update(&claimed, Some(&reply), settle).await.map(drop)
    }

    async fn claim(&self, task: &Task, lease: &Token, permit: Option<Permit>) -> Result<Task, Error> {
        let terms = |task: &Task| (task.limit(&self.account), task.policy(&self.account).timeout);
        let admitted_on = terms(task);
        let was_held = task.delivery().held_by().is_some();
        self.update(task, None, |task, delivery| {
            let now = self.engine.now();
            // Give up if, since it was admitted, the delivery has got another limit or time-out, or joined a backlog.
            let moved = terms(task) != admitted_on || (!was_held && delivery.held_by().is_some());
            if moved || task.next_step(&self.account, now) != NextStep::Start {
                return false;
            }
            let policy = task.policy(&self.account);
            if task.is_paused() {
                // Its series was paused during a call whose worker then died.
                return delivery.revoke_lapsed_lease(now, &policy);
            }
            let start = permit.map_or(now, |permit| permit.start_at.instant().max(now));
            delivery.claim(lease, start, now, &policy)
        })
        .await
    }

    /// Whether `lease` is still held, but could run out before a call of `timeout` has been made and settled.
    fn lease_needs_renewal(&self, task: &Task, lease: &Token, timeout: Duration) -> bool {
        task.delivery().lease_end(lease).is_some_and(|end| end < self.engine.now() + timeout + TIME_TO_SETTLE)
    }

    async fn renew(&self, task: &Task, lease: &Token, timeout: Duration) -> Result<Task, Error> {
        self.update(task, None, |task, delivery| {
            let policy = Policy { timeout, ..task.policy(&self.account) };
            self.lease_needs_renewal(task, lease, timeout)
                && delivery.renew(lease, self.engine.now(), &policy)
        })
        .await
    }
}
