//! Erasing a finished job.

use ringback_core::id::{AccountId, JobId};
use ringback_store::IdempotencyRecord;

use crate::{Engine, Error, JobAction, WrongState};

impl Engine {
    /// Removes the job, with its payload and its attempts. A tombstone stays for as long as an idempotency key could
    /// still name the job, so that a repeated request does not create it again.
    pub async fn erase_job(&self, account: &AccountId, id: JobId) -> Result<(), Error> {
        let erase = || async {
            let job = self.find_job(account, id).await?;
            if job.delivery.ended().is_none() {
                return Err(Error::WrongState(WrongState::JobNotFinished {
                    status: job.status(),
                    action: JobAction::Erase,
                }));
            }
            let mut writes = self.new_writes();
            let object = writes.erase(&job, self.now() + IdempotencyRecord::LIFETIME)?;
            self.commit(writes).await.map(|()| object)
        };
        let object = self.retry_on_conflict(erase).await?;
        if let Err(error) = self.store.delete_objects(object.as_slice()).await {
            tracing::warn!(%account, jobId = %id, %error, "an erased job's payload was not deleted; the poller will delete it");
        }
        Ok(())
    }
}
