//! Events, their types, endpoints and thresholds.

pub mod built_in;
pub mod catalogue;
pub mod notices;
pub mod requests;
pub mod thresholds;
pub mod types;
pub mod views;
