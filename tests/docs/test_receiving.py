import base64
import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest
import stripe
from standardwebhooks import Webhook, WebhookVerificationError

from tests.support.api import fetch
from tests.support.harness import eventually
from tests.support.manual import blocks
from tests.support.service import running

SECRET = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"
BARE = "dGhpcyBrZXkgaGFzIG5vIHBhZGRpbmc"
PLAIN = "a plain secret, not base64"


@pytest.fixture
def receivers_secret():
    return SECRET


@pytest.fixture(
    params=[
        pytest.param(("python", [sys.executable, "-c"]), id="python"),
        pytest.param(
            ("js", ["node", "--input-type=module", "-e"]), id="node", marks=pytest.mark.heavy
        ),
    ]
)
def snippet(request, receivers_secret):
    """The guide's receiver: its URL, and a function that reads the next line that it prints."""
    language, command = request.param
    [code] = blocks("docs/receiving.md", language)
    env = {"PATH": os.environ["PATH"], "WEBHOOK_SECRET": receivers_secret, "PORT": "0"}
    with subprocess.Popen([*command, code], env=env, stdout=subprocess.PIPE, text=True) as process:
        try:
            port = process.stdout.readline().split()[-1]
            yield f"http://127.0.0.1:{port}/", lambda: process.stdout.readline().strip()
        finally:
            process.kill()


def accepted(service, event, times=1):
    def probe():
        [delivery] = service.call("GET", f"/events/{event['event_id']}")["deliveries"]
        return [attempt["statusCode"] for attempt in delivery["attempts"]] == [204] * times

    eventually(f"{event['event']} to be accepted", probe)


def test_a_receiver_handles_each_real_event_once(service, snippet):
    url, next_line = snippet
    service.call("PUT", "/endpoints/guide", {"url": url, "secret": SECRET})
    first = service.call("POST", "/events", {"event": "first", "data": {"new_field": "é😀"}})
    accepted(service, first)
    service.call("POST", f"/events/{first['event_id']}/replay")
    accepted(service, first, times=2)
    # The receiver's secret is now the second of two.
    service.call("POST", "/endpoints/guide/secret")
    accepted(service, service.call("POST", "/events", {"event": "second", "data": {}}))
    assert [next_line(), next_line()] == ["handling first", "handling second"]


def test_a_receiver_refuses_what_is_altered_stale_or_unsigned(snippet):
    url, _ = snippet
    body = '{"event_id":"e1","event":"a"}'

    def signed(age=0, secret=SECRET):
        at = datetime.now(UTC) - timedelta(seconds=age)
        return {
            "webhook-id": "e1",
            "webhook-timestamp": str(int(at.timestamp())),
            "webhook-signature": Webhook(secret).sign("e1", at, body),
        }

    def status(headers, body=body):
        return fetch("POST", url, body.encode(), headers).status

    assert status({}) == 401
    assert status(signed(), body.replace('"a"', '"b"')) == 401
    assert status(signed() | {"webhook-id": "e2"}) == 401
    assert status(signed(secret="whsec_" + "A" * 32)) == 401
    assert status(signed(age=400)) == 401
    assert status(signed()) == 204


@pytest.mark.parametrize(
    ("imported", "receivers_secret"),
    [
        ({"secret": BARE, "secretEncoding": "base64"}, BARE),
        ({"secret": PLAIN}, "whsec_" + base64.b64encode(PLAIN.encode()).decode()),
    ],
)
def test_a_receiver_verifies_each_kind_of_imported_secret(service, snippet, imported):
    url, _ = snippet
    service.call("PUT", "/endpoints/guide", {"url": url, **imported})
    accepted(service, service.call("POST", "/events", {"event": "first", "data": {}}))


def test_the_library_verifies_each_kind_of_secret_as_the_guide_says(service, receiver):
    def signed_with(path, **imported):
        service.call("POST", "/signing-secret", {"overlapSeconds": 0, **imported})
        service.schedule(receiver.url + path, payload=[1])
        return receiver.wait(path)[0]

    assert signed_with("/bare", secret=BARE, secretEncoding="base64").verified(BARE) == [1]
    assert signed_with("/plain", secret=PLAIN).verified(PLAIN.encode()) == [1]
    as_text = signed_with("/text", secret=BARE)
    assert as_text.verified(BARE.encode()) == [1]
    with pytest.raises(WebhookVerificationError):
        as_text.verified(BARE)


def test_the_library_verifies_a_get_with_the_option_that_the_guide_shows(service, receiver):
    webhook = Webhook(service.new_signing_secret())
    service.schedule(receiver.url + "/get", method="GET")
    [call] = receiver.wait("/get")
    assert webhook.verify(call.body, call.headers, json_parse=False) is None
    with pytest.raises(WebhookVerificationError):
        webhook.verify(b"altered", call.headers, json_parse=False)


def test_stripe_and_standard_webhooks_verify_one_call_under_another_prefix(tmp_path, receiver):
    with running(tmp_path, settings={"RINGBACK_EVENT_HEADER_PREFIX": "X-Model-Gate"}) as service:
        secret = service.call("POST", "/endpoints", {"url": receiver.url + "/hook"})["secret"]
        event = service.call("POST", "/events", {"event": "invoice.paid", "data": {"t": "é😀"}})
        [call] = receiver.wait("/hook")

    def verify(body):
        header = call.headers["x-model-gate-signature"]
        return stripe.WebhookSignature.verify_header(body.decode(), header, secret, tolerance=300)

    assert verify(call.body)
    with pytest.raises(stripe.SignatureVerificationError):
        verify(call.body + b" ")
    assert call.verified(secret) == event
    assert call.headers["x-model-gate-event-id"] == event["event_id"]
