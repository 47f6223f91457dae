//! Ringback as its callers and receivers see it. One binary, because each is slow to link.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod accounts;
mod backlogs;
mod calls;
mod cli;
mod control;
mod cron;
mod destinations;
mod events;
mod first_run;
mod formats;
mod jobs;
mod lambda;
mod openapi;
mod owed_runs;
mod patches;
mod races;
mod results;
mod retries;
mod sdk;
mod secrets;
mod series;
mod series_changes;
mod thresholds;
mod timers;
mod unavailable;
mod wire;
