//! Says why a call got no answer. A TLS failure is put in words that tell the receiver's owner what to change.

use std::error::Error;
use std::io;
use std::time::Duration;

use ringback_core::delivery::{Failure, FailureCode, NoResponse, Reach};
use ringback_core::time::Instant;
use rustls::pki_types::UnixTime;
use rustls::{AlertDescription, CertificateError, PeerIncompatible};

use crate::connector::NoRootCertificates;
use crate::resolve::Unreachable;

pub(crate) fn of_connecting(error: &(dyn Error + 'static)) -> NoResponse {
    if let Some(unreachable) = find_cause::<Unreachable>(error) {
        return unreachable.clone().into();
    }
    let reach = if find_cause::<io::Error>(error).is_some_and(is_shortage) {
        Reach::NoResources
    } else if find_cause::<NoRootCertificates>(error).is_some() {
        Reach::NotTried
    } else {
        Reach::NotConnected
    };
    NoResponse { failure: describe("could not connect", error), reach }
}

pub(crate) fn of_exchange(error: &(dyn Error + 'static)) -> Failure {
    describe("the exchange broke off", error)
}

pub(crate) fn timed_out(timeout: Duration, reach: Reach) -> NoResponse {
    let message = format!("no answer came within {} s", timeout.as_secs());
    NoResponse { failure: Failure::new(FailureCode::Timeout, message), reach }
}

/// Whether this machine has run out of file descriptors or memory.
pub(crate) fn is_shortage(error: &io::Error) -> bool {
    matches!(error.raw_os_error(), Some(libc::EMFILE | libc::ENFILE | libc::ENOBUFS | libc::ENOMEM))
}

fn describe(stage: &str, error: &(dyn Error + 'static)) -> Failure {
    let root_cause = || causes(error).last().map(ToString::to_string).unwrap_or_default();
    let cause = find_cause::<rustls::Error>(error).map_or_else(root_cause, tls_cause);
    Failure::new(FailureCode::Connection, format!("{stage}: {cause}"))
}

fn causes<'a>(error: &'a (dyn Error + 'static)) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    // The source of an I/O error is not the error that it wraps, but the source of that.
    std::iter::successors(Some(error), |error| match error.downcast_ref::<io::Error>() {
        Some(wrapper) => wrapper.get_ref().map(|inner| inner as _),
        None => (*error).source(),
    })
}

pub(crate) fn find_cause<'a, T: Error + 'static>(error: &'a (dyn Error + 'static)) -> Option<&'a T> {
    causes(error).find_map(|cause| cause.downcast_ref())
}

fn tls_cause(error: &rustls::Error) -> String {
    use AlertDescription::{
        BadCertificate, CertificateRequired, NoApplicationProtocol, ProtocolVersion, UnrecognisedName,
    };
    use rustls::Error::{AlertReceived, InvalidCertificate, InvalidMessage};

    match error {
        InvalidCertificate(error) => return format!("the receiver's TLS certificate {}", certificate_fault(error)),
        InvalidMessage(_) => "the receiver does not speak TLS on this port; check the port, or whether the URL should be http://",
        AlertReceived(ProtocolVersion)
        | rustls::Error::PeerIncompatible(PeerIncompatible::ServerDoesNotSupportTls12Or13) => {
            "the receiver's TLS version is too old; enable TLS 1.2 or 1.3 on it"
        }
        AlertReceived(CertificateRequired | BadCertificate) => {
            "the receiver demands a TLS client certificate, and none is sent; have it check the call's signature instead"
        }
        AlertReceived(UnrecognisedName) => "the receiver has no TLS certificate for this host name; give it one",
        AlertReceived(NoApplicationProtocol) | rustls::Error::NoApplicationProtocol => {
            "the receiver does not offer HTTP/1.1 over TLS; enable it"
        }
        _ => {
            "the TLS handshake failed. The receiver needs TLS 1.3, or TLS 1.2 with ECDHE and an AES-GCM or ChaCha20 \
             cipher suite, as CBC suites are not offered. It must have a certificate for this host name, and must not \
             demand one of the client"
        }
    }
    .to_owned()
}

/// Continues a sentence that starts with the certificate.
fn certificate_fault(error: &CertificateError) -> String {
    use CertificateError::{
        ExpiredContext, NotValidForNameContext, NotValidYetContext, Other, UnknownIssuer,
    };

    const PRIVATE_AUTHORITY: &str = "The service's operator can trust a private authority with SSL_CERT_FILE";
    let date = |time: &UnixTime| {
        Instant::from_millis(i64::try_from(time.as_secs()).unwrap_or(0).saturating_mul(1000))
    };
    match error {
        ExpiredContext { not_after, .. } => format!("expired at {}; renew it", date(not_after)),
        NotValidYetContext { not_before, .. } => {
            format!("is not valid before {}; serve one that is valid now", date(not_before))
        }
        NotValidForNameContext { expected, .. } => format!(
            "is not for {}; serve one that lists this among its subject alternative names, or call a name that it lists",
            expected.to_str()
        ),
        UnknownIssuer => format!(
            "does not lead to a trusted authority. If a public authority issued it, serve the full chain, with the \
             intermediate certificates. If it is self-signed, get one from an authority. {PRIVATE_AUTHORITY}"
        ),
        Other(other) if matches!(other.0.downcast_ref(), Some(webpki::Error::CaUsedAsEndEntity)) => format!(
            "is self-signed, or is an authority's own; serve one that an authority issued for this host. {PRIVATE_AUTHORITY}"
        ),
        _ => "cannot be used; serve a current X.509 version 3 server certificate from an authority, signed with SHA-256 \
              or better, whose key is ECDSA or RSA of at least 2,048 bits"
            .to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_connection_that_fails_on_our_side_is_told_from_one_that_the_receiver_refuses() {
        let reach = |code| of_connecting(&io::Error::from_raw_os_error(code)).reach;
        assert_eq!([libc::EMFILE, libc::ENFILE].map(reach), [Reach::NoResources; 2]);
        assert_eq!([libc::ECONNREFUSED, libc::EHOSTUNREACH].map(reach), [Reach::NotConnected; 2]);
        assert_eq!(of_connecting(&NoRootCertificates).reach, Reach::NotTried);
    }
}
