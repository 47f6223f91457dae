//! Accounts, API keys, signing secrets and destination limits.

pub mod requests;
pub mod views;
