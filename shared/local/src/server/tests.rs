//! The server on connections in memory, with a clock that jumps whenever all is waiting.

use axum::body::Bytes;
use axum::routing::{get, post};
use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream};
use tokio::time::{Instant, sleep};

use super::*;

const HEALTH: &str = "GET /health HTTP/1.1\r\n\r\n";
const SLOW: &str = "GET /slow HTTP/1.1\r\n\r\n";
const HALF_A_BODY: &str = "POST /body HTTP/1.1\r\ncontent-length: 4\r\n\r\nab";

async fn connect(server: &Arc<Server>, sent: &str) -> DuplexStream {
    let router = Router::new()
        .route("/health", get(async || ()))
        .route("/slow", get(|| sleep(Duration::from_secs(100))))
        .route("/large", get(async || vec![0_u8; 1 << 20]))
        .route("/body", post(async |_: Bytes| ()));
    let (mut client, stream) = tokio::io::duplex(300_000);
    client.write_all(sent.as_bytes()).await.unwrap();
    server.admit(stream, router).await;
    client
}

async fn next_answer(client: &mut DuplexStream) -> String {
    let mut answer = Vec::with_capacity(1000);
    client.read_buf(&mut answer).await.unwrap();
    String::from_utf8(answer).unwrap()
}

#[tokio::test(start_paused = true)]
async fn a_client_that_is_idle_or_slow_is_cut_off_after_30_seconds() {
    for (sent, answer) in
        [("", ""), ("GET /health HT", ""), (HEALTH, "HTTP/1.1 200"), (HALF_A_BODY, "HTTP/1.1 400")]
    {
        let began = Instant::now();
        let mut received = String::new();
        connect(&Arc::new(Server::new(5)), sent).await.read_to_string(&mut received).await.unwrap();
        assert_eq!(
            (began.elapsed().as_secs(), received.get(..12).unwrap_or_default()),
            (30, answer),
            "{sent}"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_client_that_does_not_read_its_answer_is_cut_off() {
    let server = Arc::new(Server::new(5));
    let _client = connect(&server, "GET /large HTTP/1.1\r\n\r\n").await;
    tokio::time::timeout(Duration::from_secs(76), server.connections.all_closed()).await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn silent_clients_make_room_for_a_new_one_and_a_request_that_is_worked_on_does_not() {
    for sent in ["", "GET /hea", HEALTH, HALF_A_BODY] {
        let server = Arc::new(Server::new(10));
        let mut oldest = connect(&server, SLOW).await;
        let mut silent = Vec::new();
        let began = Instant::now();
        for _ in 0..50 {
            silent.push(connect(&server, sent).await);
        }
        assert!(next_answer(&mut connect(&server, HEALTH).await).await.starts_with("HTTP/1.1 200"));
        assert!(began.elapsed() < Duration::from_secs(1) && server.connections.count() <= 10, "{sent}");
        assert!(next_answer(&mut oldest).await.starts_with("HTTP/1.1 200"));
    }
}

#[tokio::test(start_paused = true)]
async fn a_busy_client_is_told_to_close_while_another_waits_to_connect() {
    let server = Arc::new(Server::new(1));
    let mut busy = connect(&server, SLOW).await;
    let mut next = connect(&server, HEALTH).await;
    assert!(next_answer(&mut busy).await.contains("connection: close"));
    assert!(!next_answer(&mut next).await.contains("connection: close"));
    assert_eq!(server.connections.evicted(), 0);
}

#[tokio::test(start_paused = true)]
async fn large_bodies_that_stall_hold_up_no_small_one_and_make_room_for_the_next_large_one() {
    let server = Arc::new(Server::new(100));
    let post = |length: usize, sent: usize| {
        format!("POST /body HTTP/1.1\r\ncontent-length: {length}\r\n\r\n{}", "x".repeat(sent))
    };
    let mut stalled = Vec::new();
    for _ in 0..16 {
        stalled.push(connect(&server, &post(1_000_000, 200_000)).await);
    }
    sleep(Duration::from_millis(10)).await;
    for (length, seconds, evicted) in [(1000, 0, 0), (280_000, 5, 1)] {
        let began = Instant::now();
        assert!(
            next_answer(&mut connect(&server, &post(length, length)).await).await.starts_with("HTTP/1.1 200")
        );
        assert_eq!((began.elapsed().as_secs(), server.connections.evicted()), (seconds, evicted));
    }
}

#[tokio::test(start_paused = true)]
async fn stopping_closes_idle_connections_and_answers_the_requests_under_way() {
    let server = Arc::new(Server::new(5));
    let mut busy = connect(&server, SLOW).await;
    sleep(Duration::from_secs(99)).await;
    let _idle = connect(&server, "").await;
    let began = Instant::now();
    server.stop(Duration::from_secs(20)).await;
    assert_eq!(began.elapsed().as_secs(), 1);
    assert!(next_answer(&mut busy).await.starts_with("HTTP/1.1 200"));
}
