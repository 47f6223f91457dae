//! The routes, a file for each resource.

pub mod clock;
pub mod destinations;
pub mod endpoints;
pub mod events;
pub mod health;
pub mod job_requests;
pub mod jobs;
pub mod keys;
pub mod schedules;
pub mod series;
pub mod thresholds;
pub mod timers;
