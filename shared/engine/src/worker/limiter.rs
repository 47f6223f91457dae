//! Deliveries to a destination that has a limit: taking permits from its limiter, and draining its backlog.

use futures::StreamExt;
use futures::channel::mpsc;
use futures::future::{join, join_all, join3, try_join_all};
use ringback_core::accounts::{Destination, Limit};
use ringback_core::delivery::wake::Wake;
use ringback_core::delivery::{LEASE_MARGIN, Limiter, NextStep, PERMIT_HORIZON, Permit, PermitRequest};
use ringback_core::id::Token;
use ringback_store::{DuePartition, Key, Stored};

use super::Batch;
use super::task::Task;
use crate::Error;

/// The fewest and the most deliveries that are read from a backlog at once.
const MIN_BACKLOG_READ: usize = 5;
const MAX_BACKLOG_READ: usize = 250;

impl Batch<'_> {
    async fn read_limiter(&self, key: &Key) -> Result<Option<Stored<Limiter>>, Error> {
        Ok(self.engine.store.get(key).await?)
    }

    /// A destination whose limit has been deleted has the default one, which admits everything.
    fn limit(&self, destination: &Destination) -> Limit {
        self.account.destinations.get(destination).cloned().unwrap_or_default()
    }

    /// Takes as many permits for `tasks` as the limit allows. The caller must store `limiter` before using them.
    fn acquire(&self, limiter: &mut Limiter, holder: &Token, tasks: &[Task]) -> Vec<Permit> {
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
        let id = &destination.limiter_id();
        let key = Key::limiter(&self.account.id, id);
        let holder = self.engine.new_token();
        let acquire = || async {
            let old = self.read_limiter(&key).await?;
            let new = || Limiter::new(self.account.id.clone(), destination.clone(), self.engine.now());
            let mut limiter = old.as_ref().map_or_else(new, |old| old.value.clone());
            // New arrivals must not overtake the backlog.
            if limiter.has_backlog() {
                return Ok(Vec::new());
            }
            let permits = self.acquire(&mut limiter, &holder, &tasks);
            self.engine.save(old.as_ref(), limiter).await.map(|_| permits)
        };
        let Some(permits) =
            self.redeliver_on_error(&key, Box::pin(self.engine.retry_on_conflict(acquire)).await)
        else {
            return tasks.iter().for_each(|task| self.redeliver(&task.key()));
        };
        let hold = |task: Task| async move {
            let held = self.update(&task, None, |task, delivery| {
                let now = self.engine.now();
                task.next_step(&self.account, now) == NextStep::Start
                    && delivery.hold(id, now, &task.policy(&self.account))
            });
            self.redeliver_task_on_error(&task, held.await.map(drop));
        };
        let rest = tasks.split_off(permits.len());
        join(self.use_permits(destination, &holder, tasks, permits), join_all(rest.into_iter().map(hold)))
            .await;
    }

    /// Makes one call for each permit, and tells the limiter as the calls end, so that others can start.
    async fn use_permits(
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
                let release = || async {
                    let Some(old) = self.read_limiter(&key).await? else { return Ok(()) };
                    let mut limiter = old.value.clone();
                    limiter.release(holder, remaining, self.engine.now());
                    self.engine.save(Some(&old), limiter).await.map(drop)
                };
                if let Err(error) = Box::pin(self.engine.retry_on_conflict(release)).await {
                    tracing::warn!(account = %self.account.id, %error, "permits were not released; they will lapse");
                }
            }
        };
        join(join_all(calls), releases).await;
    }

    /// Handles the wake-ups of a limiter, by attempting as much of its backlog as the limit allows.
    pub(super) async fn drain_backlog(&self, key: &Key, wakes: &[Wake]) {
        self.redeliver_on_error(key, Box::pin(self.try_drain_backlog(key, wakes)).await);
    }

    async fn try_drain_backlog(&self, key: &Key, wakes: &[Wake]) -> Result<(), Error> {
        let Some(limiter) = self.read_limiter(key).await? else { return Ok(()) };
        let Some(due) = limiter.due() else { return Ok(()) };
        if self.engine.now() < due {
            self.engine.send_wakes(wakes.iter().find_map(|wake| wake.again(due)).into_iter().collect()).await;
            return Ok(());
        }
        let destination = &limiter.destination;
        let holder = self.engine.new_token();
        let (backlog, has_more) = self.head_of_backlog(destination).await?;
        let own_limit = self.account.destinations.get_key_value(destination);
        let mut ready = Vec::new();
        let mut to_abandon = Vec::new();
        let mut under_other_limit = Vec::new();
        for task in backlog {
            match task.next_step(&self.account, self.engine.now()) {
                NextStep::Abandon(..) => to_abandon.push(task),
                NextStep::Start if task.limit(&self.account) == own_limit => ready.push(task),
                NextStep::Start => under_other_limit.push(task),
                NextStep::WaitUntil(_) | NextStep::Nothing => {}
            }
        }
        let acquire = || async {
            let is_due =
                |limiter: &Stored<Limiter>| limiter.due().is_some_and(|due| due <= self.engine.now());
            let Some(old) = self.read_limiter(key).await?.filter(is_due) else {
                // Another worker has handled the backlog in the meantime.
                return Ok(Vec::new());
            };
            let mut limiter = old.value.clone();
            let permits = self.acquire(&mut limiter, &holder, &ready);
            if permits.len() == ready.len() {
                limiter.finish_check(has_more, self.engine.now());
            }
            self.engine.save(Some(&old), limiter).await.map(|_| permits)
        };
        let permits = self.engine.retry_on_conflict(acquire).await?;
        // Another limit applies to these now, or none. Releasing them sends each a wake-up of its own.
        let release = |task: Task| async move {
            let released = self.update(&task, None, |_, delivery| delivery.release());
            self.redeliver_task_on_error(&task, released.await.map(drop));
        };
        join3(
            self.use_permits(destination, &holder, ready, permits),
            join_all(under_other_limit.into_iter().map(release)),
            join_all(to_abandon.into_iter().map(|task| self.abandon(task))),
        )
        .await;
        Ok(())
    }

    /// Reads about as many of the oldest deliveries as could get a permit now, and says whether there are more.
    async fn head_of_backlog(&self, destination: &Destination) -> Result<(Vec<Task>, bool), Error> {
        let limit = self.limit(destination);
        let id = destination.limiter_id();
        let by_rate = limit.max_per_second.map(|rate| (rate.0 * PERMIT_HORIZON.as_secs_f64()) as usize + 1);
        let bounds = [by_rate, limit.max_concurrent.map(|max| max as usize), limit.paused.then_some(0)];
        let count = bounds.into_iter().flatten().fold(self.calls_per_backlog, usize::min);
        let count = count.clamp(MIN_BACKLOG_READ, MAX_BACKLOG_READ);

        let partitions: Vec<_> = DuePartition::backlog(&self.account.id, &id).collect();
        let heads =
            try_join_all(partitions.iter().map(|partition| self.engine.store.due_head(partition, count + 1)))
                .await?;
        let mut rows: Vec<_> =
            heads.iter().flatten().filter_map(|row| row.wake()).map(|wake| (wake.due, wake.target)).collect();
        rows.sort();
        let targets = rows.iter().take(count).map(|(_, target)| target.clone()).collect();
        let loaded = Task::load(self.engine, &self.account.id, targets).await?;
        let mut backlog: Vec<_> =
            loaded.into_iter().filter_map(|(key, task)| self.redeliver_on_error(&key, task)).collect();
        // The index may lag, so a delivery that it lists may have left the backlog.
        backlog.retain(|task| task.delivery().held_by() == Some(&id));
        backlog.sort_by_key(|task| task.delivery().due());
        Ok((backlog, rows.len() > count))
    }
}
