//! Deliveries that have just come due. Each takes its place in the order that it has to keep, and is then attempted, or
//! waits for a limiter that has no permit for it.

use std::collections::BTreeMap;

use futures::future::{join, join_all};
use futures::{StreamExt, stream};
use ringback_core::accounts::Queues;
use ringback_core::delivery::LimiterSubject;

use super::Batch;
use super::admission::Decided;
use super::task::Task;
use crate::Error;

impl Batch<'_> {
    pub(super) async fn admit_arrivals(&self, tasks: Vec<Task>) {
        // A delivery that is in no queue does not wait for queues to be read.
        let (queued, others): (Vec<_>, Vec<_>) = tasks.into_iter().partition(|task| task.queue().is_some());
        let admit = async |tasks: Vec<Task>| match self.queues_of(&tasks, None).await {
            Ok(queues) => self.order_and_admit(tasks, &queues).await,
            Err(error) => self.redeliver_tasks(&tasks, &error),
        };
        join(admit(queued), admit(others)).await;
    }

    async fn order_and_admit(&self, mut tasks: Vec<Task>, queues: &Queues) {
        tasks.sort_by_key(|task| (task.delivery().due(), task.target()));
        let mut to_join = BTreeMap::<LimiterSubject, Vec<Task>>::new();
        let mut ready = Vec::new();
        for task in tasks {
            match task.order_to_join(queues) {
                Some(order) => to_join.entry(order).or_default().push(task),
                None => ready.push(task),
            }
        }
        let join_and_admit = async {
            let joined =
                join_all(to_join.iter().map(|(order, tasks)| self.join_line(order, tasks, queues))).await;
            let with_turn = joined.into_iter().flatten().filter(|task| task.delivery().turn().is_some());
            let with_turn: Vec<_> = with_turn.collect();
            self.forgo_calls(to_join.values().map(Vec::len).sum::<usize>().saturating_sub(with_turn.len()));
            self.admit_in_groups(with_turn, queues).await;
        };
        join(self.admit_in_groups(ready, queues), join_and_admit).await;
    }

    /// Deliveries that share a limiter are admitted together, so that they share its write and do not contend for it.
    async fn admit_in_groups(&self, tasks: Vec<Task>, queues: &Queues) {
        let mut groups = BTreeMap::<_, Vec<Task>>::new();
        for task in tasks {
            let route = self.route(&task);
            let key = task
                .queue()
                .and_then(|member| queues.limiter_of(member))
                .filter(|_| route.destination.is_none());
            groups.entry((route, key)).or_default().push(task);
        }
        join_all(groups.into_values().map(|tasks| self.admit_group(tasks, queues))).await;
    }

    /// One admission is enough, unless the tasks are under more limiters than fit in a transaction. A permit is for a
    /// certain instant, so the calls of one admission do not wait for the next.
    async fn admit_group(&self, tasks: Vec<Task>, queues: &Queues) {
        let tasks = &tasks;
        let admit_next = |decided_so_far: usize| async move {
            let undecided = tasks.get(decided_so_far..).filter(|rest| !rest.is_empty())?;
            let admit = || Box::pin(self.admit(undecided, queues));
            let outcome = self.engine.retry_on_conflict(admit).await;
            let decided = outcome.inspect_err(|error| self.redeliver_tasks(undecided, error)).ok()?;
            let count = decided.count();
            self.forgo_calls(count - decided.starting.len());
            Some((decided, decided_so_far + count))
        };
        stream::unfold(0, admit_next)
            .for_each_concurrent(None, |decided| self.carry_out(decided, queues))
            .await;
    }

    async fn admit(&self, tasks: &[Task], queues: &Queues) -> Result<Decided, Error> {
        let mut writes = self.engine.new_writes();
        let decision = self.decide(None, tasks, queues).await?;
        let (decided, _) = self.stage_decision(&mut writes, decision, None)?;
        Ok(Decided { wakes: self.engine.commit_without_waking(writes).await?, ..decided })
    }
}
