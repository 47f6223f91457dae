//! Reading a list one page at a time.

use crate::vault::Sealed;

/// A position in one list of one account. It is encrypted, so a caller can neither read nor forge it.
pub type Cursor = Sealed;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SortOrder {
    #[default]
    Ascending,
    Descending,
}

pub struct PageRequest {
    pub limit: usize,
    pub cursor: Option<Cursor>,
}

pub struct Page<T> {
    /// There may be few or none although more follow.
    pub items: Vec<T>,
    /// `None` once the list has ended.
    pub next: Option<Cursor>,
}

/// What every bulk operation takes.
pub struct BulkRequest {
    pub cursor: Option<Cursor>,
    /// Whether to change nothing, and only count what the operation would do.
    pub dry_run: bool,
}

/// How far one call of a bulk replay or a recovery got.
pub struct ReplayProgress {
    pub replayed: usize,
    /// `None` once all is done.
    pub next: Option<Cursor>,
}
