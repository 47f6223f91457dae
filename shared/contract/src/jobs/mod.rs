//! Jobs, series and timers.

pub mod bulk;
pub mod changes;
pub mod errors;
pub mod filter;
pub mod requests;
pub mod timing;
pub mod views;
