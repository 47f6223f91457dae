//! What the doctor has found, and how it is shown.

use anyhow::ensure;
use ringback_client::{Error, ErrorCode};
use serde::Serialize;
use serde_json::json;

use crate::client::output::Output;
use crate::terminal::{print, printable};

pub const ALLOW_OWN_ADDRESS: &str = "The service's own address is private, so its outbound guard refuses it. Add the \
     address to RINGBACK_ALLOW_NETWORKS, or set RINGBACK_URL to a public one.";

#[derive(Serialize)]
pub struct Failure {
    pub cause: String,
    pub remedy: String,
}

impl Failure {
    pub fn new(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { cause: cause.into(), remedy: remedy.into() }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let remedy = match &error {
            Error::Api(problem) => match problem.code {
                ErrorCode::Unauthorized => {
                    "RINGBACK_API_KEY is not a key of this deployment. On AWS, the operator key is in the secret that the \
                     stack's output OperatorKeyArn names."
                }
                ErrorCode::Forbidden => "Use the operator key, or a key with the scopes `read` and `write`.",
                ErrorCode::InvalidField
                    if problem.errors.iter().any(|error| error.field == "callbackUrl") =>
                {
                    ALLOW_OWN_ADDRESS
                }
                ErrorCode::InvalidField => "The service is older than this command. Upgrade it.",
                ErrorCode::NotFound => "Check RINGBACK_URL, and RINGBACK_ACCOUNT if it is set.",
                _ if problem.detail.contains("large payloads") => {
                    "Check that the stack's bucket exists, and that the role of NAME-api may use it. That function's log has S3's error."
                }
                _ => "The log of the function NAME-api has the details.",
            },
            Error::UnexpectedAnswer { status: 500.., .. } => {
                "The function NAME-api does not start, or is throttled. If it does not start, its log has a line that begins `Error:`."
            }
            _ => "Check that RINGBACK_URL is where the service is. On AWS, that is the stack's output Url.",
        };
        Self::new(format!("{:#}", anyhow::Error::from(error)), remedy)
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Finding {
    check: &'static str,
    ok: bool,
    lateness_ms: Option<i64>,
    #[serde(flatten)]
    failure: Option<Failure>,
}

pub struct Findings {
    output: Output,
    all: Vec<Finding>,
}

impl Findings {
    pub fn new(output: Output) -> Self {
        Self { output, all: Vec::new() }
    }

    /// Shows the outcome of a check, which may have measured a lateness, and returns whether it held.
    pub fn add(
        &mut self,
        check: &'static str,
        outcome: Result<Option<i64>, Failure>,
    ) -> anyhow::Result<bool> {
        if !self.output.json {
            print(&match &outcome {
                Ok(None) => format!("ok    {check}\n"),
                Ok(Some(lateness)) => format!("ok    {check}: {lateness} ms late\n"),
                Err(Failure { cause, remedy }) => {
                    format!("FAIL  {check}\n      {}\n      {}\n", printable(cause), printable(remedy))
                }
            })?;
        }
        let ok = outcome.is_ok();
        let lateness_ms = outcome.as_ref().ok().copied().flatten();
        self.all.push(Finding { check, ok, lateness_ms, failure: outcome.err() });
        Ok(ok)
    }

    pub fn finish(self) -> anyhow::Result<()> {
        let failed = self.all.iter().filter(|finding| !finding.ok).count();
        if self.output.json {
            self.output.one(&json!({"ok": failed == 0, "checks": self.all}))?;
        }
        ensure!(failed == 0, "{failed} of the checks failed.");
        Ok(())
    }
}
