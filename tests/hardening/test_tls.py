"""Real TLS connections, to loopback servers with certificates from a private authority."""

import socketserver
import ssl
import threading

import pytest

from tests.hardening.certificates import issue
from tests.hardening.raw_receiver import answering
from tests.support.harness import eventually
from tests.support.service import running

ROOT = issue("root.test", authority=True)
INTERMEDIATE = issue("intermediate.test", ROOT, authority=True)
VALID = issue("localhost", ROOT)


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    folder = tmp_path_factory.mktemp("service")
    (folder / "roots.pem").write_bytes(ROOT.pem)
    with running(folder, settings={"SSL_CERT_FILE": str(folder / "roots.pem")}) as service:
        yield service


@pytest.fixture
def server(tmp_path):
    def context(identity=VALID, *intermediates):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(identity.save(tmp_path / "server.pem", *intermediates))
        return context

    return context


def failure(service, port):
    job = service.job_when(
        "DeadLetter", service.schedule(f"https://localhost:{port}/", maxRetries=1)
    )
    assert job["lastError"]["code"] == "connection"
    return job["lastError"]["message"]


def refusal(service, context):
    with answering(tls=context) as receiver:
        message = failure(service, receiver.port)
    assert receiver.header_names == []
    return message


@pytest.mark.parametrize("newest", [ssl.TLSVersion.TLSv1_2, ssl.TLSVersion.TLSv1_3])
def test_a_private_authority_in_ssl_cert_file_is_trusted_through_its_intermediate(
    service, server, newest
):
    context = server(issue("localhost", INTERMEDIATE), INTERMEDIATE)
    context.maximum_version = newest
    with answering(tls=context) as receiver:
        service.job_when(
            "Done", service.schedule(f"https://localhost:{receiver.port}/", payload="x" * 100_000)
        )
    assert len(receiver.header_names) == 1


def test_a_broken_200_is_accepted_over_tls_too(service, server):
    with answering([b"HTTP/2 200\r\n\r\n"], server()) as receiver:
        service.job_when(
            "Done", service.schedule(f"https://localhost:{receiver.port}/", maxRetries=1)
        )


FAULTS = {
    "another name": (issue("other.test", ROOT), "is not for localhost; serve one that lists"),
    "expired": (issue("localhost", ROOT, days=(-30, -1)), "certificate expired at 20"),
    "not valid yet": (issue("localhost", ROOT, days=(2, 30)), "is not valid before 20"),
    "no intermediate": (
        issue("localhost", INTERMEDIATE),
        "serve the full chain, with the intermediate",
    ),
    "another authority": (
        issue("localhost", issue("unknown.test", authority=True)),
        "with SSL_CERT_FILE",
    ),
    "self-signed as by openssl": (
        issue("localhost", authority=True),
        "is self-signed, or is an authority's",
    ),
    "self-signed": (issue("localhost"), "If it is self-signed, get one from an authority"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_bad_certificate_is_refused_with_its_remedy(service, server, name):
    identity, remedy = FAULTS[name]
    assert remedy in refusal(service, server(identity))


def test_a_server_with_only_cbc_suites_is_told_which_to_enable(service, server):
    context = server()
    context.maximum_version = ssl.TLSVersion.TLSv1_2
    context.set_ciphers("ECDHE-ECDSA-AES128-SHA256")
    assert "an AES-GCM or ChaCha20 cipher suite, as CBC suites are not offered" in refusal(
        service, context
    )


@pytest.mark.filterwarnings("ignore:ssl.TLSVersion.TLSv1:DeprecationWarning")
def test_a_server_with_only_an_old_version_is_told_so(service, server):
    context = server()
    context.set_ciphers("DEFAULT:@SECLEVEL=0")
    context.minimum_version = context.maximum_version = ssl.TLSVersion.TLSv1_1
    assert "TLS 1.2" in refusal(service, context)


def test_a_server_that_demands_a_client_certificate_is_told_so(service, server):
    context = server()
    context.verify_mode = ssl.CERT_REQUIRED
    # In TLS 1.3 the alert follows the handshake. One that overtakes the request reads as a close.
    eventually(
        "the advice", lambda: "demands a TLS client certificate" in refusal(service, context)
    )


def test_https_to_a_port_without_tls_names_that(service):
    class Refuse(socketserver.BaseRequestHandler):
        def handle(self):
            self.request.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")
            while self.request.recv(65536):
                pass

    with socketserver.TCPServer(("127.0.0.1", 0), Refuse) as plain:
        threading.Thread(target=plain.handle_request, daemon=True).start()
        assert "does not speak TLS on this port" in failure(service, plain.server_address[1])


def test_without_any_root_certificate_the_operator_is_named_and_http_still_works(tmp_path, server):
    (tmp_path / "none.pem").touch()
    with running(tmp_path, settings={"SSL_CERT_FILE": str(tmp_path / "none.pem")}) as service:
        assert "its operator must install them" in refusal(service, server())
        with answering() as receiver:
            service.job_when("Done", service.schedule(f"http://localhost:{receiver.port}/"))
