//! All that follows from a job's end, gathered into the transaction that ends it.

use ringback_core::call::Reply;
use ringback_core::event::about_job;
use ringback_core::job::{Job, JobStatus, Standing};
use ringback_core::series::{Progress, Series};
use ringback_core::timer::Timer;
use ringback_store::{Key, Record, Stored, Writes};

use crate::{Engine, Error, publish};

impl Engine {
    /// Adds a job's change to `writes`. If the change ends it, also adds its events and, unless it has been
    /// withdrawn from them, what becomes of its series and timer. `reply` is the answer that ended it.
    pub async fn stage_job(
        &self,
        writes: &mut Writes,
        old: &Stored<Job>,
        job: Job,
        reply: Option<&Reply>,
    ) -> Result<Stored<Job>, Error> {
        let job = writes.replace(old, job)?;
        if old.delivery.ended().is_some() || job.delivery.ended().is_none() {
            return Ok(job);
        }
        let drafts = about_job(&job, reply);
        if !drafts.is_empty() {
            let account = self.account(&job.account).await?;
            let mut ids = self.ids();
            for draft in drafts {
                publish(
                    writes,
                    &account,
                    draft.publish(ids.take(), account.id.clone(), self.clock.now()),
                    ids.at,
                )?;
            }
        }
        if job.standing != Standing::Withdrawn {
            let successor = self.stage_series(writes, &job).await?;
            self.stage_timer(writes, &job, successor.as_ref()).await?;
        }
        Ok(job)
    }

    /// Gives the successor, if the series has one.
    async fn stage_series(&self, writes: &mut Writes, ended: &Job) -> Result<Option<Job>, Error> {
        let Some(occurrence) = &ended.occurrence else { return Ok(None) };
        let Some(old) = self.store.get::<Series>(&Key::series(&ended.account, occurrence.series)).await?
        else {
            return Ok(None);
        };
        let mut series = old.value.clone();
        let mut ids = self.ids();
        let mut successor = None;
        if ended.status() == JobStatus::Cancelled {
            series.progress = Progress::Ended { at: ids.at };
        } else if let Some(mut job) = series.advance(ended, ids.take(), ids.at) {
            self.store.fetch_text(&old.key(), job.request.text_mut()).await?;
            successor = Some(writes.create(job)?.value);
        }
        writes.replace(&old, series)?;
        Ok(successor)
    }

    /// Points a job's timer at its successor, or closes it.
    pub async fn stage_timer(
        &self,
        writes: &mut Writes,
        job: &Job,
        successor: Option<&Job>,
    ) -> Result<(), Error> {
        let Some(key) = &job.timer else { return Ok(()) };
        let Some(old) = self.store.get::<Timer>(&Key::timer(&job.account, key)).await? else { return Ok(()) };
        let mut timer = old.value.clone();
        match successor {
            Some(successor) => timer.job = successor.id,
            None => timer.close(job, self.now()),
        }
        writes.replace(&old, timer)?;
        Ok(())
    }
}
