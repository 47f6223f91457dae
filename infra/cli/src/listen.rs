//! A receiver that prints each call, and whether its signature verifies.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, anyhow};
use axum::Router;
use axum::body::Bytes;
use axum::extract::DefaultBodyLimit;
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use futures::FutureExt;
use futures::future::BoxFuture;
use ringback_client::{SignatureError, Verifier};
use ringback_core::accounts::Secret;
use ringback_core::payload::MAX_PAYLOAD_BYTES;
use secrecy::ExposeSecret;
use tokio::net::TcpListener;

use crate::client::input;
use crate::terminal::{print, printable};

pub const DEFAULT_ADDRESS: &str = "127.0.0.1:8788";

#[derive(clap::Args)]
pub struct Options {
    /// The address to listen on
    #[arg(long, value_name = "ADDR", default_value = DEFAULT_ADDRESS)]
    listen: String,
    /// The file with the account's or endpoint's secret, or - for standard input [default: $RINGBACK_SIGNING_SECRET]
    #[arg(long, value_name = "FILE")]
    secret_file: Option<PathBuf>,
    /// The status to answer with; try 500 to watch the retries
    #[arg(long, default_value_t = 200, value_parser = clap::value_parser!(u16).range(200..600))]
    status: u16,
}

/// Returns the secrets that a call may currently be signed with.
pub type Secrets = Arc<dyn Fn() -> BoxFuture<'static, Vec<Secret>> + Send + Sync>;

pub async fn run(options: Options) -> anyhow::Result<()> {
    let secret = input::secret(options.secret_file.as_deref())?
        .or_else(|| std::env::var("RINGBACK_SIGNING_SECRET").ok().filter(|text| !text.trim().is_empty()))
        .map(|text| Secret::parse(text.trim()))
        .transpose()
        .map_err(|why| anyhow!("the secret {why}"))?;
    let listener = TcpListener::bind(&options.listen)
        .await
        .with_context(|| format!("cannot listen on {}", options.listen))?;
    print(&format!("Listening on http://{}\n", listener.local_addr()?))?;
    // The text does not show whether the secret was imported as base64, so both readings are tried.
    let readings: Vec<_> = secret.clone().into_iter().chain(secret.and_then(Secret::in_base64)).collect();
    let secrets = Arc::new(move || std::future::ready(readings.clone()).boxed());
    Ok(axum::serve(listener, receiver(secrets, StatusCode::from_u16(options.status)?)).await?)
}

pub fn receiver(secrets: Secrets, status: StatusCode) -> Router {
    // An event is its data and an envelope.
    let body_limit = DefaultBodyLimit::max(MAX_PAYLOAD_BYTES + 4096);
    Router::new()
        .fallback(async move |method: Method, uri: Uri, headers: HeaderMap, body: Bytes| {
            let mut lines = vec![format!("{method} {uri}")];
            let text = String::from_utf8_lossy;
            lines.extend(headers.iter().map(|(name, value)| format!("  {name}: {}", text(value.as_bytes()))));
            lines.extend(text(&body).lines().map(|line| format!("  | {line}")));
            lines.push(format!("  => {}", verdict(&secrets().await, &headers, &body)));
            let lines: Vec<_> = lines.iter().map(|line| printable(line)).collect();
            // The call is accepted even if it cannot be printed, for example because the disk is full.
            let _ = print(&format!("\n{}\n\n", lines.join("\n")));
            status
        })
        .layer(body_limit)
}

fn verdict(secrets: &[Secret], headers: &HeaderMap, body: &[u8]) -> &'static str {
    let verifiers =
        secrets.iter().filter_map(|secret| Verifier::new(secret.standard_text().expose_secret()).ok());
    let mut outcomes = verifiers.map(|verifier| verifier.verify(headers, body));
    match outcomes.find(|outcome| *outcome != Err(SignatureError::Mismatch)) {
        Some(Ok(_)) => "signature verified",
        Some(Err(SignatureError::Stale)) => "SIGNATURE IS STALE: its time is more than five minutes from now",
        _ if !headers.contains_key("webhook-signature") => {
            "not signed: `ringback signing-secret rotate` makes a secret for jobs"
        }
        _ if secrets.is_empty() => "signed, but not checked: pass --secret-file",
        _ => "SIGNATURE DOES NOT MATCH the secret",
    }
}
