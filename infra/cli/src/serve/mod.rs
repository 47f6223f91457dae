//! `serve` and `dev`: starting the local service, and stopping it on a signal.

mod banner;
mod demo;
mod log;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, ensure};
use ringback_core::settings::Settings;
use ringback_local::{Folder, Limits, Mode, Service, Setup};
use ringback_outbound::SystemResolver;
use tokio::net::{TcpListener, TcpSocket};
use tokio::signal::unix::{SignalKind, signal};

use crate::terminal;
use log::Log;

/// How long after the end of the calls' grace the process ends, whatever it is waiting for.
const TIME_TO_EXIT: Duration = Duration::from_secs(5);
/// How many connections the system keeps waiting while the API has no room for them.
const LISTEN_BACKLOG: u32 = 4096;

pub const DEFAULT_DATA: &str = ".ringback";
pub const DEFAULT_ADDRESS: &str = "127.0.0.1:8787";

#[derive(clap::Args)]
pub struct Options {
    /// The address to listen on; port 0 takes any free one
    #[arg(long, value_name = "ADDR", default_value = DEFAULT_ADDRESS)]
    listen: String,
    /// The folder for the data and the keys
    #[arg(long, value_name = "DIR", default_value = DEFAULT_DATA)]
    data: PathBuf,
    /// The memory to plan for, in MiB, which sets how many calls may be under way
    #[arg(long, value_name = "MIB", default_value_t = 512, value_parser = clap::value_parser!(u32).range(128..=16_384))]
    memory: u32,
    /// How long calls under way get to end after SIGTERM; the process ends at most 5 s later
    #[arg(long, value_name = "SECONDS", default_value_t = 20, value_parser = clap::value_parser!(u64).range(0..=600))]
    stop_timeout: u64,
}

fn listen(address: SocketAddr) -> std::io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    socket.listen(LISTEN_BACKLOG)
}

async fn bind(address: &str, mode: Mode) -> anyhow::Result<TcpListener> {
    let addresses: Vec<_> = (tokio::net::lookup_host(address).await)
        .with_context(|| format!("--listen {address} is not an address like 127.0.0.1:8787"))?
        .collect();
    ensure!(
        mode == Mode::Serve || addresses.iter().all(|address| address.ip().is_loopback()),
        "dev listens only on loopback, because it may call this machine's own services; use `ringback serve` for {address}"
    );
    let none = Err(std::io::ErrorKind::AddrNotAvailable.into());
    (addresses.into_iter().fold(none, |listener, address| listener.or_else(|_| listen(address))))
        .with_context(|| format!("cannot listen on {address}; choose another with --listen"))
}

/// Raises the soft limit on open files, which is often as low as 256, and plans for as many as the system then allows.
fn limits(mebibytes: u32) -> anyhow::Result<Limits> {
    let wanted = Limits::for_memory(mebibytes as usize);
    let descriptors = rlimit::increase_nofile_limit(wanted.descriptors() as u64)?;
    let limits = wanted.within(descriptors.try_into().unwrap_or(usize::MAX))?;
    if limits != wanted {
        tracing::warn!(
            openFiles = descriptors,
            wanted = wanted.descriptors(),
            calls = limits.calls,
            connections = limits.connections,
            "the limit on open files allows fewer calls and connections than the memory does"
        );
    }
    Ok(limits)
}

/// Ends the process after `time`, even if a disk or the reader of its output has stopped answering.
fn exit_after(time: Duration) {
    std::thread::spawn(move || {
        std::thread::sleep(time);
        std::process::exit(1);
    });
}

pub async fn run(options: Options, mode: Mode) -> anyhow::Result<()> {
    let variable = ringback_runtime::variable;
    let log = Log::start()?;
    let settings = Settings::read(variable)?;
    let limits = limits(options.memory)?;
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut stop_signal = async || tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} };

    let folder = Folder::open(&options.data, variable)?;
    let listener = bind(&options.listen, mode).await?;
    let address = listener.local_addr()?;
    let resolver = Arc::new(SystemResolver);
    let setup = Setup { folder, settings, mode, limits, resolver, dropped_log_lines: log.dropped_lines() };
    let mut service =
        tokio::select! { started = Service::start(setup) => started?, () = stop_signal() => return Ok(()) };
    let receiver = if mode == (Mode::Dev { demo: true }) { Some(demo::start(&service).await?) } else { None };
    service.listen(listener)?;
    // The output may be a pipe that nobody reads any more, as after a restart.
    let banner = banner::text(&service, mode, address, receiver);
    tokio::task::spawn_blocking(move || terminal::print(&format!("{banner}\n")));

    stop_signal().await;
    let grace = Duration::from_secs(options.stop_timeout);
    exit_after(grace + TIME_TO_EXIT);
    tracing::info!(
        seconds = options.stop_timeout,
        "stopping once the calls under way have finished; a second signal stops at once"
    );
    tokio::select! {
        finished = service.stop(grace) => finished,
        () = stop_signal() => Ok(()),
    }
}
