//! Lists: merging the shards of a keys-only index into pages of records.

use std::collections::VecDeque;

use futures::future::try_join_all;
use ringback_core::time::Instant;

use crate::item::{Item, string, text_of};
use crate::{Key, Record, Store, StoreError, Stored};

/// A page stops short after looking at this many rows, however few of them passed its filters.
const MOST_EXAMINED: usize = 1000;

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

/// A set of records in one index, spread over `shards` partitions.
pub(crate) struct Shelf {
    pub index: Index,
    pub name: String,
    pub shards: u32,
}

impl Shelf {
    /// `position` orders the shelf, and must be unique on it.
    pub fn row(&self, key: &Key, position: String) -> Row {
        Row { index: self.index, partition: format!("{}#{}", self.name, key.shard(self.shards)), position }
    }
}

/// A record's place on a shelf.
pub struct Row {
    index: Index,
    partition: String,
    position: String,
}

impl Row {
    pub(crate) fn write(self, item: &mut Item) {
        let [_, partition, position] = self.index.names();
        item.extend([
            (partition.to_owned(), string(self.partition)),
            (position.to_owned(), string(self.position)),
        ]);
    }
}

/// What a list is read from.
pub struct Listing {
    pub(crate) shelves: Vec<Shelf>,
    /// Inclusive bounds on the position.
    pub(crate) from: Option<String>,
    pub(crate) to: Option<String>,
    pub(crate) descending: bool,
}

impl Listing {
    pub(crate) fn of(shelf: Shelf) -> Self {
        Self { shelves: vec![shelf], from: None, to: None, descending: false }
    }
}

pub struct Page<T> {
    pub items: Vec<T>,
    /// The position to go on after, unless the list has ended.
    pub next: Option<String>,
}

/// One partition, read a little at a time.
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
    /// The last position given. A record that has just changed shelf may show on both.
    last: Option<String>,
}

impl<'a> Merge<'a> {
    fn new(store: &'a Store, listing: &Listing, after: Option<String>, limit: usize) -> Self {
        let mut from = listing.from.clone().unwrap_or_else(|| " ".to_owned());
        let mut to = listing.to.clone().unwrap_or_else(|| "~".to_owned());
        match after.clone() {
            Some(after) if listing.descending => to = to.min(after),
            Some(after) => from = from.max(after),
            None => {}
        }
        let shards =
            listing.shelves.iter().flat_map(|shelf| (0..shelf.shards).map(move |shard| (shelf, shard)));
        let shards: Vec<_> = shards
            .map(|(shelf, shard)| Shard {
                index: shelf.index,
                partition: format!("{}#{shard}", shelf.name),
                rows: VecDeque::new(),
                start: None,
                exhausted: from > to,
            })
            .collect();
        let rows_per_read = if shards.len() > 1 { limit / 4 + 4 } else { limit + 2 };
        Self { store, shards, bounds: (from, to), descending: listing.descending, rows_per_read, last: after }
    }

    /// Reads on until every shard has a row in hand or has ended, and gives the shard that comes next.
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
        let stocked = self.shards.iter_mut().filter(|shard| !shard.rows.is_empty());
        let by_head = |a: &&mut Shard, b: &&mut Shard| a.rows.front().cmp(&b.rows.front());
        Ok(if self.descending { stocked.max_by(by_head) } else { stocked.min_by(by_head) })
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

    /// Up to `limit` items after the position `after`. `select` turns a live record into an item, or drops it.
    pub async fn page<T: Record, U, F: Future<Output = Result<Option<U>, StoreError>>>(
        &self,
        listing: &Listing,
        after: Option<String>,
        limit: usize,
        now: Instant,
        select: impl Fn(Stored<T>) -> F,
    ) -> Result<Page<U>, StoreError> {
        let mut merge = Merge::new(self, listing, after, limit);
        let mut items = Vec::new();
        let mut examined = 0;
        while items.len() < limit && examined < MOST_EXAMINED {
            // Once a filter has dropped some, rows are read by the hundred rather than as few as are missing.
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
                let Some(record) = records.remove(&key).transpose()? else { continue };
                if record.is_live(now) && record.rows().iter().any(|row| row.position == position) {
                    positions.push(position);
                    selections.push(select(record));
                }
            }
            let selected = positions.into_iter().zip(try_join_all(selections).await?);
            items.extend(selected.filter_map(|(position, item)| Some((position, item?))));
        }
        let next = if items.len() > limit {
            items.truncate(limit);
            items.last().map(|(position, _)| position.clone())
        } else if merge.peek().await?.is_some() {
            merge.last
        } else {
            None
        };
        Ok(Page { items: items.into_iter().map(|(_, item)| item).collect(), next })
    }
}
