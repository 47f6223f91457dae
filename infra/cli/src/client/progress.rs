//! How far bulk work has got, on standard error.

use std::io::{IsTerminal, Write, stderr};
use std::time::{Duration, Instant};

use anyhow::Context;
use ringback_client::Replay;
use serde_json::json;

use super::output::Output;

/// One line that rewrites itself on a terminal, and a line a second in a log.
#[derive(Default)]
pub struct Progress {
    shown: Option<Instant>,
}

impl Progress {
    pub fn show(&mut self, text: &str) {
        let terminal = stderr().is_terminal();
        if terminal || self.shown.is_none_or(|at| at.elapsed() >= Duration::from_secs(1)) {
            let _ = if terminal { write!(stderr(), "\r{text}") } else { writeln!(stderr(), "{text}") };
            self.shown = Some(Instant::now());
        }
    }

    /// Frees the terminal's line for something else.
    pub fn clear(&self) {
        if self.shown.is_some() && stderr().is_terminal() {
            let _ = write!(stderr(), "\r\x1b[K");
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.clear();
    }
}

/// Runs a bulk replay to its end, and reports the count.
pub async fn replay(mut replay: Replay, output: Output) -> anyhow::Result<()> {
    let mut progress = Progress::default();
    let mut total = 0_u64;
    let stopped = |total| format!("Stopped after replaying {total}");
    while let Some(count) = replay.step().await.with_context(|| stopped(total))? {
        total = total.saturating_add(count);
        progress.show(&format!("{total} replayed so far"));
    }
    drop(progress);
    if output.json {
        output.one(&json!({"replayed": total}))
    } else {
        output.done(&format!("Replayed {total}."))
    }
}
