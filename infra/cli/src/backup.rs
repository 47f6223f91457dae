//! `backup` and `restore`, for the data folder of `serve` and `dev`.

use std::path::PathBuf;

use anyhow::Context;
use ringback_core::settings::KeyPair;
use ringback_local::backup::{self, Summary};

use crate::{serve, terminal};

#[derive(clap::Args)]
pub struct BackupOptions {
    /// The file to write; an earlier backup there is replaced
    file: PathBuf,
    /// The service's data folder
    #[arg(long, value_name = "DIR", default_value = serve::DEFAULT_DATA)]
    data: PathBuf,
}

#[derive(clap::Args)]
pub struct RestoreOptions {
    /// The file that `ringback backup` wrote
    file: PathBuf,
    /// The folder to restore into, which must be new or empty
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
}

fn describe(summary: &Summary) -> String {
    let Summary { taken_at_utc, database_bytes, payloads } = summary;
    let megabytes = *database_bytes as f64 / 1e6;
    let noun = if *payloads == 1 { "large payload" } else { "large payloads" };
    format!("the data as of {taken_at_utc} (a database of {megabytes:.1} MB and {payloads} {noun})")
}

pub fn take(BackupOptions { file, data }: BackupOptions) -> anyhow::Result<()> {
    let summary = backup::take(&data, &file)?;
    Ok(terminal::print(&format!(
        "Wrote {} to {}.\nThe encryption key is not in it, and restoring needs that key. Keep it in another place.\n",
        describe(&summary),
        terminal::printable(&file.to_string_lossy()),
    ))?)
}

pub fn restore(RestoreOptions { file, data }: RestoreOptions) -> anyhow::Result<()> {
    let key = ringback_runtime::variable("RINGBACK_ENCRYPTION_KEY").filter(|key| !key.trim().is_empty()).context(
        "set RINGBACK_ENCRYPTION_KEY to the key that the service had; unless it was given one, that is in the file \
         `encryption-key` of its data folder",
    )?;
    let summary = backup::restore(&file, &data, &KeyPair::encryption(&key)?)?;
    Ok(terminal::print(&format!(
        "Restored {} into {}.\nStart the service on that folder with the same RINGBACK_ENCRYPTION_KEY. Calls that were \
         made after the backup will be made again.\n",
        describe(&summary),
        terminal::printable(&data.to_string_lossy()),
    ))?)
}
