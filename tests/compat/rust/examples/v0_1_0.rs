//! Uses all of the Rust SDK of 0.1.0. It runs against `ringback dev`, with a receiver at `APP` whose `/down` answers 503.
#![allow(deprecated)]

use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

use ringback_client::*;
use serde_json::{Value, json};

const HOUR: Duration = Duration::from_secs(3600);
const SECRET: &str = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";

/// Checks at compile time that a struct has these public fields with these types.
macro_rules! fields {
    ($name:ty { $($field:ident: $kind:ty),+ $(,)? }) => {
        const _: fn(&$name) = |value| { $(let _: &$kind = &value.$field;)+ };
    };
}

type Text = Option<String>;
type Time = Option<Timestamp>;

fields!(JobSummary {
    id: String, name: Text, status: JobStatus, callback_url: String, method: String, fire_at_utc: Timestamp,
    next_attempt_at_utc: Time, attempt_count: u32, lateness_ms: Option<i64>, last_status_code: Option<u16>,
    last_error: Option<Failure>, max_retries: u32, timeout_seconds: u32, expires_after_seconds: Option<u32>,
    report_result: bool, idempotency_key: String, correlation_id: Text, schedule: Schedule, series_id: Text,
    occurrence_number: Option<u32>, timer_key: Text, replay_of: Text, replayed_as: Text, created_at_utc: Timestamp,
    completed_at_utc: Time,
});
fields!(Job { summary: JobSummary, headers: BTreeMap<String, String>, payload: Option<Payload>, body: Text });
fields!(Attempt {
    number: u32, started_at_utc: Timestamp, lateness_ms: i64, duration_ms: i64, status_code: Option<u16>,
    error: Option<Failure>, response_excerpt: Text,
});
fields!(Failure { code: FailureCode, message: String });
fields!(Schedule {
    recurrence_seconds: Option<u32>, schedule_times: Option<Vec<String>>, schedule_days_of_week: Option<Vec<u8>>,
    cron: Text, time_zone: Text, end_at_utc: Time, max_occurrences: Option<u32>,
});
fields!(Occurrence { fire_at_utc: Timestamp, local: String });
fields!(Series {
    id: String,
    name: Text,
    status: SeriesStatus,
    callback_url: String,
    schedule: Schedule,
    timer_key: Text,
    current_job_id: Text,
    occurrence_number: u32,
    next_fire_at_utc: Time,
    created_at_utc: Timestamp,
});
fields!(Endpoint {
    id: String, url: String, events: Vec<String>, enabled: bool, description: Text, secret: Option<Secret>,
    overlap_ends_at_utc: Time, created_at_utc: Timestamp,
});
fields!(Envelope { event_id: String, event: String, occurred_at: Timestamp, data: Payload });
fields!(Event { event_id: String, event: String, occurred_at: Timestamp, data: Payload, deliveries: Vec<Delivery> });
fields!(EventSummary { event_id: String, event: String, occurred_at: Timestamp, deliveries: Vec<DeliverySummary> });
fields!(DeliverySummary {
    endpoint_id: String, status: DeliveryStatus, next_attempt_at_utc: Time, attempt_count: u32,
    last_error: Option<Failure>,
});
fields!(Delivery { summary: DeliverySummary, attempts: Vec<Attempt> });
fields!(Threshold {
    kind: ThresholdKind, id: Text, name: Text, balance: Text, threshold: Text, usage: Text, spend_limit: Text,
    threshold_percent: Option<u32>, currency: String, state: ThresholdState, judged: bool, as_of_utc: Time,
    reported_at_utc: Timestamp,
});
fields!(Destination { host: String, max_per_second: Option<f64>, max_concurrent: Option<u32>, paused: bool });
fields!(ApiKey { id: String, name: Text, scopes: Vec<Scope>, key: Option<Secret>, created_at_utc: Timestamp });
fields!(SigningSecret { configured: bool, secret: Option<Secret>, created_at_utc: Time, overlap_ends_at_utc: Time });
fields!(Problem { status: u16, code: ErrorCode, detail: String, errors: Vec<FieldError> });
fields!(FieldError { field: String, message: String });

/// Checks that an enum has these variants, and that they are written as `words`.
macro_rules! variants {
    ($name:ident: $($variant:ident)+ = $words:literal) => {
        let variants = [$($name::$variant),+];
        assert!(variants.iter().all(|variant| $name::KNOWN.contains(variant)));
        assert_eq!(variants.map(|variant| variant.to_string()).join(" "), $words);
        assert_eq!($name::Other("later".to_owned()).as_str(), "later");
    };
}

fn enums() {
    variants!(JobStatus: Pending Firing Done Cancelled DeadLetter = "Pending Firing Done Cancelled DeadLetter");
    variants!(SeriesStatus: Active Paused Ended = "Active Paused Ended");
    variants!(DeliveryStatus: Pending Delivering Delivered Failed Cancelled = "pending delivering delivered failed cancelled");
    variants!(Scope: Read Write Endpoints Manage = "read write endpoints manage");
    variants!(ThresholdKind: Balance Key Group = "balance key group");
    variants!(ThresholdState: Armed Alerting = "armed alerting");
    variants!(FailureCode: HttpStatus Timeout Dns Connection AddressRefused Redirect Expired WorkerLost
        = "http_status timeout dns connection address_refused redirect expired worker_lost");
    variants!(ErrorCode: UnreadableBody Unauthorized Forbidden NotFound MethodNotAllowed WrongState IdempotencyKeyReused
        = "unreadable_body unauthorized forbidden not_found method_not_allowed wrong_state idempotency_key_reused");
    variants!(ErrorCode: PreconditionFailed TooLarge InvalidField LimitReached Internal Unavailable
        = "precondition_failed too_large invalid_field limit_reached internal unavailable");
}

async fn wait_for(client: &Client, id: &str, status: JobStatus) -> Result<Job> {
    for _ in 0..3000 {
        let job = client.jobs().get(id).await?;
        if job.status == status {
            return Ok(job);
        }
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    panic!("the job {id} never became {status}");
}

async fn jobs(client: &Client, app: &str, now: SystemTime) -> Result<()> {
    let jobs: Jobs<'_> = client.jobs();
    let reminder = NewJob::new(format!("{app}/hook"))
        .name("Reminder")
        .method("PUT")
        .headers([("Authorization", "Bearer own")])
        .payload(Payload::raw(r#"{"z": 1.10}"#)?)
        .max_retries(3)
        .timeout(Duration::from_secs(10))
        .idempotency_key("i")
        .correlation_id("c")
        .expires_after(HOUR * 24)
        .report_result(false)
        .delay(HOUR);
    let once = client.with_idempotency_key("once");
    let job = once.jobs().create(&reminder).await?;
    assert_eq!(once.jobs().create(&reminder).await?.id, job.id);
    assert_eq!(job.payload.as_ref().map(Payload::as_str), Some(r#"{"z": 1.10}"#));
    assert_eq!(job.headers["Authorization"], "[redacted]");

    let changes = JobChanges::default()
        .callback_url(format!("{app}/down"))
        .name("Changed")
        .method("POST")
        .headers([("X-A", "1")])
        .body("a=1")
        .max_retries(1)
        .timeout(Duration::from_secs(20))
        .idempotency_key("j")
        .correlation_id("d")
        .expires_after(HOUR * 48)
        .report_result(false)
        .at(now + HOUR * 2);
    assert_eq!(jobs.update(&job.id, &changes).await?.body.as_deref(), Some("a=1"));
    jobs.update(&job.id, &JobChanges::default().payload(Payload::of(&json!(1))?).delay(HOUR)).await?;
    jobs.run(&job.id).await?;
    wait_for(client, &job.id, JobStatus::DeadLetter).await?;
    let mut attempts: List<Attempt> = jobs.attempts(&job.id);
    assert_eq!(attempts.next().await?.and_then(|attempt| attempt.status_code), Some(503));

    let filter = JobFilter::default().status(JobStatus::DeadLetter).correlation_id("d").descending(true);
    assert_eq!(jobs.list(&filter.from(now - HOUR).to(now + HOUR)).all().await?.len(), 1);
    // A bulk replay takes only what was planned before the millisecond in which it starts.
    client.dev_clock().advance(Duration::from_secs(1)).await?;
    let dead_letters = DeadLetters::default().from(now - HOUR).to(now + HOUR).host("127.0.0.1");
    let mut replay: Replay = jobs.replay_dead_letters(&dead_letters);
    assert_eq!(replay.step().await?, Some(1));
    assert_eq!(jobs.replay(&job.id).await?.replay_of.as_ref(), Some(&job.id));

    let batch = jobs.create_batch(&[NewJob::new(app).body("text").at(now + HOUR), NewJob::new(app)]).await?;
    assert_eq!(jobs.cancel(&batch[0].id).await?.status, JobStatus::Cancelled);
    wait_for(client, &batch[1].id, JobStatus::Done).await?;
    Ok(())
}

async fn series_and_timers(client: &Client, app: &str, now: SystemTime) -> Result<()> {
    let series: AllSeries<'_> = client.series();
    let weekly = Recurrence::times(["10:00"]).days_of_week([1, 2]).time_zone("Europe/Rome");
    assert_eq!(series.preview(&Preview::new(weekly).at(now).count(3)).await?.len(), 3);
    let hourly = Recurrence::every(HOUR).max_occurrences(2).end_at(now + HOUR * 24);
    assert_eq!(series.preview(&Preview::new(hourly).delay(HOUR)).await?.len(), 2);

    let timers: Timers<'_> = client.timers();
    let daily = NewJob::new(app).delay(HOUR * 24).repeat(Recurrence::cron("0 9 * * *", "UTC"));
    let job = timers.put("cron:daily", &daily).await?;
    assert_eq!(timers.get("cron:daily").await?.id, job.id);
    let kept = timers.put_if_absent("cron:daily", &daily).await.unwrap_err();
    assert_eq!(kept.code(), Some(&ErrorCode::PreconditionFailed));
    assert_eq!(timers.list(&TimerFilter::default().prefix("cron:")).all().await?.len(), 1);

    let id = job.series_id.as_deref().unwrap();
    assert_eq!(client.jobs().list(&JobFilter::default().series_id(id)).all().await?.len(), 1);
    series.pause(id).await?;
    assert_eq!(series.list(&SeriesFilter::default().status(SeriesStatus::Paused)).all().await?.len(), 1);
    assert_eq!(series.resume(id).await?.status, SeriesStatus::Active);
    series.end(id).await?;
    assert_eq!(series.get(id).await?.status, SeriesStatus::Ended);
    timers.delete("cron:daily").await
}

async fn events(client: &Client, app: &str, now: SystemTime) -> Result<()> {
    let events: Events<'_> = client.events();
    let missed = NewEvent::new("order.paid", Payload::of(&json!({"id": 1}))?).occurred_at(now);
    let envelope = events.publish(&missed).await?;
    assert_eq!(envelope.data.parse::<Value>().unwrap(), json!({"id": 1}));

    let endpoints: Endpoints<'_> = client.endpoints();
    let wanted = NewEndpoint::new(app).events(["order.*"]).enabled(true).description("Main").secret(SECRET);
    assert_eq!(endpoints.put("main", &wanted).await?.secret.as_deref(), Some(SECRET));
    assert_eq!(endpoints.recover("main", &Recovery::since(now - HOUR).to(now + HOUR)).finish().await?, 1);
    events.replay(&envelope.event_id, &EventReplay::default().endpoint_id("main")).await?;
    assert_eq!(events.get(&envelope.event_id).await?.deliveries[0].endpoint_id, "main");
    let filter =
        EventFilter::default().event("order.paid").endpoint_id("main").from(now - HOUR).to(now + HOUR);
    assert_eq!(events.list(&filter).all().await?.len(), 1);
    assert!(events.list(&filter.status(DeliveryStatus::Failed)).all().await?.is_empty());
    assert_eq!(endpoints.test("main").await?.event, "ringback.test");

    let other = endpoints.create(&NewEndpoint::new(app)).await?;
    let changes = EndpointChanges::default().url(app).events(["*"]).enabled(false).description("Off");
    endpoints.update(&other.id, &changes).await?;
    assert!(!endpoints.get(&other.id).await?.enabled);
    assert!(endpoints.rotate_secret(&other.id, &Rotation::default()).await?.overlap_ends_at_utc.is_some());
    endpoints.delete(&other.id).await?;
    assert_eq!(endpoints.list().all().await?.len(), 1);
    Ok(())
}

async fn settings(client: &Client, now: SystemTime) -> Result<()> {
    let thresholds: Thresholds<'_> = client.thresholds();
    let balance = BalanceReport::new("104.2", "20").currency("EUR").as_of(now);
    assert_eq!(thresholds.report_balance(&balance).await?.balance.as_deref(), Some("104.2000000000"));
    let spend = SpendReport::new("Production", "1", "100", 80).currency("EUR").as_of(now);
    thresholds.report_key("k", &spend).await?;
    thresholds.report_group("g", &spend).await?;
    assert_eq!(thresholds.list().all().await?.len(), 3);
    thresholds.delete_balance().await?;
    thresholds.delete_key("k").await?;
    thresholds.delete_group("g").await?;

    let destinations: Destinations<'_> = client.destinations();
    destinations.put("a.test", &Limit::default().max_per_second(2.5).max_concurrent(3).paused(true)).await?;
    assert_eq!(destinations.get("a.test").await?.max_per_second, Some(2.5));
    destinations.delete("a.test").await?;
    assert!(destinations.list().all().await?.is_empty());

    let keys: ApiKeys<'_> = client.api_keys();
    let key = keys.create(&NewApiKey::new(&[Scope::Read]).name("Reader")).await?;
    assert_eq!(keys.list().all().await?[0].name.as_deref(), Some("Reader"));
    keys.revoke(&key.id).await?;

    let secrets: SigningSecrets<'_> = client.signing_secret();
    assert!(secrets.rotate(&Rotation::default().secret(SECRET).overlap(HOUR)).await?.configured);
    secrets.delete().await?;
    assert!(!secrets.get().await?.configured);
    Ok(())
}

async fn errors(client: &Client) -> Result<()> {
    let refused = client.jobs().create(&NewJob::new("ftp://a.test")).await.unwrap_err();
    assert!(!refused.is_transient());
    match refused {
        Error::Api(problem) => assert_eq!(problem.errors[0].field, "callbackUrl"),
        Error::Transport { source, sent, .. } => panic!("{source} {sent}"),
        Error::UnexpectedAnswer { status, excerpt, .. } => panic!("{status} {excerpt}"),
        Error::InvalidInput(message) => panic!("{message}"),
        other => panic!("{other}"),
    }
    let stranger = Client::new(&std::env::var("RINGBACK_URL").unwrap(), "wrong")?;
    assert_eq!(stranger.timers().get("a").await.unwrap_err().code(), Some(&ErrorCode::Unauthorized));
    Ok(())
}

/// The test vector of Standard Webhooks.
fn signatures() -> Result<()> {
    let id = "msg_p5jXN8AQM9LWM0D4loKWxJek";
    let body = br#"{"test": 2432232314}"#;
    let mut headers = http::HeaderMap::new();
    let verifier = Verifier::new(SECRET)?;
    assert_eq!(verifier.verify(&headers, body), Err(SignatureError::Missing));
    headers.insert("webhook-id", id.parse().unwrap());
    headers.insert("webhook-timestamp", "1614265330".parse().unwrap());
    headers.insert("webhook-signature", "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=".parse().unwrap());
    let then: Timestamp = "2021-02-25T15:02:10Z".parse().unwrap();
    assert_eq!(verifier.verify_at(&headers, body, then.into()), Ok(id));
    assert_eq!(verifier.verify(&headers, body), Err(SignatureError::Stale));
    assert_eq!(verifier.verify(&headers, b"{}"), Err(SignatureError::Mismatch));
    Ok(())
}

#[tokio::main]
async fn main() -> Result<()> {
    let app = std::env::var("APP").unwrap();
    let client = Client::from_env()?.with_account("default").with_max_attempts(2).with_timeout(HOUR);
    let clock: DevClock<'_> = client.dev_clock();
    let later = SystemTime::from(clock.now().await?) + HOUR;
    let now = SystemTime::from(clock.set(later).await?);
    enums();
    signatures()?;
    jobs(&client, &app, now).await?;
    series_and_timers(&client, &app, now).await?;
    events(&client, &app, now).await?;
    settings(&client, now).await?;
    errors(&client).await?;
    println!("done");
    Ok(())
}
