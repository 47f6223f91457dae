//! Calls what the Rust SDK has gained since 0.1.0. It is frozen once 0.2.0 is released.

use std::time::Duration;

use ringback_client::{Client, ErrorCode, NewJob, Result, RetryRule};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let client = Client::from_env()?;
    let jobs = client.jobs();
    let mut rule = RetryRule::default();
    rule.waits_seconds = Some(vec![5, 60]);
    let url = std::env::var("APP").unwrap_or_default();
    let job = NewJob::new(url).delay(Duration::from_secs(3600)).retry(&rule).max_result_bytes(1_000_000);
    let job = jobs.create(&job).await?;
    assert_eq!((job.max_retries, job.max_result_bytes), (3, Some(1_000_000)));

    jobs.cancel(&job.id).await?;
    jobs.erase(&job.id).await?;
    assert!(jobs.get(&job.id).await.is_err_and(|error| error.code() == Some(&ErrorCode::NotFound)));
    println!("done");
    Ok(())
}
