//! Resolves a host, and keeps only the addresses that the guard allows.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::sync::{Arc, Mutex, PoisonError};

use async_trait::async_trait;
use futures::FutureExt;
use futures::future::{BoxFuture, WeakShared};
use ringback_core::delivery::address::{Blocked, Guard};
use ringback_core::delivery::{Failure, FailureCode};

#[async_trait]
pub trait Resolver: Send + Sync {
    /// A host's addresses; none if it does not resolve.
    async fn resolve(&self, host: &str) -> Vec<IpAddr>;
}

pub struct SystemResolver;

#[async_trait]
impl Resolver for SystemResolver {
    async fn resolve(&self, host: &str) -> Vec<IpAddr> {
        tokio::net::lookup_host((host, 0)).await.into_iter().flatten().map(|address| address.ip()).collect()
    }
}

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Unreachable {
    #[error("{0} does not resolve")]
    Unresolved(String),
    #[error(transparent)]
    Blocked(Blocked),
}

impl From<Unreachable> for Failure {
    fn from(unreachable: Unreachable) -> Self {
        let code = match unreachable {
            Unreachable::Unresolved(_) => FailureCode::Dns,
            Unreachable::Blocked(_) => FailureCode::AddressRefused,
        };
        Self::new(code, unreachable.to_string())
    }
}

type LookUp = WeakShared<BoxFuture<'static, Vec<IpAddr>>>;

pub(crate) struct AddressChecker {
    pub guard: Guard,
    resolver: Arc<dyn Resolver>,
    /// Look-ups in progress. Each occupies a thread, so concurrent calls to the same host share one.
    pending: Mutex<HashMap<String, LookUp>>,
}

impl AddressChecker {
    pub fn new(guard: Guard, resolver: Arc<dyn Resolver>) -> Self {
        Self { guard, resolver, pending: Mutex::default() }
    }

    async fn look_up(&self, host: &str) -> Vec<IpAddr> {
        let look_up = {
            let mut pending = self.pending.lock().unwrap_or_else(PoisonError::into_inner);
            pending.retain(|_, look_up| look_up.upgrade().is_some_and(|shared| shared.peek().is_none()));
            pending.get(host).and_then(WeakShared::upgrade).unwrap_or_else(|| {
                let resolver = self.resolver.clone();
                let name = host.to_owned();
                let look_up = async move { resolver.resolve(&name).await }.boxed().shared();
                pending.extend(look_up.downgrade().map(|weak| (host.to_owned(), weak)));
                look_up
            })
        };
        look_up.await
    }

    /// Returns the host's addresses that the guard allows, or an error if there are none.
    pub async fn addresses(
        &self,
        host: &str,
        port: u16,
        needs_exemption: bool,
    ) -> Result<Vec<IpAddr>, Unreachable> {
        let name = host.trim_end_matches('.');
        let found = match name.trim_matches(['[', ']']).parse() {
            Ok(literal) => vec![literal],
            Err(_) if name == "localhost" || name.ends_with(".localhost") => {
                vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()]
            }
            Err(_) => self.look_up(name).await,
        };
        let check = |address: &IpAddr| self.guard.check(*address, port, needs_exemption);
        let passed: Vec<_> = found.iter().copied().filter(|address| check(address).is_ok()).collect();
        match found.first().map(check) {
            None => Err(Unreachable::Unresolved(name.to_owned())),
            Some(Err(blocked)) if passed.is_empty() => Err(Unreachable::Blocked(blocked)),
            Some(_) => Ok(passed),
        }
    }
}
