//! Jobs, series and timers.

pub mod changes;
pub mod errors;

pub mod requests;
pub mod timing;
pub mod views;
