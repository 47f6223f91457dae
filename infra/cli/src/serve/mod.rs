//! `serve` and `dev`: starting the local service, and stopping it on a signal.

mod banner;
mod demo;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, ensure};
use ringback_core::settings::Settings;
use ringback_local::{Folder, Mode, Service};
use ringback_outbound::SystemResolver;
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};

/// How long requests that are being answered get to finish at shutdown.
const REQUEST_GRACE: Duration = Duration::from_secs(5);

pub const DEFAULT_ADDRESS: &str = "127.0.0.1:8787";

#[derive(clap::Args)]
pub struct Options {
    /// The address to listen on; port 0 takes any free one
    #[arg(long, value_name = "ADDR", default_value = DEFAULT_ADDRESS)]
    listen: String,
    /// The folder for the data and the keys
    #[arg(long, value_name = "DIR", default_value = ".ringback")]
    data: PathBuf,
}

async fn bind(address: &str, mode: Mode) -> anyhow::Result<TcpListener> {
    let addresses: Vec<_> = (tokio::net::lookup_host(address).await)
        .with_context(|| format!("--listen {address} is not an address like 127.0.0.1:8787"))?
        .collect();
    ensure!(
        mode == Mode::Serve || addresses.iter().all(|address| address.ip().is_loopback()),
        "dev listens only on loopback, because it may call this machine's own services; use `ringback serve` for {address}"
    );
    TcpListener::bind(&addresses[..])
        .await
        .with_context(|| format!("cannot listen on {address}; choose another with --listen"))
}

pub async fn run(options: Options, mode: Mode) -> anyhow::Result<()> {
    let variable = ringback_runtime::variable;
    ringback_runtime::logging::start()?;
    let settings = Settings::read(variable)?;
    // Every call under way holds a socket, and the usual soft limit is as low as 256.
    let sockets = rlimit::increase_nofile_limit(16_384).unwrap_or(256);
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut stop_signal = async || tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} };

    let folder = Folder::open(&options.data, variable)?;
    let listener = bind(&options.listen, mode).await?;
    let service =
        Service::start(folder, settings, mode, Arc::new(SystemResolver), sockets as usize / 2).await?;
    let router = service.router()?;
    let receiver = if mode == (Mode::Dev { demo: true }) { Some(demo::start(&service).await?) } else { None };
    println!("{}", banner::text(&service, mode, listener.local_addr()?, receiver));

    let (stop, stopped) = tokio::sync::oneshot::channel::<()>();
    let server = axum::serve(listener, router).with_graceful_shutdown(async { drop(stopped.await) });
    let server = tokio::spawn(server.into_future());
    stop_signal().await;
    drop(stop);
    tracing::info!("stopping once the calls under way have finished; a second signal stops at once");
    let finish = async { tokio::join!(service.stop(), tokio::time::timeout(REQUEST_GRACE, server)).0 };
    tokio::select! {
        finished = finish => finished,
        () = stop_signal() => Ok(()),
    }
}
