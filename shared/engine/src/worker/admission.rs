//! Deliveries that have just come due: each is attempted, or joins the backlog of a limiter that has no permit for it.

use futures::future::{join, join_all};
use ringback_core::accounts::Destination;
use ringback_core::delivery::{Limiter, LimiterSubject, NextStep};
use ringback_store::Stored;

use super::Batch;
use super::limiter::Permits;
use super::task::Task;
use crate::Error;

/// The limiters that a delivery is under.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Route {
    /// The limiter of its receiver's outages, if the policy looks after receivers. It holds nothing without an outage.
    pub outage: Option<LimiterSubject>,
    /// The limiter of the destination whose limit applies to it, if one does.
    pub destination: Option<LimiterSubject>,
}

impl Batch<'_> {
    pub(super) fn route(&self, task: &Task) -> Route {
        let Some(url) = task.url(&self.account) else { return Route::default() };
        Route {
            outage: self.policy.outage_rules().map(|_| LimiterSubject::Outage(Destination::receiver_of(url))),
            destination: self.account.limited_destination(url).cloned().map(LimiterSubject::Destination),
        }
    }

    /// Attempts those of `tasks` that may start now, and holds the rest. They all have the same route.
    pub(super) async fn attempt_or_hold(&self, route: Route, mut tasks: Vec<Task>) {
        tasks.sort_by_key(|task| task.delivery().due());
        let admit = || self.admit(&route, &tasks);
        match Box::pin(self.engine.retry_on_conflict(admit)).await {
            Ok(None) => self.make_calls(&route, tasks, None).await,
            Ok(Some(permits)) => {
                let subject = &permits.subject;
                let hold = |task: Task| async move {
                    self.redeliver_task_on_error(&task, self.hold(&task, subject).await);
                };
                let rest = tasks.split_off(permits.given.len());
                join(self.make_calls(&route, tasks, Some(&permits)), join_all(rest.into_iter().map(hold)))
                    .await;
            }
            Err(error) => {
                tasks.iter().for_each(|task| self.redeliver_task_on_error(task, Err(error.clone())))
            }
        }
    }

    /// Takes permits for the first of `tasks`, and tells the limiter of the rest. `None` means that none is needed.
    async fn admit(&self, route: &Route, tasks: &[Task]) -> Result<Option<Permits>, Error> {
        let Some((old, mut limiter)) = self.limiter_in_charge(route).await? else { return Ok(None) };
        let mut writes = self.engine.new_writes();
        limiter.note_routing(&self.account.routing(&limiter.destination), self.engine.now());
        let permits = if limiter.has_backlog() {
            // New arrivals must not overtake the backlog.
            self.no_permits(&limiter)
        } else {
            self.stage_permits(&mut writes, &mut limiter, tasks).await?
        };
        self.note_held(&mut limiter, tasks.get(permits.given.len()..).unwrap_or_default());
        if old.as_deref() != Some(&limiter) {
            writes.put(old.as_ref(), limiter)?;
        }
        self.engine.commit(writes).await.map(|()| Some(permits))
    }

    /// The limiter in whose backlog a delivery on `route` waits. An outage comes before a destination's limit.
    async fn limiter_in_charge(
        &self,
        route: &Route,
    ) -> Result<Option<(Option<Stored<Limiter>>, Limiter)>, Error> {
        if let Some(subject) = &route.outage
            && let Some(old) = self.engine.read_limiter(&self.account.id, subject).await?
            && old.outage().is_some()
        {
            return Ok(Some((Some(old.clone()), old.value)));
        }
        let Some(subject) = &route.destination else { return Ok(None) };
        self.read_or_new_limiter(subject).await.map(Some)
    }

    /// Puts a delivery into the backlog, unless it has got another route or deadline than the limiter was told of.
    async fn hold(&self, task: &Task, subject: &LimiterSubject) -> Result<(), Error> {
        let terms = |task: &Task| (self.route(task), task.terms(&self.account).not_after);
        let admitted_on = terms(task);
        let held = self.update(task, |task, delivery| {
            let now = self.engine.now();
            terms(task) == admitted_on
                && task.next_step(&self.account, now) == NextStep::Start
                && delivery.hold(&subject.id(), now, &task.terms(&self.account))
        });
        self.pass_on(&held.await?).await;
        Ok(())
    }
}
