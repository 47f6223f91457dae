//! Reading or counting a range of one partition of an index, which is what lists, searches and counts are made of.

use std::collections::BTreeMap;

use rusqlite::{Connection, named_params};
use serde::Deserialize;
use serde_json::json;

use super::requests::{Attributes, RowKey, Scalar};
use super::rows::{Index, Tables};
use crate::TABLE;

/// DynamoDB ends a page at 1 MB. A larger page of rows is left to dynoxide, and a count ends after about as many rows.
const MAX_PAGE_BYTES: usize = 1_000_000;
const MAX_COUNTED: u32 = 10_000;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
struct Query<'a> {
    table_name: &'a str,
    index_name: &'a str,
    key_condition_expression: &'a str,
    expression_attribute_values: Values,
    limit: u32,
    scan_index_forward: Option<bool>,
    select: Option<Select>,
    #[serde(borrow)]
    exclusive_start_key: Option<Attributes<'a>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Values {
    #[serde(rename = ":partition")]
    partition: Scalar,
    #[serde(rename = ":from")]
    from: Scalar,
    #[serde(rename = ":to")]
    to: Scalar,
}

#[derive(Deserialize)]
enum Select {
    #[serde(rename = "COUNT")]
    Count,
}

/// The rows that a query may return, with its keys as they are in dynoxide's columns.
struct Range<'a> {
    index: &'a Index,
    partition: String,
    from: String,
    to: String,
    is_forward: bool,
    /// A row at the first sort key is returned only if its item comes after this one.
    after: RowKey,
}

impl<'a> Range<'a> {
    /// Knows the one condition that `ringback_store` writes.
    fn parse(tables: &'a Tables, query: Query<'_>) -> Option<Self> {
        let index = tables.index(query.index_name).filter(|_| query.table_name == TABLE)?;
        let [partition_name, sort_name] = &index.keys;
        let condition = format!("{partition_name} = :partition AND {sort_name} BETWEEN :from AND :to");
        let Values { partition, from, to } = query.expression_attribute_values;
        let is_forward = query.scan_index_forward.unwrap_or(true);
        // Every key of an item starts with `S:`, so it sorts between these two.
        let edge = if is_forward { "" } else { "T" };
        let mut range = Self {
            index,
            partition: partition.into_column()?,
            from: from.into_column()?,
            to: to.into_column()?,
            is_forward,
            after: RowKey { pk: edge.to_owned(), sk: edge.to_owned() },
        };
        if let Some(start) = &query.exclusive_start_key {
            let column = |name| Scalar::of(start, name)?.into_column();
            let position =
                column(sort_name).filter(|position| (&range.from..=&range.to).contains(&position))?;
            range.after = RowKey::of_item(start)
                .filter(|_| column(partition_name).as_ref() == Some(&range.partition))?;
            *(if is_forward { &mut range.from } else { &mut range.to }) = position;
        }
        (query.key_condition_expression == condition && range.from <= range.to).then_some(range)
    }

    /// Runs a statement in which `{rows}` stands for these rows in their order, up to `limit` of them after the first `skip`.
    fn select<T>(
        &self,
        db: &Connection,
        statement: &str,
        (skip, limit): (u32, u32),
        read: impl FnOnce(rusqlite::Rows<'_>) -> rusqlite::Result<T>,
    ) -> rusqlite::Result<T> {
        let (first, beyond, order) =
            if self.is_forward { (":from", ">", "ASC") } else { (":to", "<", "DESC") };
        let rows = format!(
            "{} WHERE gsi_pk = :partition AND gsi_sk BETWEEN :from AND :to \
             AND (gsi_sk <> {first} OR (table_pk, table_sk) {beyond} (:pk, :sk)) \
             ORDER BY gsi_sk {order}, table_pk {order}, table_sk {order} LIMIT :limit OFFSET :skip",
            self.index.table
        );
        let parameters = named_params! {
            ":partition": self.partition, ":from": self.from, ":to": self.to,
            ":pk": self.after.pk, ":sk": self.after.sk, ":limit": limit, ":skip": skip,
        };
        read(db.prepare_cached(&statement.replace("{rows}", &rows))?.query(parameters)?)
    }

    fn rows(&self, db: &Connection, skip: u32, limit: u32) -> rusqlite::Result<Vec<String>> {
        self.select(db, "SELECT item_json FROM {rows}", (skip, limit), |rows| {
            rows.mapped(|row| row.get(0)).collect()
        })
    }

    fn count(&self, db: &Connection, limit: u32) -> rusqlite::Result<u32> {
        self.select(db, "SELECT count(*) FROM (SELECT 1 FROM {rows})", (0, limit), |mut rows| {
            rows.next()?.map_or(Ok(0), |row| row.get(0))
        })
    }

    /// The key of a row, as `LastEvaluatedKey` has it.
    fn key_of(&self, row: &str) -> Option<String> {
        let attributes: Attributes = serde_json::from_str(row).ok()?;
        let is_key =
            |name: &&str| ["pk", "sk"].contains(name) || self.index.keys.iter().any(|key| key == name);
        let key: BTreeMap<_, _> = attributes.into_iter().filter(|(name, _)| is_key(name)).collect();
        Some(json!(key).to_string())
    }
}

impl Tables {
    /// The body of the answer to a `Query`.
    pub(super) fn query(&self, db: &Connection, body: &[u8]) -> Option<String> {
        let query: Query = serde_json::from_slice(body).ok()?;
        let is_count = query.select.is_some();
        let limit = Some(query.limit.min(MAX_COUNTED)).filter(|limit| *limit > 0)?;
        let range = Range::parse(self, query)?;
        let (count, items, last) = if is_count {
            let count = range.count(db, limit).ok()?;
            let last = if count == limit { range.rows(db, limit - 1, 1).ok()?.pop() } else { None };
            (count as usize, String::new(), last)
        } else {
            let mut rows = range.rows(db, 0, limit).ok()?;
            let items = Some(format!(r#","Items":[{}]"#, rows.join(",")))
                .filter(|items| items.len() <= MAX_PAGE_BYTES)?;
            let count = rows.len();
            (count, items, rows.pop().filter(|_| count == limit as usize))
        };
        let last_key = match last {
            Some(row) => format!(r#","LastEvaluatedKey":{}"#, range.key_of(&row)?),
            None => String::new(),
        };
        Some(format!(r#"{{"Count":{count},"ScannedCount":{count}{items}{last_key}}}"#))
    }
}
