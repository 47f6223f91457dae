//! The commands that call a running service, through the Rust SDK.

mod clock;
mod destinations;
mod doctor;
mod endpoints;
mod events;
mod exit;
mod hints;
pub(crate) mod input;
mod job_request;
mod jobs;
mod keys;
mod output;
mod progress;
mod schedule;
mod series;
mod timers;
mod when;

use clap::{Args, Subcommand};
use ringback_client::Client;

use exit::usage;
pub use exit::{BAD_INPUT, exit_code};
pub use hints::hints;
use output::Output;

use crate::serve::DEFAULT_ADDRESS;

#[derive(Subcommand)]
pub enum Command {
    /// Schedule, inspect, cancel and replay jobs
    Jobs(Group<jobs::Command>),
    /// Keep one job under a key of your own
    Timers(Group<timers::Command>),
    /// Inspect, pause, resume and end recurring jobs
    Series(Group<series::Command>),
    /// Publish, inspect and replay events
    Events(Group<events::Command>),
    /// Manage the URLs that receive events
    Endpoints(Group<endpoints::Command>),
    /// Limit or pause the calls to one receiver
    Destinations(Group<destinations::Command>),
    /// Manage API keys
    Keys(Group<keys::Command>),
    /// Manage the secret that jobs are signed with
    SigningSecret(Group<keys::SecretCommand>),
    /// Show when a rule would fire
    Preview {
        #[command(flatten)]
        preview: schedule::PreviewOptions,
        #[command(flatten)]
        connection: Connection,
    },
    /// Check a deployment with real jobs to its own /health, and say what to do about each failure
    Doctor {
        #[command(flatten)]
        options: doctor::Options,
        #[command(flatten)]
        connection: Connection,
    },
    /// Show or move the clock of `ringback dev`
    Clock {
        #[command(subcommand)]
        command: Option<clock::Command>,
        #[command(flatten)]
        connection: Connection,
    },
}

#[derive(Args)]
pub struct Group<C: Subcommand> {
    #[command(subcommand)]
    command: C,
    #[command(flatten)]
    connection: Connection,
}

/// The API key has no flag, so that it stays out of shell histories and process lists.
#[derive(Args)]
#[command(next_help_heading = "Connection (the key is read from RINGBACK_API_KEY)", about = None, long_about = None)]
pub struct Connection {
    /// Where the service is [default: where `ringback dev` listens]
    #[arg(long, global = true, env = "RINGBACK_URL", value_name = "URL")]
    service_url: Option<String>,
    /// With the operator key: the account to act on
    #[arg(long, global = true, env = "RINGBACK_ACCOUNT", value_name = "ID")]
    account: Option<String>,
    /// Print JSON, for scripts
    #[arg(long, global = true)]
    json: bool,
}

/// An empty setting counts as unset, as it does for the service. An empty account is the exception, because it would
/// silently mean the `default` account.
fn unless_empty(value: Option<String>) -> Option<String> {
    value.filter(|value| !value.trim().is_empty())
}

impl Connection {
    fn url(&self) -> String {
        unless_empty(self.service_url.clone()).unwrap_or_else(|| format!("http://{DEFAULT_ADDRESS}"))
    }

    fn open(self) -> anyhow::Result<(Client, Output)> {
        let key = unless_empty(std::env::var("RINGBACK_API_KEY").ok()).ok_or_else(|| {
            usage("Set RINGBACK_API_KEY to an API key, or to the operator key that `ringback dev` prints.")
        })?;
        let client = Client::new(&self.url(), &key)?;
        Ok((
            client.set_if_some(self.account, |client, id| client.with_account(id.trim())),
            Output { json: self.json },
        ))
    }
}

impl<C: Subcommand> Group<C> {
    async fn run(
        self,
        run: impl AsyncFnOnce(C, &Client, Output) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let (client, output) = self.connection.open()?;
        run(self.command, &client, output).await
    }
}

pub async fn run(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Jobs(group) => group.run(jobs::run).await,
        Command::Timers(group) => group.run(timers::run).await,
        Command::Series(group) => group.run(series::run).await,
        Command::Events(group) => group.run(events::run).await,
        Command::Endpoints(group) => group.run(endpoints::run).await,
        Command::Destinations(group) => group.run(destinations::run).await,
        Command::Keys(group) => group.run(keys::run).await,
        Command::SigningSecret(group) => group.run(keys::run_secret).await,
        Command::Preview { preview, connection } => {
            let (client, output) = connection.open()?;
            schedule::preview(preview, &client, output).await
        }
        Command::Doctor { options, connection } => {
            let url = connection.url();
            let (client, output) = connection.open()?;
            doctor::run(options, &url, &client, output).await
        }
        Command::Clock { command, connection } => {
            let (client, output) = connection.open()?;
            clock::run(command, &client, output).await
        }
    }
}

/// Lets optional flags be applied to the SDK's builders in one chain.
trait SetIfSome: Sized {
    fn set_if_some<T>(self, value: Option<T>, set: impl FnOnce(Self, T) -> Self) -> Self {
        match value {
            Some(value) => set(self, value),
            None => self,
        }
    }
}

impl<T> SetIfSome for T {}
