//! The data folder: its lock, its keys and its small files, all for the owner only.

use std::fs::{self, DirBuilder, File, TryLockError};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use ringback_core::id::random;
use ringback_core::settings::KeyPair;
use ringback_engine::SystemEntropy;

pub(crate) const DATABASE: &str = "ringback.db";
pub(crate) const PAYLOADS: &str = "payloads";
pub(crate) const CLOCK_OFFSET: &str = "clock-offset";
pub(crate) const LOCK: &str = "lock";
pub(crate) const GITIGNORE: &str = ".gitignore";
/// The folder that a restore unpacks into.
pub(crate) const UNFINISHED_RESTORE: &str = "unfinished-restore";

/// Where the operator key came from.
#[derive(Clone, PartialEq, Eq)]
pub enum KeySource {
    Environment,
    JustMade,
    File(PathBuf),
}

pub struct Folder {
    path: PathBuf,
    pub operator_keys: KeyPair,
    pub operator_key_source: KeySource,
    pub encryption_keys: KeyPair,
    _lock: File,
}

pub(crate) fn private_file(path: &Path) -> io::Result<File> {
    File::options().create(true).write(true).truncate(false).mode(0o600).open(path)
}

/// Replaces a file atomically and syncs it, so that a crash leaves either the old text or the new.
pub fn write_durably(path: &Path, text: &str) -> io::Result<()> {
    let draft = path.with_extension("new");
    let mut file = private_file(&draft)?;
    file.set_len(0)?;
    file.write_all(text.as_bytes())?;
    file.sync_all()?;
    fs::rename(draft, path)?;
    path.parent().map_or(Ok(()), |folder| File::open(folder)?.sync_all())
}

/// Reads a key's file, creating it first if it is missing. Also returns whether it was created.
fn key_file(path: &Path, prefix: &str) -> anyhow::Result<(String, bool)> {
    let made = !path.exists();
    if made {
        write_durably(path, &format!("{prefix}{}\n", hex::encode(random::<24>(&SystemEntropy))))?;
    }
    Ok((fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?, made))
}

impl Folder {
    /// A key in the environment is used in place of the folder's.
    pub fn open(path: &Path, variable: impl Fn(&str) -> Option<String>) -> anyhow::Result<Self> {
        let given = |name| variable(name).filter(|value| !value.trim().is_empty());
        let operator_keys =
            given("RINGBACK_OPERATOR_KEY").map(|text| KeyPair::operator(&text)).transpose()?;
        let encryption_keys =
            given("RINGBACK_ENCRYPTION_KEY").map(|text| KeyPair::encryption(&text)).transpose()?;
        let lock =
            Self::lock(path).with_context(|| format!("cannot use the data folder {}", path.display()))?;
        let path = path.canonicalize()?;
        ensure!(
            !path.join(UNFINISHED_RESTORE).exists(),
            "a restore into {} was cut off; empty that folder, and run `ringback restore` again",
            path.display()
        );

        let operator_file = path.join("operator-key");
        let encryption_file = path.join("encryption-key");
        let in_file = |file: &Path| format!("{} is not usable", file.display());
        let encryption_keys = match encryption_keys {
            Some(keys) => keys,
            None => {
                ensure!(
                    encryption_file.exists() || !path.join(DATABASE).exists(),
                    "the encryption key of the data in {} is missing: restore the file `encryption-key`, \
                     or set RINGBACK_ENCRYPTION_KEY",
                    path.display()
                );
                KeyPair::encryption(&key_file(&encryption_file, "")?.0)
                    .with_context(|| in_file(&encryption_file))?
            }
        };
        let (operator_keys, operator_key_source) = match operator_keys {
            Some(keys) => (keys, KeySource::Environment),
            None => {
                let (text, made) = key_file(&operator_file, "rbo_")?;
                let keys = KeyPair::operator(&text).with_context(|| in_file(&operator_file))?;
                (keys, if made { KeySource::JustMade } else { KeySource::File(operator_file) })
            }
        };
        Ok(Self { path, operator_keys, operator_key_source, encryption_keys, _lock: lock })
    }

    pub(crate) fn lock(path: &Path) -> anyhow::Result<File> {
        if !path.exists() {
            DirBuilder::new().recursive(true).mode(0o700).create(path)?;
            // The folder holds keys, and is often created inside a git repository.
            write_durably(&path.join(GITIGNORE), "*\n")?;
        }
        let lock = private_file(&path.join(LOCK))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => bail!(
                "another ringback process is using it; stop that one, or choose another folder with --data"
            ),
            outcome => outcome?,
        }
        Ok(lock)
    }

    /// The database's path. The file is made here, because SQLite gives its own files the same permissions.
    pub fn database(&self) -> io::Result<PathBuf> {
        let path = self.path.join(DATABASE);
        private_file(&path).map(|_| path)
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// The file is not opened, as closing it again would take SQLite's locks away.
    pub(crate) fn database_bytes(&self) -> io::Result<u64> {
        Ok(self.path.join(DATABASE).metadata()?.len())
    }

    pub(crate) fn free_bytes(&self) -> io::Result<u64> {
        let disk = rustix::fs::statvfs(&self.path)?;
        Ok(disk.f_bavail.saturating_mul(disk.f_frsize))
    }

    pub fn clock_offset(&self) -> PathBuf {
        self.path.join(CLOCK_OFFSET)
    }
}
