//! Two ways to run the service under test, with one client and one receiver for both.
//!
//! [`Process`] is the real binary, with real sockets. [`Rig`] is the same handlers in the test's own task,
//! on paused time, where a test decides when each wake-up is handled and can stop any storage request.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod api;
mod bucket;
pub mod capacity;
mod hanging;
pub mod items;
mod process;
mod receiver;
mod relay;
mod rig;
mod tap;

use std::time::Duration;

pub use api::{Api, ApiResponse};
pub use bucket::Bucket;
pub use hanging::Hanging;
pub use process::{Host, Process};
pub use receiver::{Call, Receiver, Reply};
pub use relay::{NetworkFault, Relay, closed_port};
pub use rig::Rig;
use ringback_core::time::{Instant, PreciseInstant};
pub use serde_json::{Value, json};
use sha2::{Digest, Sha256};
pub use tap::Tap;

pub const OPERATOR_KEY: &str = "operator-key-for-tests";
pub const ENCRYPTION_KEY: &str = "an-encryption-key-for-tests-only";
pub const MINUTE: u64 = 60;
pub const HOUR: u64 = 3600;
pub const DAY: u64 = 86_400;

/// How long a test waits for a condition. Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// Polls until `probe` returns a value.
pub async fn eventually<T>(what: &str, mut probe: impl AsyncFnMut() -> Option<T>) -> T {
    let deadline = tokio::time::Instant::now() + PATIENCE;
    loop {
        if let Some(found) = probe().await {
            return found;
        }
        assert!(tokio::time::Instant::now() < deadline, "never saw {what}");
        tokio::time::sleep(Duration::from_millis(15)).await;
    }
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not a string"))
}

#[track_caller]
pub fn instant(value: &Value) -> Instant {
    PreciseInstant::parse(text(value)).unwrap().instant()
}

/// Text that compresses as little as the text of a JSON string can: each character is any of the 92 that are visible and
/// need no escape. It is the same for the same `seed`.
pub fn noise(bytes: usize, seed: u64) -> String {
    let alphabet: Vec<_> = ('!'..='~').filter(|c| !matches!(c, '"' | '\\')).collect();
    let blocks = (0_u64..).flat_map(|block| Sha256::digest([seed, block].map(u64::to_le_bytes).concat()));
    blocks.filter_map(|byte| alphabet.get(usize::from(byte & 127))).take(bytes).collect()
}

/// One field of each item.
pub fn column(items: &[Value], field: &str) -> Value {
    items.iter().map(|item| item[field].clone()).collect()
}

/// The sum of the numbers that the items have at a JSON pointer.
#[track_caller]
pub fn sum(items: &[Value], pointer: &str) -> u64 {
    items.iter().map(|item| item.pointer(pointer).and_then(Value::as_u64).expect(pointer)).sum()
}

/// `base` with the fields of `more`.
pub fn merged(mut base: Value, more: Value) -> Value {
    base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    base
}

/// Asserts that `actual` has each field of `expected`, whatever else it has.
#[track_caller]
pub fn assert_has(actual: &Value, expected: Value) {
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(actual.get(field), Some(value), "`{field}` of {actual:#}");
    }
}
