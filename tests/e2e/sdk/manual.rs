//! Runs the Rust snippets of docs/sdks.md. A test in tests/sdks checks that these are the ones shown there.

use std::time::Duration;

use ringback_client::{Client, JobFilter, JobStatus, NewJob, Payload, Result};

async fn remind(client: &Client, url: &str) -> Result<()> {
    let reminder = NewJob::new(url)
        .name("Reminder")
        .delay(Duration::from_secs(3600))
        .payload(Payload::of(&serde_json::json!({"orderId": "abc123"}))?);
    let job = client.jobs().create(&reminder).await?;

    let mut pending = client.jobs().list(&JobFilter::default().status(JobStatus::Pending));
    while let Some(job) = pending.next().await? {
        println!("{} fires at {}", job.id, job.fire_at_utc);
    }
    client.jobs().cancel(&job.id).await?;
    Ok(())
}

use ringback_client::{Envelope, Verifier};

fn receive(verifier: &Verifier, headers: &http::HeaderMap, body: &[u8]) -> anyhow::Result<Envelope> {
    verifier.verify(headers, body)?;
    Ok(serde_json::from_slice(body)?)
}

#[tokio::test]
async fn the_snippets_schedule_cancel_and_receive() {
    let (service, receiver, client) = super::start().await;
    // On another task, as the SDK's futures must be `Send`.
    let own = client.clone();
    let url = receiver.url("/");
    tokio::spawn(async move { remind(&own, &url).await }).await.unwrap().unwrap();
    assert_eq!(service.all("/scheduled-jobs?status=Cancelled").await[0]["name"], "Reminder");

    let endpoint =
        client.endpoints().create(&ringback_client::NewEndpoint::new(receiver.url("/"))).await.unwrap();
    client.endpoints().test(&endpoint.id).await.unwrap();
    let call = receiver.call(1).await;
    let verifier = Verifier::new(&endpoint.secret.unwrap()).unwrap();
    assert_eq!(receive(&verifier, &call.headers, call.body.as_bytes()).unwrap().event, "ringback.test");
    assert!(receive(&verifier, &call.headers, b"{}").is_err());
}
