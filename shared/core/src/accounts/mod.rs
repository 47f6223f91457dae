//! Accounts, with their API keys, signing secrets, destination limits, queues and policies.

mod api_key;
mod authority;
mod destination;
mod policy;
mod portal;
mod queue;
mod secret;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use api_key::{ApiKey, Grant, Scope, is_operator};
pub use authority::{ApiKeySpec, Authority, Denial, SessionSpec};
pub use destination::{Destination, Limit, LimitField, LimitPatch, Rate};
pub use policy::{OutageRules, OutageSettings, Policy, PolicyField, PolicyOwner, PolicyPatch, PolicyRecord};
pub use portal::{Origin, PortalSettings};
pub use queue::{MAX_QUEUES, Queue, QueueCount, QueueId, QueueMembership, QueuePatch, Queues};
pub use secret::{Rotation, Secret, SigningSecrets};

use crate::delivery::{CallbackUrl, LimiterSubject, Routing};
use crate::events::Endpoint;
use crate::id::{AccountId, EndpointId, digest, parse_ulid};
use crate::stored::{Format, UnknownFields, is_default};
use crate::time::{Instant, MINUTE};

pub const MAX_ENDPOINTS: usize = 20;
/// Each adds two items to the transaction that publishes an event.
pub const MAX_ORDERED_ENDPOINTS: usize = 5;
pub const MAX_DESTINATIONS: usize = 200;
/// DynamoDB takes no item over 400 KB. An account comes near that only with every endpoint near its longest.
const MAX_BYTES: usize = 390_000;

/// How long an erasure waits before it deletes anything. By then every worker and request that saw the account alive has
/// ended, as a worker's invocation lasts at most six minutes, and the indexes have had four more to list what they wrote.
pub const ERASURE_DELAY: Duration = Duration::from_secs(600);

/// One record holds all that a delivery needs to know about its account, so a worker reads it once for a batch.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Account {
    pub id: AccountId,
    pub name: Option<String>,
    /// `None` for the default account, which has always existed.
    pub created_at: Option<Instant>,
    /// What jobs are signed with.
    pub secrets: Option<SigningSecrets>,
    pub endpoints: BTreeMap<EndpointId, Endpoint>,
    pub destinations: BTreeMap<Destination, Limit>,
    /// When its erasure was asked for.
    #[serde(default, skip_serializing_if = "is_default")]
    erasing_since: Option<Instant>,
    #[serde(flatten)]
    unknown: UnknownFields,
}

/// One account from its creation to its erasure. A later account of the same id has another identity. It is stored, so
/// its fields are frozen. Its default is the default account's.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct AccountIdentity {
    pub id: AccountId,
    pub created_at: Option<Instant>,
}

impl Account {
    /// An account on which nothing has been set.
    pub fn empty(id: AccountId) -> Self {
        Self { id, ..Self::default() }
    }

    pub fn identity(&self) -> AccountIdentity {
        AccountIdentity { id: self.id.clone(), created_at: self.created_at }
    }

    /// Whether what was made at `instant` belongs to an erased account that had this one's id. [`ERASURE_DELAY`] lies
    /// between the two, so there is room for clocks that differ.
    pub fn is_newer_than(&self, instant: Instant) -> bool {
        self.created_at.is_some_and(|created_at| instant + MINUTE < created_at)
    }

    pub fn is_erasing(&self) -> bool {
        self.erasing_since.is_some()
    }

    /// From when its data may be deleted, if it is being erased.
    pub fn erasure_due(&self) -> Option<Instant> {
        self.erasing_since.map(|since| since + ERASURE_DELAY)
    }

    /// Begins its erasure, unless that has begun. Its destinations stay, as they lead to the limiters that 0.1.0 stored.
    pub fn begin_erasure(&mut self, now: Instant) {
        self.erasing_since.get_or_insert(now);
        self.secrets = None;
        self.endpoints.clear();
    }

    /// The oldest format that makes this account's calls correctly, and makes none once it is being erased.
    pub fn format(&self) -> Format {
        let endpoints = self.endpoints.values().map(Endpoint::format);
        endpoints
            .chain(self.secrets.iter().map(SigningSecrets::format))
            .fold(Format::second_if(self.is_erasing()), Format::max)
    }

    pub fn fits_in_an_item(&self) -> bool {
        serde_json::to_vec(self).is_ok_and(|document| document.len() <= MAX_BYTES)
    }

    /// The stored id that `given` refers to. An id that Ringback made is a ULID, so it matches in any letter case.
    pub fn endpoint_id(&self, given: &EndpointId) -> EndpointId {
        let ulid = parse_ulid(given.as_str()).map(EndpointId::from);
        ulid.filter(|id| !self.endpoints.contains_key(given) && self.endpoints.contains_key(id))
            .unwrap_or_else(|| given.clone())
    }

    /// The destination whose limit applies to calls to `url`: its host and port, or else its host.
    pub fn limited_destination(&self, url: &CallbackUrl) -> Option<&Destination> {
        let matching = self.destinations.keys().filter(|destination| destination.covers(url));
        matching.max_by_key(|destination| destination.port.is_some())
    }

    pub fn has_endpoint_at(&self, destination: &Destination) -> bool {
        self.endpoints.values().any(|endpoint| destination.covers(&endpoint.url))
    }

    /// Sums up what decides which deliveries belong in the backlog of `destination`: the limits on its host, and the
    /// endpoints that it covers.
    pub fn routing(&self, destination: &Destination) -> Routing {
        let limits = self.destinations.keys().filter(|other| other.has_host_of(destination));
        let endpoints = self.endpoints.values().filter(|endpoint| destination.covers(&endpoint.url));
        let describe =
            |endpoint: &Endpoint| format!("{} {} {}", endpoint.id, endpoint.epoch.0, endpoint.url.port());
        let parts: Vec<_> = limits.map(ToString::to_string).chain(endpoints.map(describe)).collect();
        Routing(digest::<8>(parts.join(" ")))
    }

    /// The limiters that may have had a backlog in `before`, and have another limit or routing now.
    pub fn backlogs_affected_since(&self, before: &Self) -> BTreeSet<LimiterSubject> {
        let has_changed = |destination: &Destination| {
            self.destinations.get(destination) != before.destinations.get(destination)
                || self.routing(destination) != before.routing(destination)
        };
        let limited = before.destinations.keys().cloned().map(LimiterSubject::Destination);
        let receivers = before.endpoints.values().map(|endpoint| Destination::receiver_of(&endpoint.url));
        let subjects = limited.chain(receivers.map(LimiterSubject::Outage));
        subjects.filter(|subject| subject.destination().is_some_and(has_changed)).collect()
    }
}
