//! Jobs, series and timers.

use std::time::SystemTime;

use ringback_client::*;

use super::*;

#[tokio::test]
async fn a_job_goes_out_with_every_field_and_its_exact_bytes() {
    let (service, receiver, client) = start().await;
    let secret = client.signing_secret().rotate(&Rotation::default()).await.unwrap().secret.unwrap();
    let request = (NewJob::new(receiver.url("/a")).name("Reminder").delay(AN_HOUR).method("put"))
        .headers([("X-Token", "hidden"), ("X-Source", "sdk")])
        .payload(Payload::raw(AWKWARD).unwrap())
        .max_retries(2)
        .timeout(Duration::from_secs(120))
        .idempotency_key("mine")
        .correlation_id("order 1&2")
        .expires_after(AN_HOUR)
        .report_result(true);
    assert!(
        !format!("{request:?} {client:?}").contains("hidden")
            && !format!("{client:?}").contains(OPERATOR_KEY)
    );
    let job = client.jobs().create(&request).await.unwrap();
    assert_eq!((&job.status, job.payload.as_ref().unwrap().as_str()), (&JobStatus::Pending, AWKWARD));
    assert_eq!((job.max_retries, job.timeout_seconds, job.expires_after_seconds), (2, 120, Some(3600)));
    assert_eq!((job.name.as_deref(), job.report_result), (Some("Reminder"), true));
    assert_eq!(job.headers["X-Token"], "[redacted]");
    assert_eq!(SystemTime::from(job.created_at_utc) + AN_HOUR, SystemTime::from(job.fire_at_utc));

    client.dev_clock().advance(AN_HOUR).await.unwrap();
    let call = receiver.call(1).await;
    assert_eq!(
        (call.method.as_str(), call.body.as_str(), call.header("x-token")),
        ("PUT", AWKWARD, "hidden")
    );
    assert_eq!(call.header("ringback-idempotency-key"), "mine");
    assert_eq!(
        Verifier::new(&secret).unwrap().verify(&call.headers, call.body.as_bytes()),
        Ok(job.id.as_str())
    );
    job_when(&client, &job.id, JobStatus::Done).await;
    let found = client.jobs().list(&JobFilter::default().correlation_id("order 1&2")).all().await.unwrap();
    assert_complete(&found, &service.read("/scheduled-jobs").await["items"]);
}

#[tokio::test]
async fn a_job_is_changed_run_replayed_and_cancelled() {
    let (service, receiver, client) = start().await;
    let jobs = client.jobs();
    let url = receiver.script("/new", [Reply::saying(500, "no"), 200.into()]);
    let job = jobs.create(&NewJob::new(receiver.url("/old")).delay(AN_HOUR).max_retries(1)).await.unwrap();
    let later = SystemTime::from(job.fire_at_utc) + AN_HOUR;
    let changed =
        jobs.update(&job.id, &JobChanges::default().callback_url(url).body("a=1").at(later)).await.unwrap();
    assert_eq!((changed.fire_at_utc, changed.body.as_deref()), (later.into(), Some("a=1")));

    jobs.run(&job.id).await.unwrap();
    let dead = job_when(&client, &job.id, JobStatus::DeadLetter).await;
    assert_eq!(dead.last_error.as_ref().unwrap().code, FailureCode::HttpStatus);
    let path = format!("/scheduled-jobs/{}", job.id);
    assert_complete(&dead, &service.read(&path).await);
    let attempts = jobs.attempts(&job.id).all().await.unwrap();
    assert_eq!(attempts[0].response_excerpt.as_deref(), Some("no"));
    assert_complete(&attempts, &service.read(&format!("{path}/attempts")).await["items"]);

    let replay = jobs.replay(&job.id).await.unwrap();
    assert_eq!(job_when(&client, &replay.id, JobStatus::Done).await.replay_of, Some(job.id.clone()));
    let other = jobs.create(&NewJob::new(receiver.url("/")).delay(AN_HOUR)).await.unwrap();
    assert_eq!(jobs.cancel(&other.id).await.unwrap().status, JobStatus::Cancelled);
}

#[tokio::test]
async fn lists_and_bulk_replays_go_through_every_page() {
    let (service, receiver, client) = start().await;
    let jobs = client.jobs();
    let url = receiver.script("/", [500]);
    let batch = (0..65).map(|n| NewJob::new(&url).max_retries(1).payload(Payload::of(&n).unwrap()));
    let batch = Vec::from_iter(batch);
    let created =
        [jobs.create_batch(&batch).await.unwrap(), jobs.create_batch(&batch).await.unwrap()].concat();
    let dead = JobFilter::default().status(JobStatus::DeadLetter);
    let all_dead = async || Some(jobs.list(&dead).all().await.unwrap()).filter(|found| found.len() == 130);
    let ids = |jobs: &[JobSummary]| jobs.iter().map(|job| job.id.clone()).collect::<Vec<_>>();
    let mut listed = ids(&eventually("130 dead letters", all_dead).await);
    let mut expected = ids(&created);
    let latest = jobs.list(&dead.clone().descending(true)).next().await.unwrap().unwrap();
    assert_eq!(Some(&latest.id), listed.last());
    listed.sort();
    expected.sort();
    assert_eq!(listed, expected);
    let second = created[65].fire_at_utc;
    assert_eq!(jobs.list(&dead.clone().from(second)).all().await.unwrap().len(), 65);
    assert_eq!(jobs.list(&dead.clone().to(second)).all().await.unwrap().len(), 65);

    receiver.script("/", [200]);
    service.advance(1).await;
    assert_eq!(
        jobs.replay_dead_letters(&DeadLetters::default().host("other.test")).finish().await.unwrap(),
        0
    );
    // The caller's key is for the first page; on the second it would be refused as reused.
    let keyed = client.with_idempotency_key("after-the-outage");
    assert_eq!(keyed.jobs().replay_dead_letters(&DeadLetters::default()).finish().await.unwrap(), 130);
    receiver.call(260).await;
}

#[tokio::test]
async fn a_series_is_previewed_paused_resumed_and_ended() {
    let (service, receiver, client) = start().await;
    let at = |text: &str| text.parse::<Timestamp>().unwrap();
    let rule = Recurrence::times(["02:30"]).days_of_week([0, 6]).time_zone("Europe/Zurich");
    let preview = Preview::new(rule).at(at("2027-03-26T00:00:00Z")).count(2);
    let slots = client.series().preview(&preview).await.unwrap();
    let slots = Vec::from_iter(slots.iter().map(|slot| slot.fire_at_utc));
    assert_eq!(slots, [at("2027-03-27T01:30:00Z"), at("2027-03-28T01:00:00Z")]);

    let end = SystemTime::now() + AN_HOUR * 100;
    let rule = Recurrence::cron("0 9 * * *", "UTC").max_occurrences(3).end_at(end);
    let job =
        client.jobs().create(&NewJob::new(receiver.url("/")).repeat(rule).delay(AN_HOUR)).await.unwrap();
    let series = client.series();
    let id = job.series_id.as_deref().unwrap();
    assert_eq!((job.schedule.cron.as_deref(), job.schedule.max_occurrences), (Some("0 9 * * *"), Some(3)));
    assert!(job.schedule.end_at_utc.is_some());
    assert_complete(&series.get(id).await.unwrap(), &service.read(&format!("/series/{id}")).await);
    assert_eq!(client.jobs().list(&JobFilter::default().series_id(id)).all().await.unwrap().len(), 1);
    assert_eq!(series.pause(id).await.unwrap().status, SeriesStatus::Paused);
    assert!(
        series.list(&SeriesFilter::default().status(SeriesStatus::Active)).all().await.unwrap().is_empty()
    );
    assert_eq!(series.resume(id).await.unwrap().status, SeriesStatus::Active);
    assert_eq!(series.end(id).await.unwrap().status, SeriesStatus::Ended);
    assert_eq!(series.list(&SeriesFilter::default()).all().await.unwrap()[0].id, id);
}

#[tokio::test]
async fn a_timer_is_replaced_kept_and_deleted() {
    let (_service, receiver, client) = start().await;
    let timers = client.timers();
    let job = NewJob::new(receiver.url("/")).delay(AN_HOUR);
    let first = timers.put_if_absent("order:1@a.b", &job).await.unwrap();
    let second = timers.put("order:1@a.b", &job).await.unwrap();
    assert_ne!(first.id, second.id);
    let kept = timers.put_if_absent("order:1@a.b", &job).await.unwrap_err();
    assert_eq!(kept.code(), Some(&ErrorCode::PreconditionFailed));
    assert_eq!(timers.get("order:1@a.b").await.unwrap().id, second.id);

    let hourly = job.repeat(Recurrence::every(AN_HOUR));
    assert_eq!(
        timers.put("hourly", &hourly).await.unwrap().id,
        timers.put("hourly", &hourly).await.unwrap().id
    );
    assert_eq!(timers.list(&TimerFilter::default().prefix("order:")).all().await.unwrap().len(), 1);
    timers.delete("order:1@a.b").await.unwrap();
    assert_eq!(
        timers.list(&TimerFilter::default()).all().await.unwrap()[0].timer_key.as_deref(),
        Some("hourly")
    );
}
