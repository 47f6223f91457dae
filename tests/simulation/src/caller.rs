//! One account's client of the API.

use std::cell::Cell;
use std::sync::Arc;

use axum::body::{Body, to_bytes};
use ringback_test_support::{merged, noise};
use serde_json::{Value, json};
use tower::ServiceExt;

use crate::history::{Exchange, Op, items, text};
use crate::process::{Function, Process};
use crate::receivers::GOOD;
use crate::service::{OPERATOR_KEY, Service};
use crate::world::{Counted, SECOND, World};

/// Both use the same timer keys, endpoint ids, threshold ids and idempotency keys.
pub const ACCOUNTS: [&str; 2] = ["amber", "birch"];
/// The notice account.
pub const OPERATIONS: &str = "operations";
/// The account that erases jobs and events. The checks of the others expect all to be kept.
pub const ERASER: &str = "eraser";
/// A customer that is erased and made again, and the account whose jobs report to it.
pub const LEAVER: &str = "leaver";
pub const HOST: &str = "host";
/// The endpoint that wants every event, and is never disabled.
pub const MAIN: &str = "main";

pub struct Caller {
    pub service: Arc<Service>,
    pub account: &'static str,
    key: Option<String>,
    numbers: Cell<u32>,
}

/// An account's signing secret after `rotations` rotations.
pub fn secret(account: &str, rotations: u8) -> String {
    format!("{account}-signing-secret-{rotations}")
}

impl Caller {
    /// Makes the account, with a key, a signing secret and the main endpoint.
    pub async fn sign_up(service: &Arc<Service>, account: &'static str) -> Self {
        let mut caller = Self { service: service.clone(), account, key: None, numbers: Cell::new(0) };
        caller.send_until_certain(Op::PutAccount, account, json!({})).await;
        let request =
            json!({"scopes": ["read", "write", "endpoints", "manage"], "allAccounts": account == HOST});
        caller =
            caller.with_key(text(&caller.send_until_certain(Op::CreateKey, "", request).await.reply["key"]));
        caller.send_until_certain(Op::RotateSecret, "", json!({"secret": secret(account, 0)})).await;
        let ordered = json!({"ordered": caller.world().chance(0.15)});
        caller
            .send_until_certain(Op::PutEndpoint, MAIN, merged(caller.endpoint(GOOD, MAIN, "*"), ordered))
            .await;
        caller
    }

    /// A client of the same account that sends another key.
    pub fn with_key(&self, key: &str) -> Self {
        Self {
            service: self.service.clone(),
            account: self.account,
            key: Some(key.to_owned()),
            numbers: self.numbers.clone(),
        }
    }

    pub fn world(&self) -> &World {
        &self.service.world
    }

    fn number(&self) -> u32 {
        self.numbers.replace(self.numbers.get() + 1)
    }

    /// Returns text that is unique to one request and names its account.
    pub fn tag(&self) -> String {
        format!("{}-{}", self.account, self.number())
    }

    /// A tagged payload. Some are compressed into their item, and some are too large for that.
    pub fn payload(&self) -> Value {
        let padding = match self.world().between(0..=19) {
            0 => "x".repeat(4200),
            1..=5 => self.large_text(),
            _ => String::new(),
        };
        json!({"tag": self.tag(), "padding": padding})
    }

    /// Text that is stored as an object.
    pub fn large_text(&self) -> String {
        noise(5200, self.number().into())
    }

    pub fn endpoint(&self, host: &str, id: &str, events: &str) -> Value {
        let url = format!("https://{host}/{}/{id}", self.account);
        json!({"url": url, "events": [events], "secret": secret(self.account, 0)})
    }

    pub async fn send_under(&self, key: Option<&str>, op: Op, target: &str, body: Value) -> Exchange {
        let world = self.world();
        let (method, path) = op.route();
        let needs_operator = ["/deployment/", "/accounts/"].iter().any(|prefix| path.starts_with(prefix));
        let own_key = self.key.as_deref().filter(|_| !needs_operator);
        let headers = [
            ("authorization", Some(format!("Bearer {}", own_key.unwrap_or(OPERATOR_KEY)))),
            ("ringback-account", (op == Op::CreateKey).then(|| self.account.to_owned())),
            ("idempotency-key", key.map(str::to_owned)),
            ("if-none-match", (op == Op::PutTimerIfFree).then(|| "*".to_owned())),
        ];
        let request = http::Request::builder().method(method).uri(path.replace("{}", target));
        let request = (headers.into_iter().filter_map(|(name, value)| Some((name, value?))))
            .fold(request, |request, (name, value)| request.header(name, value))
            .body(if body.is_null() { Body::empty() } else { body.to_string().into() });
        let process = Process::start(world, Function::Api);
        world.log(|| {
            format!(
                "{} (clock {:+} ms) gets {op:?} {target} {:.400}",
                process.name,
                process.skew,
                body.to_string()
            )
        });
        let response = process.run(world, self.service.api.clone().oneshot(request.unwrap())).await;
        let (status, reply) = match response.map(|response| response.unwrap().into_parts()) {
            Some((head, body)) => (Some(head.status.as_u16()), to_bytes(body, usize::MAX).await.unwrap()),
            None => (None, Default::default()),
        };
        world.log(|| format!("{} answers {status:?} {:.400}", process.name, String::from_utf8_lossy(&reply)));
        let exchange = Exchange {
            account: self.account,
            op,
            target: target.to_owned(),
            body,
            idempotency_key: key.map(str::to_owned),
            sent: process.started,
            answered: world.now(),
            status,
            reply: serde_json::from_slice(&reply).unwrap_or_default(),
            troubled: !process.is_untouched(),
        };
        world.count(Counted::Op(op), exchange.succeeded().into());
        world.saw("requests left in doubt", exchange.is_in_doubt().into());
        world.history().exchanges.push(exchange.clone());
        exchange
    }

    /// Sends a request once, and does not retry it.
    pub async fn send(&self, op: Op, target: &str, body: Value) -> Exchange {
        self.send_under(None, op, target, body).await
    }

    pub async fn ask(&self, op: Op, target: &str) -> Exchange {
        self.send(op, target, Value::Null).await
    }

    /// Retries a request, under an `Idempotency-Key` if it has one, until its response is certain.
    pub async fn insist_under(&self, key: Option<&str>, op: Op, target: &str, body: Value) -> Exchange {
        for _ in 0..100 {
            let exchange = self.send_under(key, op, target, body.clone()).await;
            if !exchange.is_in_doubt() {
                return exchange;
            }
            self.world().sleep_within(SECOND..=10 * SECOND).await;
        }
        panic!("{op:?} {target} is never answered");
    }

    /// Retries a request until the response says for certain whether it took effect.
    pub async fn send_until_certain(&self, op: Op, target: &str, body: Value) -> Exchange {
        self.insist_under(None, op, target, body).await
    }

    /// Sends a request that creates something: once with no `Idempotency-Key`, or under one until it is
    /// answered, and then sometimes from two clients at once.
    pub async fn create(&self, op: Op, target: &str, body: Value) -> Exchange {
        let key = format!("key-{}", self.number());
        let keyed = || self.insist_under(Some(&key), op, target, body.clone());
        match self.world().between(0..=5) {
            0..=2 => self.send(op, target, body.clone()).await,
            3..=4 => keyed().await,
            _ => futures::future::join(keyed(), keyed()).await.0,
        }
    }

    /// Every page of a list.
    pub async fn list(&self, op: Op, query: &str) -> Vec<Value> {
        let mut found = Vec::new();
        let mut target = query.to_owned();
        loop {
            let page = self.send_until_certain(op, &target, Value::Null).await.reply;
            found.extend_from_slice(items(&page["items"]));
            let Some(cursor) = page["nextCursor"].as_str() else { return found };
            target = format!("{query}&cursor={cursor}");
        }
    }
}
