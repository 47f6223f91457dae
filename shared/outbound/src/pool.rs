//! Limits the total number of idle connections. hyper limits them only for each host, so successive batches to
//! different receivers would leave more sockets open than the 1,024 that Lambda allows.

use std::collections::HashMap;
use std::sync::Arc;

use ringback_core::delivery::ReceiverId;
use ringback_core::delivery::address::Purpose;

pub const MAX_IDLE_PER_RECEIVER: usize = 256;
/// With a batch's 500 calls, this is within the descriptors that calls may hold on Lambda.
const MAX_IDLE: usize = 300;

/// The calls to one receiver.
#[derive(Default)]
struct ReceiverCalls {
    /// Each call in progress holds a clone, so the reference count is the number of calls.
    calls: Arc<()>,
    /// The highest number of concurrent calls so far, which is how many connections may be left idle.
    peak: usize,
}

/// Holds the HTTP client. Dropping it closes its idle connections.
#[derive(Default)]
pub struct Pool<C> {
    client: Arc<C>,
    receivers: HashMap<(Purpose, ReceiverId), ReceiverCalls>,
    sum_of_peaks: usize,
}

/// Held for as long as a call is under way.
pub struct Checkout<C> {
    pub client: Arc<C>,
    _call: Option<Arc<()>>,
}

impl<C: Default> Pool<C> {
    /// Registers a call. If too many connections may be idle and no call is in progress, as happens between
    /// batches, the client is first replaced.
    pub fn check_out(&mut self, purpose: Purpose, receiver: ReceiverId) -> Checkout<C> {
        if self.sum_of_peaks > MAX_IDLE && Arc::strong_count(&self.client) == 1 {
            *self = Self::default();
        }
        let call = (self.sum_of_peaks <= MAX_IDLE).then(|| {
            let receiver_calls = self.receivers.entry((purpose, receiver)).or_default();
            if receiver_calls.peak < Arc::strong_count(&receiver_calls.calls).min(MAX_IDLE_PER_RECEIVER) {
                receiver_calls.peak += 1;
                self.sum_of_peaks += 1;
            }
            receiver_calls.calls.clone()
        });
        Checkout { client: self.client.clone(), _call: call }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn batch(pool: &mut Pool<()>, receiver: &str, calls: usize) -> Vec<Checkout<()>> {
        (0..calls).map(|_| pool.check_out(Purpose::Job, ReceiverId(receiver.to_owned()))).collect()
    }

    #[test]
    fn connections_to_one_receiver_are_kept_however_many_batches_use_them() {
        let mut pool = Pool::default();
        let first = Arc::downgrade(&pool.client);
        for _ in 0..10 {
            batch(&mut pool, "a", 500);
            batch(&mut pool, "b", 40);
        }
        assert!(first.upgrade().is_some());
    }

    #[test]
    fn too_many_idle_connections_are_closed_between_batches_and_never_during_one() {
        let mut pool = Pool::default();
        let first = Arc::downgrade(&pool.client);
        for receiver in ["a", "b", "c", "d", "e", "f"] {
            batch(&mut pool, receiver, 50);
        }
        assert!(
            batch(&mut pool, "g", 50).iter().all(|checkout| Arc::as_ptr(&checkout.client) == first.as_ptr())
        );
        batch(&mut pool, "h", 1);
        assert!(first.upgrade().is_none());
    }
}
