//! What can go wrong, sorted by what the caller should do about it.

use aws_sdk_dynamodb::error::{DisplayErrorContext, ProvideErrorMetadata, SdkError};
use aws_sdk_dynamodb::operation::transact_write_items::TransactWriteItemsError;

#[derive(Clone, Debug, thiserror::Error)]
pub enum StoreError {
    /// Something changed since it was read: read it and decide again.
    #[error("the item was changed by someone else")]
    Conflict,
    /// The database is busy or unreachable. A write may have been applied all the same.
    #[error("storage is unavailable: {0}")]
    Unavailable(String),
    /// The store of objects is busy or unreachable. Nothing was written to the table.
    #[error("the payload store is unavailable: {0}")]
    ObjectsUnavailable(String),
    /// An item or its payload is damaged, or is in a format that only a later release handles.
    #[error("an item is unreadable: {0}")]
    Unreadable(String),
    /// Trying again will not help, as when DynamoDB refuses the request as invalid.
    #[error("storage holds or was asked for something unusable: {0}")]
    Unusable(String),
}

/// Logs an item that cannot be read and returns `None` for it, so that it does not fail its whole list or batch.
pub fn skip_unreadable<T>(result: Result<T, StoreError>) -> Result<Option<T>, StoreError> {
    match result {
        Err(error @ StoreError::Unreadable(_)) => {
            tracing::error!(%error, "an unreadable item was left out");
            Ok(None)
        }
        result => result.map(Some),
    }
}

impl<E: ProvideErrorMetadata + std::error::Error + 'static, R: std::fmt::Debug> From<SdkError<E, R>>
    for StoreError
{
    fn from(error: SdkError<E, R>) -> Self {
        // The full context of a service's error holds its raw response, which may quote an item.
        let describe = |code: &str| format!("{code}: {}", error.message().unwrap_or_default());
        match error.code() {
            Some("ConditionalCheckFailedException" | "TransactionConflictException") => Self::Conflict,
            Some(code @ "ValidationException") => Self::Unusable(describe(code)),
            Some(code) => Self::Unavailable(describe(code)),
            None if error.raw_response().is_some() => Self::Unavailable(error.to_string()),
            None => Self::Unavailable(DisplayErrorContext(&error).to_string()),
        }
    }
}

/// A cancelled transaction gives a reason for each of its items.
fn was_cancelled_for(error: &SdkError<TransactWriteItemsError>, codes: &[&str]) -> bool {
    let Some(TransactWriteItemsError::TransactionCanceledException(cancelled)) = error.as_service_error()
    else {
        return false;
    };
    cancelled
        .cancellation_reasons()
        .iter()
        .filter_map(|reason| reason.code())
        .any(|code| codes.contains(&code))
}

pub(crate) fn was_throttled(error: &SdkError<TransactWriteItemsError>) -> bool {
    was_cancelled_for(error, &["ThrottlingError", "ProvisionedThroughputExceeded"])
}

impl StoreError {
    pub(crate) fn of_transaction(error: SdkError<TransactWriteItemsError>) -> Self {
        if was_cancelled_for(&error, &["ConditionalCheckFailed", "TransactionConflict"]) {
            Self::Conflict
        } else if was_cancelled_for(&error, &["ValidationError"]) {
            Self::Unusable(error.message().unwrap_or_default().to_owned())
        } else {
            error.into()
        }
    }
}

impl From<aws_sdk_dynamodb::error::BuildError> for StoreError {
    fn from(error: aws_sdk_dynamodb::error::BuildError) -> Self {
        Self::Unusable(error.to_string())
    }
}
