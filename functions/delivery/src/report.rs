//! Log lines and metrics about deliveries. No line holds a URL, a header, a payload or an answer.

use ringback_core::delivery::{Attempt, Outcome};
use ringback_engine::Error;
use ringback_engine::counters::Count;
use tracing::Level;

use crate::Batch;
use crate::task::Task;

/// Logs a line that says which delivery it is about.
macro_rules! log_about {
    ($task:expr, $level:expr, $($rest:tt)+) => {
        match $task {
            Task::Job(job) => tracing::event!(
                $level,
                account = %job.account,
                jobId = %job.id,
                correlationId = job.request.correlation_id.as_ref().map(|id| id.0.as_str()),
                $($rest)+
            ),
            Task::Dispatch(dispatch) => tracing::event!(
                $level,
                account = %dispatch.account,
                eventId = %dispatch.event,
                endpointId = %dispatch.endpoint,
                $($rest)+
            ),
        }
    };
}

impl Batch<'_> {
    pub(crate) fn report_attempt(&self, task: &Task, attempt: &Attempt) {
        self.counters.add(if attempt.error.is_none() { Count::Delivered } else { Count::FailedAttempts }, 1);
        if attempt.number == 1 {
            self.counters.add_lateness(attempt.lateness_ms);
        }
        log_about!(
            task,
            Level::INFO,
            attempt = attempt.number,
            statusCode = attempt.status,
            error = attempt.error.as_ref().map(|error| error.code.as_str()),
            latenessMs = attempt.lateness_ms,
            durationMs = attempt.duration_ms,
            "attempt"
        );
    }

    pub(crate) fn report_change(&self, before: &Task, after: &Task) {
        let delivery = after.delivery();
        if delivery.losses > before.delivery().losses {
            self.counters.add(Count::LostAttempts, 1);
            log_about!(after, Level::WARN, losses = delivery.losses, "an attempt was lost with its worker");
        }
        if let Some((Outcome::Failed, _)) = delivery.ended() {
            let attempts = delivery.attempt_count();
            let error = delivery.last_error().map(|error| error.code.as_str());
            if matches!(after, Task::Job(_)) {
                self.counters.add(Count::DeadLetters, 1);
                log_about!(after, Level::ERROR, attempts, error, "dead letter");
            } else {
                self.counters.add(Count::FailedEventDeliveries, 1);
                log_about!(after, Level::WARN, attempts, error, "event delivery failed");
            }
        }
    }

    /// Logs work on a task that could not be finished, and has its message delivered again.
    pub(crate) fn conclude(&self, task: &Task, result: Result<(), Error>) {
        if let Err(error) = result {
            log_about!(task, Level::ERROR, %error, "a delivery could not be dealt with");
            self.fail(&task.key());
        }
    }
}
