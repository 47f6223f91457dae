//! `ringback destinations`.

use ringback_client::{Client, Destination, Limit};

use super::SetIfSome;
use super::output::{Extent, Output, Row, cell};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Set a receiver's limit, in place of any that it has
    Put {
        /// host or host:port
        host: String,
        /// Space calls evenly at this rate
        #[arg(long, value_name = "RATE")]
        max_per_second: Option<f64>,
        /// The most calls under way at once
        #[arg(long, value_name = "N")]
        max_concurrent: Option<u32>,
        /// Hold every call
        #[arg(long)]
        paused: bool,
    },
    /// List the limits
    List,
    /// Remove a limit, so that whatever it held goes out
    Delete { host: String },
}

pub async fn run(command: Command, client: &Client, output: Output) -> anyhow::Result<()> {
    let destinations = client.destinations();
    match command {
        Command::Put { host, max_per_second, max_concurrent, paused } => {
            let limit = (Limit::default().paused(paused))
                .set_if_some(max_per_second, Limit::max_per_second)
                .set_if_some(max_concurrent, Limit::max_concurrent);
            output.one(&destinations.put(host.trim(), &limit).await?)
        }
        Command::List => output.list(destinations.list(), Extent::ALL).await,
        Command::Delete { host } => {
            destinations.delete(host.trim()).await?;
            output.done(&format!("{host} has no limit now."))
        }
    }
}

impl Row for Destination {
    const HEADINGS: &[&str] = &["HOST", "PER SECOND", "CONCURRENT", "PAUSED"];

    fn cells(&self) -> Vec<String> {
        vec![self.host.clone(), cell(self.max_per_second), cell(self.max_concurrent), self.paused.to_string()]
    }
}
