//! The arguments that describe a job, for `jobs create` and `timers put`.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use ringback_client::NewJob;

use super::exit::usage;
use super::schedule::Timing;
use super::{SetIfSome, input, when};

#[derive(clap::Args)]
pub struct JobRequest {
    /// The URL to call
    url: String,
    /// JSON to send as it is written, or @FILE, or - for standard input
    #[arg(long, value_name = "JSON", allow_negative_numbers = true, group = "content")]
    payload: Option<String>,
    /// Text to send instead, such as a form or XML
    #[arg(long, value_name = "TEXT", group = "content")]
    body: Option<String>,
    /// A file of text to send instead, or - for standard input
    #[arg(long, value_name = "FILE", group = "content")]
    body_file: Option<PathBuf>,
    /// A description
    #[arg(long)]
    name: Option<String>,
    /// POST (the default), GET, HEAD, PUT, PATCH or DELETE
    #[arg(long, short = 'X')]
    method: Option<String>,
    /// A header to send, as "Name: value"; may be repeated
    #[arg(long = "header", short = 'H', value_name = "HEADER", value_parser = input::header)]
    headers: Vec<(String, String)>,
    /// The most attempts in all [default: 5]
    #[arg(long, value_name = "N")]
    max_retries: Option<u32>,
    /// How long one attempt may take [default: 15s]
    #[arg(long, value_name = "DURATION", value_parser = when::duration)]
    timeout: Option<Duration>,
    /// Start no attempt later than this after the planned time
    #[arg(long, value_name = "DURATION", value_parser = when::duration)]
    expires_after: Option<Duration>,
    /// Passed to the receiver, logged, and searchable
    #[arg(long, value_name = "ID")]
    correlation_id: Option<String>,
    /// Publish request.completed when the job ends
    #[arg(long)]
    report_result: bool,
    #[command(flatten)]
    timing: Timing,
}

impl JobRequest {
    pub fn build(self) -> anyhow::Result<NewJob> {
        let mut names = BTreeSet::new();
        if let Some((name, _)) = self.headers.iter().find(|(name, _)| !names.insert(name.to_lowercase())) {
            return Err(usage(format!("The header {name} is given twice; join its values with a comma.")));
        }
        let payload = self.payload.map(|argument| input::json("--payload", &argument)).transpose()?;
        let body = self.body_file.as_deref().map(input::read_file).transpose()?.or(self.body);
        Ok(NewJob::new(self.url.trim())
            .set_if_some(self.timing.delay, NewJob::delay)
            .set_if_some(self.timing.at()?, NewJob::at)
            .set_if_some(self.timing.rule()?, NewJob::repeat)
            .set_if_some(payload, NewJob::payload)
            .set_if_some(body, NewJob::body)
            .set_if_some(self.name, NewJob::name)
            .set_if_some(self.method, NewJob::method)
            .set_if_some(self.max_retries, NewJob::max_retries)
            .set_if_some(self.timeout, NewJob::timeout)
            .set_if_some(self.expires_after, NewJob::expires_after)
            .set_if_some(self.correlation_id, NewJob::correlation_id)
            .headers(self.headers)
            .report_result(self.report_result))
    }
}
