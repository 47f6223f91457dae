//! `ringback series`.

use ringback_client::{Client, Series, SeriesFilter, SeriesStatus};

use super::output::{Extent, Output, Row, cell};
use super::{SetIfSome, input, schedule};

#[derive(clap::Subcommand)]
pub enum Command {
    /// List series, newest first; `jobs create` with --every, --cron or --times makes one
    List {
        /// active, paused or ended
        #[arg(long, value_parser = input::word(SeriesStatus::KNOWN))]
        status: Option<SeriesStatus>,
        #[command(flatten)]
        extent: Extent,
    },
    /// Show a series
    Get { id: String },
    /// Start nothing until it is resumed
    Pause { id: String },
    /// Go on at the next future slot
    Resume { id: String },
    /// End it for good
    End { id: String },
}

pub async fn run(command: Command, client: &Client, output: Output) -> anyhow::Result<()> {
    let series = client.series();
    match command {
        Command::List { status, extent } => {
            output
                .list(series.list(&SeriesFilter::default().set_if_some(status, SeriesFilter::status)), extent)
                .await
        }
        Command::Get { id } => output.one(&series.get(id.trim()).await?),
        Command::Pause { id } => output.one(&series.pause(id.trim()).await?),
        Command::Resume { id } => output.one(&series.resume(id.trim()).await?),
        Command::End { id } => output.one(&series.end(id.trim()).await?),
    }
}

impl Row for Series {
    const HEADINGS: &[&str] = &["ID", "STATUS", "NEXT", "RULE", "URL", "NAME"];

    fn cells(&self) -> Vec<String> {
        vec![
            self.id.clone(),
            self.status.to_string(),
            cell(self.next_fire_at_utc),
            schedule::describe(&self.schedule),
            self.callback_url.clone(),
            cell(self.name.as_ref()),
        ]
    }
}
