//! The real binary.

use std::fs::File;
use std::ops::Deref;
use std::path::PathBuf;
use std::process::{ExitStatus, Stdio};

use tempfile::TempDir;
use tokio::process::{Child, Command};

use super::{Api, OPERATOR_KEY, Value, eventually, json};

pub struct Process {
    pub url: String,
    api: Api,
    pub child: Child,
    folder: TempDir,
    arguments: Vec<String>,
    variables: Vec<(String, String)>,
    host: Host,
}

/// What is wrong with the machine that it runs on.
#[derive(Clone, Copy, Default)]
pub struct Host {
    /// A hard limit on its file descriptors.
    pub open_files: Option<u32>,
    /// Its log goes to a pipe that nobody reads, unless a test takes that from `child`.
    pub has_stalled_log: bool,
}

impl Deref for Process {
    type Target = Api;
    fn deref(&self) -> &Api {
        &self.api
    }
}

impl Process {
    /// The path of the binary. `make` names the real one, and Cargo alone the copy in `tests/e2e`.
    pub fn binary() -> PathBuf {
        let path = ["RINGBACK_BIN", "CARGO_BIN_EXE_ringback-under-test"].iter().find_map(std::env::var_os);
        path.expect("RINGBACK_BIN must name the `ringback` binary").into()
    }

    /// The binary, with nothing from the test's own environment.
    pub fn command() -> Command {
        Self::isolated(Command::new(Self::binary()))
    }

    fn command_with_open_files(limit: u32) -> Command {
        let mut shell = Command::new("/bin/sh");
        shell.arg("-c").arg(format!(r#"ulimit -n {limit} && exec "$0" "$@""#)).arg(Self::binary());
        Self::isolated(shell)
    }

    fn isolated(mut command: Command) -> Command {
        command.env_clear().stdin(Stdio::null()).kill_on_drop(true);
        command
    }

    pub async fn dev() -> Self {
        Self::start(&["dev"], &[]).await
    }

    pub async fn start(arguments: &[&str], variables: &[(&str, &str)]) -> Self {
        Self::start_on(Host::default(), arguments, variables).await
    }

    pub async fn start_on(host: Host, arguments: &[&str], variables: &[(&str, &str)]) -> Self {
        let variables = [&[("RINGBACK_OPERATOR_KEY", OPERATOR_KEY)], variables].concat();
        let variables = variables.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
        Self::spawn_on(
            host,
            TempDir::new().unwrap(),
            arguments.iter().map(|word| word.to_string()).collect(),
            variables,
        )
        .await
    }

    /// Keeps its data in `folder`/data.
    pub async fn spawn(folder: TempDir, arguments: Vec<String>, variables: Vec<(String, String)>) -> Self {
        Self::spawn_on(Host::default(), folder, arguments, variables).await
    }

    async fn spawn_on(
        host: Host,
        folder: TempDir,
        arguments: Vec<String>,
        variables: Vec<(String, String)>,
    ) -> Self {
        let file = |name| File::create(folder.path().join(name)).unwrap();
        let mut command = host.open_files.map_or_else(Self::command, Self::command_with_open_files);
        command.args(&arguments).args(["--listen", "127.0.0.1:0", "--data"]).arg(folder.path().join("data"));
        command.envs(variables.clone()).stdout(file("stdout")).stderr(file("stderr"));
        if host.has_stalled_log {
            command.stderr(Stdio::piped());
        }
        let mut child = command.spawn().unwrap();
        let read = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
        let url = eventually("the address", async || {
            assert!(child.try_wait().unwrap().is_none(), "it exited: {}", read("stderr"));
            Some(read("stdout").split_once('\n')?.0.rsplit(' ').next()?.to_owned())
        })
        .await;
        Self { api: Api::over_http(&url), url, child, folder, arguments, variables, host }
    }

    /// Kills it with SIGKILL, and starts it again on the same folder.
    pub async fn kill_and_restart(mut self) -> Self {
        self.child.kill().await.unwrap();
        Self::spawn_on(self.host, self.folder, self.arguments, self.variables).await
    }

    /// Sends it SIGTERM, and waits for its end.
    pub async fn terminate(&mut self) -> ExitStatus {
        let kill = format!("kill {}", self.child.id().unwrap());
        assert!(Command::new("/bin/sh").args(["-c", &kill]).status().await.unwrap().success());
        eventually("the process to end", async || self.child.try_wait().unwrap()).await
    }

    /// The value of a series at `/metrics`, whose name is given without `ringback_`.
    pub async fn metric(&self, series: &str) -> f64 {
        let page = self.get("/metrics").await.text;
        let value = page.lines().find_map(|line| line.strip_prefix(&format!("ringback_{series} ")));
        value.unwrap_or_else(|| panic!("{series} is not in {page}")).parse().unwrap()
    }

    pub async fn advance(&self, seconds: u64) {
        self.post("/dev/clock", json!({"advanceSeconds": seconds})).await.is(200);
    }

    pub fn data(&self) -> PathBuf {
        self.folder.path().join("data")
    }

    pub fn stdout(&self) -> String {
        std::fs::read_to_string(self.folder.path().join("stdout")).unwrap()
    }

    /// The log lines with this message. Every complete line must be JSON.
    pub fn logged(&self, message: &str) -> Vec<Value> {
        let log = std::fs::read_to_string(self.folder.path().join("stderr")).unwrap();
        let lines = log.split_inclusive('\n').filter(|line| line.ends_with('\n'));
        lines
            .map(|line| serde_json::from_str::<Value>(line).unwrap())
            .filter(|line| line["message"] == message)
            .collect()
    }
}
