//! `ringback doctor` against the local service. The stack's tests have the causes that only AWS has.

use ringback_test_support::*;

use super::{Cli, start};

#[tokio::test]
async fn every_check_holds_whatever_the_policy_and_nothing_is_left_behind() {
    let (service, _, cli) = start().await;
    service.put("/policy", json!({"jobRetry": {"waitsSeconds": [], "stopOn": ["4xx"]}})).await.is(200);
    let hurry = async {
        let retried =
            async || Some(()).filter(|()| service.logged("attempt").iter().any(|line| line["attempt"] == 2));
        eventually("the retry", retried).await;
        service.advance(3 * MINUTE + 3).await;
    };
    let found = tokio::join!(cli.json("doctor --full"), hurry).0;
    let checks = found["checks"].as_array().unwrap();
    assert_eq!((&found["ok"], column(checks, "ok")), (&json!(true), json!(vec![true; 7])));
    assert_eq!(checks.iter().filter(|check| check["latenessMs"].is_u64()).count(), 5);
    assert!(service.all("/scheduled-jobs").await.is_empty() && service.all("/events").await.is_empty());
    assert_eq!(std::fs::read_dir(service.data().join("payloads")).unwrap().count(), 0);
}

#[tokio::test]
async fn a_failure_names_its_cause_and_its_remedy() {
    let service = Process::start(&["serve"], &[]).await;
    let reader = service.post("/api-keys", json!({"scopes": ["read"]})).await.is(201);
    let with_key = |key: &str| Cli { key: key.to_owned(), ..Cli::at(&service.url) };
    let stranger = Receiver::on_loopback().await;
    for (cli, remedy) in [
        (with_key("not-the-key"), "RINGBACK_API_KEY is not a key of this deployment"),
        (with_key(text(&reader["key"])), "the scopes `read` and `write`"),
        (Cli::at(&stranger.url("")), "Check that RINGBACK_URL"),
        (Cli::at(&format!("{}/", service.url)), "Add the address to RINGBACK_ALLOW_NETWORKS"),
    ] {
        let ran = cli.run("doctor").await;
        ran.fails(1, "1 of the checks failed");
        assert!(ran.stdout.contains("FAIL") && ran.stdout.contains(remedy), "{}", ran.stdout);
    }
}

#[tokio::test]
async fn a_payload_store_that_fails_is_named_and_the_other_checks_hold() {
    let (service, _, cli) = start().await;
    std::fs::write(service.data().join("payloads"), "a file in the place of the folder").unwrap();
    let ran = cli.run("doctor").await;
    ran.fails(1, "1 of the checks failed");
    assert!(
        ran.stdout.contains("FAIL  A job with a large payload") && ran.stdout.contains("bucket"),
        "{}",
        ran.stdout
    );
    assert!(service.all("/scheduled-jobs").await.is_empty());
}
