//! Restoring a backup into a new folder. Nothing is put in its place before all of it has been read and checked.

use std::collections::BTreeSet;
use std::fs::{self, DirBuilder, File};
use std::io::{self, Read};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, ensure};
use ringback_core::settings::KeyPair;
use ringback_engine::SystemEntropy;

use super::{Summary, open, read_manifest};
use crate::Folder;
use crate::folder::{CLOCK_OFFSET, DATABASE, GITIGNORE, LOCK, PAYLOADS, UNFINISHED_RESTORE, private_file};

/// A folder with nothing but these counts as new: it is a mounted disk, or an earlier try has failed in it.
const LEFTOVERS: [&str; 4] = ["lost+found", GITIGNORE, LOCK, UNFINISHED_RESTORE];

pub fn restore(file: &Path, folder: &Path, keys: &KeyPair) -> anyhow::Result<Summary> {
    let manifest = read_manifest(file)?;
    ensure!(
        manifest.data_key.unlock(&keys.current, keys.previous.as_ref(), &SystemEntropy).is_ok(),
        "RINGBACK_ENCRYPTION_KEY is not the key that the service had when {} was taken",
        file.display()
    );
    let existed = folder.exists();
    let had_lock = folder.join(LOCK).exists();
    let _lock =
        lock_new_folder(folder).with_context(|| format!("cannot restore into {}", folder.display()))?;
    let scratch = folder.join(UNFINISHED_RESTORE);
    let restored = unpack(file, &scratch).and_then(|payloads| {
        move_into_place(&scratch, folder)?;
        let database_bytes = folder.join(DATABASE).metadata()?.len();
        Ok(Summary { taken_at_utc: manifest.taken_at_utc, database_bytes, payloads })
    });
    if restored.is_err() {
        let _ = fs::remove_dir_all(if existed { &scratch } else { folder });
        let _ = (!had_lock).then(|| fs::remove_file(folder.join(LOCK)));
    }
    restored.context("nothing was restored")
}

/// The folder is not written to unless it is new, so one that has no lock is looked at first.
fn lock_new_folder(folder: &Path) -> anyhow::Result<File> {
    if folder.exists() && !folder.join(LOCK).exists() {
        check_is_new(folder)?;
    }
    let lock = Folder::lock(folder)?;
    check_is_new(folder).map(|()| lock)
}

fn check_is_new(folder: &Path) -> anyhow::Result<()> {
    for entry in fs::read_dir(folder)? {
        let name = entry?.file_name();
        ensure!(
            LEFTOVERS.iter().any(|leftover| name == *leftover),
            "it is not empty; name a new folder with --data"
        );
    }
    Ok(())
}

/// Where an entry goes in the folder. A name that no backup has could lead out of that, so it is refused.
fn place_of(entry: &tar::Entry<'_, impl Read>) -> anyhow::Result<PathBuf> {
    let path = entry.path()?.into_owned();
    let is_plain = path.components().all(|part| matches!(part, Component::Normal(_)));
    let is_payload = path.starts_with(PAYLOADS) && path.components().count() == 3;
    let is_known = is_payload || path == Path::new(DATABASE) || path == Path::new(CLOCK_OFFSET);
    ensure!(
        is_plain && is_known && entry.header().entry_type().is_file(),
        "it holds the unknown file {path:?}"
    );
    Ok(path)
}

/// Unlike `io::copy`, this tells a failure to read, which is the backup's fault, from one to write.
fn copy(mut from: impl Read, to: &mut impl io::Write, damaged: impl Fn() -> String) -> anyhow::Result<()> {
    let mut buffer = vec![0; 64 * 1024];
    loop {
        match from.read(&mut buffer).with_context(&damaged)? {
            0 => return Ok(()),
            length => to.write_all(&buffer[..length])?,
        }
    }
}

/// Returns the number of payloads.
fn unpack(file: &Path, scratch: &Path) -> anyhow::Result<usize> {
    if scratch.exists() {
        fs::remove_dir_all(scratch)?;
    }
    let damaged = || format!("{} is cut off or damaged", file.display());
    let mut archive = open(file)?;
    let mut folders = BTreeSet::new();
    let mut payloads = 0;
    for entry in archive.entries()?.skip(1) {
        let entry = entry.with_context(damaged)?;
        let place = place_of(&entry).with_context(damaged)?;
        payloads += usize::from(place.starts_with(PAYLOADS));
        folders.extend(place.ancestors().skip(1).map(|folder| scratch.join(folder)));
        let path = scratch.join(place);
        DirBuilder::new().recursive(true).mode(0o700).create(path.parent().unwrap_or(scratch))?;
        let mut unpacked = private_file(&path)?;
        copy(entry, &mut unpacked, damaged)?;
        unpacked.sync_all()?;
    }
    // The checksum is at the very end.
    copy(archive.into_inner(), &mut io::sink(), damaged)?;
    ensure!(scratch.join(DATABASE).exists(), damaged());
    folders.iter().try_for_each(|folder| File::open(folder)?.sync_all())?;
    Ok(payloads)
}

/// The service does not start on the folder until `scratch` is gone.
fn move_into_place(scratch: &Path, folder: &Path) -> io::Result<()> {
    for name in [PAYLOADS, CLOCK_OFFSET, DATABASE].into_iter().filter(|name| scratch.join(name).exists()) {
        fs::rename(scratch.join(name), folder.join(name))?;
    }
    fs::remove_dir(scratch)?;
    File::open(folder)?.sync_all()
}
