"""Whatever curl reads as a 2xx is accepted, however badly it is written."""

import json
import subprocess

import pytest

from tests.hardening.raw_receiver import OK, answering
from tests.support.harness import eventually

STATUS = b"HTTP/1.1 200 OK\r\n"
END = b"Content-Length: 2\r\n\r\n{}"

UNTIDY = {
    "a folded header": STATUS + b"X-Note: one\r\n two\r\n" + END,
    "a space before the colon": STATUS + b"Name : value\r\n" + END,
    "a space in a name": STATUS + b"Powered By: PHP\r\n" + END,
    "a name that is not ASCII": STATUS + "Größe: 1\r\n".encode() + END,
    "a control character in a value": STATUS + b"X-Note: a\x01b\x7f\r\n" + END,
    "bare line feeds": b"HTTP/1.1 200 OK\nContent-Length: 2\n\n{}",
    "300 headers": STATUS + b"Set-Cookie: a=b\r\n" * 300 + END,
    "an interim answer": b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n" + STATUS + END,
    "no reason": b"HTTP/1.1 200\r\n" + END,
    "HTTP/1.0 with no length": b"HTTP/1.0 200 OK\r\n\r\n{}",
}
# The status of these is read, but their headers and bodies are not.
BROKEN = {
    "3,000 headers": STATUS + b"Set-Cookie: a=b\r\n" * 3000 + END,
    "two lengths": STATUS + b"Content-Length: 7\r\n" + END,
    "a list of lengths": STATUS + b"Content-Length: 2, 3\r\n\r\n{}",
    "the version 2": b"HTTP/2 200\r\n" + END,
    "two spaces before the status": b"HTTP/1.1  200 OK\r\n" + END,
    "a control character in the reason": b"HTTP/1.1 200 O\x01K\r\n" + END,
    "chunks in HTTP/1.0": b"HTTP/1.0 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n",
    "no blank line": STATUS + b"Server: tiny\r\n",
    "only a status line": STATUS,
    "an interim answer and no blank line": b"HTTP/1.1 100 Continue\r\n\r\n" + STATUS,
}


def first_attempt(service, receiver, **fields):
    job = service.schedule(f"http://127.0.0.1:{receiver.port}/", **fields)
    path = f"/scheduled-jobs/{job['id']}"
    return eventually(
        "an attempt", lambda: (job := service.call("GET", path))["attemptCount"] and job
    )


def curl_status(receiver):
    command = [
        "curl",
        "-q",
        "--noproxy",
        "*",
        "-s",
        "-o",
        "/dev/null",
        "-w",
        "%{http_code}",
        "-d",
        "{}",
    ]
    result = subprocess.run(
        [*command, f"http://127.0.0.1:{receiver.port}/"], capture_output=True, check=False
    )
    return int(result.stdout)


@pytest.mark.parametrize("name", UNTIDY | BROKEN)
def test_an_untidy_200_is_done_after_one_call(shared_service, name):
    with answering([(UNTIDY | BROKEN)[name]]) as receiver:
        job = first_attempt(shared_service, receiver)
        assert (job["status"], job["lastStatusCode"], len(receiver.header_names)) == (
            "Done",
            200,
            1,
        )
        # Releases of curl differ on the broken ones, so it is asked only about the others.
        assert name in BROKEN or curl_status(receiver) == 200


@pytest.mark.parametrize("name", UNTIDY | BROKEN)
def test_an_untidy_500_is_still_a_500(shared_service, name):
    with answering([(UNTIDY | BROKEN)[name].replace(b" 200", b" 500")]) as receiver:
        job = first_attempt(shared_service, receiver, maxRetries=1)
    assert (job["status"], job["lastStatusCode"]) == ("DeadLetter", 500)
    [attempt] = shared_service.everything(f"/scheduled-jobs/{job['id']}/attempts")
    assert name in BROKEN or json.loads(attempt["responseExcerpt"]) == {}


@pytest.mark.parametrize(
    "answer",
    [
        b"",
        b"OK\r\n",
        b"HTTP/1.1 20",
        b"HTTP/1.1 100 Continue\r\n\r\n",
        b"<p>HTTP/1.1 200 OK\r\n\r\n",
    ],
)
def test_an_answer_without_a_final_status_is_a_failure(shared_service, answer):
    with answering([answer]) as receiver:
        job = first_attempt(shared_service, receiver, maxRetries=1)
        assert not 200 <= curl_status(receiver) < 300
    assert (job["status"], job["lastError"]["code"]) == ("DeadLetter", "connection")


def test_an_earlier_answer_on_the_connection_is_not_taken_for_a_missing_one(shared_service):
    with answering([OK, b""]) as receiver:
        # A call that gets a new connection is answered. The first that reuses one is not.
        job = eventually(
            "a call on a reused connection",
            lambda: (
                (job := first_attempt(shared_service, receiver, maxRetries=1))["status"] != "Done"
                and job
            ),
        )
    assert (job["lastStatusCode"], job["lastError"]["code"]) == (None, "connection")


def test_header_names_are_sent_in_lower_case(shared_service):
    with answering() as receiver:
        first_attempt(shared_service, receiver, headers={"X-Api-Key": "a"})
    [names] = receiver.header_names
    assert {"x-api-key", "accept", "host"} <= set(names)
    assert all(name.islower() for name in names)
