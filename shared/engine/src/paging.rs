//! Reading one page of a list, and the cursors that lead to the next.

use ringback_core::id::AccountId;
use ringback_core::paging::{Cursor, Page, PageRequest};
use ringback_store::{ListQuery, Record, StoreError, Stored};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Engine, Error};

/// Pages through one list of one account. Its cursors work for no other list or account.
pub(crate) struct Pager<'a> {
    engine: &'a Engine,
    context: String,
}

impl Engine {
    /// A caller may bring a cursor to a later release, so `list` must never change. By convention it is the route.
    pub(crate) fn pager(&self, account: &AccountId, list: &'static str) -> Pager<'_> {
        Pager { engine: self, context: format!("{account} cursor {list}") }
    }
}

impl Pager<'_> {
    pub async fn open<P: DeserializeOwned>(&self, cursor: Option<&Cursor>) -> Result<Option<P>, Error> {
        let vault = self.engine.vault().await?;
        cursor.map(|cursor| vault.open(&self.context, cursor)).transpose().map_err(|_| Error::InvalidCursor)
    }

    pub async fn seal(&self, position: Option<impl Serialize>) -> Result<Option<Cursor>, Error> {
        let vault = self.engine.vault().await?;
        Ok(position.map(|position| vault.seal(&self.context, &position, &*self.engine.entropy)))
    }

    /// Reads a page from an index. `select` turns a record into an item, or drops it.
    pub async fn read<T: Record, U, F: Future<Output = Result<Option<U>, StoreError>>>(
        &self,
        query: ListQuery,
        request: &PageRequest,
        select: impl Fn(Stored<T>) -> F,
    ) -> Result<Page<U>, Error> {
        let after = self.open(request.cursor.as_ref()).await?;
        let page = self.engine.store.page(&query, after, request.limit, self.engine.now(), select).await?;
        Ok(Page { items: page.items, next: self.seal(page.next).await? })
    }

    /// Takes a page from a list that is already in memory. Each item comes with the position that orders it.
    pub async fn slice<P: Ord + Serialize + DeserializeOwned, U>(
        &self,
        mut all: Vec<(P, U)>,
        request: &PageRequest,
    ) -> Result<Page<U>, Error> {
        let after: Option<P> = self.open(request.cursor.as_ref()).await?;
        all.retain(|(position, _)| after.as_ref().is_none_or(|after| position > after));
        all.sort_by(|a, b| a.0.cmp(&b.0));
        let has_more = all.len() > request.limit;
        let (mut positions, items): (Vec<_>, _) = all.into_iter().take(request.limit).unzip();
        Ok(Page { items, next: self.seal(positions.pop().filter(|_| has_more)).await? })
    }
}
