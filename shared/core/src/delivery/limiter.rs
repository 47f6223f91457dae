//! The limiter of a destination: one record from which all workers take permits.
//!
//! A delivery that gets no permit waits in the limiter's backlog, where the poller does not look. The limiter itself
//! then becomes due, and the worker that is woken for it gives permits to the backlog, oldest first.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::sweep::{Routing, SweepResult, SweepStep, Sweeps};
use crate::accounts::{Destination, Limit};
use crate::id::{AccountId, Token};
use crate::stored::UnknownFields;
use crate::time::{DAY, Instant, PreciseInstant, SECOND};

/// How far ahead permits are given. The worker sleeps until its permit starts, as a queue's delay is too coarse.
pub const PERMIT_HORIZON: Duration = Duration::from_secs(2);
/// The backlog is checked no sooner than this, so that the deliveries that just got a permit have left it.
const MIN_CHECK_INTERVAL: Duration = Duration::from_millis(100);
/// The backlog is checked no later than this, so that a changed limit applies within 30 s.
const MAX_CHECK_INTERVAL: Duration = Duration::from_secs(20);

/// A digest of the destination, which names its limiter in keys and messages.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LimiterId(pub String);

/// Permission to start one call.
#[derive(Clone, Copy, Debug)]
pub struct Permit {
    pub start_at: PreciseInstant,
}

/// The calls that one worker has under way. If the worker dies, they stop counting at `until`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct CallsInFlight {
    holder: Token,
    calls: usize,
    until: Instant,
    #[serde(flatten)]
    unknown: UnknownFields,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct BacklogCheck {
    at: Instant,
    /// Since when the backlog has looked empty. It may not really be: it is read from an index that can lag, and a
    /// worker adds to it only after asking for permits. So it is checked again, at doubling intervals, for a day.
    empty_since: Option<Instant>,
    #[serde(flatten)]
    unknown: UnknownFields,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limiter {
    pub account: AccountId,
    pub destination: Destination,
    /// When the latest permit starts.
    #[serde(rename = "last_turn")]
    last_start: Option<PreciseInstant>,
    #[serde(rename = "permits")]
    in_flight: Vec<CallsInFlight>,
    #[serde(rename = "watch")]
    next_check: Option<BacklogCheck>,
    #[serde(default)]
    sweeps: Sweeps,
    touched_at: Instant,
    #[serde(flatten)]
    unknown: UnknownFields,
}

/// How much of a backlog a check has read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BacklogRead {
    /// It looked empty.
    Nothing,
    All,
    Part,
}

pub struct PermitRequest<'a> {
    /// Identifies the worker, so that it can release the permits later.
    pub holder: &'a Token,
    pub calls: usize,
    /// The longest that any of the calls may last.
    pub max_duration: Duration,
    pub now: Instant,
}

impl Limiter {
    pub fn new(account: AccountId, destination: Destination, now: Instant) -> Self {
        Self {
            account,
            destination,
            last_start: None,
            in_flight: Vec::new(),
            next_check: None,
            sweeps: Sweeps::default(),
            touched_at: now,
            unknown: UnknownFields::default(),
        }
    }

    /// When a worker must next look at it, to check the head of its backlog or to sweep.
    pub fn due(&self) -> Option<Instant> {
        let check = self.next_check.as_ref().map(|check| check.at);
        check.into_iter().chain(self.sweeps.due().filter(|_| self.has_backlog())).min()
    }

    pub fn has_backlog(&self) -> bool {
        self.next_check.as_ref().is_some_and(|check| check.empty_since.is_none())
    }

    pub fn retained_until(&self) -> Option<Instant> {
        self.next_check.is_none().then(|| self.touched_at + DAY)
    }

    /// Gives as many permits as the limit allows. If that is fewer than were asked for, there is now a backlog.
    pub fn acquire(&mut self, limit: &Limit, request: &PermitRequest<'_>) -> Vec<Permit> {
        let now = request.now;
        self.touched_at = now;
        self.in_flight.retain(|calls| calls.until > now && calls.holder != *request.holder);
        let busy: usize = self.in_flight.iter().map(|in_flight| in_flight.calls).sum();
        let room = limit.max_concurrent.map_or(usize::MAX, |max| (max as usize).saturating_sub(busy));
        let room = if limit.paused { 0 } else { room };

        let spacing = limit.spacing();
        // The first permit leaves time to claim the delivery. Otherwise the first two calls could go out together.
        let earliest = now.precise() + spacing.min(MIN_CHECK_INTERVAL / 2);
        let first = self
            .last_start
            .filter(|_| !spacing.is_zero())
            .map_or(earliest, |last| earliest.max(last + spacing));
        let permits: Vec<_> = std::iter::successors(Some(first), |start| Some(*start + spacing))
            .take(request.calls.min(room))
            .take_while(|start| start.instant() <= now + PERMIT_HORIZON)
            .map(|start_at| Permit { start_at })
            .collect();

        self.last_start = permits.last().map(|permit| permit.start_at).or(self.last_start);
        if limit.max_concurrent.is_some() && !permits.is_empty() {
            self.in_flight.push(CallsInFlight {
                holder: request.holder.clone(),
                calls: permits.len(),
                until: now + PERMIT_HORIZON + request.max_duration,
                unknown: UnknownFields::default(),
            });
        }
        if permits.len() < request.calls {
            let next_start = self.last_start.map_or(now, |last| (last + spacing).instant());
            let at = if permits.len() == room {
                now + MAX_CHECK_INTERVAL
            } else {
                next_start - PERMIT_HORIZON * 3 / 4
            };
            self.plan_check(at.clamp(now + MIN_CHECK_INTERVAL, now + MAX_CHECK_INTERVAL), None);
        }
        permits
    }

    /// Plans the next check, now that every delivery that was read from the backlog has a permit.
    pub fn finish_check(&mut self, read: BacklogRead, now: Instant) {
        let empty_since = self.next_check.as_ref().and_then(|check| check.empty_since);
        // A worker can die between taking a permit and claiming its delivery, so the next check then comes soon.
        let empty_since = empty_since.filter(|_| read == BacklogRead::Nothing).unwrap_or(now);
        self.touched_at = now;
        match now.since(empty_since) {
            _ if read == BacklogRead::Part => self.plan_check(now + MIN_CHECK_INTERVAL, None),
            empty_for if empty_for >= DAY => self.next_check = None,
            empty_for => self.plan_check(now + empty_for.max(SECOND), Some(empty_since)),
        }
    }

    /// Records how many calls `holder` still has under way, so that the backlog can use the room.
    pub fn release(&mut self, holder: &Token, remaining: usize, now: Instant) {
        for in_flight in self.in_flight.iter_mut().filter(|in_flight| in_flight.holder == *holder) {
            in_flight.calls = remaining;
        }
        self.in_flight.retain(|in_flight| in_flight.calls > 0);
        self.wake_now(now);
    }

    /// Makes the limiter due now, if deliveries are waiting for it.
    pub fn wake_now(&mut self, now: Instant) {
        if let Some(check) = self.next_check.as_mut().filter(|check| check.empty_since.is_none()) {
            check.at = check.at.min(now);
        }
    }

    /// Takes note of the account's routing as a worker sees it. A change has the backlog swept. If that only looks
    /// empty, the sweep is made once it no longer does.
    pub fn note_routing(&mut self, routing: &Routing, now: Instant) {
        self.sweeps.note_routing(routing, self.next_check.is_some(), now);
    }

    /// Has the backlog swept after `deadline`, when a delivery that is joining it expires.
    pub fn note_deadline(&mut self, deadline: Option<Instant>) {
        self.sweeps.note_deadline(deadline);
    }

    /// Takes the step of a sweep that is due, if one is.
    pub fn begin_sweep_step(&mut self, now: Instant) -> Option<SweepStep> {
        self.has_backlog().then(|| self.sweeps.begin_step(now))?
    }

    pub fn finish_sweep_step(&mut self, step: &SweepStep, result: &SweepResult, now: Instant) {
        self.sweeps.finish_step(step, result, now);
    }

    fn plan_check(&mut self, at: Instant, empty_since: Option<Instant>) {
        let unknown = self.next_check.take().map(|check| check.unknown).unwrap_or_default();
        self.next_check = Some(BacklogCheck { at, empty_since, unknown });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::accounts::Rate;
    use crate::testing::at;

    fn limiter() -> (Limiter, Instant) {
        let now = at("2027-01-01T00:00Z");
        (Limiter::new(AccountId::default(), Destination::parse("a.test").unwrap(), now), now)
    }

    /// When the permits start, in milliseconds from `now`.
    fn acquire(limiter: &mut Limiter, limit: &Limit, holder: &str, calls: usize, now: Instant) -> Vec<u128> {
        let permits = limiter.acquire(
            limit,
            &PermitRequest { holder: &Token(holder.into()), calls, max_duration: SECOND * 45, now },
        );
        permits.iter().map(|permit| permit.start_at.since(now.precise()).as_millis()).collect()
    }

    #[test]
    fn permits_are_evenly_spaced_across_workers_with_no_burst_after_a_rest() {
        let (mut limiter, now) = limiter();
        let limit = Limit::new(Some(Rate(2.0)), None, false);
        assert_eq!(acquire(&mut limiter, &limit, "a", 2, now), [50, 550]);
        assert!(!limiter.has_backlog());
        assert_eq!(acquire(&mut limiter, &limit, "b", 9, now), [1050, 1550]);
        assert!(limiter.has_backlog());
        assert_eq!(acquire(&mut limiter, &limit, "c", 2, now + DAY), [50, 550]);
    }

    #[test]
    fn room_comes_back_on_release_or_when_a_dead_workers_permit_lapses() {
        let (mut limiter, now) = limiter();
        let limit = Limit::new(None, Some(3), false);
        assert_eq!(acquire(&mut limiter, &limit, "a", 5, now).len(), 3);
        assert_eq!(acquire(&mut limiter, &limit, "b", 5, now).len(), 0);
        limiter.release(&Token("a".into()), 2, now);
        assert_eq!(limiter.due(), Some(now));
        assert_eq!(acquire(&mut limiter, &limit, "b", 5, now).len(), 1);
        assert_eq!(acquire(&mut limiter, &limit, "c", 5, now + SECOND * 47).len(), 3);
    }

    #[test]
    fn an_empty_backlog_is_checked_for_a_day_at_doubling_intervals() {
        let (mut limiter, start) = limiter();
        assert!(acquire(&mut limiter, &Limit::new(None, None, true), "a", 1, start).is_empty());
        let checks = std::iter::from_fn(|| {
            limiter.due().inspect(|now| limiter.finish_check(BacklogRead::Nothing, *now))
        })
        .count();
        assert_eq!(checks, 19);
        assert!(limiter.retained_until().unwrap() > start + DAY);
    }

    #[test]
    fn a_check_that_finds_a_delivery_after_hours_is_followed_by_another_within_a_second() {
        let (mut limiter, start) = limiter();
        limiter.finish_check(BacklogRead::Nothing, start);
        limiter.finish_check(BacklogRead::All, start + DAY / 2);
        assert_eq!(limiter.due(), Some(start + DAY / 2 + SECOND));
    }
}
