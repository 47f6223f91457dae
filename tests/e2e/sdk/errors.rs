//! Refusals, and answers from a later service or from something else.

use ringback_client::*;

use super::*;

fn document() -> Value {
    serde_json::from_str(include_str!("../../../docs/openapi.json")).unwrap()
}

#[tokio::test]
async fn a_refusal_has_its_code_and_its_fields() {
    let (_service, receiver, client) = start().await;
    let good = NewJob::new(receiver.url("/"));
    let refused = client.jobs().create_batch(&[good.clone(), good.max_retries(101)]).await;
    let Err(Error::Api(problem)) = refused else { panic!("{refused:?}") };
    assert_eq!((problem.status, &problem.code), (422, &ErrorCode::InvalidField));
    assert_eq!(problem.errors[0].field, "jobs[1].maxRetries");
    assert!(Error::Api(problem).to_string().contains("from 0 to 100"));
}

#[tokio::test]
async fn an_id_stays_one_segment_of_the_path() {
    let mock = Receiver::on_loopback().await;
    let client = Client::new(&mock.url("/base/"), "key").unwrap();
    for id in ["", ".", "..", ".\t."] {
        assert!(matches!(client.timers().delete(id).await, Err(Error::InvalidInput(_))), "{id:?}");
    }
    assert!(matches!(client.with_account("a\r\nb").timers().get("a").await, Err(Error::InvalidInput(_))));
    client.timers().get("../a?b#c%2e é").await.unwrap_err();
    assert_eq!(mock.count(), 1);
    assert_eq!(mock.call(1).await.target, "/base/timers/..%2Fa%3Fb%23c%252e%20%C3%A9");
}

#[test]
fn bad_settings_are_refused_at_once() {
    for (url, key) in [
        ("localhost:8787", "k"),
        ("http://u:p@a.test", "k"),
        ("http://a.test", " "),
        ("http://a.test", "a b"),
    ] {
        assert!(matches!(Client::new(url, key), Err(Error::InvalidInput(_))), "{url} {key}");
    }
}

#[tokio::test]
async fn new_fields_statuses_and_codes_are_tolerated_and_empty_pages_passed_over() {
    let mock = Receiver::on_loopback().await;
    let example = &document()["components"]["schemas"]["Job"]["examples"][0];
    let news =
        json!({"status": "Snoozed", "colour": [1], "lastError": {"code": "tls", "message": "", "more": 1}});
    let page = |items, cursor| {
        Reply::saying(200, json!({"items": items, "nextCursor": cursor, "total": 1}).to_string())
    };
    let pages = [page(json!([]), json!("next")), page(json!([merged(example.clone(), news)]), json!(null))];
    mock.script("/scheduled-jobs", pages);
    mock.script(
        "/series/a",
        [Reply::saying(402, r#"{"status":402,"code":"unpaid","detail":"Pay.","more":1}"#)],
    );
    let client = Client::new(&mock.url(""), "key").unwrap();

    let jobs = client
        .jobs()
        .list(&JobFilter::default().status(JobStatus::Other("Snoozed".into())))
        .all()
        .await
        .unwrap();
    assert_eq!(jobs[0].status, JobStatus::Other("Snoozed".into()));
    assert_eq!(jobs[0].last_error.as_ref().unwrap().code.as_str(), "tls");
    assert_eq!(mock.call(2).await.target, "/scheduled-jobs?cursor=next&limit=100&status=Snoozed");
    assert_eq!(client.series().get("a").await.unwrap_err().code(), Some(&ErrorCode::Other("unpaid".into())));
}

#[tokio::test]
async fn another_servers_answer_or_none_is_an_error() {
    let mock = Receiver::on_loopback().await;
    mock.script(
        "/series/a",
        [Reply::saying(200, "<html>"), Reply::with(301, "location", &mock.url("/")), Reply::held(200)],
    );
    let client = Client::new(&mock.url(""), "key").unwrap().with_max_attempts(1);
    assert!(matches!(client.series().get("a").await, Err(Error::UnexpectedAnswer { status: 200, .. })));
    assert!(matches!(client.series().get("a").await, Err(Error::UnexpectedAnswer { status: 301, .. })));
    let hasty = client.with_timeout(Duration::from_millis(200));
    assert!(matches!(hasty.series().get("a").await, Err(Error::Transport { .. })));

    let (_held, url) = closed_port();
    let error = Client::new(&url, "key").unwrap().with_max_attempts(2).series().get("a").await.unwrap_err();
    assert!(matches!(error, Error::Transport { sent: false, .. }), "{error:?}");
}

#[test]
fn the_sdk_knows_every_word_of_the_api() {
    let schemas = &document()["components"]["schemas"];
    for (name, known) in [
        ("ErrorCode", json!(ErrorCode::KNOWN)),
        ("FailureCode", json!(FailureCode::KNOWN)),
        ("HoldKind", json!(ringback_client::HoldKind::KNOWN)),
        ("HealthStatus", json!(ringback_client::HealthStatus::KNOWN)),
        ("DisabledReason", json!(ringback_client::DisabledReason::KNOWN)),
        ("MissCause", json!(ringback_client::MissCause::KNOWN)),
        ("JobStatus", json!(JobStatus::KNOWN)),
        ("SeriesStatus", json!(SeriesStatus::KNOWN)),
        ("DeliveryStatus", json!(DeliveryStatus::KNOWN)),
        ("Scope", json!(Scope::KNOWN)),
        ("ThresholdKind", json!(ThresholdKind::KNOWN)),
        ("ThresholdState", json!(ThresholdState::KNOWN)),
    ] {
        assert_eq!(known, schemas[name]["enum"], "{name}");
    }
}
