//! A service that is away or refuses, a missing key, and a reader that leaves.

use super::*;

#[tokio::test]
async fn an_absent_service_or_key_has_its_own_exit_code() {
    let (_held, url) = closed_port();
    let away = Cli::at(&url).run("jobs cancel a b c").await;
    away.fails(6, "3 of 3 were not done");
    assert!(
        away.stderr.contains(&url) && !away.stderr.contains("b: "),
        "it stops at the first: {}",
        away.stderr
    );
    Cli { key: " ".to_owned(), ..Cli::at(&url) }.run("jobs list").await.fails(2, "Set RINGBACK_API_KEY");
    Cli::at(&url.replace("http://", "")).run("jobs list").await.fails(2, "must start with http://");

    let service = Process::start(&["serve"], &[]).await;
    let line = format!("clock --service-url {}", service.url);
    Cli::at(&url).run(&line).await.fails(4, "Only `ringback dev`");
}

#[tokio::test]
async fn a_refused_field_is_traced_to_its_flag() {
    let (_service, receiver, cli) = start().await;
    let create = format!("jobs create {}", receiver.url("/"));
    for (command, flags) in [
        (&*create, "--in 600w"),
        (&create, "--at '2999-01-01 00:00'"),
        (&create, "--every 30s"),
        (&create, "--times 09:00,25:00"),
        (&create, "--until '2001-01-01 00:00' --every 1h"),
        (&create, "--timeout 1h"),
        (&create, "--expires-after 600w"),
        ("jobs list", "--series none"),
        ("jobs list", "--account a/b"),
        ("events list", "--endpoint a/b"),
        ("signing-secret rotate", "--overlap 8d"),
    ] {
        let (flag, _) = flags.split_once(' ').unwrap();
        cli.run(&format!("{command} {flags}")).await.fails(2, &format!("` is set by {flag}"));
    }
}

#[tokio::test]
async fn a_lost_reply_makes_one_job() {
    let (service, receiver, _) = start().await;
    let relay = Relay::to(&service.url).await;
    relay.inject(&[NetworkFault::LoseReply]);
    let job = Cli::at(&relay.url).json(&format!("jobs create {} --in 1h", receiver.url("/"))).await;
    assert_eq!(
        (relay.requests().len(), column(&service.all("/scheduled-jobs").await, "id")),
        (2, json!([job["id"]]))
    );
}

#[tokio::test]
async fn a_closed_pipe_is_no_error() {
    let (_service, _, cli) = start().await;
    for (line, code) in
        [("jobs list", 0), ("clock --json", 0), ("completions bash", 0), ("timers get none", 4)]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status =
            cli.command(line).stdout(writer.try_clone().unwrap()).stderr(writer).status().await.unwrap();
        assert_eq!(status.code(), Some(code), "{line}");
    }
}
