//! What Ringback's callers and receivers see: requests, responses, outgoing calls, and their OpenAPI schemas.
//!
//! A request is parsed into the core's types here, and a view renders the core's types. There is no I/O. Every name
//! in this crate's JSON is promised to users, so it can be added to but never changed.

// The code that `FromFields` generates names this crate.
extern crate self as ringback_contract;

pub mod accounts;
pub mod attempts;
pub mod calls;
pub mod events;
pub mod examples;
pub mod fields;
mod headers;
mod ids;
pub mod jobs;
pub mod outages;
pub mod paging;
pub mod policies;
pub mod problem;
pub mod queues;
pub mod retries;
pub mod stats;
pub mod time;
pub mod words;
