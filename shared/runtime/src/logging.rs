//! Logging: one JSON object for each line, on standard error.

use ringback_core::settings::BadSetting;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::MakeWriter;
use tracing_subscriber::prelude::*;

/// Starts logging at the level in `RINGBACK_LOG`. Libraries log only warnings, whatever the level,
/// because their debug lines quote requests.
pub fn start() -> Result<(), BadSetting> {
    start_on(std::io::stderr)
}

/// Like [`start`], but writes the log to `writer`.
pub fn start_on(writer: impl for<'a> MakeWriter<'a> + Send + Sync + 'static) -> Result<(), BadSetting> {
    let name = "RINGBACK_LOG";
    let level = match crate::variable(name).unwrap_or_default().trim() {
        "" => Level::INFO,
        text => text
            .parse()
            .map_err(|_| BadSetting { name, problem: "must be error, warn, info or debug".to_owned() })?,
    };
    let lines = tracing_subscriber::fmt::layer()
        .json()
        .flatten_event(true)
        .with_target(false)
        .with_writer(writer)
        .log_internal_errors(false);
    let filter = Targets::new().with_default(level.min(Level::WARN)).with_target("ringback", level);
    // An error only means that logging has been started already.
    let _ = tracing_subscriber::registry()
        .with(lines.with_current_span(false).with_span_list(false))
        .with(filter)
        .try_init();
    Ok(())
}
