//! Receivers that take calls and never answer.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;

/// Dropping it closes their ports.
pub struct Hanging {
    pub urls: Vec<String>,
    calls: Arc<AtomicUsize>,
    _listeners: JoinSet<()>,
}

async fn read_until_closed(connection: TcpStream) {
    while connection.readable().await.is_ok() {
        match connection.try_read(&mut [0; 4096]) {
            Ok(1..) => {}
            Err(error) if error.kind() == std::io::ErrorKind::WouldBlock => {}
            _ => return,
        }
    }
}

impl Hanging {
    /// Each has a port of its own on loopback.
    pub async fn start(receivers: usize) -> Self {
        let calls = Arc::<AtomicUsize>::default();
        let mut urls = Vec::new();
        let mut listeners = JoinSet::new();
        for _ in 0..receivers {
            let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
            urls.push(format!("http://{}/", listener.local_addr().unwrap()));
            let calls = calls.clone();
            listeners.spawn(async move {
                let mut connections = JoinSet::new();
                loop {
                    connections.spawn(read_until_closed(listener.accept().await.unwrap().0));
                    calls.fetch_add(1, Ordering::SeqCst);
                }
            });
        }
        Self { urls, calls, _listeners: listeners }
    }

    /// How many calls have come so far.
    pub fn calls(&self) -> usize {
        self.calls.load(Ordering::SeqCst)
    }
}
