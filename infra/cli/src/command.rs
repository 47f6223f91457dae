//! The command line.

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use ringback_local::Mode;

use crate::{backup, client, listen, serve, terminal};

/// Each look-up of a host holds a thread until it ends. Those that hang must not leave the database's syncs without one.
const MAX_BLOCKING_THREADS: usize = 1 << 16;

/// Scheduled HTTP callbacks and signed webhook events.
#[derive(Parser)]
#[command(name = "ringback", bin_name = "ringback", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the whole service in one process, with the outbound guard on and the real clock
    Serve(serve::Options),
    /// Run it for development: loopback may be called, and the clock can be moved
    Dev {
        #[command(flatten)]
        options: serve::Options,
        /// Also sign the default account's jobs, and run a receiver that prints and verifies each call
        #[arg(long)]
        demo: bool,
    },
    /// Copy a local service's data to a file, while it runs or not; the keys are left out
    Backup(backup::BackupOptions),
    /// Restore a backup into a new folder; this needs RINGBACK_ENCRYPTION_KEY
    Restore(backup::RestoreOptions),
    /// Receive callbacks, printing each and whether its signature verifies
    Listen(listen::Options),
    #[command(flatten)]
    Client(Box<client::Command>),
    /// Print a script that completes commands and flags in your shell
    Completions { shell: clap_complete::Shell },
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "ringback", &mut script);
    Ok(terminal::print(&String::from_utf8(script)?)?)
}

fn run(command: Command) -> anyhow::Result<()> {
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .max_blocking_threads(MAX_BLOCKING_THREADS)
        .enable_all()
        .build()?;
    let outcome = match command {
        Command::Serve(options) => runtime.block_on(serve::run(options, Mode::Serve)),
        Command::Dev { options, demo } => runtime.block_on(serve::run(options, Mode::Dev { demo })),
        Command::Backup(options) => backup::take(options),
        Command::Restore(options) => backup::restore(options),
        Command::Listen(options) => runtime.block_on(listen::run(options)),
        Command::Client(command) => runtime.block_on(client::run(*command)),
        Command::Completions { shell } => completions(shell),
    };
    // Dropping it would wait for look-ups that hang.
    runtime.shutdown_background();
    outcome
}

/// Runs the command that the process was given.
pub fn main() -> ExitCode {
    let command = match Cli::try_parse() {
        Ok(cli) => cli.command,
        // Clap's message quotes the invalid argument, which may contain control characters.
        Err(error) if error.use_stderr() => {
            error.to_string().lines().for_each(terminal::note);
            return ExitCode::from(client::BAD_INPUT);
        }
        Err(help) => help.exit(),
    };
    run(command).map_or_else(
        |error| {
            terminal::note(&format!("ringback: {error:#}"));
            client::hints(&error).iter().for_each(|hint| terminal::note(hint));
            ExitCode::from(client::exit_code(&error))
        },
        |()| ExitCode::SUCCESS,
    )
}
