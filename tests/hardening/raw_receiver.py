"""A loopback receiver that answers with exactly the bytes that it is given."""

import socket
import socketserver
import ssl
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.client import parse_headers

OK = b"HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n"


@dataclass(frozen=True)
class RawReceiver:
    port: int
    header_names: list[list[str]]
    """The names of each request's headers, as they were written."""


@contextmanager
def answering(
    answers: Sequence[bytes] = (OK,), tls: ssl.SSLContext | None = None
) -> Iterator[RawReceiver]:
    """Each connection gets these answers, one for each of its requests, and is then closed."""
    header_names: list[list[str]] = []

    def converse(connection: socket.socket) -> None:
        with connection.makefile("rb") as stream:
            for answer in answers:
                if not stream.readline():
                    return
                headers = parse_headers(stream)
                stream.read(int(headers.get("Content-Length", 0)))
                header_names.append(headers.keys())
                connection.sendall(answer)

    class Handler(socketserver.BaseRequestHandler):
        def handle(self) -> None:
            with (
                suppress(OSError),
                self.request.dup() as plain,
                tls.wrap_socket(plain, server_side=True) if tls else plain as connection,
            ):
                converse(connection)
            # Closing with unread input resets the connection, and the client may miss the answer.
            with suppress(OSError):
                self.request.shutdown(socket.SHUT_WR)
                while self.request.recv(65536):
                    pass

    class Server(socketserver.ThreadingTCPServer):
        daemon_threads = True

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield RawReceiver(server.server_address[1], header_names)
        finally:
            server.shutdown()
