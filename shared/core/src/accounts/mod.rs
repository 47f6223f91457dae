//! Accounts, with their API keys, signing secrets, destination limits, queues and policies.

mod api_key;
mod destination;
mod policy;
mod queue;
mod secret;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

pub use api_key::{ApiKey, ApiKeySpec, Scope, is_operator};
pub use destination::{Destination, Limit, LimitField, LimitPatch, Rate};
pub use policy::{OutageRules, OutageSettings, Policy, PolicyField, PolicyOwner, PolicyPatch, PolicyRecord};
pub use queue::{MAX_QUEUES, Queue, QueueCount, QueueId, QueueMembership, QueuePatch, Queues};
pub use secret::{Rotation, Secret, SigningSecrets};

use crate::delivery::{CallbackUrl, LimiterSubject, Routing};
use crate::events::Endpoint;
use crate::id::{AccountId, EndpointId, digest, parse_ulid};
use crate::stored::{Format, UnknownFields};
use crate::time::Instant;

pub const MAX_ENDPOINTS: usize = 20;
/// Each adds two items to the transaction that publishes an event.
pub const MAX_ORDERED_ENDPOINTS: usize = 5;
pub const MAX_DESTINATIONS: usize = 200;
/// DynamoDB takes no item over 400 KB. An account comes near that only with every endpoint at its longest, in text
/// that is not ASCII.
const MAX_BYTES: usize = 390_000;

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
    #[serde(flatten)]
    unknown: UnknownFields,
}

impl Account {
    /// An account on which nothing has been set.
    pub fn empty(id: AccountId) -> Self {
        Self { id, ..Self::default() }
    }

    /// The oldest format that signs, retries and orders this account's calls correctly.
    pub fn format(&self) -> Format {
        let secrets = self.endpoints.values().map(|endpoint| &endpoint.secrets).chain(&self.secrets);
        let has_rules = self.endpoints.values().any(|endpoint| endpoint.retry.is_some() || endpoint.ordered);
        secrets.map(SigningSecrets::format).fold(Format::second_if(has_rules), Format::max)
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
