"""A receiver's outage and its recovery, on a stack of its own."""

import json

import pytest

from tests.support.harness import eventually
from tests.support.receiver import receiving

from .deployment import Stack

pytestmark = pytest.mark.usefixtures("code")

HELD = 12


def metric(aws, name):
    lines = aws.log_lines("/aws/lambda/outage-delivery")
    return [json.loads(line)[name] for line in lines if '"_aws"' in line and f'"{name}":' in line]


def test_deliveries_are_held_probed_and_drained_and_the_operator_is_told(aws, receiver):
    api = Stack(aws, "outage").create().api
    api.call("PUT", "/accounts/ops", {})
    pager = {"url": f"{receiver.url}/notices", "events": ["ringback.outage.*"]}
    secret = api.call("POST", "/endpoints", pager, **{"Ringback-Account": "ops"})["secret"]
    api.call("PUT", "/deployment/policy", {"outage": {"afterFailures": 2}, "noticeAccount": "ops"})

    with receiving() as flaky:
        host, url = flaky.url.removeprefix("http://"), f"{flaky.url}/hook"
        flaky.answers["/hook"] = (503, b"")
        for _ in range(2):
            api.job_when("DeadLetter", api.schedule(url, maxRetries=1))
        [outage] = eventually("the outage", lambda: api.call("GET", "/deployment/outages")["items"])
        assert (outage["host"], outage["status"]) == (host, "down")

        jobs = [api.schedule(url, maxRetries=1, payload=[number]) for number in range(HELD)]

        def held():
            pending = api.everything("/scheduled-jobs?status=Pending")
            return [job["heldBy"] for job in pending] == [{"kind": "outage", "name": host}] * HELD

        # The first probe comes by itself, after 30 s, and spends no attempt.
        probe = flaky.wait("/hook", 3, 90)[2]
        assert probe.headers["ringback-attempt"] == "1"
        eventually("all to be held", held)

        del flaky.answers["/hook"]
        refused = len(flaky.to("/hook"))
        api.call("POST", f"/outages/{host}/probe")
        assert [api.job_when("Done", job)["attemptCount"] for job in jobs] == [1] * HELD
        accepted = [json.loads(call.body)[0] for call in flaky.to("/hook")[refused:]]
        assert sorted(accepted) == list(range(HELD))

    notices = [call.verified(secret) for call in receiver.wait("/notices", 2)]
    assert [(notice["event"], notice["data"]["host"]) for notice in notices] == [
        ("ringback.outage.started", host),
        ("ringback.outage.ended", host),
    ]
    assert api.call("GET", "/outages")["items"] == []
    eventually("the metrics", lambda: sum(metric(aws, "Probes")) >= 2)
    assert metric(aws, "Outages") == [1] and metric(aws, "ReceiverDown")
