//! Lists: merging the shards of a keys-only index into pages of records.

use std::collections::VecDeque;

use futures::FutureExt;
use futures::future::try_join_all;
use ringback_core::time::Instant;

use crate::item::{Item, string, text_of};
use crate::{Key, Record, Store, StoreError, Stored, skip_unreadable};

/// A page stops short after looking at this many rows, however few of them passed its filters.
const MAX_EXAMINED: usize = 1000;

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
    start: Option<Item>,
    exhausted: bool,
}

/// The rows of many shards, in order.
struct Merge<'a> {
    store: &'a Store,
    shards: Vec<Shard>,
    bounds: (String, String),
    descending: bool,
    rows_per_read: usize,
    /// The last position given. A record that has just moved to another partition may still show in both.
    last: Option<String>,
}

impl<'a> Merge<'a> {
    fn new(store: &'a Store, query: &ListQuery, after: Option<String>, limit: usize) -> Self {
        let mut from = query.from.clone().unwrap_or_else(|| " ".to_owned());
        let mut to = query.to.clone().unwrap_or_else(|| "~".to_owned());
        match after.clone() {
            Some(after) if query.descending => to = to.min(after),
            Some(after) => from = from.max(after),
            None => {}
        }
        let shards = query
            .partitions
            .iter()
            .flat_map(|partition| (0..partition.shards).map(move |shard| (partition, shard)));
        let shards: Vec<_> = shards
            .map(|(partition, shard)| Shard {
                index: partition.index,
                partition: format!("{}#{shard}", partition.name),
                rows: VecDeque::new(),
                start: None,
                exhausted: from > to,
            })
            .collect();
        let rows_per_read = if shards.len() > 1 { limit / 4 + 4 } else { limit + 2 };
        Self { store, shards, bounds: (from, to), descending: query.descending, rows_per_read, last: after }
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
            let limit = self.rows_per_read;
            let empty = self.shards.iter_mut().filter(|shard| shard.rows.is_empty() && !shard.exhausted);
            let reads: Vec<_> =
                empty.map(|shard| store.read_shard(shard, bounds, descending, limit)).collect();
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
    async fn read_shard(
        &self,
        shard: &mut Shard,
        bounds: &(String, String),
        descending: bool,
        limit: usize,
    ) -> Result<(), StoreError> {
        let [index, partition, position] = shard.index.names();
        let request = self
            .client
            .query()
            .table_name(&*self.table)
            .index_name(index)
            .key_condition_expression(format!(
                "{partition} = :partition AND {position} BETWEEN :from AND :to"
            ))
            .expression_attribute_values(":partition", string(&shard.partition))
            .expression_attribute_values(":from", string(&bounds.0))
            .expression_attribute_values(":to", string(&bounds.1))
            .scan_index_forward(!descending)
            .set_exclusive_start_key(shard.start.take())
            .limit(i32::try_from(limit).unwrap_or(i32::MAX));
        let output = self.send(|| request.send()).await?;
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
        let mut merge = Merge::new(self, query, after, limit);
        let mut items = Vec::new();
        let mut examined = 0;
        while items.len() < limit && examined < MAX_EXAMINED {
            // Once a filter has dropped some rows it will probably drop more, so they are then read by the hundred.
            let rows = merge.take(if examined == 0 { limit } else { 100 }).await?;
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
            items.extend(selected.filter_map(|(position, item)| Some((position, item??))));
        }
        let next = if items.len() > limit {
            items.truncate(limit);
            items.last().map(|(position, _)| position.clone())
        } else if merge.peek().await?.is_some() {
            merge.last
        } else {
            None
        };
        Ok(ScanPage { items: items.into_iter().map(|(_, item)| item).collect(), next })
    }
}
