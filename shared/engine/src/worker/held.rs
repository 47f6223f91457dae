//! Sorting the deliveries of a backlog into those that stay and those that go, and removing the latter.

use std::collections::BTreeSet;

use futures::future::join;
use futures::{StreamExt, stream};
use ringback_core::delivery::wake::Wake;
use ringback_core::delivery::{Limiter, LimiterSubject, NextStep};
use ringback_store::Key;

use super::Batch;
use super::task::Task;
use crate::Error;

const CONCURRENT_REMOVALS: usize = 50;

/// Deliveries that were read from a backlog, oldest first.
#[derive(Default)]
pub(super) struct Held {
    /// They wait for a permit of this limiter.
    pub staying: Vec<Task>,
    /// They have expired or been withdrawn, or another limiter is in charge of them now, or none.
    leaving: Vec<Task>,
    /// Their receiver has been down for as long as they may be held.
    held_too_long: Vec<Task>,
}

impl Batch<'_> {
    pub(super) async fn load_held(&self, limiter: &Limiter, wakes: &[Wake]) -> Result<Held, Error> {
        let loaded = Task::load(self.engine, wakes).await?;
        let mut tasks: Vec<_> =
            loaded.into_iter().filter_map(|(key, task)| self.redeliver_on_error(&key, task)).collect();
        // The index may lag, so a delivery that it lists may have left the backlog.
        let subject = limiter.subject();
        let id = subject.id();
        tasks.retain(|task| task.delivery().held_by() == Some(&id));
        tasks.sort_by_key(|task| (task.delivery().due(), task.target()));
        let outages = self.outages_among(limiter, &tasks).await?;
        let now = self.engine.now();
        let mut held = Held::default();
        for task in tasks {
            let is_too_late = self.hold_deadline(limiter, &task).is_some_and(|deadline| deadline <= now);
            match task.next_step(&self.account, now) {
                NextStep::Start if !self.belongs_to(&subject, &task, &outages) => held.leaving.push(task),
                NextStep::Start if is_too_late => held.held_too_long.push(task),
                NextStep::Start => held.staying.push(task),
                NextStep::Abandon(..) => held.leaving.push(task),
                NextStep::WaitUntil(_) | NextStep::Nothing => {}
            }
        }
        Ok(held)
    }

    /// The receivers that have an outage, among those that `tasks` from the backlog of `limiter` may be held for.
    async fn outages_among(
        &self,
        limiter: &Limiter,
        tasks: &[Task],
    ) -> Result<BTreeSet<LimiterSubject>, Error> {
        if let subject @ LimiterSubject::Outage(_) = limiter.subject() {
            return Ok(limiter.outage().map(|_| subject).into_iter().collect());
        }
        let subjects = tasks.iter().filter_map(|task| self.route(task).outage);
        let keys: Vec<_> = subjects.map(|subject| Key::limiter(&self.account.id, &subject.id())).collect();
        let limiters = self.engine.store.get_each::<Limiter>(keys).await?.into_values().flatten();
        Ok(limiters.filter(|limiter| limiter.outage().is_some()).map(|limiter| limiter.subject()).collect())
    }

    /// Whether the limiter of `subject` is in charge of the task. That of a deleted limit keeps a task with no limit.
    fn belongs_to(&self, subject: &LimiterSubject, task: &Task, outages: &BTreeSet<LimiterSubject>) -> bool {
        let route = self.route(task);
        match route.outage.filter(|outage| outages.contains(outage)).or(route.destination) {
            Some(in_charge) => in_charge == *subject,
            None => {
                matches!(subject, LimiterSubject::Destination(own) if !self.account.destinations.contains_key(own))
            }
        }
    }

    /// Takes the deliveries that do not stay out of the backlog.
    pub(super) async fn remove_from_backlog(&self, limiter: &Limiter, held: Held) {
        join(self.evict(limiter, held.leaving), self.fail_held(limiter, held.held_too_long)).await;
    }

    /// Releases deliveries, which sends each a wake-up of its own. None is ended here. An event may be newer than this
    /// worker's view of the account, and then only seems to have lost its endpoint.
    async fn evict(&self, limiter: &Limiter, tasks: Vec<Task>) {
        let id = &limiter.subject().id();
        let evict = |task: Task| async move {
            let evicted =
                self.update(&task, |_, delivery| delivery.held_by() == Some(id) && delivery.release());
            self.redeliver_task_on_error(&task, evicted.await.map(drop));
        };
        stream::iter(tasks).for_each_concurrent(CONCURRENT_REMOVALS, evict).await;
    }

    /// Ends deliveries with `receiver_down`. One that has changed since it was read, as by a replay, is left alone.
    async fn fail_held(&self, limiter: &Limiter, tasks: Vec<Task>) {
        let Some(reason) = &limiter.outage().map(|outage| outage.hold_failure()) else { return };
        let id = &limiter.subject().id();
        let fail = |task: Task| async move {
            let now = self.engine.now();
            let failed = self.update(&task, |_, delivery| {
                delivery == task.delivery() && delivery.fail_while_held(id, reason.clone(), now)
            });
            match failed.await {
                Ok(after) if after.delivery().last_error() == Some(reason) => {
                    after.health_sign(Some(reason), None, now)
                }
                outcome => {
                    self.redeliver_task_on_error(&task, outcome.map(drop));
                    None
                }
            }
        };
        let failures: Vec<_> = tasks.into_iter().map(fail).collect();
        let signs: Vec<_> = stream::iter(failures).buffered(CONCURRENT_REMOVALS).collect().await;
        self.observe_endpoints(signs.into_iter().flatten().collect()).await;
    }
}
