//! `ringback keys` and `ringback signing-secret`.

use std::path::PathBuf;
use std::time::Duration;

use ringback_client::{ApiKey, Client, NewApiKey, Rotation, Scope};

use super::output::{Extent, Output, Row, cell};
use super::{SetIfSome, input, when};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Make an API key, and show it this once
    Create {
        /// What it may do, with commas between: read, write, endpoints, manage
        #[arg(long, required = true, value_delimiter = ',', value_parser = input::word(Scope::KNOWN))]
        scopes: Vec<Scope>,
        /// What it is for
        #[arg(long)]
        name: Option<String>,
    },
    /// List the keys, oldest first
    List(Extent),
    /// Revoke a key; it stops working within 30 seconds
    Revoke { id: String },
}

pub async fn run(command: Command, client: &Client, output: Output) -> anyhow::Result<()> {
    let keys = client.api_keys();
    match command {
        Command::Create { scopes, name } => {
            output.one(&keys.create(&NewApiKey::new(&scopes).set_if_some(name, NewApiKey::name)).await?)
        }
        Command::List(extent) => output.list(keys.list(), extent).await,
        Command::Revoke { id } => {
            keys.revoke(id.trim()).await?;
            output.done(&format!("Revoked {id}."))
        }
    }
}

impl Row for ApiKey {
    const HEADINGS: &[&str] = &["ID", "CREATED", "SCOPES", "NAME"];

    fn cells(&self) -> Vec<String> {
        vec![
            self.id.clone(),
            self.created_at_utc.to_string(),
            input::joined(&self.scopes),
            cell(self.name.as_ref()),
        ]
    }
}

#[derive(clap::Subcommand)]
pub enum SecretCommand {
    /// Make the first secret or the next, and show it this once
    Rotate(RotationOptions),
    /// Show whether one is set
    Get,
    /// Remove it, so that jobs go unsigned
    Delete,
}

#[derive(clap::Args)]
pub struct RotationOptions {
    /// How long calls are also signed with the old secret [default: 1d]
    #[arg(long, value_name = "DURATION", value_parser = when::duration)]
    overlap: Option<Duration>,
    /// Import the secret in this file, or - for standard input
    #[arg(long, value_name = "FILE")]
    secret_file: Option<PathBuf>,
}

impl RotationOptions {
    pub fn build(self) -> anyhow::Result<Rotation> {
        let secret = input::secret(self.secret_file.as_deref())?;
        Ok(Rotation::default()
            .set_if_some(self.overlap, Rotation::overlap)
            .set_if_some(secret, Rotation::secret))
    }
}

pub async fn run_secret(command: SecretCommand, client: &Client, output: Output) -> anyhow::Result<()> {
    let secret = client.signing_secret();
    match command {
        SecretCommand::Rotate(rotation) => output.one(&secret.rotate(&rotation.build()?).await?),
        SecretCommand::Get => output.one(&secret.get().await?),
        SecretCommand::Delete => {
            secret.delete().await?;
            output.done("Jobs are no longer signed.")
        }
    }
}
