//! Erasing one job or event. A tombstone stays for as long as an idempotency key could still name the record, so that a
//! repeated request does not create it again.

use ringback_store::{IdempotencyRecord, Key, Record, Stored};

use crate::{Engine, Error, WrongState};

impl Engine {
    /// Removes the record that `find` returns, with its payload.
    pub(crate) async fn erase_record<T: Record, F: Future<Output = Result<Stored<T>, Error>>>(
        &self,
        find: impl Fn() -> F,
    ) -> Result<(), Error> {
        let erase = || async {
            let record = find().await?;
            let mut writes = self.new_writes();
            let object = writes.erase(&record, self.now() + IdempotencyRecord::LIFETIME)?;
            self.commit(writes).await.map(|()| object)
        };
        let object = self.retry_on_conflict(erase).await?;
        if let Err(error) = self.store.delete_objects(object.as_slice()).await {
            let object = object.map(|name| name.0);
            tracing::warn!(object, %error, "an erased payload was not deleted; the poller will delete it");
        }
        Ok(())
    }

    /// Fails if the record at `key`, which a repeated request names, has been erased.
    pub(crate) async fn check_not_erased(&self, key: &Key) -> Result<(), Error> {
        if self.store.is_erased(key).await? { Err(Error::WrongState(WrongState::Erased)) } else { Ok(()) }
    }
}
