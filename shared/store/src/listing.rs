//! Lists: merging the shards of a keys-only index into pages of records.

use std::collections::VecDeque;

use aws_sdk_dynamodb::operation::query::builders::QueryFluentBuilder;
use futures::FutureExt;
use futures::future::try_join_all;
use ringback_core::paging::SortOrder;
use ringback_core::time::Instant;

use crate::item::{Item, string, text_of};
use crate::{Key, Record, Store, StoreError, Stored, skip_unreadable};

/// A page stops short after looking at this many rows, however few of them passed its filters.
const MAX_EXAMINED: usize = 1000;
/// A shard that has to be read again is read twice as far each time, up to this.
const MAX_ROWS_PER_READ: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Index {
    List,
    Group,
    Label,
}

impl Index {
    /// Its name, and those of its partition and sort attributes.
    fn names(self) -> [&'static str; 3] {
        match self {
            Self::List => ["list", "listPk", "listSk"],
            Self::Group => ["group", "groupPk", "groupSk"],
            Self::Label => ["label", "labelPk", "labelSk"],
        }
    }
}

/// A set of records in one index. It is spread over `shards` partition keys, which are merged when it is read.
pub(crate) struct IndexPartition {
    pub index: Index,
    pub name: String,
    pub shards: u32,
}

impl IndexPartition {
    /// `position` orders the partition, and must be unique in it.
    pub fn row(&self, key: &Key, position: String) -> IndexRow {
        IndexRow {
            index: self.index,
            partition: format!("{}#{}", self.name, key.shard(self.shards)),
            position,
        }
    }
}

/// A record's place in an index.
pub struct IndexRow {
    index: Index,
    partition: String,
    position: String,
}

impl IndexRow {
    pub(crate) fn attribute_names(&self) -> [&'static str; 2] {
        let [_, partition, position] = self.index.names();
        [partition, position]
    }

    pub(crate) fn write(self, item: &mut Item) {
        let [partition, position] = self.attribute_names();
        item.extend([
            (partition.to_owned(), string(self.partition)),
            (position.to_owned(), string(self.position)),
        ]);
    }
}

/// What a list is read from.
pub struct ListQuery {
    pub(crate) partitions: Vec<IndexPartition>,
    /// Inclusive bounds on the position.
    pub(crate) from: Option<String>,
    pub(crate) to: Option<String>,
    pub(crate) descending: bool,
}

impl ListQuery {
    pub(crate) fn of(partition: IndexPartition) -> Self {
        Self { partitions: vec![partition], from: None, to: None, descending: false }
    }

    pub fn in_order(self, order: SortOrder) -> Self {
        Self { descending: order == SortOrder::Descending, ..self }
    }

    /// Inclusive bounds on the position. These two characters sort before and after any position.
    pub(crate) fn bounds(&self) -> (String, String) {
        (
            self.from.clone().unwrap_or_else(|| " ".to_owned()),
            self.to.clone().unwrap_or_else(|| "~".to_owned()),
        )
    }

    /// The index and the partition key of each of its shards.
    pub(crate) fn shards(&self) -> impl Iterator<Item = (Index, String)> {
        self.partitions.iter().flat_map(|partition| {
            (0..partition.shards).map(|shard| (partition.index, format!("{}#{shard}", partition.name)))
        })
    }
}

pub struct ScanPage<T> {
    pub items: Vec<T>,
    /// The position to go on after, unless the list has ended.
    pub next: Option<String>,
}

/// One shard, read a few rows at a time.
struct Shard {
    index: Index,
    partition: String,
    rows: VecDeque<(String, Key)>,
    rows_per_read: usize,
    start: Option<Item>,
    exhausted: bool,
}

/// The rows of many shards, in order.
struct Merge<'a> {
    store: &'a Store,
    shards: Vec<Shard>,
    bounds: (String, String),
    descending: bool,
    /// The last position given. A record that has just moved to another partition may still show in both.
    last: Option<String>,
}

impl<'a> Merge<'a> {
    fn new(store: &'a Store, query: &ListQuery, after: Option<String>, limit: usize) -> Self {
        let (mut from, mut to) = query.bounds();
        match after.clone() {
            Some(after) if query.descending => to = to.min(after),
            Some(after) => from = from.max(after),
            None => {}
        }
        let rows_per_read = if query.shards().count() > 1 { limit / 4 + 4 } else { limit + 2 };
        let shard = |(index, partition)| Shard {
            index,
            partition,
            rows: VecDeque::new(),
            rows_per_read,
            start: None,
            exhausted: from > to,
        };
        let shards = query.shards().map(shard).collect();
        Self { store, shards, bounds: (from, to), descending: query.descending, last: after }
    }

    /// Reads until every shard has a row buffered or has ended, and returns the shard whose row comes next.
    async fn peek(&mut self) -> Result<Option<&mut Shard>, StoreError> {
        loop {
            for shard in &mut self.shards {
                shard.rows.pop_front_if(|(position, _)| Some(&*position) == self.last.as_ref());
            }
            let store = self.store;
            let bounds = &self.bounds;
            let descending = self.descending;
            let empty = self.shards.iter_mut().filter(|shard| shard.rows.is_empty() && !shard.exhausted);
            let reads: Vec<_> = empty.map(|shard| store.read_shard(shard, bounds, descending)).collect();
            if try_join_all(reads).await?.is_empty() {
                break;
            }
        }
        let with_rows = self.shards.iter_mut().filter(|shard| !shard.rows.is_empty());
        let by_head = |a: &&mut Shard, b: &&mut Shard| a.rows.front().cmp(&b.rows.front());
        Ok(if self.descending { with_rows.max_by(by_head) } else { with_rows.min_by(by_head) })
    }

    async fn take(&mut self, count: usize) -> Result<Vec<(String, Key)>, StoreError> {
        let mut rows = Vec::new();
        while rows.len() < count {
            let Some(row) = self.peek().await?.and_then(|shard| shard.rows.pop_front()) else { break };
            self.last = Some(row.0.clone());
            rows.push(row);
        }
        Ok(rows)
    }
}

impl Store {
    pub(crate) fn list_query(
        &self,
        index: Index,
        shard: &str,
        bounds: &(String, String),
    ) -> QueryFluentBuilder {
        let [index, partition, position] = index.names();
        self.client
            .query()
            .table_name(&*self.table)
            .index_name(index)
            .key_condition_expression(format!(
                "{partition} = :partition AND {position} BETWEEN :from AND :to"
            ))
            .expression_attribute_values(":partition", string(shard))
            .expression_attribute_values(":from", string(&bounds.0))
            .expression_attribute_values(":to", string(&bounds.1))
    }

    async fn read_shard(
        &self,
        shard: &mut Shard,
        bounds: &(String, String),
        descending: bool,
    ) -> Result<(), StoreError> {
        let request = self
            .list_query(shard.index, &shard.partition, bounds)
            .scan_index_forward(!descending)
            .set_exclusive_start_key(shard.start.take())
            .limit(i32::try_from(shard.rows_per_read).unwrap_or(i32::MAX));
        let output = self.send(|| request.send()).await?;
        shard.rows_per_read = (shard.rows_per_read * 2).min(MAX_ROWS_PER_READ);
        let [.., position] = shard.index.names();
        let row = |item: &Item| Some((text_of(item, position)?.to_owned(), Key::from_item(item)?));
        shard.rows.extend(output.items().iter().filter_map(row));
        shard.exhausted = output.last_evaluated_key.is_none();
        shard.start = output.last_evaluated_key;
        Ok(())
    }

    /// The keys of up to `limit` rows after the position `after`, whatever has become of their records.
    pub async fn page_of_keys(
        &self,
        query: &ListQuery,
        after: Option<String>,
        limit: usize,
    ) -> Result<ScanPage<Key>, StoreError> {
        let mut merge = Merge::new(self, query, after, limit);
        let items: Vec<_> = merge.take(limit).await?.into_iter().map(|(_, key)| key).collect();
        Ok(ScanPage { next: merge.last.filter(|_| items.len() == limit), items })
    }

    /// Up to `limit` items after the position `after`. `select` turns a record into an item, or drops it.
    ///
    /// A record is left out if it cannot be read, or if `select` needs another record that cannot be read.
    pub async fn page<T: Record, U, F: Future<Output = Result<Option<U>, StoreError>>>(
        &self,
        query: &ListQuery,
        after: Option<String>,
        limit: usize,
        now: Instant,
        select: impl Fn(Stored<T>) -> F,
    ) -> Result<ScanPage<U>, StoreError> {
        self.page_with_extras(query, after, limit, now, select, |_| false).await
    }

    /// Like [`Store::page`], but the items for which `is_extra` holds do not count towards `limit`.
    pub async fn page_with_extras<T: Record, U, F: Future<Output = Result<Option<U>, StoreError>>>(
        &self,
        query: &ListQuery,
        after: Option<String>,
        limit: usize,
        now: Instant,
        select: impl Fn(Stored<T>) -> F,
        is_extra: impl Fn(&U) -> bool,
    ) -> Result<ScanPage<U>, StoreError> {
        let mut merge = Merge::new(self, query, after, limit);
        let mut items = Vec::new();
        let mut room = limit;
        let mut last_position = None;
        let mut examined = 0;
        while room > 0 && examined < MAX_EXAMINED {
            // Once a filter has dropped some rows it will probably drop more, so ever more are then read at once.
            let count = if examined == 0 { limit } else { examined.clamp(100, 300) };
            let rows = merge.take(count.min(MAX_EXAMINED - examined)).await?;
            if rows.is_empty() {
                break;
            }
            examined += rows.len();
            let keys: Vec<_> = rows.iter().map(|(_, key)| key.clone()).collect();
            let mut records = self.get_each::<T>(keys).await?;
            let mut positions = Vec::new();
            let mut selections = Vec::new();
            for (position, key) in rows {
                let Some(record) = skip_unreadable(records.remove(&key).transpose())?.flatten() else {
                    continue;
                };
                if record.is_retained(now) && record.index_rows().iter().any(|row| row.position == position) {
                    positions.push(position);
                    selections.push(select(record).map(skip_unreadable));
                }
            }
            let selected = positions.into_iter().zip(try_join_all(selections).await?);
            for (position, item) in selected.filter_map(|(position, item)| Some((position, item??))) {
                if room == 0 {
                    return Ok(ScanPage { items, next: last_position });
                }
                room -= usize::from(!is_extra(&item));
                last_position = Some(position);
                items.push(item);
            }
        }
        let has_more = merge.peek().await?.is_some();
        Ok(ScanPage { items, next: merge.last.filter(|_| has_more) })
    }
}
