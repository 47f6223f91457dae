//! A delivery and whatever owns it: all that differs between a job and an event's trip to an endpoint.

use futures::future::try_join;
use ringback_core::account::Account;
use ringback_core::call::{Call, Reply, Signing};
use ringback_core::delivery::{Delivery, Policy, Verdict};
use ringback_core::destination::{Destination, Limit};
use ringback_core::event::{Dispatch, Event};
use ringback_core::id::AccountId;
use ringback_core::job::Job;
use ringback_core::payload::Text;
use ringback_core::time::Instant;
use ringback_core::vault::Vault;
use ringback_core::wake::Target;
use ringback_engine::{Engine, Error};
use ringback_store::{Key, Record, Stored};

#[derive(Clone)]
pub enum Task {
    Job(Box<Stored<Job>>),
    Dispatch(Box<Stored<Dispatch>>),
}

impl Task {
    /// The deliveries among `targets` that exist.
    pub async fn load(
        engine: &Engine,
        account: &AccountId,
        targets: Vec<Target>,
    ) -> Result<Vec<(Key, Result<Self, Error>)>, Error> {
        let keys = |wanted: fn(&Target) -> bool| -> Vec<_> {
            targets.iter().filter(|target| wanted(target)).map(|target| Key::of(account, target)).collect()
        };
        let (jobs, dispatches) = try_join(
            engine.store.get_each(keys(|target| matches!(target, Target::Job(_)))),
            engine.store.get_each(keys(|target| matches!(target, Target::Dispatch(..)))),
        )
        .await?;
        let jobs = jobs.into_iter().map(|(key, job)| (key, job.map(Box::new).map(Self::Job)));
        let dispatches =
            dispatches.into_iter().map(|(key, dispatch)| (key, dispatch.map(Box::new).map(Self::Dispatch)));
        Ok(jobs.chain(dispatches).map(|(key, task)| (key, task.map_err(Error::from))).collect())
    }

    pub async fn reload(&self, engine: &Engine) -> Result<Option<Self>, Error> {
        Ok(match self {
            Self::Job(_) => engine.store.get(&self.key()).await?.map(Box::new).map(Self::Job),
            Self::Dispatch(_) => engine.store.get(&self.key()).await?.map(Box::new).map(Self::Dispatch),
        })
    }

    pub fn key(&self) -> Key {
        match self {
            Self::Job(job) => job.key(),
            Self::Dispatch(dispatch) => dispatch.key(),
        }
    }

    pub fn delivery(&self) -> &Delivery {
        match self {
            Self::Job(job) => &job.delivery,
            Self::Dispatch(dispatch) => &dispatch.delivery,
        }
    }

    pub fn policy(&self, account: &Account) -> Policy {
        match self {
            Self::Job(job) => job.policy(),
            Self::Dispatch(dispatch) => dispatch.policy(account),
        }
    }

    pub fn verdict(&self, account: &Account, now: Instant) -> Verdict {
        match self {
            Self::Job(job) if job.is_parked() => Verdict::Leave,
            _ => self.delivery().verdict(now, &self.policy(account)),
        }
    }

    pub fn is_paused(&self) -> bool {
        matches!(self, Self::Job(job) if job.standing == ringback_core::job::Standing::Paused)
    }

    pub fn limit<'a>(&self, account: &'a Account) -> Option<(&'a Destination, &'a Limit)> {
        match self {
            Self::Job(job) => account.limit_for(&job.request.url),
            Self::Dispatch(dispatch) => account.limit_for(&dispatch.live_endpoint(account)?.url),
        }
    }

    /// Stores a new state of the delivery, with all that follows from it.
    pub async fn write(
        &self,
        engine: &Engine,
        delivery: Delivery,
        reply: Option<&Reply>,
    ) -> Result<Self, Error> {
        let mut writes = engine.writes();
        let claimed = delivery.is_firing();
        let written = match self {
            Self::Job(old) => Self::Job(Box::new(
                engine.stage_job(&mut writes, old, Job { delivery, ..old.value.clone() }, reply).await?,
            )),
            Self::Dispatch(old) => {
                let mut dispatch = old.value.clone();
                dispatch.delivery = delivery;
                Self::Dispatch(Box::new(writes.replace(old, dispatch)?))
            }
        };
        if claimed {
            writes.forget_wakes();
        }
        engine.commit(writes).await.map(|()| written)
    }

    /// The call to make, or `None` if there is no longer one to make.
    pub async fn call(
        &self,
        engine: &Engine,
        vault: &Vault,
        account: &Account,
    ) -> Result<Option<Call>, Error> {
        let names = &engine.settings.headers;
        match self {
            Self::Job(job) => {
                let mut text = job.request.text().filter(|_| job.request.method.sends_body()).cloned();
                engine.store.fetch_text(&job.key(), text.as_mut()).await?;
                let secrets = account
                    .secrets
                    .as_ref()
                    .map(|secrets| secrets.open(&account.id, engine.now(), vault))
                    .transpose()?;
                let signing = Signing {
                    secrets: &secrets.unwrap_or_default(),
                    prefix: &names.job_prefix,
                    at: engine.clock.real(),
                };
                let text = if let Some(Text::Here(text)) = text { Some(text) } else { None };
                Ok(Some(job.call(text, job.request.open_headers(&account.id, vault)?, &signing)))
            }
            Self::Dispatch(dispatch) => {
                // The endpoint is read again now that the delivery is claimed, so that one which was disabled
                // while this was still waiting is never called.
                let key = Key::event(&account.id, dispatch.event);
                let (event, account) =
                    try_join(engine.live::<Event>(&key), engine.account(&account.id)).await?;
                let (Some(event), Some(endpoint)) = (event, dispatch.live_endpoint(&account)) else {
                    return Ok(None);
                };
                let event = engine.store.whole(event.value).await?;
                let secrets = endpoint.secrets.open(&account.id, engine.now(), vault)?;
                let signing =
                    Signing { secrets: &secrets, prefix: &names.event_prefix, at: engine.clock.real() };
                Ok(Some(dispatch.call(
                    endpoint,
                    event.envelope(event.data.here().unwrap_or_default()),
                    &signing,
                )))
            }
        }
    }
}
