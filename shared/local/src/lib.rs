//! The whole service in one process: the API, the worker and the minute tick, on embedded storage and a timer.

mod clock;
mod dev_routes;
mod folder;
mod payload_folder;
mod service;
mod ticker;
mod timer_queue;

pub use folder::{Folder, KeySource};
pub use service::{Mode, Service};
