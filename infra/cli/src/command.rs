//! The command line.

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use ringback_local::Mode;

use crate::{client, listen, serve, terminal};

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

/// Runs the command that the process was given.
#[tokio::main]
pub async fn main() -> ExitCode {
    let command = match Cli::try_parse() {
        Ok(cli) => cli.command,
        // Clap's message quotes the invalid argument, which may contain control characters.
        Err(error) if error.use_stderr() => {
            error.to_string().lines().for_each(terminal::note);
            return ExitCode::from(client::BAD_INPUT);
        }
        Err(help) => help.exit(),
    };
    let outcome = match command {
        Command::Serve(options) => serve::run(options, Mode::Serve).await,
        Command::Dev { options, demo } => serve::run(options, Mode::Dev { demo }).await,
        Command::Listen(options) => listen::run(options).await,
        Command::Client(command) => client::run(*command).await,
        Command::Completions { shell } => completions(shell),
    };
    outcome.map_or_else(
        |error| {
            terminal::note(&format!("ringback: {error:#}"));
            client::hints(&error).iter().for_each(|hint| terminal::note(hint));
            ExitCode::from(client::exit_code(&error))
        },
        |()| ExitCode::SUCCESS,
    )
}
