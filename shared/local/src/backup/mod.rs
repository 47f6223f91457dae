//! Backups of a data folder. One is a tar archive compressed with zstd, whose checksum covers all of it.
//!
//! It holds the manifest, the database, the files of payloads and the offset of `dev`'s clock, in that order. It never holds
//! the operator key or the encryption key.

mod restoring;
mod taking;

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use anyhow::{Context, ensure};
use ringback_core::vault::DataKey;
use serde::{Deserialize, Serialize};

pub use restoring::restore;
pub use taking::take;

const MANIFEST: &str = "ringback-backup.json";
const FORMAT: u32 = 1;
const MAX_MANIFEST_BYTES: u64 = 64 * 1024;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Manifest {
    format: u32,
    taken_at_utc: String,
    /// A copy of the one in the database. It is sealed, so it tells a wrong encryption key before anything is unpacked.
    data_key: DataKey,
}

/// What a backup holds.
pub struct Summary {
    pub taken_at_utc: String,
    pub database_bytes: u64,
    pub payloads: usize,
}

type Archive = tar::Archive<zstd::Decoder<'static, BufReader<File>>>;

fn open(file: &Path) -> anyhow::Result<Archive> {
    let opened = File::open(file).with_context(|| format!("cannot read {}", file.display()))?;
    Ok(tar::Archive::new(zstd::Decoder::new(opened)?))
}

fn read_manifest(file: &Path) -> anyhow::Result<Manifest> {
    let mut archive = open(file)?;
    let mut read = || {
        let entry = archive
            .entries()
            .ok()?
            .next()?
            .ok()
            .filter(|entry| *entry.path_bytes() == *MANIFEST.as_bytes())?;
        serde_json::from_reader::<_, Manifest>(entry.take(MAX_MANIFEST_BYTES)).ok()
    };
    let manifest = read().with_context(|| {
        format!("{} is not a backup that `ringback backup` made, or it is cut off or damaged", file.display())
    })?;
    ensure!(
        manifest.format <= FORMAT,
        "{} was made by a later release; restore it with that one",
        file.display()
    );
    Ok(manifest)
}
