//! Deliveries to a destination that has a limit: taking turns at its gate, and serving its line.

use futures::StreamExt;
use futures::channel::mpsc;
use futures::future::{join, join_all, join3, try_join_all};
use ringback_core::delivery::{LEASE_MARGIN, State, Verdict};
use ringback_core::destination::{Destination, Limit};
use ringback_core::gate::{Ask, Gate, TURN_HORIZON};
use ringback_core::id::Token;
use ringback_core::time::PreciseInstant;
use ringback_core::wake::Wake;
use ringback_engine::Error;
use ringback_store::{DuePartition, Key, Stored};

use crate::Batch;
use crate::task::Task;

/// The fewest and the most deliveries read from a line at once.
const LINE_READ: (usize, usize) = (5, 250);

impl Batch<'_> {
    async fn gate(&self, key: &Key) -> Result<Option<Stored<Gate>>, Error> {
        Ok(self.engine.store.get(key).await?)
    }

    fn ask<'a>(&self, holder: &'a Token, tasks: &[Task]) -> Ask<'a> {
        let longest = tasks.iter().map(|task| task.policy(&self.account).timeout).max();
        Ask {
            holder,
            calls: tasks.len(),
            lasting: longest.unwrap_or_default() + LEASE_MARGIN,
            now: self.engine.now(),
        }
    }

    fn limit(&self, destination: &Destination) -> Limit {
        self.account.destinations.get(destination).copied().unwrap_or_default()
    }

    /// Deliveries that have just come due: those that get a turn are made, and the rest join the line.
    pub(crate) async fn arrive(&self, destination: &Destination, mut tasks: Vec<Task>) {
        tasks.sort_by_key(|task| task.delivery().due());
        let key = Key::gate(&self.account.id, &destination.gate());
        let holder = self.engine.token();
        let admit = || async {
            let old = self.gate(&key).await?;
            let new = || Gate::new(self.account.id.clone(), destination.clone(), self.engine.now());
            let mut gate = old.as_ref().map_or_else(new, |old| old.value.clone());
            if gate.has_line() {
                return Ok(Vec::new());
            }
            let turns = gate.admit(&self.limit(destination), &self.ask(&holder, &tasks));
            self.engine.save(old.as_ref(), gate).await.map(|_| turns)
        };
        let Some(turns) = self.note(&key, Box::pin(self.engine.retry(admit)).await) else {
            return tasks.iter().for_each(|task| self.fail(&task.key()));
        };
        let hold = |task: Task| async move {
            let held = self.update(&task, None, |task| {
                let mut delivery = task.delivery().clone();
                let held = State::Held { due: delivery.due()?, gate: destination.gate() };
                let ready = task.verdict(&self.account, self.engine.now()) == Verdict::Start
                    && delivery.state != held;
                delivery.move_to(held);
                ready.then_some(delivery)
            });
            self.conclude(&task, held.await.map(drop));
        };
        let rest = tasks.split_off(turns.len());
        join(self.take_turns(destination, &holder, tasks, turns), join_all(rest.into_iter().map(hold))).await;
    }

    /// Makes each call at its turn, handing room back to the gate as they end.
    async fn take_turns(
        &self,
        destination: &Destination,
        holder: &Token,
        tasks: Vec<Task>,
        turns: Vec<PreciseInstant>,
    ) {
        let key = Key::gate(&self.account.id, &destination.gate());
        let (ended, endings) = mpsc::unbounded();
        let mut remaining = turns.len();
        let calls = tasks.into_iter().zip(turns).map(move |(task, turn)| {
            let ended = ended.clone();
            async move {
                self.attempt(task, Some(turn)).await;
                let _ = ended.unbounded_send(());
            }
        });
        let releases = async {
            let mut endings = endings.ready_chunks(usize::from(u16::MAX));
            while let Some(ended) =
                endings.next().await.filter(|_| self.limit(destination).max_concurrent.is_some())
            {
                remaining -= ended.len();
                let release = || async {
                    let Some(old) = self.gate(&key).await? else { return Ok(()) };
                    let mut gate = old.value.clone();
                    gate.release(holder, remaining, self.engine.now());
                    self.engine.save(Some(&old), gate).await.map(drop)
                };
                if let Err(error) = Box::pin(self.engine.retry(release)).await {
                    tracing::warn!(account = %self.account.id, %error, "room at a gate was not handed back; it will lapse");
                }
            }
        };
        join(join_all(calls), releases).await;
    }

    pub(crate) async fn serve_line(&self, key: &Key, wakes: &[Wake]) {
        self.note(key, Box::pin(self.try_serve_line(key, wakes)).await);
    }

    async fn try_serve_line(&self, key: &Key, wakes: &[Wake]) -> Result<(), Error> {
        let Some(gate) = self.gate(key).await? else { return Ok(()) };
        let Some(due) = gate.due() else { return Ok(()) };
        if self.engine.now() < due {
            self.engine.wake(wakes.iter().find_map(|wake| wake.again(due)).into_iter().collect()).await;
            return Ok(());
        }
        let destination = &gate.destination;
        let holder = self.engine.token();
        let (line, more) = self.head_of_line(destination).await?;
        let own_limit = self.account.destinations.get_key_value(destination);
        let mut ready = Vec::new();
        let mut unwanted = Vec::new();
        let mut strayed = Vec::new();
        for task in line {
            match task.verdict(&self.account, self.engine.now()) {
                Verdict::Abandon(..) => unwanted.push(task),
                Verdict::Start if task.limit(&self.account) == own_limit => ready.push(task),
                Verdict::Start => strayed.push(task),
                Verdict::Early(_) | Verdict::Leave => {}
            }
        }
        let admit = || async {
            let Some(old) =
                self.gate(key).await?.filter(|gate| gate.due().is_some_and(|due| due <= self.engine.now()))
            else {
                // Another worker has served the line meanwhile.
                return Ok(Vec::new());
            };
            let mut gate = old.value.clone();
            let turns = gate.admit(&self.limit(destination), &self.ask(&holder, &ready));
            if turns.len() == ready.len() {
                gate.served(more, self.engine.now());
            }
            self.engine.save(Some(&old), gate).await.map(|_| turns)
        };
        let turns = self.engine.retry(admit).await?;
        // Another limit applies to these now, or none, so they come due afresh.
        let let_go = |task: Task| async move {
            let freed = self.update(&task, None, |task| {
                let mut delivery = task.delivery().clone();
                let State::Held { due, .. } = delivery.state else { return None };
                delivery.move_to(State::Waiting { due });
                Some(delivery)
            });
            self.conclude(&task, freed.await.map(drop));
        };
        join3(
            self.take_turns(destination, &holder, ready, turns),
            join_all(strayed.into_iter().map(let_go)),
            join_all(unwanted.into_iter().map(|task| self.abandon(task))),
        )
        .await;
        Ok(())
    }

    /// About as many of the longest-held deliveries as could get a turn now, and whether more follow.
    async fn head_of_line(&self, destination: &Destination) -> Result<(Vec<Task>, bool), Error> {
        let limit = self.limit(destination);
        let id = destination.gate();
        let by_rate = limit.max_per_second.map(|rate| (rate.0 * TURN_HORIZON.as_secs_f64()) as usize + 1);
        let bounds = [by_rate, limit.max_concurrent.map(|most| most as usize), limit.paused.then_some(0)];
        let count =
            bounds.into_iter().flatten().fold(self.line_share, usize::min).clamp(LINE_READ.0, LINE_READ.1);

        let partitions: Vec<_> = DuePartition::line(&self.account.id, &id).collect();
        let heads =
            try_join_all(partitions.iter().map(|partition| self.engine.store.due_head(partition, count + 1)))
                .await?;
        let mut rows: Vec<_> =
            heads.iter().flatten().filter_map(|row| row.wake()).map(|wake| (wake.due, wake.target)).collect();
        rows.sort();
        let targets = rows.iter().take(count).map(|(_, target)| target.clone()).collect();
        let loaded = Task::load(self.engine, &self.account.id, targets).await?;
        let mut line: Vec<_> = loaded.into_iter().filter_map(|(key, task)| self.note(&key, task)).collect();
        line.retain(|task| matches!(&task.delivery().state, State::Held { gate, .. } if *gate == id));
        line.sort_by_key(|task| task.delivery().due());
        Ok((line, rows.len() > count))
    }
}
