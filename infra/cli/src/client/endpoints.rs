//! `ringback endpoints`.

use std::path::PathBuf;
use std::time::SystemTime;

use ringback_client::{Client, Endpoint, EndpointChanges, NewEndpoint, Recovery};

use super::keys::RotationOptions;
use super::output::{Extent, Output, Row, cell};
use super::when::When;
use super::{SetIfSome, input, progress};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Add an endpoint, and show its secret this once
    Create {
        /// The URL that receives events
        url: String,
        /// Your own id for it; one with that id keeps its secret, and all else is as if it were new
        #[arg(long)]
        id: Option<String>,
        #[command(flatten)]
        settings: Settings,
        /// Import the secret in this file, or - for standard input
        #[arg(long, value_name = "FILE")]
        secret_file: Option<PathBuf>,
    },
    /// List the endpoints
    List,
    /// Show an endpoint
    Get { id: String },
    /// Change an endpoint
    Update {
        id: String,
        /// The URL that receives events
        #[arg(long)]
        url: Option<String>,
        #[command(flatten)]
        settings: Settings,
    },
    /// Send it events again
    Enable { id: String },
    /// Send it nothing, and cancel the deliveries that wait
    Disable { id: String },
    /// Remove an endpoint
    Delete { id: String },
    /// Give it a new secret, and show that this once
    RotateSecret {
        id: String,
        #[command(flatten)]
        rotation: RotationOptions,
    },
    /// Send it a ringback.test event
    Test { id: String },
    /// Send it the events that it missed
    Recover {
        id: String,
        /// Those published from this time on: 2027-06-01, "2027-06-01 09:30" (UTC) or "2h ago"
        #[arg(long, value_name = "TIME", value_parser = When::bound)]
        from: SystemTime,
        /// Only those published before this time
        #[arg(long, value_name = "TIME", value_parser = When::bound)]
        to: Option<SystemTime>,
    },
}

#[derive(clap::Args)]
pub struct Settings {
    /// The events that it wants, with commas between: names, prefix.* or *
    #[arg(long, value_delimiter = ',', value_parser = input::trimmed)]
    events: Option<Vec<String>>,
    /// What it is for
    #[arg(long, value_name = "TEXT")]
    description: Option<String>,
}

pub async fn run(command: Command, client: &Client, output: Output) -> anyhow::Result<()> {
    let endpoints = client.endpoints();
    let changes = EndpointChanges::default();
    match command {
        Command::Create { url, id, settings, secret_file } => {
            let endpoint = NewEndpoint::new(url.trim())
                .set_if_some(settings.events, NewEndpoint::events)
                .set_if_some(settings.description, NewEndpoint::description)
                .set_if_some(input::secret(secret_file.as_deref())?, NewEndpoint::secret);
            output.one(&match id {
                Some(id) => endpoints.put(id.trim(), &endpoint).await?,
                None => endpoints.create(&endpoint).await?,
            })
        }
        Command::List => output.list(endpoints.list(), Extent::ALL).await,
        Command::Get { id } => output.one(&endpoints.get(id.trim()).await?),
        Command::Update { id, url, settings } => {
            let changes = changes
                .set_if_some(url, EndpointChanges::url)
                .set_if_some(settings.events, EndpointChanges::events)
                .set_if_some(settings.description, EndpointChanges::description);
            output.one(&endpoints.update(id.trim(), &changes).await?)
        }
        Command::Enable { id } => output.one(&endpoints.update(id.trim(), &changes.enabled(true)).await?),
        Command::Disable { id } => output.one(&endpoints.update(id.trim(), &changes.enabled(false)).await?),
        Command::Delete { id } => {
            endpoints.delete(id.trim()).await?;
            output.done(&format!("Deleted {id}."))
        }
        Command::RotateSecret { id, rotation } => {
            output.one(&endpoints.rotate_secret(id.trim(), &rotation.build()?).await?)
        }
        Command::Test { id } => output.one(&endpoints.test(id.trim()).await?),
        Command::Recover { id, from, to } => {
            let recovery = Recovery::since(from).set_if_some(to, Recovery::to);
            progress::replay(endpoints.recover(id.trim(), &recovery), output).await
        }
    }
}

impl Row for Endpoint {
    const HEADINGS: &[&str] = &["ID", "ENABLED", "EVENTS", "URL", "DESCRIPTION"];

    fn cells(&self) -> Vec<String> {
        let Self { id, enabled, events, url, description, .. } = self;
        vec![id.clone(), enabled.to_string(), events.join(","), url.clone(), cell(description.as_ref())]
    }
}
