//! Lists, their pages and their cursors.

use ringback_core::paging::{self, BulkRequest, Cursor, PageRequest, ReplayProgress};
use ringback_core::vault::Sealed;
use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use crate::fields::{FromField, FromFields, Integer, NamedSchemas, RawField, Text, ValueError};

type CursorText = Text<1024>;

impl FromField for Cursor {
    const SCHEMA_NAME: Option<&'static str> = Some("Cursor");

    fn read(raw: &RawField<'_>) -> Result<Self, ValueError> {
        CursorText::read(raw).map(|text| Sealed(text.0))
    }

    fn schema(named: &mut NamedSchemas) -> Value {
        CursorText::schema(named)
    }
}

#[derive(FromFields)]
pub struct Paging {
    /// The most items in a page. Default 50.
    limit: Option<Integer<1, 100>>,
    /// The `nextCursor` of the answer before.
    cursor: Option<Cursor>,
}

impl From<Paging> for PageRequest {
    fn from(paging: Paging) -> Self {
        Self { limit: paging.limit.map_or(50, |limit| limit.0 as usize), cursor: paging.cursor }
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Page<T> {
    items: Vec<T>,
    /// Pass it as `cursor` to go on. A page may be short or empty: only null ends the list.
    #[schema(required)]
    next_cursor: Option<String>,
}

impl<T> Page<T> {
    pub fn new<R>(page: paging::Page<R>, view: impl Fn(&R) -> T) -> Self {
        Self { items: page.items.iter().map(view).collect(), next_cursor: page.next.map(|cursor| cursor.0) }
    }
}

/// The fields that every bulk route takes.
#[derive(FromFields)]
pub(crate) struct BulkFields {
    /// The `nextCursor` of the answer before.
    cursor: Option<Cursor>,
    /// Changes nothing, and answers as the real call would.
    dry_run: Option<bool>,
}

impl From<BulkFields> for BulkRequest {
    fn from(fields: BulkFields) -> Self {
        Self { cursor: fields.cursor, dry_run: fields.dry_run.unwrap_or_default() }
    }
}

/// Where a bulk change goes on.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct NextCall {
    /// Pass it as `cursor`, with the same other fields, to go on. Only null means that all is done.
    #[schema(required)]
    next_cursor: Option<String>,
}

impl From<Option<Cursor>> for NextCall {
    fn from(next: Option<Cursor>) -> Self {
        Self { next_cursor: next.map(|cursor| cursor.0) }
    }
}

/// How far a bulk replay or a recovery got.
#[derive(Serialize, ToSchema)]
pub struct Replayed {
    replayed: usize,
    #[serde(flatten)]
    next: NextCall,
}

impl From<ReplayProgress> for Replayed {
    fn from(progress: ReplayProgress) -> Self {
        Self { replayed: progress.replayed, next: progress.next.into() }
    }
}
