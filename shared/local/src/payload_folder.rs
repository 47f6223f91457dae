//! Large payloads as files in the data folder. An object's name is its path, so each period has a folder of its own.

use std::fs::{self, DirBuilder, File, TryLockError};
use std::io::{self, ErrorKind, Read};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, PoisonError, RwLock};

use async_trait::async_trait;
use bytes::Bytes;
use ringback_core::payload::ObjectName;
use ringback_store::{ObjectError, ObjectPage, Objects};
use tokio::sync::Semaphore;

use crate::folder::{PAYLOADS, private_file};

/// Each holds up to two file descriptors, and a whole payload.
const MAX_OPERATIONS: usize = 16;

#[derive(Clone)]
pub(crate) struct PayloadFolder {
    /// The data folder, whose lock a backup holds.
    data: PathBuf,
    root: PathBuf,
    operations: Arc<Semaphore>,
    failed_writes: Arc<AtomicU64>,
    /// Writing a file shares this, and removing an empty folder takes it alone.
    folders: Arc<RwLock<()>>,
}

fn ignore_missing<T: Default>(result: io::Result<T>) -> io::Result<T> {
    result.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(T::default()) } else { Err(error) })
}

/// The names of the folders in `path`, or else of the files, in order.
fn sorted_entries(path: &Path, wants_folders: bool) -> io::Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in ignore_missing(fs::read_dir(path).map(Some))?.into_iter().flatten() {
        let entry = entry?;
        if entry.file_type()?.is_dir() == wants_folders {
            names.extend(entry.file_name().into_string());
        }
    }
    names.sort();
    Ok(names)
}

impl PayloadFolder {
    pub fn new(data: &Path) -> Self {
        Self {
            data: data.to_owned(),
            root: data.join(PAYLOADS),
            operations: Arc::new(Semaphore::new(MAX_OPERATIONS)),
            failed_writes: Arc::default(),
            folders: Arc::default(),
        }
    }

    pub fn failed_writes(&self) -> u64 {
        self.failed_writes.load(Ordering::Relaxed)
    }

    /// Makes every deletion fail, in any process, until the file is closed. A later tick tries each again.
    pub fn hold_deletions(&self) -> io::Result<File> {
        let folder = File::open(&self.data)?;
        folder.lock().map(|()| folder)
    }

    fn remove_all(&self, names: &[ObjectName]) -> io::Result<()> {
        let folder = File::open(&self.data)?;
        match folder.try_lock_shared() {
            Err(TryLockError::WouldBlock) if !names.is_empty() => {
                Err(io::Error::other("no payload is deleted while a backup is being taken"))
            }
            Err(TryLockError::Error(error)) => Err(error),
            _ => names.iter().try_for_each(|name| self.remove(name)),
        }
    }

    async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self) -> io::Result<T> + Send + 'static,
    ) -> Result<T, ObjectError> {
        let _room = self.operations.acquire().await;
        let folder = self.clone();
        let outcome = tokio::task::spawn_blocking(move || work(&folder))
            .await
            .unwrap_or_else(|error| Err(error.into()));
        outcome.map_err(|error| match error.kind() {
            ErrorKind::NotFound => ObjectError::Missing,
            _ => ObjectError::Failed(error.to_string()),
        })
    }

    fn write(&self, name: &ObjectName, content: impl Read) -> io::Result<()> {
        self.write_durably(name, content).inspect_err(|_| {
            self.failed_writes.fetch_add(1, Ordering::Relaxed);
        })
    }

    /// The file is on disk, with the folders that lead to it, before any item names it.
    fn write_durably(&self, name: &ObjectName, mut content: impl Read) -> io::Result<()> {
        let _keeps_folders = self.folders.read().unwrap_or_else(PoisonError::into_inner);
        let path = self.root.join(&name.0);
        DirBuilder::new().recursive(true).mode(0o700).create(path.parent().unwrap_or(&self.root))?;
        let mut file = private_file(&path)?;
        io::copy(&mut content, &mut file).and_then(|_| file.sync_all()).inspect_err(|_| {
            // The disk may be full, so the space is not left for the sweep to free.
            let _ = fs::remove_file(&path);
        })?;
        path.ancestors().skip(1).take(3).try_for_each(|folder| File::open(folder)?.sync_all())
    }

    fn remove(&self, name: &ObjectName) -> io::Result<()> {
        let path = self.root.join(&name.0);
        ignore_missing(fs::remove_file(&path))?;
        let _alone = self.folders.write().unwrap_or_else(PoisonError::into_inner);
        // This fails unless the folder is empty.
        let _ = path.parent().map(fs::remove_dir);
        Ok(())
    }

    pub fn names_after(&self, after: &str, limit: usize) -> io::Result<ObjectPage> {
        let first_period = after.split('/').next().unwrap_or_default();
        let mut names = Vec::new();
        for period in
            sorted_entries(&self.root, true)?.iter().filter(|period| period.as_str() >= first_period)
        {
            let files = sorted_entries(&self.root.join(period), false)?.into_iter();
            names.extend(
                files
                    .map(|file| ObjectName(format!("{period}/{file}")))
                    .filter(|name| name.0.as_str() > after),
            );
            if names.len() > limit {
                names.truncate(limit);
                return Ok(ObjectPage { names, has_more: true });
            }
        }
        Ok(ObjectPage { names, has_more: false })
    }
}

#[async_trait]
impl Objects for PayloadFolder {
    async fn put(&self, name: &ObjectName, bytes: Bytes) -> Result<(), ObjectError> {
        let name = name.clone();
        self.blocking(move |folder| folder.write(&name, &*bytes)).await
    }

    async fn copy(&self, from: &ObjectName, to: &ObjectName) -> Result<(), ObjectError> {
        let source = self.root.join(&from.0);
        let to = to.clone();
        self.blocking(move |folder| folder.write(&to, File::open(source)?)).await
    }

    async fn get(&self, name: &ObjectName) -> Result<Bytes, ObjectError> {
        let path = self.root.join(&name.0);
        self.blocking(|_| fs::read(path)).await.map(Bytes::from)
    }

    async fn list(&self, after: &str, limit: usize) -> Result<ObjectPage, ObjectError> {
        let after = after.to_owned();
        self.blocking(move |folder| folder.names_after(&after, limit)).await
    }

    async fn delete(&self, names: &[ObjectName]) -> Result<(), ObjectError> {
        let names = names.to_vec();
        self.blocking(move |folder| folder.remove_all(&names)).await
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn objects_are_listed_in_pages_across_periods_and_leave_no_empty_folder() {
        let data = tempfile::tempdir().unwrap();
        let folder = PayloadFolder::new(data.path());
        assert!(folder.list("", 2).await.unwrap().names.is_empty());
        let names = ["1/a", "1/b", "2/a", "3/a"].map(|name| ObjectName(name.to_owned()));
        folder.put(&names[2], "text".into()).await.unwrap();
        for name in [&names[3], &names[1], &names[0]] {
            folder.copy(&names[2], name).await.unwrap();
        }
        fs::write(data.path().join("payloads/.DS_Store"), "").unwrap();
        for (after, expected, has_more) in
            [("", &names[..2], true), ("1/a", &names[1..3], true), ("2", &names[2..], false)]
        {
            let page = folder.list(after, 2).await.unwrap();
            assert_eq!((&page.names[..], page.has_more), (expected, has_more), "after {after}");
        }
        assert_eq!(folder.get(&names[0]).await.unwrap(), "text");

        let backup = PayloadFolder::new(data.path()).hold_deletions().unwrap();
        assert!(
            matches!(folder.delete(&names).await, Err(ObjectError::Failed(why)) if why.contains("backup"))
        );
        assert_eq!(folder.list("", 9).await.unwrap().names, names);
        drop(backup);

        for _ in 0..2 {
            folder.delete(&names).await.unwrap();
        }
        assert!(matches!(folder.get(&names[0]).await, Err(ObjectError::Missing)));
        assert!(matches!(folder.copy(&names[0], &names[1]).await, Err(ObjectError::Missing)));
        assert_eq!(sorted_entries(&folder.root, true).unwrap(), [""; 0]);
    }
}
