//! The receivers, and their DNS. How one behaves follows from its host's name.

use std::net::IpAddr;
use std::sync::Arc;

use async_trait::async_trait;
use futures::{StreamExt, stream};
use http::HeaderMap;
use http::header::{LOCATION, RETRY_AFTER};
use ringback_core::delivery::{Failure, FailureCode, NoResponse, Reach};
use ringback_outbound::{ReceiverRequest, ReceiverResponse, Resolver, Transport};

use crate::faults::Fault;
use crate::history::{Breakdown, Call};
use crate::process::Process;
use crate::world::{Millis, SECOND, World};

pub const GOOD: &str = "good.test";
/// Never accepts.
pub const DEAD: &str = "dead.test";
/// This host misbehaves at random, as does every other that has no downtimes.
pub const FLAKY: &str = "flaky.test";
pub const ASKED_WAIT: Millis = 200 * SECOND;
const MOVED: &str = "/moved";

pub struct Receivers(pub Arc<World>);

/// Records when a call's connection closed, whichever side closed it.
struct Connection<'a>(&'a World, usize);

impl Drop for Connection<'_> {
    fn drop(&mut self) {
        if let Some(call) = self.0.history().calls.get_mut(self.1) {
            call.ended = self.0.now();
        }
    }
}

#[async_trait]
impl Resolver for Receivers {
    /// Returns an address that the guard allows. Nothing connects to it, since [`Receivers`] is also the transport.
    async fn resolve(&self, _: &str) -> std::io::Result<Vec<IpAddr>> {
        self.0.sleep_within(1..=5).await;
        Ok(vec![[8, 8, 8, 8].into()])
    }
}

impl Receivers {
    /// Records a call, or finds the one that was redirected here. Returns its index.
    fn record(&self, request: ReceiverRequest) -> usize {
        let world = &self.0;
        let process = Process::current();
        let call = Call {
            at: world.now(),
            ended: Millis::MAX,
            prompt: process.is_untouched(),
            process,
            host: request.url.host().to_owned(),
            path: request.url.url().path().trim_end_matches(MOVED).to_owned(),
            body: String::from_utf8(request.body.into()).unwrap(),
            headers: request.headers,
            status: None,
            refused: false,
        };
        world.log(|| format!("{} calls {} with {call}", call.process.name, request.url));
        let calls = &mut world.history().calls;
        if request.url.url().path().ends_with(MOVED) {
            let first = calls.iter().rposition(|first| {
                Arc::ptr_eq(&first.process, &call.process)
                    && first.path == call.path
                    && first.headers == call.headers
                    && first.body == call.body
            });
            return first.expect("a redirect is followed with the same headers and body");
        }
        world.saw("calls", 1);
        calls.push(call);
        calls.len() - 1
    }
}

#[async_trait]
impl Transport for Receivers {
    async fn send(&self, request: ReceiverRequest) -> Result<ReceiverResponse, NoResponse> {
        let world = &*self.0;
        let url = request.url.clone();
        let connection = Connection(world, self.record(request));
        world.history().calls[connection.1].status = None;
        world.sleep_within(1..=world.pick(&[50, 2 * SECOND])).await;
        let mut downtimes = world.history().downtimes.clone();
        downtimes.retain(|downtime| downtime.host == url.host());
        let breakdown =
            downtimes.iter().find(|down| down.span.contains(&world.now())).map(|down| down.breakdown);
        let injects = |fault| url.host() != GOOD && downtimes.is_empty() && world.injects(fault);
        let mut headers = HeaderMap::new();
        let status = if breakdown == Some(Breakdown::Hangs) || injects(Fault::ReceiverHangs) {
            std::future::pending().await
        } else if let Some(Breakdown::Answers(status)) = breakdown {
            status
        } else if breakdown == Some(Breakdown::RefusesConnections) {
            world.history().calls[connection.1].refused = true;
            let failure = Failure::new(FailureCode::Connection, "the connection was refused");
            return Err(NoResponse { failure, reach: Reach::NotConnected });
        } else if injects(Fault::ReceiverDisconnects) {
            return Err(NoResponse {
                failure: Failure::new(FailureCode::Connection, "the connection was reset"),
                reach: Reach::Connected,
            });
        } else if !url.url().path().ends_with(MOVED) && injects(Fault::ReceiverRedirects) {
            headers.insert(LOCATION, format!("{url}{MOVED}").parse().unwrap());
            world.pick(&[302, 307, 308])
        } else if injects(Fault::ReceiverAsksToWait) {
            headers.insert(RETRY_AFTER, (ASKED_WAIT / SECOND).into());
            429
        } else if url.host() == DEAD || injects(Fault::ReceiverFails) {
            world.pick(&[404, 500, 503])
        } else {
            world.pick(&[200, 202])
        };
        world.history().calls[connection.1].status = Some(status);
        Ok(ReceiverResponse { status, headers, body: stream::iter([Ok("{}".into())]).boxed() })
    }
}
