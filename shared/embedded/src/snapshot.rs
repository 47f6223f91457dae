//! Copies of the database, for backups. These functions open files by themselves, and need no running service.

use std::path::Path;

use ringback_core::vault::DataKey;
use rusqlite::{Connection, OpenFlags, OptionalExtension};

use crate::OpenError;

const SELECT_DATA_KEY: &str =
    "SELECT item_json ->> '$.doc.S' FROM ringback WHERE pk = 'S:#data-key#' AND sk = 'S:-'";

/// Writes the database as it is at this instant to `copy`, which must be empty. Another process may go on writing to it.
pub fn take(database: &Path, copy: &Path) -> Result<(), OpenError> {
    let source = Connection::open_with_flags(database, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    source.execute("VACUUM INTO ?1", [crate::disk::utf8(copy)?])?;
    Ok(())
}

/// The sealed key of a copy's secrets. There is none if the service never finished its first start.
pub fn data_key(copy: &Path) -> Result<Option<DataKey>, OpenError> {
    let copy = Connection::open_with_flags(copy, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    let document: Option<String> = copy.query_row(SELECT_DATA_KEY, [], |row| row.get(0)).optional()?;
    Ok(document.as_deref().map(serde_json::from_str).transpose()?)
}
