//! Reading a limiter's line, whose entries are items beside the limiter's own.

use ringback_core::delivery::{LineEntry, Place, SweepCursor};
use ringback_core::id::AccountId;
use serde_json::json;

use crate::{Key, Store, StoreError, Stored};

pub struct LinePage {
    pub entries: Vec<Stored<LineEntry>>,
    pub next: Option<SweepCursor>,
}

impl Store {
    /// Up to `count` entries whose numbers follow each other without a gap, starting at `front`.
    ///
    /// A consistent query can show one item of a transaction before it shows another. So what lies beyond a gap is left
    /// out, and is read again later.
    pub async fn front_of_line(
        &self,
        account: &AccountId,
        front: &Place,
        count: usize,
    ) -> Result<Vec<Stored<LineEntry>>, StoreError> {
        let entries = self.line_entries(account, front, count).await?.into_iter().zip(front.number..);
        Ok(entries.map_while(|(entry, number)| (entry.place.number == number).then_some(entry)).collect())
    }

    /// Up to `count` entries from `cursor` on, or else from `front` on.
    pub async fn line_page(
        &self,
        account: &AccountId,
        front: &Place,
        cursor: Option<&SweepCursor>,
        count: usize,
    ) -> Result<LinePage, StoreError> {
        let number = cursor.and_then(|cursor| cursor.0.as_u64()).unwrap_or(front.number);
        let entries = self.line_entries(account, &Place { number, ..front.clone() }, count).await?;
        let last = entries.last().filter(|_| entries.len() >= count);
        Ok(LinePage { next: last.map(|last| SweepCursor(json!(last.place.number + 1))), entries })
    }

    async fn line_entries(
        &self,
        account: &AccountId,
        from: &Place,
        count: usize,
    ) -> Result<Vec<Stored<LineEntry>>, StoreError> {
        let last = Key::line_entry(account, &Place { number: u64::MAX, ..from.clone() });
        let items = self.items_from(&Key::line_entry(account, from), &last.sk, count).await?;
        items.into_iter().map(Stored::decode).collect()
    }
}
