//! `ringback jobs`.

use std::path::Path;
use std::time::SystemTime;

use ringback_client::{Attempt, Client, DeadLetters, Error, Job, JobFilter, JobStatus, JobSummary, NewJob};

use super::job_request::JobRequest;
use super::output::{Extent, Output, Row, cell, failure};
use super::progress::{self, Progress};
use super::when::When;
use super::{SetIfSome, input};
use crate::terminal::note;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Schedule a call: now, later, or again and again
    Create {
        /// For 24 hours, the same command with this key creates nothing more; receivers get it too
        #[arg(long, value_name = "KEY")]
        idempotency_key: Option<String>,
        #[command(flatten)]
        job: Box<JobRequest>,
    },
    /// List jobs by their planned time
    List {
        /// pending, firing, done, cancelled or dead-letter
        #[arg(long, value_parser = input::word(JobStatus::KNOWN))]
        status: Option<JobStatus>,
        #[command(flatten)]
        period: Period,
        /// Only occurrences of this series
        #[arg(long, value_name = "ID")]
        series: Option<String>,
        /// Only jobs with this correlation id, or under this timer key
        #[arg(long, value_name = "ID")]
        correlation_id: Option<String>,
        /// Latest first
        #[arg(long)]
        desc: bool,
        #[command(flatten)]
        extent: Extent,
    },
    /// Show a job
    Get { id: String },
    /// List a job's attempts, with what the receiver answered
    Attempts { id: String },
    /// Cancel pending jobs; cancelling an occurrence ends its series
    Cancel {
        /// The jobs, or - to read them from standard input
        #[arg(required = true, value_name = "ID")]
        ids: Vec<String>,
    },
    /// Fire pending jobs now
    Run {
        /// The jobs, or - to read them from standard input
        #[arg(required = true, value_name = "ID")]
        ids: Vec<String>,
    },
    /// Send finished jobs again
    #[command(arg_required_else_help = true)]
    Replay {
        /// The jobs, or - to read them from standard input
        #[arg(value_name = "ID", required_unless_present = "dead_letters")]
        #[arg(conflicts_with_all = ["dead_letters", "from", "to", "host"])]
        ids: Vec<String>,
        /// All dead letters not yet replayed, or those that --from, --to and --host select
        #[arg(long)]
        dead_letters: bool,
        #[command(flatten)]
        period: Period,
        /// Only those that call this host or host:port
        #[arg(long)]
        host: Option<String>,
    },
}

#[derive(clap::Args)]
pub struct Period {
    /// Only from this time on: 2027-06-01, "2027-06-01 09:30" (UTC) or "2h ago"
    #[arg(long, value_name = "TIME", value_parser = When::bound)]
    pub from: Option<SystemTime>,
    /// Only before this time
    #[arg(long, value_name = "TIME", value_parser = When::bound)]
    pub to: Option<SystemTime>,
}

pub async fn run(command: Command, client: &Client, output: Output) -> anyhow::Result<()> {
    let jobs = client.jobs();
    match command {
        Command::Create { idempotency_key: key, job } => {
            let job = job.build()?.set_if_some(key.as_deref(), NewJob::idempotency_key);
            let client = client.clone().set_if_some(key, |client, key| client.with_idempotency_key(key));
            output.one(&client.jobs().create(&job).await?)
        }
        Command::List { status, period, series, correlation_id, desc, extent } => {
            let filter = (JobFilter::default().descending(desc))
                .set_if_some(status, JobFilter::status)
                .set_if_some(period.from, JobFilter::from)
                .set_if_some(period.to, JobFilter::to)
                .set_if_some(series, JobFilter::series_id)
                .set_if_some(correlation_id, JobFilter::correlation_id);
            output.list(jobs.list(&filter), extent).await
        }
        Command::Get { id } => output.one(&jobs.get(id.trim()).await?),
        Command::Attempts { id } => output.list(jobs.attempts(id.trim()), Extent::ALL).await,
        Command::Cancel { ids } => each(ids, output, async |id| jobs.cancel(id).await).await,
        Command::Run { ids } => each(ids, output, async |id| jobs.run(id).await).await,
        Command::Replay { ids, dead_letters: false, .. } => {
            each(ids, output, async |id| jobs.replay(id).await).await
        }
        Command::Replay { period, host, .. } => {
            let which = DeadLetters::default()
                .set_if_some(period.from, DeadLetters::from)
                .set_if_some(period.to, DeadLetters::to)
                .set_if_some(host, DeadLetters::host);
            progress::replay(jobs.replay_dead_letters(&which), output).await
        }
    }
}

/// Acts on every job and lists the results. A job that is refused is reported and does not stop the rest, but an
/// error that the rest would meet too does.
async fn each(
    ids: Vec<String>,
    output: Output,
    act: impl AsyncFn(&str) -> Result<Job, Error>,
) -> anyhow::Result<()> {
    let text = if ids == ["-"] { input::read_file(Path::new("-"))? } else { ids.join(" ") };
    // As `jq` prints them without -r, or as a list with commas.
    let ids = text.split(|c: char| c.is_whitespace() || matches!(c, ',' | '"')).filter(|id| !id.is_empty());
    let ids = Vec::from_iter(ids);
    let mut progress = Progress::default();
    let mut done = Vec::new();
    let mut last_error = None;
    for (index, id) in ids.iter().enumerate() {
        match act(id).await {
            Ok(job) => done.push(job.summary),
            Err(error) if ids.len() == 1 => return Err(error.into()),
            Err(error) => {
                progress.clear();
                note(&format!("{id}: {error}"));
                if !matches!(last_error.insert(error), Error::Api(problem) if matches!(problem.status, 404 | 409))
                {
                    break;
                }
            }
        }
        if ids.len() > 1 {
            progress.show(&format!("{} of {}", index + 1, ids.len()));
        }
    }
    drop(progress);
    output.table(&done)?;
    let summary = format!("{} of {} were not done. The last error", ids.len() - done.len(), ids.len());
    last_error.map_or(Ok(()), |error| Err(anyhow::Error::from(error).context(summary)))
}

impl Row for JobSummary {
    const HEADINGS: &[&str] = &["ID", "STATUS", "FIRES", "ATTEMPTS", "TIMER", "URL", "NAME"];

    fn cells(&self) -> Vec<String> {
        vec![
            self.id.clone(),
            self.status.to_string(),
            self.fire_at_utc.to_string(),
            self.attempt_count.to_string(),
            cell(self.timer_key.as_ref()),
            self.callback_url.clone(),
            cell(self.name.as_ref()),
        ]
    }
}

impl Row for Attempt {
    const HEADINGS: &[&str] = &["ATTEMPT", "STARTED", "LATE", "TOOK", "STATUS", "ERROR", "ANSWER"];

    fn cells(&self) -> Vec<String> {
        vec![
            self.number.to_string(),
            self.started_at_utc.to_string(),
            format!("{}ms", self.lateness_ms),
            format!("{}ms", self.duration_ms),
            cell(self.status_code),
            failure(self.error.as_ref()),
            cell(self.response_excerpt.as_ref()),
        ]
    }
}
