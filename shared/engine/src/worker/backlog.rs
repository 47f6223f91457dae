//! What a worker does when it is woken for a limiter: it gives permits to the head of the backlog and, if a sweep is
//! due, reads on through the rest for deliveries that no longer belong there.

use futures::StreamExt;
use futures::future::join3;
use futures::stream;
use ringback_core::accounts::Destination;
use ringback_core::delivery::wake::Wake;
use ringback_core::delivery::{BacklogRead, Limiter, NextStep, PERMIT_HORIZON, SweepResult, SweepStep};
use ringback_store::{Key, Stored};

use super::Batch;
use super::task::Task;
use crate::Error;

/// The fewest and the most deliveries that are read from the head of a backlog at once.
const MIN_HEAD_READ: usize = 5;
const MAX_HEAD_READ: usize = 250;
/// One step of a sweep reads this many pages, each of at most this many deliveries.
const PAGES_IN_A_STEP: usize = 8;
const SWEEP_PAGE_SIZE: usize = 250;
const CONCURRENT_EVICTIONS: usize = 50;

/// Deliveries that were read from a backlog, oldest first.
#[derive(Default)]
struct Held {
    /// They wait for a permit of this limiter.
    staying: Vec<Task>,
    /// They have expired or been withdrawn, or another limit applies to them now, or none.
    leaving: Vec<Task>,
}

impl Batch<'_> {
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
        let routing = self.account.routing(destination);
        let holder = self.engine.new_token();
        let (head, read) = self.head_of_backlog(destination).await?;
        // One write takes all that is due, so the limiter's due time moves ahead and its next wake-up is sent.
        let acquire = || async {
            let is_due =
                |limiter: &Stored<Limiter>| limiter.due().is_some_and(|due| due <= self.engine.now());
            let Some(old) = self.read_limiter(key).await?.filter(is_due) else {
                // Another worker has handled the backlog in the meantime.
                return Ok((Vec::new(), None));
            };
            let mut limiter = old.value.clone();
            let permits = self.acquire(&mut limiter, &holder, &head.staying);
            let now = self.engine.now();
            if permits.len() == head.staying.len() {
                limiter.finish_check(read, now);
            }
            limiter.note_routing(&routing, now);
            let step = limiter.begin_sweep_step(now);
            self.engine.save(Some(&old), limiter).await.map(|_| (permits, step))
        };
        let (permits, step) = self.engine.retry_on_conflict(acquire).await?;
        let sweep = async {
            let Some(step) = &step else { return Ok(()) };
            self.sweep(key, destination, step).await
        };
        let calls = self.use_permits(destination, &holder, head.staying, permits);
        let ((), (), swept) = join3(calls, self.evict(destination, head.leaving), sweep).await;
        swept
    }

    /// Reads about as many of the oldest deliveries as could get a permit now.
    async fn head_of_backlog(&self, destination: &Destination) -> Result<(Held, BacklogRead), Error> {
        let limit = self.limit(destination);
        let by_rate = limit.max_per_second.map(|rate| (rate.0 * PERMIT_HORIZON.as_secs_f64()) as usize + 1);
        let bounds = [by_rate, limit.max_concurrent.map(|max| max as usize), limit.paused.then_some(0)];
        let count = bounds.into_iter().flatten().fold(self.calls_per_backlog, usize::min);
        let count = count.clamp(MIN_HEAD_READ, MAX_HEAD_READ);

        let mut wakes =
            self.engine.store.backlog_head(&self.account.id, &destination.limiter_id(), count + 1).await?;
        let read = match wakes.len() {
            0 => BacklogRead::Nothing,
            rows if rows <= count => BacklogRead::All,
            _ => BacklogRead::Part,
        };
        wakes.truncate(count);
        Ok((self.load_held(destination, &wakes).await?, read))
    }

    /// Makes one step of a sweep, and stores how far it got.
    async fn sweep(&self, key: &Key, destination: &Destination, step: &SweepStep) -> Result<(), Error> {
        let id = destination.limiter_id();
        let mut result = SweepResult { next: step.from.clone(), ..SweepResult::default() };
        for _ in 0..PAGES_IN_A_STEP {
            let from = result.next.as_ref();
            let page = self.engine.store.backlog_page(&self.account.id, &id, from, SWEEP_PAGE_SIZE).await?;
            let held = self.load_held(destination, &page.wakes).await?;
            result.add_page(page.wakes.len(), self.earliest_deadline(held.staying.iter()), page.next);
            self.evict(destination, held.leaving).await;
            if result.next.is_none() {
                break;
            }
        }
        self.change_limiter(key, |limiter| limiter.finish_sweep_step(step, &result, self.engine.now())).await
    }

    async fn load_held(&self, destination: &Destination, wakes: &[Wake]) -> Result<Held, Error> {
        let loaded = Task::load(self.engine, wakes).await?;
        let mut tasks: Vec<_> =
            loaded.into_iter().filter_map(|(key, task)| self.redeliver_on_error(&key, task)).collect();
        // The index may lag, so a delivery that it lists may have left the backlog.
        let id = destination.limiter_id();
        tasks.retain(|task| task.delivery().held_by() == Some(&id));
        tasks.sort_by_key(|task| task.delivery().due());
        let mut held = Held::default();
        for task in tasks {
            match task.next_step(&self.account, self.engine.now()) {
                NextStep::Start if self.is_under(destination, &task) => held.staying.push(task),
                NextStep::Start | NextStep::Abandon(..) => held.leaving.push(task),
                NextStep::WaitUntil(_) | NextStep::Nothing => {}
            }
        }
        Ok(held)
    }

    /// Whether the task is under the limit of `destination`. Once that is deleted, so is a task with no limit.
    fn is_under(&self, destination: &Destination, task: &Task) -> bool {
        task.limit(&self.account) == self.account.destinations.get_key_value(destination)
    }

    /// Releases deliveries, which sends each a wake-up of its own. None is ended here. An event may be newer than this
    /// worker's view of the account, and then only seems to have lost its endpoint.
    async fn evict(&self, destination: &Destination, tasks: Vec<Task>) {
        let id = &destination.limiter_id();
        let evict = |task: Task| async move {
            let evicted =
                self.update(&task, None, |_, delivery| delivery.held_by() == Some(id) && delivery.release());
            self.redeliver_task_on_error(&task, evicted.await.map(drop));
        };
        stream::iter(tasks).for_each_concurrent(CONCURRENT_EVICTIONS, evict).await;
    }
}
