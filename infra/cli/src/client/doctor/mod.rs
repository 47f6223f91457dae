//! `ringback doctor`, which proves a deployment with real jobs to its own `/health`.

mod findings;
mod trials;

use std::time::Duration;

use anyhow::ensure;
use clap::Args;
use ringback_client::{Client, ErrorCode, JobFilter};
use tokio::time::{Instant, sleep};

use super::output::Output;
use findings::{Failure, Findings};
use trials::{StartedTrial, Trial};

/// How long to wait for something that should have happened. It allows for functions that start cold.
const PATIENCE: Duration = Duration::from_secs(30);
const BETWEEN_READS: Duration = Duration::from_millis(500);

#[derive(Args)]
pub struct Options {
    /// Also wait for a retry, and for a job that only the poller can find. That takes three minutes
    #[arg(long)]
    full: bool,
}

pub async fn run(options: Options, service_url: &str, client: &Client, output: Output) -> anyhow::Result<()> {
    let health_url = format!("{}/health", service_url.trim().trim_end_matches('/'));
    let mut findings = Findings::new(output);
    let mut started = Vec::new();
    let was_interrupted = tokio::select! {
        outcome = examine(client, &health_url, options.full, &mut started, &mut findings) => outcome.map(|()| false),
        _ = tokio::signal::ctrl_c() => Ok(true),
    };
    // The jobs are erased even if standard output has been closed.
    if !started.is_empty() {
        findings
            .add("The jobs of these checks are erased", erase_all(client, &started).await.map(|()| None))?;
    }
    ensure!(!was_interrupted?, "The checks were interrupted.");
    findings.finish()
}

/// A check is made only if all that it depends on have held, so each failure has a cause of its own.
async fn examine(
    client: &Client,
    health_url: &str,
    full: bool,
    started: &mut Vec<StartedTrial>,
    findings: &mut Findings,
) -> anyhow::Result<()> {
    let listed = client.jobs().list(&JobFilter::default()).next().await;
    if !findings
        .add("The API takes the key, and reads its table", listed.map(|_| None).map_err(Failure::from))?
    {
        return Ok(());
    }
    // All are created first, so that they wait side by side.
    let mut outcomes = Vec::new();
    for trial in Trial::all(full) {
        let outcome = trial.start(client, health_url).await;
        started.extend(outcome.as_ref().ok().cloned());
        outcomes.push((trial, outcome));
    }
    for (trial, outcome) in outcomes {
        let outcome = match outcome {
            Ok(started) => started.lateness_ms(client).await.map(Some),
            Err(failure) => Err(failure),
        };
        if !findings.add(trial.promise(), outcome)? && trial == Trial::AtOnce {
            break;
        }
    }
    Ok(())
}

/// One job that cannot be erased does not keep the others.
async fn erase_all(client: &Client, started: &[StartedTrial]) -> Result<(), Failure> {
    let mut outcome = Ok(());
    for StartedTrial { job_id, .. } in started {
        let erased = erase(client, job_id).await;
        outcome = outcome.and(erased.map_err(|error| Failure {
            remedy: format!(
                "Cancel the job {job_id}, and erase it with POST /scheduled-jobs/{job_id}/erase."
            ),
            ..error.into()
        }));
    }
    outcome
}

async fn erase(client: &Client, id: &str) -> ringback_client::Result<()> {
    let give_up_at = Instant::now() + PATIENCE;
    loop {
        // A cancel is refused if the job has finished, and fails but takes effect if its payload cannot be read.
        let _ = client.jobs().cancel(id).await;
        match client.jobs().erase(id).await {
            // Its call is under way.
            Err(error) if error.code() == Some(&ErrorCode::WrongState) && Instant::now() < give_up_at => {
                sleep(BETWEEN_READS).await
            }
            outcome => return outcome,
        }
    }
}
