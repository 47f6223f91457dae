//! The two things that are compared, each started on an empty folder on disk.

use std::process::Stdio;
use std::time::Duration;

use ringback_test_support::{Host, Process, Value, eventually, json};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdout, Command};

use crate::sink::SECRET;

const WORKER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/peer/worker.js");

pub trait Scheduler {
    async fn add(&mut self, batch: Value);

    /// Adds batches one after another, and returns how long that took.
    async fn add_all(&mut self, batches: impl Iterator<Item = Value>) -> Duration {
        let started = std::time::Instant::now();
        for batch in batches {
            self.add(batch).await;
        }
        started.elapsed()
    }
}

pub async fn ringback() -> Process {
    ringback_on(Host::default()).await
}

pub async fn ringback_on(host: Host) -> Process {
    let process = Process::start_on(host, &["dev"], &[]).await;
    process.post("/signing-secret", json!({"secret": SECRET})).await.is(200);
    process
}

impl Scheduler for Process {
    async fn add(&mut self, batch: Value) {
        self.post("/scheduled-jobs/batch", batch).await.is(201);
    }
}

pub struct BullMq {
    worker: Child,
    answers: Lines<BufReader<ChildStdout>>,
    _redis: Child,
    _folder: TempDir,
}

impl BullMq {
    async fn expect(&mut self, answer: &str) {
        assert_eq!(self.answers.next_line().await.unwrap().as_deref(), Some(answer), "from {WORKER}");
    }

    pub async fn start() -> Self {
        let folder = TempDir::new().unwrap();
        let socket = folder.path().join("redis.sock");
        let redis = Command::new("redis-server")
            .args(["--port", "0", "--save", "", "--appendonly", "yes", "--unixsocket"])
            .arg(&socket)
            .current_dir(&folder)
            .stdout(Stdio::null())
            .kill_on_drop(true)
            .spawn()
            .expect("redis-server must be installed");
        eventually("Redis's socket", async || socket.exists().then_some(())).await;
        let mut worker = Command::new("node")
            .args([WORKER, socket.to_str().unwrap(), SECRET])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
            .expect("Node.js must be installed");
        let answers = BufReader::new(worker.stdout.take().unwrap()).lines();
        let mut peer = Self { worker, answers, _redis: redis, _folder: folder };
        peer.expect("ready").await;
        peer
    }
}

impl Scheduler for BullMq {
    async fn add(&mut self, batch: Value) {
        self.worker.stdin.as_mut().unwrap().write_all(format!("{batch}\n").as_bytes()).await.unwrap();
        self.expect("added").await;
    }
}
