//! What is counted rather than timed. `make bench` runs it at full size, and `make test` holds small runs
//! to the same targets.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

pub mod accounts;
pub mod burst;
mod meter;
pub mod outage;
pub mod prices;
pub mod queues;
mod s3;
mod sqs;
mod stack;
pub mod stats;
pub mod workloads;

use ringback_test_support::noise;
use serde_json::{Value, json};

pub use meter::{Usage, is_of_history};

pub const MAX_WRITE_UNITS: f64 = 8.0;
pub const MAX_HISTORY_UNITS: f64 = 0.25;
pub const MAX_WAKES: f64 = 1.2;
pub const MAX_DOLLARS_A_MILLION: f64 = 8.0;
/// For the other small workloads but the sparse one, and for payloads of 64 KiB.
pub const MAX_DOLLARS_IF_SMALL: f64 = 10.0;
pub const MAX_DOLLARS_IF_LARGE: f64 = 18.0;
pub const MAX_MEDIAN_LATENESS_MS: i64 = 200;
pub const MAX_P99_LATENESS_MS: i64 = 1000;
pub const MAX_IDLE_DOLLARS: f64 = 5.0;
pub const MAX_WRITES_TO_A_KEY: f64 = 700.0;

pub const MAX_WRITE_UNITS_TO_HOLD: f64 = 6.0;
pub const MAX_CALLS_IN_TWO_DAYS: usize = 1500;

pub const SMALL: usize = 200;

/// `fields`, padded so that its JSON is `bytes` long. The padding compresses as little as it can.
pub fn padded(mut fields: Value, bytes: usize) -> Value {
    fields["pad"] = json!("");
    fields["pad"] = json!(noise(bytes - fields.to_string().len(), 0));
    fields
}
