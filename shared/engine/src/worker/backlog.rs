//! What a worker does when it is woken for a limiter: it gives permits to the head of the backlog and, if a sweep is
//! due, reads on through the rest for deliveries that no longer belong there.

use std::ops::RangeInclusive;
use std::time::Duration;

use futures::future::join3;
use ringback_core::delivery::wake::Wake;
use ringback_core::delivery::{BacklogRead, Limiter, PERMIT_HORIZON, SweepResult, SweepStep};
use ringback_core::time::Instant;
use ringback_store::{Key, Stored};

use super::Batch;
use super::held::Held;
use super::limiter::Permits;
use super::task::Task;
use crate::Error;
use crate::counters::Count;

/// The fewest and the most deliveries that are read from the head of a backlog at once.
const MIN_HEAD_READ: usize = 5;
const MAX_HEAD_READ: usize = 250;
/// Of the deliveries that were due at the same instant, at least this many take turns as probes, which is enough
/// for 20 hours. The index gives them no order, so a turn is found by reading them all.
const TURNS_IN_AN_INSTANT: usize = 250;
/// One step of a sweep reads this many pages, each of at most this many deliveries.
const PAGES_IN_A_STEP: usize = 8;
const SWEEP_PAGE_SIZE: usize = 250;

impl Batch<'_> {
    pub(super) async fn drain_backlog(&self, key: &Key, wakes: &[Wake]) {
        self.redeliver_on_error(key, Box::pin(self.try_drain_backlog(key, wakes)).await);
    }

    async fn try_drain_backlog(&self, key: &Key, wakes: &[Wake]) -> Result<(), Error> {
        let Some(limiter) = self.engine.store.get::<Limiter>(key).await? else { return Ok(()) };
        let Some(due) = limiter.due() else { return Ok(()) };
        if self.engine.now() < due {
            self.engine.send_wakes(wakes.iter().find_map(|wake| wake.again(due)).into_iter().collect()).await;
            return Ok(());
        }
        let (mut head, read) = self.head_of_backlog(&limiter).await?;
        if let Some(probe) = self.next_probe(&limiter, &head.staying).await? {
            head.staying.retain(|task| task.key() != probe.key());
            head.staying.insert(0, probe);
        }
        let check = || self.check_backlog(key, &head.staying, read);
        // Without a result, another worker has handled the backlog in the meantime.
        let Some((permits, step)) = self.engine.retry_on_conflict(check).await? else {
            self.remove_from_backlog(&limiter, head).await;
            return Ok(());
        };
        let sweep = async {
            let Some(step) = &step else { return Ok(()) };
            self.sweep(&limiter, step).await
        };
        let staying = std::mem::take(&mut head.staying);
        let route = staying.first().map(|task| self.route(task)).unwrap_or_default();
        let calls = self.make_calls(&route, staying, Some(&permits));
        let ((), (), swept) = join3(calls, self.remove_from_backlog(&limiter, head), sweep).await;
        swept
    }

    /// Takes all that is due from the limiter in one write, so its due time moves ahead and its next wake-up is sent.
    async fn check_backlog(
        &self,
        key: &Key,
        head: &[Task],
        read: BacklogRead,
    ) -> Result<Option<(Permits, Option<SweepStep>)>, Error> {
        let is_due = |limiter: &Stored<Limiter>| limiter.due().is_some_and(|due| due <= self.engine.now());
        let Some(old) = self.engine.store.get::<Limiter>(key).await?.filter(is_due) else { return Ok(None) };
        let mut limiter = old.value.clone();
        let mut writes = self.engine.new_writes();
        if self.policy.outage_rules().is_none() {
            limiter.end_outage();
        }
        let permits = self.stage_permits(&mut writes, &mut limiter, head).await?;
        let now = self.engine.now();
        if permits.given.len() == head.len() && !permits.given.iter().any(|permit| permit.is_probe) {
            limiter.finish_check(read, now);
        }
        self.check_by_hold_deadline(&mut limiter, head);
        limiter.note_routing(&self.account.routing(&limiter.destination), now);
        let step = limiter.begin_sweep_step(now);
        self.commit_limiter(writes, Some(&old), &mut limiter).await?;
        self.counters.add(Count::ReceiverDown, u64::from(limiter.is_down() && limiter.has_backlog()));
        Ok(Some((permits, step)))
    }

    /// Reads about as many of the oldest deliveries as could get a permit now, or more if none of those stays.
    async fn head_of_backlog(&self, limiter: &Limiter) -> Result<(Held, BacklogRead), Error> {
        let limit = self.limit(limiter);
        let by_rate = limit.max_per_second.map(|rate| (rate.0 * PERMIT_HORIZON.as_secs_f64()) as usize + 1);
        // A recovery widens only once its window has been filled, and calls may end before the permits are taken. So
        // enough are read for the whole window.
        let window = limit.max_concurrent.filter(|_| limiter.outage().is_some());
        let room =
            window.map_or_else(|| limiter.room(&limit, None, self.engine.now()), |calls| calls as usize);
        let most = self.calls_per_backlog.clamp(MIN_HEAD_READ, MAX_HEAD_READ);
        let count = by_rate.unwrap_or(usize::MAX).min(room).clamp(MIN_HEAD_READ, most);
        match self.read_head(limiter, count).await? {
            (held, BacklogRead::Part) if held.staying.is_empty() && count < most => {
                self.read_head(limiter, most).await
            }
            head => Ok(head),
        }
    }

    async fn read_head(&self, limiter: &Limiter, count: usize) -> Result<(Held, BacklogRead), Error> {
        let mut wakes = self.read_backlog(limiter, Instant::MIN..=Instant::MAX, count + 1).await?;
        let read = match wakes.len() {
            0 => BacklogRead::Nothing,
            rows if rows <= count => BacklogRead::All,
            _ => BacklogRead::Part,
        };
        wakes.truncate(count);
        Ok((self.load_held(limiter, &wakes).await?, read))
    }

    /// If a probe is due, the delivery whose turn it is. With none, it is that of the oldest.
    async fn next_probe(&self, limiter: &Limiter, head: &[Task]) -> Result<Option<Task>, Error> {
        let outage = limiter.outage().filter(|outage| outage.is_probe_due(self.engine.now()));
        let Some(turn) = outage.and_then(|outage| outage.last_turn()) else { return Ok(None) };
        let mut later = self.read_backlog(limiter, turn.due..=turn.due, TURNS_IN_AN_INSTANT).await?;
        later.retain(|wake| turn.precedes(wake.due, &wake.target));
        let rest_of_round = turn.due + Duration::from_millis(1)..=turn.round_began_at;
        if later.is_empty() && !rest_of_round.is_empty() {
            later = self.read_backlog(limiter, rest_of_round, MIN_HEAD_READ).await?;
        }
        later.truncate(MIN_HEAD_READ);
        let next_in_round = self.load_held(limiter, &later).await?.staying.into_iter().next();
        // A new round begins with the oldest, unless that has just had its turn.
        Ok(next_in_round.or_else(|| head.iter().find(|task| task.target() != turn.target).cloned()))
    }

    async fn read_backlog(
        &self,
        limiter: &Limiter,
        due: RangeInclusive<Instant>,
        count: usize,
    ) -> Result<Vec<Wake>, Error> {
        Ok(self.engine.store.backlog_head(&self.account.id, &limiter.subject().id(), due, count).await?)
    }

    /// Makes one step of a sweep, and stores how far it got.
    async fn sweep(&self, limiter: &Limiter, step: &SweepStep) -> Result<(), Error> {
        let subject = limiter.subject();
        let mut result = SweepResult { next: step.from.clone(), ..SweepResult::default() };
        for _ in 0..PAGES_IN_A_STEP {
            let from = result.next.as_ref();
            let page = self
                .engine
                .store
                .backlog_page(&self.account.id, &subject.id(), from, SWEEP_PAGE_SIZE)
                .await?;
            let held = self.load_held(limiter, &page.wakes).await?;
            result.add_page(page.wakes.len(), self.earliest_deadline(&held.staying), page.next);
            self.remove_from_backlog(limiter, held).await;
            if result.next.is_none() {
                break;
            }
        }
        let finish = |limiter: &mut Limiter| limiter.finish_sweep_step(step, &result, self.engine.now());
        self.engine.change_limiter(&self.account.id, &subject, finish).await.map(drop)
    }
}
