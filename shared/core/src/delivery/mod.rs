//! Getting a call to a receiver, for jobs and events alike: the state machine, the call, and what limits it.

pub mod address;
mod attempt;
mod call;
mod callback_url;
mod limiter;
mod policy;
pub mod signature;
mod state_machine;
mod sweep;
pub mod wake;

pub use attempt::{Attempt, EXCERPT_BYTES, Failure, FailureCode};
pub use call::{Call, Hop, Method, Reply};
pub use callback_url::{CallbackUrl, ReceiverId, UrlError};
pub use limiter::{BacklogRead, Limiter, LimiterId, PERMIT_HORIZON, Permit, PermitRequest};
pub use policy::{EVENT_POLICY, Policy, Waits};
pub use state_machine::{Delivery, LEASE_MARGIN, NextStep, Outcome, Phase};
pub use sweep::{Routing, SweepCursor, SweepResult, SweepStep};
