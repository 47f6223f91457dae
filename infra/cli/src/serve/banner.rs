//! What is printed at the start: the address, the key, and a line to try.

use std::net::{Ipv4Addr, SocketAddr};

use ringback_local::{KeySource, Mode, Service};
use secrecy::ExposeSecret;

use crate::listen;

pub fn text(service: &Service, mode: Mode, mut address: SocketAddr, receiver: Option<SocketAddr>) -> String {
    let listening = format!("Ringback is listening on http://{address}");
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    // A server's output is often logged, so `serve` shows the key only when it has just been generated.
    let (shown, in_shell) = match &service.folder.operator_key_source {
        KeySource::Environment => {
            ("in RINGBACK_OPERATOR_KEY".to_owned(), "${RINGBACK_OPERATOR_KEY%%,*}".to_owned())
        }
        KeySource::File(path) if mode == Mode::Serve => (
            format!("in {}", path.display()),
            format!("$(cut -d, -f1 '{}')", path.display().to_string().replace('\'', r"'\''")),
        ),
        KeySource::JustMade | KeySource::File(_) => {
            let key = service.folder.operator_keys.current.expose_secret();
            (key.to_owned(), key.to_owned())
        }
    };
    let job = |url: String| {
        format!(r#" -d '{{"callbackUrl":"{url}","delaySeconds":3,"payload":{{"hello":"world"}}}}'"#)
    };
    let (invitation, body) = match (mode, receiver) {
        (_, Some(receiver)) => (
            "Paste this into another terminal, and the callback appears here three seconds later:",
            job(format!("http://{receiver}/hello")),
        ),
        (Mode::Dev { .. }, None) => (
            "Run `ringback listen` in another terminal, then schedule a callback to it:",
            job(format!("http://{}/hello", listen::DEFAULT_ADDRESS)),
        ),
        (Mode::Serve, None) => ("List the jobs:", String::new()),
    };
    format!(
        "{listening}\n  Dashboard:    http://{address}/dashboard\n  Operator key: {shown}\n\n{invitation}\n\n\
         curl http://{address}/scheduled-jobs -H \"Authorization: Bearer {in_shell}\"{body}\n"
    )
}
