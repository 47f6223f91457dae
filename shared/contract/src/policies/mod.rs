//! The policies of the deployment and of each account.

pub mod requests;
pub mod views;
