//! Scheduled jobs, and the series and timers that they can belong to.

mod bulk;
mod creation;
mod error;
mod filter;
mod fingerprint;
mod job;
mod patch;
mod redefinition;
mod request;
pub mod schedule;
mod search;
mod series;
mod timer;

pub use bulk::{BulkProgress, Dismissal, SkipReason, Skipped};
pub use creation::{JobBuilder, JobSpec};
pub use error::{JobError, RuleKind};
pub use filter::JobFilter;
pub use job::{Job, JobStatus, Occurrence};
pub use patch::{JobPatch, QueueChanges, RequestPatch, SeriesPatch};
pub use redefinition::{Redefinition, StartChange};
pub use request::{Body, JobRequest, RequestField, RequestOptions};
pub use search::SearchText;
pub use series::{Series, SeriesStatus};
pub use timer::Timer;
