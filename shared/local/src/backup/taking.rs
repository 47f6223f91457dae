//! Taking a backup, in another process than the service, which need not be running.

use std::fs::{self, File};
use std::io::{ErrorKind, Read, Write};
use std::path::Path;

use anyhow::{Context, ensure};
use ringback_core::time::Instant;
use ringback_embedded::snapshot;
use ringback_engine::{Clock, SystemClock};
use tempfile::NamedTempFile;

use super::{FORMAT, MANIFEST, Manifest, Summary, read_manifest};
use crate::folder::{CLOCK_OFFSET, DATABASE, PAYLOADS};
use crate::payload_folder::PayloadFolder;

/// The fastest, as the service shares the machine.
const COMPRESSION_LEVEL: i32 = 1;

struct Writer<W: Write> {
    archive: tar::Builder<W>,
    taken_at: Instant,
}

impl<W: Write> Writer<W> {
    fn append(&mut self, name: &str, length: u64, content: impl Read) -> std::io::Result<()> {
        let mut header = tar::Header::new_gnu();
        header.set_size(length);
        header.set_mode(0o600);
        header.set_mtime(self.taken_at.seconds().unsigned_abs());
        self.archive.append_data(&mut header, name, content)
    }

    /// Adds a small file of the folder, and returns whether it exists. It is read whole, as it may still be growing.
    fn append_file(&mut self, folder: &Path, name: &str) -> std::io::Result<bool> {
        match fs::read(folder.join(name)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
            read => read.and_then(|bytes| self.append(name, bytes.len() as u64, &*bytes)).map(|()| true),
        }
    }
}

/// Writes all that the service in `folder` has stored so far to `file`. That appears only once it is whole and on disk.
pub fn take(folder: &Path, file: &Path) -> anyhow::Result<Summary> {
    ensure!(
        folder.join(DATABASE).try_exists().with_context(|| format!("cannot read {}", folder.display()))?,
        "{} holds no data of Ringback's; name the service's folder with --data",
        folder.display()
    );
    ensure!(!file.is_dir(), "{} is a folder; name the file to write", file.display());
    ensure!(
        !file.exists() || file.is_file() && (file.metadata()?.len() == 0 || read_manifest(file).is_ok()),
        "{} exists and is not a backup, so it is left as it is; name another file",
        file.display()
    );
    write(folder, &std::path::absolute(file)?)
        .with_context(|| format!("no backup was written to {}", file.display()))
}

fn write(folder: &Path, file: &Path) -> anyhow::Result<Summary> {
    let beside = file.parent().context("it has no folder")?;
    ensure!(beside.is_dir(), "there is no folder {}", beside.display());
    let scratch = || -> std::io::Result<NamedTempFile> {
        tempfile::Builder::new().prefix(".ringback-backup-").tempfile_in(beside)
    };
    // A payload is stored before the item that names it. So while none is deleted, the folder has all that the copy names.
    let payloads = PayloadFolder::new(folder);
    let _no_deletions = payloads.hold_deletions()?;
    let taken_at = SystemClock.real();
    let copy = scratch()?;
    snapshot::take(&folder.join(DATABASE), copy.path())?;
    let data_key =
        snapshot::data_key(copy.path())?.context("the service has not finished its first start")?;
    // The file's space is freed when it is closed, even if the process is killed.
    let copy = copy.into_file();
    let database_bytes = copy.metadata()?.len();

    let mut compressed = zstd::Encoder::new(scratch()?, COMPRESSION_LEVEL)?;
    compressed.include_checksum(true)?;
    let mut writer = Writer { archive: tar::Builder::new(compressed), taken_at };
    let manifest =
        serde_json::to_vec(&Manifest { format: FORMAT, taken_at_utc: taken_at.to_string(), data_key })?;
    writer.append(MANIFEST, manifest.len() as u64, &*manifest)?;
    writer.append(DATABASE, database_bytes, copy)?;
    let mut summary = Summary { taken_at_utc: taken_at.to_string(), database_bytes, payloads: 0 };
    for name in payloads.names_after("", usize::MAX)?.names {
        summary.payloads += usize::from(writer.append_file(folder, &format!("{PAYLOADS}/{}", name.0))?);
    }
    writer.append_file(folder, CLOCK_OFFSET)?;

    let draft = writer.archive.into_inner()?.finish()?;
    draft.as_file().sync_all()?;
    draft.persist(file)?;
    File::open(beside)?.sync_all()?;
    Ok(summary)
}
