//! Ringback as its callers and receivers see it. One binary, because each is slow to link.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod accounts;
mod calls;
mod cli;
mod control;
mod destinations;
mod events;
mod first_run;
mod formats;
mod jobs;
mod lambda;
mod openapi;
mod races;
mod results;
mod retries;
mod sdk;
mod series;
mod thresholds;
mod timers;
mod wire;
