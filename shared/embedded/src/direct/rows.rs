//! dynoxide's tables in SQLite: one for the items, and one for each index. Its version is pinned, and a test compares
//! the rows that are written here with its own.

use dynoxide::AttributeValue;
use dynoxide::storage::{Storage, compute_hash_prefix};
use dynoxide::types::{GlobalSecondaryIndex, KeyType, ProjectionType};
use ringback_store::TTL_ATTRIBUTE;
use rusqlite::{Connection, OptionalExtension, params};

use super::requests::{Attributes, RowKey, Scalar, Write};
use crate::{OpenError, TABLE};

const SELECT: &str = "SELECT rowid, item_json FROM ringback WHERE pk = ?1 AND sk = ?2";
const SELECT_PAGE: &str =
    "SELECT rowid, item_json, pk, sk FROM ringback WHERE rowid > ?1 ORDER BY rowid LIMIT ?2";
/// dynoxide reads `item_size` only to describe the table, so the length of the JSON is near enough.
const INSERT: &str =
    "INSERT INTO ringback (pk, sk, item_json, item_size, hash_prefix) VALUES (?1, ?2, ?3, ?4, ?5)";
const UPDATE: &str = "UPDATE ringback SET item_json = ?2, item_size = ?3 WHERE rowid = ?1";
const DELETE: &str = "DELETE FROM ringback WHERE rowid = ?1";

pub(super) struct Row {
    pub id: i64,
    pub json: String,
}

impl Row {
    fn from_sql(row: &rusqlite::Row<'_>) -> rusqlite::Result<Self> {
        Ok(Self { id: row.get(0)?, json: row.get(1)? })
    }

    fn attributes(&self) -> Option<Attributes<'_>> {
        serde_json::from_str(&self.json).ok()
    }

    pub fn ttl(&self) -> Option<i64> {
        let Scalar::N(seconds) = Scalar::of(&self.attributes()?, TTL_ATTRIBUTE)? else { return None };
        seconds.parse().ok()
    }
}

pub(super) struct Index {
    name: String,
    /// Its table in SQLite, quoted.
    pub table: String,
    /// The names of its partition key and its sort key.
    pub keys: [String; 2],
    /// The names of all attributes that its rows hold.
    projected: Vec<String>,
    insert: String,
    delete: String,
}

impl Index {
    fn new(definition: GlobalSecondaryIndex) -> Option<Self> {
        let [partition, sort] = <[_; 2]>::try_from(definition.key_schema).ok()?;
        let projection = definition.projection;
        if sort.key_type != KeyType::RANGE || projection.projection_type? == ProjectionType::ALL {
            return None;
        }
        let keys = [partition.attribute_name, sort.attribute_name];
        let others = projection.non_key_attributes.unwrap_or_default();
        let table = format!(r#""{TABLE}::gsi::{}""#, definition.index_name);
        Some(Self {
            projected: [&["pk", "sk"].map(str::to_owned)[..], &keys, &others].concat(),
            keys,
            insert: format!(
                "INSERT INTO {table} (gsi_pk, gsi_sk, table_pk, table_sk, item_json) VALUES (?1, ?2, ?3, ?4, ?5)"
            ),
            delete: format!("DELETE FROM {table} WHERE table_pk = ?1 AND table_sk = ?2"),
            name: definition.index_name,
            table,
        })
    }

    fn lists(&self, item: &Attributes<'_>) -> bool {
        self.keys.iter().all(|name| item.contains_key(name.as_str()))
    }

    fn has_same_row_for(&self, old: &Attributes<'_>, new: &Attributes<'_>) -> bool {
        (self.projected.iter().map(String::as_str))
            .all(|name| old.get(name).map(|value| value.get()) == new.get(name).map(|value| value.get()))
    }

    /// `None` if one of its keys is not valid.
    fn row_for(&self, item: &Attributes<'_>) -> Option<IndexRow> {
        let [pk, sk] = self.keys.each_ref().map(|name| Scalar::of(item, name)?.into_column());
        let projected = self.projected.iter().filter_map(|name| item.get_key_value(name.as_str()));
        let projected: Attributes = projected.map(|(name, value)| (*name, *value)).collect();
        Some(IndexRow { key: RowKey { pk: pk?, sk: sk? }, json: serde_json::to_string(&projected).ok()? })
    }
}

struct IndexRow {
    key: RowKey,
    json: String,
}

/// All that one write does to the tables.
pub(super) struct Change<'a> {
    write: &'a Write<'a>,
    old_row: Option<i64>,
    leaves: Vec<&'a Index>,
    joins: Vec<(&'a Index, IndexRow)>,
}

pub(crate) struct Tables {
    indexes: Vec<Index>,
}

impl Tables {
    /// The indexes are those that the database has, as a later release may have added one.
    pub fn of(storage: &Storage) -> Result<Self, OpenError> {
        let definitions = storage.get_table_metadata(TABLE)?.and_then(|table| table.gsi_definitions);
        let definitions: Vec<_> = serde_json::from_str(&definitions.unwrap_or_default())?;
        let indexes = definitions.into_iter().map(Index::new).collect::<Option<_>>();
        // There are more statements than SQLite's connection keeps prepared by default.
        storage.conn().set_prepared_statement_cache_capacity(64);
        Ok(Self { indexes: indexes.ok_or(OpenError::UnknownIndex)? })
    }

    pub(super) fn index(&self, name: &str) -> Option<&Index> {
        self.indexes.iter().find(|index| index.name == name)
    }

    pub(super) fn item(&self, db: &Connection, key: &RowKey) -> rusqlite::Result<Option<Row>> {
        db.prepare_cached(SELECT)?.query_row([&key.pk, &key.sk], Row::from_sql).optional()
    }

    pub(super) fn items_after(
        &self,
        db: &Connection,
        row: i64,
        limit: usize,
    ) -> rusqlite::Result<Vec<(RowKey, Row)>> {
        let with_key =
            |row: &rusqlite::Row<'_>| Ok((RowKey { pk: row.get(2)?, sk: row.get(3)? }, Row::from_sql(row)?));
        db.prepare_cached(SELECT_PAGE)?.query_map(params![row, limit], with_key)?.collect()
    }

    /// `None` if the write's condition does not hold for what is `stored`, or if it is not valid.
    pub(super) fn plan<'a>(&'a self, write: &'a Write<'a>, stored: Option<&Row>) -> Option<Change<'a>> {
        let old = match stored {
            Some(row) => Some(row.attributes()?),
            None => None,
        };
        if !write.condition.holds_for(old.as_ref()) {
            return None;
        }
        let mut change =
            Change { write, old_row: stored.map(|row| row.id), leaves: Vec::new(), joins: Vec::new() };
        for index in &self.indexes {
            let old = old.as_ref().filter(|old| index.lists(old));
            let new = write.item.as_ref().map(|item| &item.attributes).filter(|new| index.lists(new));
            if old.zip(new).is_some_and(|(old, new)| index.has_same_row_for(old, new)) {
                continue;
            }
            change.leaves.extend(old.map(|_| index));
            if let Some(new) = new {
                change.joins.push((index, index.row_for(new)?));
            }
        }
        Some(change)
    }

    pub(super) fn apply(&self, db: &Connection, change: &Change<'_>) -> rusqlite::Result<()> {
        let RowKey { pk, sk } = &change.write.key;
        match (change.old_row, &change.write.item) {
            (Some(row), Some(item)) => {
                db.prepare_cached(UPDATE)?.execute(params![row, item.json, item.json.len()])?
            }
            (Some(row), None) => db.prepare_cached(DELETE)?.execute([row])?,
            (None, Some(item)) => {
                let hash =
                    compute_hash_prefix(&AttributeValue::S(pk.strip_prefix("S:").unwrap_or(pk).to_owned()));
                db.prepare_cached(INSERT)?.execute(params![pk, sk, item.json, item.json.len(), hash])?
            }
            (None, None) => 0,
        };
        for index in &change.leaves {
            db.prepare_cached(&index.delete)?.execute([pk, sk])?;
        }
        for (index, row) in &change.joins {
            db.prepare_cached(&index.insert)?.execute([&row.key.pk, &row.key.sk, pk, sk, &row.json])?;
        }
        Ok(())
    }
}
