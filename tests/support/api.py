"""A small client of Ringback's HTTP API."""

import json
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPMessage
from typing import Any
from urllib.parse import urlsplit

from .harness import eventually
from .receiver import Receiver


@dataclass(frozen=True)
class Reply:
    status: int
    headers: HTTPMessage
    body: bytes


def fetch(method: str, url: str, body: Any = None, headers: dict[str, str] | None = None) -> Reply:
    """Bytes are sent as they are, and any other body as JSON."""
    parts = urlsplit(url)
    if body is not None and not isinstance(body, bytes):
        body = json.dumps(body)
    target = parts._replace(scheme="", netloc="").geturl()
    with closing(HTTPConnection(parts.netloc, timeout=60)) as connection:
        connection.request(method, target, body, headers or {})
        reply = connection.getresponse()
        return Reply(reply.status, reply.headers, reply.read())


@dataclass(frozen=True)
class Api:
    url: str
    key: str

    def send(self, method: str, path: str, body: Any = None, **headers: str) -> Reply:
        headers |= {"Authorization": f"Bearer {self.key}", "Content-Type": "application/json"}
        return fetch(method, self.url + path, body, headers)

    def call(self, method: str, path: str, body: Any = None, **headers: str) -> Any:
        """The JSON, or else the text, of an answer that must be 2xx."""
        reply = self.send(method, path, body, **headers)
        assert 200 <= reply.status < 300, f"{method} {path}: {reply.status} {reply.body!r}"
        if reply.headers["Content-Type"] and reply.headers.get_content_type() == "text/plain":
            return reply.body.decode()
        return json.loads(reply.body or "null")

    def everything(self, path: str) -> list[Any]:
        """Every item of a list, through all its pages."""
        items: list[Any] = []
        cursor, joint = "", "&" if "?" in path else "?"
        while cursor is not None:
            page = self.call("GET", f"{path}{joint}limit=100&cursor={cursor}")
            items, cursor = items + page["items"], page["nextCursor"]
        return items

    def schedule(self, url: str, **fields: Any) -> Any:
        return self.call("POST", "/scheduled-jobs", {"callbackUrl": url, **fields})

    def schedule_all(self, jobs: list[dict[str, Any]]) -> list[Any]:
        batches = [{"jobs": jobs[start : start + 100]} for start in range(0, len(jobs), 100)]
        answers = [self.call("POST", "/scheduled-jobs/batch", batch) for batch in batches]
        return [job for answer in answers for job in answer["items"]]

    def until(self, path: str, holds: Callable[[Any], Any], **headers: str) -> Any:
        """What `path` reads, once `holds` is true of it."""

        def probe() -> Any:
            answer = self.call("GET", path, **headers)
            return holds(answer) and answer

        return eventually(f"a change of {path}", probe)

    def new_signing_secret(self) -> str:
        return str(self.call("POST", "/signing-secret")["secret"])

    def job_when(self, status: str, job: Any) -> Any:
        def probe() -> Any:
            current = self.call("GET", f"/scheduled-jobs/{job['id']}")
            return current["status"] == status and current

        return eventually(f"job {job['id']} to be {status}", probe)


def assert_main_job(api: Api, receiver: Receiver, secret: str, path: str = "/main") -> Any:
    """Schedules a callback, and checks that it arrives once, signed, and ends as Done."""
    job = api.schedule(receiver.url + path, delaySeconds=1, payload={"orderId": "abc123"})
    api.job_when("Done", job)
    [call] = receiver.to(path)
    assert call.verified(secret) == {"orderId": "abc123"}
    assert call.headers["webhook-id"] == job["id"]
    return job
