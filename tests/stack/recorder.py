"""A proxy between the functions and the emulator that keeps every AWS request."""

import json
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from tests.support.harness import Handler, serve


@dataclass(frozen=True)
class AwsRequest:
    function: str
    operation: str
    body: Any


def operation_of(path: str, target: str | None, body: bytes) -> tuple[str, Any]:
    """S3 has the operation in the query, and its path stands in for a body."""
    if target:
        return target.partition(".")[2], json.loads(body)
    url = urlsplit(path)
    query = dict(parse_qsl(url.query, keep_blank_values=True))
    others = {"list-type": "ListObjectsV2", "delete": "DeleteObjects"}
    [operation] = [
        others.get(name, value) for name, value in query.items() if name in {"x-id", *others}
    ]
    return operation, {"Path": url.path}


@contextmanager
def recording(port: int, requests: list[AwsRequest]) -> Iterator[str]:
    """Forwards to `port` on loopback, and gives the proxy's URL."""

    class Forward(Handler):
        def forward(self) -> None:
            body = self.read_body()
            # The SDK names the caller after AWS_SDK_UA_APP_ID, which the stack sets.
            caller = re.search(r"app/ringback-(\w+)", self.headers.get("X-Amz-User-Agent", ""))
            operation = operation_of(self.path, self.headers.get("X-Amz-Target"), body)
            requests.append(AwsRequest(caller[1] if caller else "?", *operation))
            with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as upstream:
                upstream.request(self.command, self.path, body, dict(self.headers))
                reply = upstream.getresponse()
                kept = ("content-type", "x-amz")
                headers = {k: v for k, v in reply.getheaders() if k.lower().startswith(kept)}
                self.answer(reply.status, headers, reply.read())

        do_GET = do_POST = do_PUT = forward

    with serve(Forward) as url:
        yield url
