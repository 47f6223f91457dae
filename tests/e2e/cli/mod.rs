//! The client commands of the real binary, against the real service.

mod commands;
mod doctor;
mod failures;
mod input;

use std::process::Stdio;

use ringback_test_support::*;
use tokio::io::AsyncWriteExt;
use tokio::process::Command;

struct Cli {
    url: String,
    key: String,
}

struct Ran {
    code: i32,
    stdout: String,
    stderr: String,
}

async fn start() -> (Process, Receiver, Cli) {
    let service = Process::dev().await;
    let cli = Cli::at(&service.url);
    (service, Receiver::on_loopback().await, cli)
}

impl Cli {
    fn at(url: &str) -> Self {
        Self { url: url.to_owned(), key: OPERATOR_KEY.to_owned() }
    }

    /// `line` is split at spaces, except between single quotes.
    fn command(&self, line: &str) -> Command {
        let parts = line.split('\'').enumerate();
        let words = parts
            .flat_map(|(n, part)| if n % 2 == 1 { vec![part] } else { part.split_whitespace().collect() });
        let mut command = Process::command();
        command.args(words).env("RINGBACK_URL", &self.url).env("RINGBACK_API_KEY", &self.key);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    async fn feed(&self, line: &str, input: &[u8]) -> Ran {
        let mut child = self.command(line).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input).await.unwrap();
        let output = child.wait_with_output().await.unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { code: output.status.code().unwrap(), stdout, stderr }
    }

    async fn run(&self, line: &str) -> Ran {
        self.feed(line, b"").await
    }

    async fn json(&self, line: &str) -> Value {
        serde_json::from_str(self.run(&format!("{line} --json")).await.ok()).unwrap()
    }

    /// The lines of its output, with single spaces between the columns.
    async fn table(&self, line: &str) -> Vec<String> {
        let ran = self.run(line).await;
        ran.ok().lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
    }
}

impl Ran {
    #[track_caller]
    fn ok(&self) -> &str {
        assert_eq!(self.code, 0, "{}", self.stderr);
        &self.stdout
    }

    #[track_caller]
    fn fails(&self, code: i32, cause: &str) {
        assert!(self.code == code && self.stderr.contains(cause), "exit {}: {}", self.code, self.stderr);
    }
}
