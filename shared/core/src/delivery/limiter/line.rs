//! The line of a key: a backlog that is kept in the table, so that it can be read consistently and has an exact order.
//!
//! A delivery takes the next number in the transaction that makes it wait, which also writes a [`LineEntry`]. Numbers
//! have no gaps, and entries are removed only from the front. So an entry that is missing has not become visible yet,
//! and nothing behind it may be served.
//!
//! In an ordered line, the first delivery has the *turn* until it ends, and has no entry. It then hands the turn to the
//! next entry without writing the limiter, so those that join the line do not contend with it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Limiter, LimiterId};
use crate::accounts::Limit;
use crate::delivery::sweep::Sweeps;
use crate::delivery::wake::Target;
use crate::id::AccountId;
use crate::stored::UnknownFields;
use crate::time::Instant;

/// A check that is to follow at once is planned this far ahead, because only a due time that moves sends a wake-up.
pub(super) const AT_ONCE: Duration = Duration::from_millis(1);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Line {
    /// No lower number is in the line. While a delivery has the turn, this may lag behind that one's number.
    front: u64,
    /// The number that the next delivery to join takes.
    next: u64,
    #[serde(flatten)]
    unknown: UnknownFields,
}

impl Line {
    pub(super) fn is_empty(&self) -> bool {
        self.front >= self.next
    }
}

/// A number in the line of a limiter. It is stored, so its fields are frozen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub line: LimiterId,
    pub number: u64,
}

/// Says which delivery waits at a place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LineEntry {
    pub account: AccountId,
    pub place: Place,
    /// `None` if the delivery has left the line before it was served.
    pub target: Option<Target>,
    #[serde(flatten)]
    unknown: UnknownFields,
}

impl LineEntry {
    pub fn new(account: AccountId, place: Place, target: Option<Target>) -> Self {
        Self { account, place, target, unknown: UnknownFields::default() }
    }
}

impl Limiter {
    /// The place from which its line is to be read.
    pub fn front_of_line(&self) -> Place {
        Place { line: self.subject.id(), number: self.line.front }
    }

    /// Gives out the place at the back of its line.
    pub fn take_place(&mut self, now: Instant) -> Place {
        self.touched_at = now;
        self.line.next += 1;
        Place { line: self.subject.id(), number: self.line.next - 1 }
    }

    /// Makes sure that its line is checked once `limit` has a permit to give.
    pub fn expect_permit(&mut self, limit: &Limit, now: Instant) {
        if self.next_check.is_none() {
            self.plan_check(self.next_permit_check(limit, now), None);
        }
    }

    /// Whether a worker that is woken for it is to serve its line, and not only to sweep it. That of an ordered line is
    /// served only while no delivery has the turn.
    pub fn awaits_check(&self) -> bool {
        self.next_check.is_some()
    }

    /// Records that all places before `number` are done with. If any are left, the line is checked at once.
    pub fn advance_line(&mut self, number: u64, now: Instant) {
        self.advance_line_and_check_at(number, now + AT_ONCE, now);
    }

    pub(super) fn advance_line_and_check_at(&mut self, number: u64, at: Instant, now: Instant) {
        self.touched_at = now;
        self.line.front = number;
        if self.line.is_empty() {
            // A line is exact, so an empty one needs no further look, and its key costs nothing from here on.
            self.next_check = None;
            self.sweeps = Sweeps::default();
        } else {
            self.plan_check(at.max(now + AT_ONCE), None);
        }
    }

    /// Records that the delivery with this number has been given the turn.
    pub fn note_turn_given(&mut self, number: u64) {
        self.line.front = number;
        self.next_check = None;
    }
}
