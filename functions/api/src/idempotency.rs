//! `Idempotency-Key`. The first request stores the ids it is going to use, and every request with that key
//! then creates whichever of them does not exist yet. So repeats, races and half-done work all end the same.

use axum::extract::{FromRequest, Request};
use ringback_core::form::{self, Form};
use ringback_core::id::{Ids, digest};
use ringback_core::wake::Wake;
use ringback_engine::Contended;
use ringback_store::{Key, Record, Reservation, Writes};
use serde::Serialize;
use serde::de::DeserializeOwned;
use utoipa::IntoParams;

use crate::access::Caller;
use crate::extract::{bytes, header};
use crate::{App, Code, Problem};

const HEADER: &str = "Idempotency-Key";

/// A body, and the key that it was sent under.
pub struct Keyed<F>(pub F, pub Once);

#[derive(IntoParams)]
#[into_params(parameter_in = Header)]
pub struct Once {
    /// For 24 hours, the same key and body answer with what the first call created, and create nothing more.
    #[param(rename = "Idempotency-Key", value_type = Option<String>, nullable = false, pattern = "^[!-~]{1,255}$")]
    key_and_body: Option<(String, String)>,
}

impl<S: Sync, F: Form> FromRequest<S> for Keyed<F> {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> Result<Self, Problem> {
        let key = header(request.headers(), HEADER)?.map(str::to_owned);
        if key
            .as_ref()
            .is_some_and(|key| !(1..=255).contains(&key.len()) || !key.chars().all(|c| c.is_ascii_graphic()))
        {
            return Err(Problem::field(HEADER, "must be 1 to 255 visible ASCII characters, with no spaces"));
        }
        let body = bytes(request).await?;
        Ok(Self(form::from_body(&body)?, Once { key_and_body: key.map(|key| (key, digest::<16>(&body))) }))
    }
}

/// What a request is to create: the same for every request under one key.
pub struct Ticket<P> {
    pub ids: Ids,
    pub plan: P,
    /// Whether another request made this ticket.
    pub repeated: bool,
}

impl Once {
    /// `prepare` makes every check that can refuse the request, and runs only for the first under its key.
    /// `subject` is the route's path parameter, if it has one.
    pub async fn ticket<P: Serialize + DeserializeOwned, F: Future<Output = Result<P, Problem>>>(
        &self,
        app: &App,
        caller: &Caller,
        subject: &str,
        prepare: impl Fn(Ids) -> F,
    ) -> Result<Ticket<P>, Problem> {
        let engine = &app.engine;
        let fresh = || async {
            let ids = engine.ids();
            Ok::<_, Problem>(Ticket { ids, plan: prepare(ids).await?, repeated: false })
        };
        let Some((key, body)) = &self.key_and_body else { return engine.retry(fresh).await };
        let account = &caller.account;
        let scope = digest::<16>(format!("{} {subject} {key}", caller.route));
        let vault = engine.vault().await?;
        let context = format!("{account} request");
        let unusable =
            |_| Problem::new(Code::Internal, "What this Idempotency-Key stands for could not be used.");
        let reserve = || async {
            let old = engine.store.get::<Reservation>(&Key::reservation(account, &scope)).await?;
            if let Some(first) = old.as_ref().filter(|old| old.is_live(engine.now())) {
                if vault.open::<String>(&context, &first.body)? != *body {
                    let detail = format!(
                        "This {HEADER} was sent with another body in the last 24 hours. Use a new key for a new request."
                    );
                    return Err(Problem::new(Code::IdempotencyKeyReused, detail));
                }
                return Ok(Ticket {
                    ids: first.ids,
                    plan: P::deserialize(&first.plan).map_err(unusable)?,
                    repeated: true,
                });
            }
            let ticket = fresh().await?;
            let body = vault.seal(&context, body, &*engine.entropy);
            let plan = serde_json::to_value(&ticket.plan).map_err(unusable)?;
            engine
                .save(
                    old.as_ref(),
                    Reservation {
                        account: account.clone(),
                        scope: scope.clone(),
                        body,
                        ids: ticket.ids,
                        plan,
                    },
                )
                .await?;
            Ok(ticket)
        };
        engine.retry(reserve).await
    }
}

impl App {
    /// Commits what `stage` gives, unless the record that it creates at `key` exists already. Gives that record,
    /// and the wake-ups to send.
    pub(crate) async fn create_once<T: Record, F: Future<Output = Result<(Writes, T), Problem>>>(
        &self,
        key: &Key,
        repeated: bool,
        stage: impl Fn() -> F,
    ) -> Result<(T, Vec<Wake>), Problem> {
        let store = &self.engine.store;
        let create = || async {
            let (writes, record) = stage().await?;
            Ok::<_, Problem>((record, store.commit(writes).await?))
        };
        if !repeated {
            match create().await {
                Err(problem) if problem.is_conflict() => {}
                outcome => return outcome,
            }
        }
        let find_or_create = || async {
            match store.get::<T>(key).await? {
                Some(existing) => Ok((existing.value, Vec::new())),
                None => create().await,
            }
        };
        self.engine.retry(find_or_create).await
    }
}
