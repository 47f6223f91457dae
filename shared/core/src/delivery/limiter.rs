//! A limiter: one record from which all workers take permits, for a destination's limit or for a receiver's outage.
//!
//! A delivery that gets no permit waits in the limiter's backlog, where the poller does not look. The limiter itself
//! then becomes due, and the worker that is woken for it gives permits to the backlog, oldest first.

mod outages;
mod subject;
#[cfg(test)]
mod tests;

use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use subject::{LimiterId, LimiterSubject};

use super::OutageStatus;
use super::outage::ReceiverState;
use super::sweep::{Routing, SweepResult, SweepStep, Sweeps};
use crate::accounts::{Destination, Limit};
use crate::id::{AccountId, Token};
use crate::stored::{Format, UnknownFields, is_default};
use crate::time::{DAY, Instant, PreciseInstant, RETENTION, SECOND};

/// How far ahead permits are given. The worker sleeps until its permit starts, as a queue's delay is too coarse.
pub const PERMIT_HORIZON: Duration = Duration::from_secs(2);
/// The backlog is checked no sooner than this, so that the deliveries that just got a permit have left it.
const MIN_CHECK_INTERVAL: Duration = Duration::from_millis(100);
/// The backlog is checked no later than this, so that a changed limit applies within 30 s.
const MAX_CHECK_INTERVAL: Duration = Duration::from_secs(20);

/// Permission to start one call.
#[derive(Clone, Copy, Debug)]
pub struct Permit {
    pub start_at: PreciseInstant,
    /// Whether the call is the probe of a receiver that is down.
    pub is_probe: bool,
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
    /// Only the limiter of a receiver's outages has this.
    #[serde(default, skip_serializing_if = "is_default")]
    receiver: Option<ReceiverState>,
    /// When it was last woken because its account or its policy had changed.
    #[serde(default, skip_serializing_if = "is_default")]
    woken_at: Option<Instant>,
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

/// The permits that one limiter can give.
struct Offer {
    starts: Vec<PreciseInstant>,
    /// When to ask again for more.
    ask_again_at: Instant,
}

impl Limiter {
    pub fn new(account: AccountId, subject: &LimiterSubject, now: Instant) -> Self {
        Self {
            account,
            destination: subject.destination().clone(),
            receiver: matches!(subject, LimiterSubject::Outage(_)).then(ReceiverState::default),
            woken_at: None,
            last_start: None,
            in_flight: Vec::new(),
            next_check: None,
            sweeps: Sweeps::default(),
            touched_at: now,
            unknown: UnknownFields::default(),
        }
    }

    pub fn subject(&self) -> LimiterSubject {
        match self.receiver {
            Some(_) => LimiterSubject::Outage(self.destination.clone()),
            None => LimiterSubject::Destination(self.destination.clone()),
        }
    }

    /// 0.1.0 would take the limiter of an outage for that of a deleted limit, and send all that it holds.
    pub fn format(&self) -> Format {
        Format::second_if(self.receiver.is_some())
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
        let has_failures = self.receiver.as_ref().is_some_and(ReceiverState::has_failures);
        self.next_check.is_none().then(|| self.touched_at + if has_failures { RETENTION } else { DAY })
    }

    /// How many more calls `limit` allows at once, whatever its rate.
    pub fn room(&self, limit: &Limit, holder: Option<&Token>, now: Instant) -> usize {
        let busy = self.calls_under_way(holder, now);
        let room = limit.max_concurrent.map_or(usize::MAX, |max| (max as usize).saturating_sub(busy));
        if limit.paused { 0 } else { room }
    }

    /// How many calls hold a permit, apart from those of `except`.
    fn calls_under_way(&self, except: Option<&Token>, now: Instant) -> usize {
        let counts = |calls: &&CallsInFlight| calls.until > now && Some(&calls.holder) != except;
        self.in_flight.iter().filter(counts).map(|in_flight| in_flight.calls).sum()
    }

    /// Gives as many permits as `limit` allows. If that is fewer than were asked for, there is now a backlog.
    ///
    /// `also` is a second limiter that the calls are under, with its limit. Each permit is then taken from both, and
    /// the rest wait in this one's backlog. So no delivery has a permit of one while it waits for the other.
    pub fn acquire(
        &mut self,
        limit: &Limit,
        also: Option<(&mut Self, &Limit)>,
        request: &PermitRequest<'_>,
    ) -> Vec<Permit> {
        let mut offer = self.offer(limit, request);
        if let Some((other, other_limit)) = also.filter(|_| !offer.starts.is_empty()) {
            let allowed = other.offer(other_limit, &PermitRequest { calls: offer.starts.len(), ..*request });
            other.take(other_limit, &allowed.starts, request);
            if allowed.starts.len() < offer.starts.len() {
                offer.ask_again_at = allowed.ask_again_at;
            }
            offer.starts = allowed.starts;
        }
        self.take(limit, &offer.starts, request);

        let now = request.now;
        let is_probe = self.is_down();
        // A probe that finds nobody there comes back into the backlog.
        if offer.starts.len() < request.calls || (is_probe && !offer.starts.is_empty()) {
            let at = self.next_check_of_outage(now).unwrap_or(offer.ask_again_at);
            let at = if is_probe { at } else { at.min(offer.ask_again_at) };
            self.plan_check(at.max(now + MIN_CHECK_INTERVAL), None);
        }
        offer.starts.into_iter().map(|start_at| Permit { start_at, is_probe }).collect()
    }

    fn offer(&self, limit: &Limit, request: &PermitRequest<'_>) -> Offer {
        let now = request.now;
        let room = self.room(limit, Some(request.holder), now);
        let spacing = limit.spacing();
        // The first permit leaves time to claim the delivery. Otherwise the first two calls could go out together.
        let earliest = now.precise() + spacing.min(MIN_CHECK_INTERVAL / 2);
        let first = self
            .last_start
            .filter(|_| !spacing.is_zero())
            .map_or(earliest, |last| earliest.max(last + spacing));
        let starts: Vec<_> = std::iter::successors(Some(first), |start| Some(*start + spacing))
            .take(request.calls.min(room))
            .take_while(|start| start.instant() <= now + PERMIT_HORIZON)
            .collect();

        let last_start = starts.last().copied().or(self.last_start);
        let next_start = last_start.map_or(now, |last| (last + spacing).instant());
        let at = if starts.len() == room { Instant::MAX } else { next_start - PERMIT_HORIZON * 3 / 4 };
        Offer { starts, ask_again_at: at.min(now + MAX_CHECK_INTERVAL) }
    }

    /// Records the permits that start at `starts`, in place of any that their holder had.
    fn take(&mut self, limit: &Limit, starts: &[PreciseInstant], request: &PermitRequest<'_>) {
        let now = request.now;
        self.touched_at = now;
        self.in_flight.retain(|calls| calls.until > now && calls.holder != *request.holder);
        let Some(last) = starts.last() else { return };
        self.last_start = Some(*last);
        if limit.max_concurrent.is_some() {
            self.in_flight.push(CallsInFlight {
                holder: request.holder.clone(),
                calls: starts.len(),
                until: now + PERMIT_HORIZON + request.max_duration,
                unknown: UnknownFields::default(),
            });
        }
        let under_way = self.calls_under_way(None, now);
        if let Some(outage) = self.outage_mut() {
            outage.note_permits(under_way, now);
        }
    }

    /// Plans the next check, now that every delivery that was read from the backlog has a permit. If nothing was
    /// read, its outage may be over.
    pub fn finish_check(&mut self, read: BacklogRead, now: Instant) {
        let empty_since = self.next_check.as_ref().and_then(|check| check.empty_since);
        // A worker can die between taking a permit and claiming its delivery, so the next check then comes soon.
        let empty_since = empty_since.filter(|_| read == BacklogRead::Nothing).unwrap_or(now);
        self.touched_at = now;
        let outage_ends_at =
            (read == BacklogRead::Nothing).then(|| self.end_outage_if_over(empty_since, now)).flatten();
        match now.since(empty_since) {
            _ if read == BacklogRead::Part => self.plan_check(now + MIN_CHECK_INTERVAL, None),
            empty_for if empty_for >= DAY => self.next_check = None,
            empty_for => self.plan_check(now + empty_for.max(SECOND), Some(empty_since)),
        }
        self.check_by(outage_ends_at.unwrap_or(Instant::MAX));
    }

    /// Records how many calls `holder` still has under way, so that the backlog can use the room.
    pub fn release(&mut self, holder: &Token, remaining: usize, now: Instant) {
        for in_flight in self.in_flight.iter_mut().filter(|in_flight| in_flight.holder == *holder) {
            in_flight.calls = remaining;
        }
        self.in_flight.retain(|in_flight| in_flight.calls > 0);
        match self.outage_status() {
            // The recovery may be over now, even if its backlog is empty.
            Some(OutageStatus::Recovering) => self.check_by(now),
            Some(OutageStatus::Down) if self.outage().is_some_and(|outage| !outage.is_probe_due(now)) => {}
            _ if self.has_backlog() => self.check_by(now),
            _ => {}
        }
    }

    /// Makes the limiter due now if it has a backlog or an outage, because what it should do has changed.
    pub fn wake_now(&mut self, now: Instant) {
        if self.outage().is_some() {
            self.woken_at = Some(now);
        }
        if self.has_backlog() || self.outage().is_some() {
            self.check_by(now);
        }
    }

    /// Brings the next check forward to `at`, if one is planned for later.
    pub fn check_by(&mut self, at: Instant) {
        if let Some(check) = &mut self.next_check {
            check.at = check.at.min(at);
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
