//! Requests about queues, and queues as the API shows them.

use ringback_core::accounts::{self, LimitField, LimitPatch, QueuePatch, Rate};
use serde::Serialize;
use serde_json::json;
use utoipa::ToSchema;

use crate::accounts::views::rate_as_number;
use crate::fields::{Clear, Clearable, FromFields, Integer, check_clear};
use crate::time::{Utc, utc};

#[derive(FromFields)]
#[fields(example = json!({"maxConcurrent": 3}))]
pub struct QueueSettings {
    /// The calls of each key are spaced evenly at this rate, with no burst.
    max_per_second: Option<Rate>,
    /// The most calls of each key under way at once.
    max_concurrent: Option<Integer<1, 1000>>,
    /// One call at a time for each key, and none before all earlier jobs of the key have ended. It cannot be changed.
    ordered: Option<bool>,
    /// Holds the calls of all keys until it is set to false.
    paused: Option<bool>,
}

impl QueueSettings {
    fn into_patch(self, clear: Vec<LimitField>) -> QueuePatch {
        let Self { max_per_second, max_concurrent, ordered, paused } = self;
        let max_concurrent = max_concurrent.map(|max| max.0);
        QueuePatch { limit: LimitPatch { max_per_second, max_concurrent, paused, clear }, ordered }
    }
}

/// Whole settings replace the stored ones, so whatever they leave out has its default.
impl From<QueueSettings> for QueuePatch {
    fn from(settings: QueueSettings) -> Self {
        let patch = settings.into_patch(LimitField::all().into_iter().map(|(_, field)| field).collect());
        Self { ordered: Some(patch.ordered.unwrap_or_default()), ..patch }
    }
}

#[derive(FromFields)]
#[fields(check = check_clear, example = json!({"paused": false}))]
pub struct QueueChanges {
    #[fields(flatten)]
    settings: QueueSettings,
    /// Settings to remove.
    clear: Option<Clear<LimitField>>,
}

impl From<QueueChanges> for QueuePatch {
    fn from(changes: QueueChanges) -> Self {
        changes.settings.into_patch(changes.clear.unwrap_or_default().0)
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct QueueSummary {
    name: String,
    #[schema(value_type = Option<f64>)]
    max_per_second: Option<serde_json::Number>,
    max_concurrent: Option<u32>,
    ordered: bool,
    paused: bool,
    created_at_utc: Utc,
}

impl From<&accounts::Queue> for QueueSummary {
    fn from(queue: &accounts::Queue) -> Self {
        Self {
            name: queue.id.name.to_string(),
            max_per_second: queue.limit.max_per_second.and_then(rate_as_number),
            max_concurrent: queue.limit.max_concurrent,
            ordered: queue.is_ordered(),
            paused: queue.limit.paused,
            created_at_utc: utc(queue.created_at),
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct Queue {
    #[serde(flatten)]
    summary: QueueSummary,
    /// How many jobs are due and wait for its pause, its limits or its order, counted up to 10,000. It may lag a moment.
    held: usize,
}

impl Queue {
    pub fn new(queue: &accounts::Queue, held: usize) -> Self {
        Self { summary: queue.into(), held }
    }
}
