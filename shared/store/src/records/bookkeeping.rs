//! Records that the service keeps for itself.

use std::time::Duration;

use ringback_core::id::{AccountId, IdSequence};
use ringback_core::stored::UnknownFields;
use ringback_core::time::{DAY, Instant};
use ringback_core::vault::{DataKey, Sealed};
use serde::{Deserialize, Serialize};

use super::inventory_row;
use crate::listing::IndexRow;
use crate::{DUE_SHARDS, DuePosition, Key, Record};

impl Record for DataKey {
    fn key(&self) -> Key {
        Key::data_key()
    }
}

/// How far the poller has enqueued one shard of the due index.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Watermark {
    pub through: Instant,
    /// The last row that was enqueued beyond `through`, if a tick ran out of time.
    pub partway: Option<DuePosition>,
    #[serde(flatten)]
    unknown: UnknownFields,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Watermarks {
    pub shards: Vec<Watermark>,
    /// When a rescue last ran to its end.
    pub rescued_at: Instant,
    /// When this release or a later one took over from 0.1.0. Each tick of 0.1.0 drops this field, so after a rollback it
    /// is set anew. It is the beginning of time in a table that 0.1.0 has never ticked in.
    #[serde(default)]
    pub upgraded_at: Option<Instant>,
    #[serde(flatten)]
    unknown: UnknownFields,
}

impl Watermarks {
    /// The watermarks before anything has been enqueued.
    pub fn new(now: Instant) -> Self {
        let start = Watermark { through: Instant::MIN, partway: None, unknown: UnknownFields::default() };
        Self {
            shards: vec![start; DUE_SHARDS as usize],
            rescued_at: now,
            upgraded_at: Some(Instant::MIN),
            unknown: UnknownFields::default(),
        }
    }

    pub fn move_all_to(&mut self, through: Instant) {
        for watermark in &mut self.shards {
            watermark.through = through;
            watermark.partway = None;
        }
    }
}

impl Record for Watermarks {
    fn key(&self) -> Key {
        Key::watermarks()
    }
}

/// What the first request with an idempotency key set out to create. It is never changed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct IdempotencyRecord {
    pub account: AccountId,
    /// A digest of the operation and the key.
    pub scope: String,
    /// The digest of the request's body. It is encrypted, as the body may hold credentials.
    pub body: Sealed,
    pub ids: IdSequence,
    /// Whatever else the operation needs in order to do the same again.
    pub plan: serde_json::Value,
    /// What a release after 0.1.0 has added to the plan.
    #[serde(default, skip_serializing_if = "serde_json::Value::is_null")]
    pub additions: serde_json::Value,
}

impl IdempotencyRecord {
    /// For how long a key is remembered.
    pub const LIFETIME: Duration = DAY;
}

impl Record for IdempotencyRecord {
    fn key(&self) -> Key {
        Key::idempotency(&self.account, &self.scope)
    }

    /// Most have no plan, and so none of the caller's text. Those are left to expire when their account is erased.
    fn index_rows(&self) -> Vec<IndexRow> {
        (!self.plan.is_null()).then(|| inventory_row(&self.account, &self.key())).into_iter().collect()
    }

    fn retained_until(&self) -> Option<Instant> {
        Some(self.ids.at + Self::LIFETIME)
    }
}

/// How far a migration has got.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct MigrationCheckpoint {
    pub name: String,
    /// Where its next step starts. `None` is the beginning.
    pub position: Option<String>,
    pub finished: bool,
    /// When its latest pass began.
    #[serde(default)]
    pub began_at: Option<Instant>,
    #[serde(flatten)]
    unknown: UnknownFields,
}

impl Record for MigrationCheckpoint {
    fn key(&self) -> Key {
        Key::migration(&self.name)
    }
}
