//! One attempt: claim the delivery, make the call, and settle.

use std::time::Duration;

use ringback_core::delivery::wake::Wake;
use ringback_core::delivery::{
    Call, CallOutcome, Delivery, LEASE_MARGIN, NextStep, Permit, Phase, Reach, Reply, Terms,
};
use ringback_core::id::{Token, random};
use ringback_core::time::Instant;
use ringback_store::StoreError;

use super::feedback::Feedback;
use super::task::{Prepared, Task};
use super::{Batch, catch_panic};
use crate::Error;

/// The waits before the database is tried again. It is worth waiting, as an outcome that is not stored means a
/// second call.
const UNAVAILABLE_WAITS_MS: [u64; 4] = [100, 400, 1500, 5000];
/// How much of a lease must be left for settling, after the longest that the call can take.
const TIME_TO_SETTLE: Duration = Duration::from_secs(15);
/// How long a delivery waits when the service has lacked the resources to make its call.
const SHORTAGE_WAIT: Duration = Duration::from_secs(5);

struct CallStart {
    due: Instant,
    at: Instant,
    is_probe: bool,
}

impl Batch<'_> {
    /// Runs `step` again after a conflict, and a few more times while the database is unavailable.
    pub(super) async fn retry_while_unavailable<T, F: Future<Output = Result<T, Error>>>(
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
            delivery == task.delivery() && delivery.abandon(self.engine.now(), &current.terms(&self.account))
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
    pub(super) async fn attempt(&self, task: Task, permit: Option<Permit>) -> Feedback {
        let needed = task.terms(&self.account).timeout + LEASE_MARGIN;
        if self.deadline.is_some_and(|deadline| tokio::time::Instant::now() + needed > deadline) {
            self.redeliver(&task.key());
            return Feedback::default();
        }
        catch_panic(self.claim_call_settle(&task, permit)).await.unwrap_or_else(|error| {
            self.redeliver_task_on_error(&task, Err(error));
            Feedback::default()
        })
    }

    async fn claim_call_settle(&self, task: &Task, permit: Option<Permit>) -> Result<Feedback, Error> {
        let lease = self.engine.new_token();
        let mut claimed = self.claim(task, &lease, permit).await?;
        if !claimed.delivery().is_leased_to(&lease) {
            self.pass_on(&claimed).await;
            return Ok(Feedback::default());
        }
        let retries = claimed.retries(&self.account, &self.policy);
        let prepare = || Box::pin(claimed.prepare_call(self.engine, self.vault, &self.account, &retries));
        let call = match self.retry_while_unavailable(prepare).await? {
            Prepared::Call(call) => Some(*call),
            Prepared::Gone => None,
            Prepared::Outdated => {
                self.pass_on(&self.give_back(&claimed, &lease).await?).await;
                return Ok(Feedback::default());
            }
        };
        // The call keeps this time-out, even if the job is given another from here on.
        let timeout = claimed.terms(&self.account).timeout;
        if let Some(permit) = permit {
            tokio::time::sleep(permit.start_at.since(self.engine.clock.now())).await;
        }
        // A worker that has been held up may have lost its lease, and the job may have been cancelled since. This is a
        // loop because the worker can be held up during the renewal too.
        while self.lease_needs_renewal(&claimed, &lease, timeout) {
            claimed = self.renew(&claimed, &lease, timeout).await?;
        }
        let Some(due) = claimed.delivery().due().filter(|_| claimed.delivery().is_leased_to(&lease)) else {
            return Ok(Feedback::default());
        };
        let started_at = self.engine.now();
        let expiry = claimed.terms(&self.account).expiry(started_at);
        let Some(call) = call.filter(|_| expiry.is_none()) else {
            let end = |_: &Task, delivery: &mut Delivery| {
                delivery.settle_without_call(&lease, expiry.clone(), self.engine.now())
            };
            return self.update(&claimed, None, end).await.map(|_| Feedback::default());
        };
        let start = CallStart { due, at: started_at, is_probe: permit.is_some_and(|permit| permit.is_probe) };
        self.call_and_settle(&claimed, &lease, call, start).await
    }

    async fn call_and_settle(
        &self,
        claimed: &Task,
        lease: &Token,
        call: Call,
        start: CallStart,
    ) -> Result<Feedback, Error> {
        let stopwatch = tokio::time::Instant::now();
        let reply = Box::pin(self.engine.outbound.call(call)).await;
        if reply.reach == Reach::NoResources {
            self.report_shortage(claimed, &reply);
            let later = |wake| Wake { due: self.engine.now() + SHORTAGE_WAIT, ..wake };
            let wake = self.give_back(claimed, lease).await?.wake().map(later);
            self.engine.send_wakes(wake.into_iter().collect()).await;
            return Ok(Feedback::default());
        }
        let number = claimed.delivery().attempt_count() + 1;
        let mut attempt = reply.attempt(number, start.due, start.at, stopwatch.elapsed());
        attempt.probe = start.is_probe;
        let outage = self.route(claimed).outage.filter(|_| start.is_probe && reply.found_nobody());
        let outcome = CallOutcome {
            attempt,
            ended_at: self.engine.now(),
            retry_after: reply.retry_after(self.engine.clock.real()),
            no_retry: reply.no_retry,
            chance: f64::from(u32::from_le_bytes(random(&*self.engine.entropy))) / f64::from(u32::MAX),
            free_probe_of: outage.map(|subject| subject.id()),
        };
        self.report_attempt(claimed, &outcome);
        let settle = |task: &Task, delivery: &mut Delivery| {
            delivery.settle(
                lease,
                &outcome,
                &task.terms(&self.account),
                &task.retries(&self.account, &self.policy),
            )
        };
        let settled = self.update(claimed, Some(&reply), settle).await?;
        Ok(Feedback {
            receiver: reply.sign(outcome.ended_at, outcome.retry_after),
            endpoint: settled.health_sign(outcome.attempt.error.as_ref(), reply.status, outcome.ended_at),
            held_again: Some(settled)
                .filter(|task| outcome.free_probe_of.is_some() && task.delivery().held_by().is_some()),
        })
    }

    /// Gives up the lease without having made a call.
    async fn give_back(&self, claimed: &Task, lease: &Token) -> Result<Task, Error> {
        self.update(claimed, None, |task, delivery| {
            delivery.give_back(lease, self.engine.now(), &task.terms(&self.account))
        })
        .await
    }

    async fn claim(&self, task: &Task, lease: &Token, permit: Option<Permit>) -> Result<Task, Error> {
        let terms = |task: &Task| (self.route(task), task.terms(&self.account).timeout);
        let admitted_on = terms(task);
        let backlog = task.delivery().held_by();
        self.update(task, None, |task, delivery| {
            let now = self.engine.now();
            // Give up if, since it was admitted, the delivery has got another route or time-out, or joined a backlog.
            let moved =
                terms(task) != admitted_on || delivery.held_by().is_some_and(|id| Some(id) != backlog);
            if moved || task.next_step(&self.account, now) != NextStep::Start {
                return false;
            }
            let terms = task.terms(&self.account);
            if task.is_paused() {
                // Its series was paused during a call whose worker then died.
                return delivery.revoke_lapsed_lease(now, &terms);
            }
            let start = permit.map_or(now, |permit| permit.start_at.instant().max(now));
            delivery.claim(lease, start, now, &terms)
        })
        .await
    }

    /// Whether `lease` is still held, but could run out before a call of `timeout` has been made and settled.
    fn lease_needs_renewal(&self, task: &Task, lease: &Token, timeout: Duration) -> bool {
        task.delivery().lease_end(lease).is_some_and(|end| end < self.engine.now() + timeout + TIME_TO_SETTLE)
    }

    async fn renew(&self, task: &Task, lease: &Token, timeout: Duration) -> Result<Task, Error> {
        self.update(task, None, |task, delivery| {
            let terms = Terms { timeout, ..task.terms(&self.account) };
            self.lease_needs_renewal(task, lease, timeout) && delivery.renew(lease, self.engine.now(), &terms)
        })
        .await
    }
}
