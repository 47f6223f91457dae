//! The wake-ups that are due and wait for room, and the order in which they get it.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BinaryHeap, HashMap, VecDeque};

use ringback_core::delivery::wake::{Target, Wake};
use ringback_core::id::AccountId;
use ringback_core::time::Instant;
use ringback_queue::WAKES_IN_A_MESSAGE;

use super::LaneId;
use super::budget::Ledger;
use super::history::Standing;
use super::order::Order;
use super::shares::{Share, Shares};

/// The most calls at once for one account and receiver, as in one Lambda batch.
pub(super) const MAX_CALLS_PER_LANE: usize = 500;

/// How many wake-ups for receivers that are not known to answer may be starting at once. If thousands came due together,
/// and all were started, every other call would wait behind them for the database and the processor.
const MAX_STARTING: usize = 50;

/// The wake-ups of one account and receiver, in the order in which they came due. A record has one at most.
#[derive(Default)]
struct Lane {
    order: VecDeque<Target>,
    due_and_hops: HashMap<Target, (Instant, u8)>,
    /// Its number in an [`Order`], and whether that is the one of the unproven lanes.
    place: Option<(u64, bool)>,
}

impl Lane {
    fn waiting_since(&self) -> Option<Instant> {
        self.due_and_hops.get(self.order.front()?).map(|(due, _)| *due)
    }

    fn pop(&mut self, id: &LaneId) -> Option<Wake> {
        let target = self.order.pop_front()?;
        let (due, hops) = self.due_and_hops.remove(&target)?;
        Some(Wake { account: id.account.clone(), receiver: id.receiver.clone(), target, due, hops })
    }
}

/// Wake-ups of one lane that may start, with the room for one call for each.
pub(super) struct Batch {
    pub lane: LaneId,
    pub wakes: Vec<Wake>,
    pub rooms: Vec<Share>,
    /// How many of them count as starting, until [`Lanes::note_started`] is told.
    pub starting: usize,
}

#[derive(Default)]
pub(super) struct Lanes {
    /// Only the lanes in which something waits.
    waiting: HashMap<LaneId, Lane>,
    /// Those that have no place in an order yet.
    new: Vec<LaneId>,
    /// Those that are known to answer, and those that are unproven.
    orders: [Order; 2],
    places_given: u64,
    starting: usize,
}

impl Lanes {
    pub fn push(&mut self, wake: Wake) {
        let lane = self.waiting.entry(LaneId::of(&wake)).or_insert_with_key(|id| {
            self.new.push(id.clone());
            Lane::default()
        });
        match lane.due_and_hops.entry(wake.target) {
            // The later wake-up does all that the earlier one would.
            Entry::Occupied(mut waiting) => *waiting.get_mut() = (wake.due, wake.hops).max(*waiting.get()),
            Entry::Vacant(place) => {
                lane.order.push_back(place.key().clone());
                place.insert((wake.due, wake.hops));
            }
        }
    }

    pub fn holds(&self, wake: &Wake) -> bool {
        self.waiting.get(&LaneId::of(wake)).is_some_and(|lane| lane.due_and_hops.contains_key(&wake.target))
    }

    pub fn count(&self) -> usize {
        self.waiting.values().map(|lane| lane.order.len()).sum()
    }

    pub fn waiting_since(&self) -> Option<Instant> {
        self.waiting.values().filter_map(Lane::waiting_since).min()
    }

    pub fn note_started(&mut self, count: usize) {
        self.starting -= count;
    }

    /// Moves a lane to the back of the order that its standing belongs to, or forgets it if nothing waits in it.
    fn send_to_back(&mut self, id: &LaneId, standing: Standing) {
        let Some(lane) = self.waiting.get_mut(id) else { return };
        if let Some((number, is_unproven)) = lane.place.take() {
            self.orders[usize::from(is_unproven)].remove(number, &id.account);
        }
        if lane.order.is_empty() {
            self.waiting.remove(id);
            return;
        }
        let is_unproven = standing == Standing::Unproven;
        self.places_given += 1;
        lane.place = Some((self.places_given, is_unproven));
        self.orders[usize::from(is_unproven)].push(self.places_given, id.clone());
    }

    /// Gives out room. There may be more to give, until this returns no batch.
    pub fn take_batches(&mut self, ledger: &mut Ledger, now: tokio::time::Instant) -> Vec<Batch> {
        let Ledger { calls, history, .. } = ledger;
        for id in std::mem::take(&mut self.new).into_iter().chain(std::mem::take(&mut history.changed)) {
            self.send_to_back(&id, history.standing(&id, now));
        }
        let standing = |id: &LaneId| history.standing(id, now);
        let idle = self.orders.iter().flat_map(|order| order.first_idle(calls));
        let candidates: Vec<_> =
            calls.lanes().filter(|id| self.waiting.contains_key(id)).chain(idle).cloned().collect();
        let granted = self.grant(&candidates, calls, standing);
        // The history may have forgotten a lane, which must then not stay in front of those that it remembers.
        for id in candidates.iter().filter(|id| standing(id) == Standing::Unproven) {
            if self.waiting.get(id).is_some_and(|lane| matches!(lane.place, Some((_, false)))) {
                self.send_to_back(id, Standing::Unproven);
            }
        }
        granted.into_iter().flat_map(|(id, rooms)| self.fill_batches(&id, standing(&id), rooms)).collect()
    }

    /// Each share goes to the account that has the fewest, and there to the receiver that has the fewest. Among equals, it
    /// goes to the one that has waited longest.
    fn grant(
        &mut self,
        candidates: &[LaneId],
        calls: &mut Shares,
        standing: impl Fn(&LaneId) -> Standing,
    ) -> BTreeMap<LaneId, Vec<Share>> {
        let mut by_account = HashMap::<&AccountId, BinaryHeap<_>>::new();
        let mut starting = self.starting;
        let may_start = |standing, starting| standing != Standing::Unproven || starting < MAX_STARTING;
        for id in candidates.iter().filter(|id| may_start(standing(id), starting)) {
            let Some(lane) = self.waiting.get(id) else { continue };
            let held = calls.held_by_lane(id);
            // A busy lane waits until it has room for a whole batch, whose wake-ups share their reads.
            if held + lane.order.len().min(WAKES_IN_A_MESSAGE) <= MAX_CALLS_PER_LANE {
                let rank = Reverse((held, lane.waiting_since(), id, lane.order.len()));
                by_account.entry(&id.account).or_default().push(rank);
            }
        }
        let rank = |account, lanes: &BinaryHeap<Reverse<(_, Option<Instant>, _, _)>>, calls: &Shares| {
            let Reverse((_, since, ..)) = lanes.peek()?;
            Some(Reverse((calls.held_by_account(account), *since, account)))
        };
        let mut accounts: BinaryHeap<_> =
            by_account.iter().filter_map(|(account, lanes)| rank(*account, lanes, calls)).collect();

        let mut granted = BTreeMap::<LaneId, Vec<Share>>::new();
        while let Some(Reverse((.., account))) = accounts.pop() {
            let Some(lanes) = by_account.get_mut(account) else { continue };
            while let Some(Reverse((held, since, id, waiting))) = lanes.pop() {
                let standing = standing(id);
                let room = may_start(standing, starting).then(|| calls.take(id, standing, 1));
                let Some(room) = room.flatten() else { continue };
                starting += usize::from(standing == Standing::Unproven);
                granted.entry(id.clone()).or_default().push(room);
                if waiting > 1 && held + 1 < MAX_CALLS_PER_LANE {
                    lanes.push(Reverse((held + 1, since, id, waiting - 1)));
                }
                break;
            }
            accounts.extend(rank(account, lanes, calls));
        }
        self.starting = starting;
        granted
    }

    fn fill_batches(&mut self, id: &LaneId, standing: Standing, mut rooms: Vec<Share>) -> Vec<Batch> {
        let Some(lane) = self.waiting.get_mut(id) else { return Vec::new() };
        let mut batches = Vec::new();
        while !rooms.is_empty() {
            let rooms = rooms.split_off(rooms.len().saturating_sub(WAKES_IN_A_MESSAGE));
            let wakes = rooms.iter().filter_map(|_| lane.pop(id)).collect();
            let starting = if standing == Standing::Unproven { rooms.len() } else { 0 };
            batches.push(Batch { lane: id.clone(), wakes, rooms, starting });
        }
        self.send_to_back(id, standing);
        batches
    }
}
