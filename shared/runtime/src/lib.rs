//! What a process needs around the engine: start-up on AWS, logging and metrics.

pub mod aws;
mod bucket;
pub mod logging;
pub mod metrics;

/// Reads an environment variable. A value that is not UTF-8 is still returned, so that it is refused as invalid
/// and not mistaken for unset.
pub fn variable(name: &str) -> Option<String> {
    std::env::var_os(name).map(|value| value.to_string_lossy().into_owned())
}
