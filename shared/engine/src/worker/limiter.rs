//! Deliveries to a destination that has a limit: taking permits from its limiter, or joining its backlog.

use futures::StreamExt;
use futures::channel::mpsc;
use futures::future::{join, join_all};
use ringback_core::accounts::{Destination, Limit};
use ringback_core::delivery::{LEASE_MARGIN, Limiter, NextStep, Permit, PermitRequest};
use ringback_core::id::Token;
use ringback_core::time::Instant;
use ringback_store::{Key, Stored};

use super::Batch;
use super::task::Task;
use crate::Error;

impl Batch<'_> {
    pub(super) async fn read_limiter(&self, key: &Key) -> Result<Option<Stored<Limiter>>, Error> {
        Ok(self.engine.store.get(key).await?)
    }

    /// Applies `change` to the limiter, if it exists. If another writer is first, it is applied to what they wrote.
    pub(super) async fn change_limiter(&self, key: &Key, change: impl Fn(&mut Limiter)) -> Result<(), Error> {
        let commit = || async {
            let Some(old) = self.read_limiter(key).await? else { return Ok(()) };
            let mut limiter = old.value.clone();
            change(&mut limiter);
            self.engine.save(Some(&old), limiter).await.map(drop)
        };
        self.engine.retry_on_conflict(commit).await
    }

    /// A destination whose limit has been deleted has the default one, which admits everything.
    pub(super) fn limit(&self, destination: &Destination) -> Limit {
        self.account.destinations.get(destination).cloned().unwrap_or_default()
    }

    /// Takes as many permits for `tasks` as the limit allows. The caller must store `limiter` before using them.
    pub(super) fn acquire(&self, limiter: &mut Limiter, holder: &Token, tasks: &[Task]) -> Vec<Permit> {
        let longest_call = tasks.iter().map(|task| task.policy(&self.account).timeout).max();
        let request = PermitRequest {
            holder,
            calls: tasks.len(),
            max_duration: longest_call.unwrap_or_default() + LEASE_MARGIN,
            now: self.engine.now(),
        };
        limiter.acquire(&self.limit(&limiter.destination), &request)
    }

    /// Handles deliveries that have just come due. Those that get a permit are attempted, and the rest join the backlog.
    pub(super) async fn attempt_or_hold(&self, destination: &Destination, mut tasks: Vec<Task>) {
        tasks.sort_by_key(|task| task.delivery().due());
        let key = Key::limiter(&self.account.id, &destination.limiter_id());
        let routing = self.account.routing(destination);
        let holder = self.engine.new_token();
        let acquire = || async {
            let old = self.read_limiter(&key).await?;
            let new = || Limiter::new(self.account.id.clone(), destination.clone(), self.engine.now());
            let mut limiter = old.as_ref().map_or_else(new, |old| old.value.clone());
            limiter.note_routing(&routing, self.engine.now());
            // New arrivals must not overtake the backlog.
            let permits =
                if limiter.has_backlog() { Vec::new() } else { self.acquire(&mut limiter, &holder, &tasks) };
            limiter.note_deadline(self.earliest_deadline(tasks.iter().skip(permits.len())));
            if old.as_deref() != Some(&limiter) {
                self.engine.save(old.as_ref(), limiter).await?;
            }
            Ok(permits)
        };
        let Some(permits) =
            self.redeliver_on_error(&key, Box::pin(self.engine.retry_on_conflict(acquire)).await)
        else {
            return tasks.iter().for_each(|task| self.redeliver(&task.key()));
        };
        let hold = |task: Task| async move {
            self.redeliver_task_on_error(&task, self.hold(&task, destination).await);
        };
        let rest = tasks.split_off(permits.len());
        join(self.use_permits(destination, &holder, tasks, permits), join_all(rest.into_iter().map(hold)))
            .await;
    }

    pub(super) fn earliest_deadline<'t>(&self, tasks: impl Iterator<Item = &'t Task>) -> Option<Instant> {
        tasks.filter_map(|task| task.policy(&self.account).not_after).min()
    }

    /// Puts a delivery into the backlog, unless it has got another limit or deadline than the limiter was told of.
    async fn hold(&self, task: &Task, destination: &Destination) -> Result<(), Error> {
        let terms = |task: &Task| (task.limit(&self.account), task.policy(&self.account).not_after);
        let admitted_on = terms(task);
        let held = self.update(task, None, |task, delivery| {
            let now = self.engine.now();
            terms(task) == admitted_on
                && task.next_step(&self.account, now) == NextStep::Start
                && delivery.hold(&destination.limiter_id(), now, &task.policy(&self.account))
        });
        self.pass_on(&held.await?).await;
        Ok(())
    }

    /// Makes one call for each permit, and tells the limiter as the calls end, so that others can start.
    pub(super) async fn use_permits(
        &self,
        destination: &Destination,
        holder: &Token,
        tasks: Vec<Task>,
        permits: Vec<Permit>,
    ) {
        let key = Key::limiter(&self.account.id, &destination.limiter_id());
        let (call_ended, ended_calls) = mpsc::unbounded();
        let mut remaining = permits.len();
        let calls = tasks.into_iter().zip(permits).map(move |(task, permit)| {
            let call_ended = call_ended.clone();
            async move {
                self.attempt(task, Some(permit)).await;
                let _ = call_ended.unbounded_send(());
            }
        });
        let releases = async {
            // Calls that end while one release is being written are released together by the next.
            let mut ended_calls = ended_calls.ready_chunks(usize::from(u16::MAX));
            let limits_concurrency = self.limit(destination).max_concurrent.is_some();
            while let Some(ended) = ended_calls.next().await.filter(|_| limits_concurrency) {
                remaining -= ended.len();
                let release = |limiter: &mut Limiter| limiter.release(holder, remaining, self.engine.now());
                if let Err(error) = Box::pin(self.change_limiter(&key, release)).await {
                    tracing::warn!(account = %self.account.id, %error, "permits were not released; they will lapse");
                }
            }
        };
        join(join_all(calls), releases).await;
    }
}
