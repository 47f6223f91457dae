//! The kinds of fault, and how often one seed meets each.

use std::collections::BTreeMap;

use crate::world::{Millis, SECOND};

/// No clock is further than this from the true time.
pub const MAX_SKEW: Millis = 3 * SECOND;
/// No request that was held up on its way lands later than this.
pub const MAX_DELAY: Millis = 10 * SECOND;
/// No freeze, lag or outage lasts longer than this.
pub const LONGEST_FAULT: Millis = 150 * SECOND;

macro_rules! faults {
    ($($(#[$about:meta])* $name:ident = $chance:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Fault { $($(#[$about])* $name,)* }

        impl Fault {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            /// Its chance at each opportunity, in a mild seed.
            fn chance(self) -> f64 {
                match self { $(Self::$name => $chance,)* }
            }
        }
    };
}

faults! {
    TableThrottled = 0.01,
    /// For a while each partition takes only a few write units a second, as a real one does in a burst.
    TableAtCapacity = 0.004,
    TableError = 0.01,
    /// Every request is refused for a while.
    TableOutage = 0.0005,
    /// The request lands after the SDK has given up on it and sent it again.
    TableRequestDelayed = 0.003,
    WriteReplyLost = 0.03,
    TransactionConflict = 0.03,
    IndexLag = 0.03,
    /// A consistent query leaves out an entry of a line that a transaction has just written.
    TransactionPartlyVisible = 0.2,
    ShortPage = 0.1,
    EmptyPage = 0.01,
    UnprocessedKeys = 0.05,
    LateTtl = 0.2,
    BucketError = 0.04,
    BucketOutage = 0.01,
    /// The request may land after its sender has given up on it.
    BucketRequestDelayed = 0.02,
    BucketReplyLost = 0.04,
    /// A request to delete several objects deletes only some.
    ObjectsLeftUndeleted = 0.2,
    QueueError = 0.04,
    QueueReplyLost = 0.04,
    BatchEntryFailed = 0.05,
    MessageLost = 0.04,
    MessageDoubled = 0.06,
    MessagesReordered = 0.1,
    MessageEarly = 0.05,
    MessageLate = 0.04,
    /// Nothing is received for minutes, and the queue reports a long backlog.
    QueueBacklog = 0.004,
    TickMissed = 0.06,
    TicksMissedForHours = 0.15,
    TickDoubled = 0.06,
    TicksOverlap = 0.06,
    /// A tick has no time for more than its first page.
    TickOutOfTime = 0.05,
    WorkerDies = 0.004,
    WorkerFreezes = 0.004,
    PollerDies = 0.002,
    PollerFreezes = 0.002,
    ApiDies = 0.002,
    ApiFreezes = 0.002,
    ClockSkew = 0.2,
    ReceiverFails = 0.2,
    ReceiverAsksToWait = 0.06,
    ReceiverHangs = 0.1,
    ReceiverDisconnects = 0.08,
    ReceiverRedirects = 0.12,
}

/// The faults of one seed, with their chances. A seed has only some kinds, since one kind can hide the bugs that
/// another would reveal.
pub struct FaultProfile(BTreeMap<Fault, f64>);

impl FaultProfile {
    pub fn draw(random: &mut fastrand::Rng) -> Self {
        let share = [0.0, 0.15, 0.3, 0.5, 0.5, 0.7, 0.7, 1.0][random.usize(..8)];
        let chance = |fault: &Fault| {
            let strength = [1.0, 2.0, 4.0][random.usize(..3)];
            (random.f64() < share).then(|| (*fault, fault.chance() * strength))
        };
        Self(Fault::ALL.iter().filter(|fault| !fault.is_a_receivers()).filter_map(chance).collect())
    }

    pub fn has(&self, fault: Fault) -> bool {
        self.0.contains_key(&fault)
    }

    /// Whether only receivers misbehave.
    pub fn has_only_receiver_faults(&self) -> bool {
        self.0.is_empty()
    }

    /// Receivers misbehave in every seed, and go on when the other faults have stopped.
    pub fn chance(&self, fault: Fault, injecting_faults: bool) -> f64 {
        match self.0.get(&fault) {
            _ if fault.is_a_receivers() => fault.chance(),
            Some(chance) if injecting_faults || fault == Fault::LateTtl => *chance,
            _ => 0.0,
        }
    }
}

impl Fault {
    fn is_a_receivers(self) -> bool {
        self >= Self::ReceiverFails
    }
}
