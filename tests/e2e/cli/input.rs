//! Files as people save them, flags that do not go together, and text that a terminal would act on.

use super::*;

#[tokio::test]
async fn a_payload_file_is_the_same_however_it_was_saved() {
    let (_service, receiver, cli) = start().await;
    let json = r#"{"z": 1.10, "city": "Zürich 😀"}"#;
    let folder = tempfile::tempdir().unwrap();
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{json}\r\n").encode_utf16().flat_map(bytes).collect();
    let forms: [Vec<u8>; 4] = [
        json.into(),
        format!("\u{feff}\n{json}\r\n").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    let create = format!("jobs create {}", receiver.url("/"));
    let file = folder.path().join("my order.json");
    for bytes in &forms {
        std::fs::write(&file, bytes).unwrap();
        cli.run(&format!("{create} --payload '@{}'", file.display())).await.ok();
        cli.feed(&format!("{create} --payload -"), bytes).await.ok();
    }
    receiver.call(8).await;
    assert!(receiver.calls().iter().all(|call| call.body == json), "{:?}", receiver.calls());
    cli.feed(&format!("{create} --body-file -"), b"a,b\r\n").await.ok();
    assert_eq!(receiver.call(9).await.body, "a,b\r\n");
}

#[tokio::test]
async fn bad_input_is_refused_with_its_cause_and_stores_nothing() {
    let (service, receiver, cli) = start().await;
    let create = format!("jobs create {}", receiver.url("/"));
    for (flags, cause) in [
        ("--in 10", "10s or 10m"),
        ("--in 10m --at '2027-06-01 09:00'", "cannot be used with"),
        ("--at 2027-06-01", "no time"),
        ("--at '2027-06-01 09:00' --time-zone Rome", "not a time zone"),
        ("--every 1h --times 09:00", "cannot be used with"),
        ("--every 1h --days mon", "cannot be used with"),
        ("--days mon", "--times"),
        ("--times 09:00 --at '2027-06-01 08:30'", "Give --time-zone"),
        ("--every 1d --time-zone Europe/Rome", "--times"),
        ("--every 30s", "from 60"),
        ("--cron '* * * * *'", "--time-zone"),
        ("--max-occurrences 3", "--every"),
        ("--payload {a:1}", "shell kept the double quotes"),
        ("--payload '{“a”: 1}'", "straight quotes"),
        ("--payload @no-such-file", "Cannot read no-such-file"),
        ("--payload -", "not JSON"),
        ("--payload 1 --body a", "cannot be used with"),
        ("-H a:1 -H A:2", "given twice"),
    ] {
        cli.run(&format!("{create} {flags}")).await.fails(2, cause);
    }
    cli.feed(&format!("{create} --payload -"), b"\"Z\xfcrich\"").await.fails(2, "save it as UTF-8");
    cli.feed(&format!("{create} --payload -"), b"{\n\"a\": 1,\n}").await.fails(2, "line 3");
    for line in
        ["jobs replay", "jobs replay --from 2027-01-01", "jobs replay some-id --host a.test", "preview"]
    {
        assert_eq!(cli.run(line).await.code, 2, "{line}");
    }
    assert!(service.all("/scheduled-jobs").await.is_empty());
}

#[tokio::test]
async fn nobodys_text_reaches_the_terminal_as_control_characters() {
    const HOSTILE: &str = "a\u{1b}[2J\u{9b}1m\r\n\tb\u{7}\u{7f}\u{202e}é";
    let (service, receiver, cli) = start().await;
    let url = receiver.script("/", [Reply::saying(500, HOSTILE)]);
    let payload = format!("{{\r\n\t\"a\": {}\r\n}}", json!(HOSTILE));
    let request =
        format!(r#"{{"callbackUrl":"{url}","name":{},"payload":{payload},"maxRetries":1}}"#, json!(HOSTILE));
    let job = service.send("POST", "/scheduled-jobs", request).await.is(201);
    service.until(&Api::path_of(&job), "/status", "DeadLetter").await;
    let is_inert = |text: &str| !text.contains(|c: char| c.is_control() && c != '\n' || c == '\u{202e}');

    let id = text(&job["id"]);
    for line in ["jobs list".to_owned(), format!("jobs get {id}"), format!("jobs attempts {id}")] {
        let table = cli.run(&line).await;
        let json = cli.run(&format!("{line} --json")).await;
        assert!(is_inert(table.ok()) && is_inert(json.ok()), "{line}");
        assert!(table.stdout.contains(r"a\u{1b}[2J\u{9b}1m\r\n\tb\u{7}\u{7f}\u{202e}é"), "{}", table.stdout);
    }
    assert_has(
        &cli.json(&format!("jobs get {id}")).await,
        json!({"name": HOSTILE, "payload": {"a": HOSTILE}}),
    );

    let stranger = Cli::at(&receiver.url(""));
    receiver.script("/series", [Reply::saying(400, HOSTILE)]);
    let refused = stranger.run("series list").await;
    refused.fails(1, r"a\u{1b}[2J");
    assert!(is_inert(&refused.stderr));
    let mistyped = cli.run(&format!("clock advance '{HOSTILE}'")).await;
    assert!(mistyped.code == 2 && is_inert(&mistyped.stderr), "{}", mistyped.stderr);
}
