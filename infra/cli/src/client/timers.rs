//! `ringback timers`.

use ringback_client::{Client, TimerFilter};

use super::SetIfSome;
use super::job_request::JobRequest;
use super::output::{Extent, Output};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Put a job under a key, in place of whatever waits there
    Put {
        /// Your own name for it, such as reminder:order-123
        key: String,
        /// Keep an unfinished job instead, and exit with 5
        #[arg(long)]
        if_absent: bool,
        #[command(flatten)]
        job: Box<JobRequest>,
    },
    /// List the unfinished timers
    List {
        /// Only keys that start with this
        #[arg(long)]
        prefix: Option<String>,
        #[command(flatten)]
        extent: Extent,
    },
    /// Show the latest job under a key
    Get { key: String },
    /// Cancel whatever waits under a key
    Delete { key: String },
}

pub async fn run(command: Command, client: &Client, output: Output) -> anyhow::Result<()> {
    let timers = client.timers();
    match command {
        Command::Put { key, if_absent: false, job } => {
            output.one(&timers.put(key.trim(), &job.build()?).await?)
        }
        Command::Put { key, job, .. } => output.one(&timers.put_if_absent(key.trim(), &job.build()?).await?),
        Command::List { prefix, extent } => {
            output
                .list(timers.list(&TimerFilter::default().set_if_some(prefix, TimerFilter::prefix)), extent)
                .await
        }
        Command::Get { key } => output.one(&timers.get(key.trim()).await?),
        Command::Delete { key } => {
            timers.delete(key.trim()).await?;
            output.done(&format!("Nothing waits under {key} now."))
        }
    }
}
