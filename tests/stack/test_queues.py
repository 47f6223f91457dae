"""Order and limits for each key, on the real functions."""

import json

from tests.support.harness import eventually

COUNT = 6


def numbers(calls):
    return [json.loads(call.body)[0] for call in calls]


def test_a_retry_holds_up_its_own_key_and_the_rest_follows_in_order(api, receiver):
    api.call("PUT", "/queues/invoices", {"ordered": True, "paused": True})
    paths = {"stuck": "/fail-once/ordered", "free": "/ordered"}
    jobs = [
        {
            "callbackUrl": f"{receiver.url}{path}",
            "queue": "invoices",
            "queueKey": key,
            "payload": [number],
            "retry": {"waitsSeconds": [3600]},
        }
        for number in range(COUNT)
        for key, path in paths.items()
    ]
    created = api.call("POST", "/scheduled-jobs/batch", {"jobs": jobs})["items"]
    eventually("all to be held", lambda: api.call("GET", "/queues/invoices")["held"] == 2 * COUNT)
    api.call("PATCH", "/queues/invoices", {"paused": False})
    assert numbers(receiver.wait(paths["free"], COUNT)) == list(range(COUNT))

    head, second = (f"/scheduled-jobs/{created[index]['id']}" for index in (0, 2))
    eventually("the first attempt", lambda: api.call("GET", head)["attemptCount"] == 1)
    assert api.call("GET", second)["heldBy"] == {"kind": "order", "name": "invoices"}
    api.call("POST", f"{head}/run")
    assert numbers(receiver.wait(paths["stuck"], COUNT + 1)) == [0, *range(COUNT)]


def test_a_limited_key_is_held_until_its_queue_is_deleted(api, receiver):
    api.call("PUT", "/queues/slow", {"maxPerSecond": 0.001})
    job = {"callbackUrl": f"{receiver.url}/limited", "queue": "slow"}
    jobs = [job | {"queueKey": key} for key in "aaab"]
    api.call("POST", "/scheduled-jobs/batch", {"jobs": jobs})
    eventually("two to be held", lambda: api.call("GET", "/queues/slow")["held"] == 2)
    assert len(receiver.wait("/limited", 2)) == 2
    api.call("DELETE", "/queues/slow")
    receiver.wait("/limited", 4)


def test_an_ordered_endpoint_gets_its_events_in_order(api, receiver):
    api.call("PUT", "/accounts/in-order", {})
    account = {"Ringback-Account": "in-order"}
    path = "/fail-once/ordered-events"
    endpoint = {"url": f"{receiver.url}{path}", "ordered": True}
    api.call("POST", "/endpoints", endpoint, **account)
    for number in range(COUNT):
        api.call("POST", "/events", {"event": "counted", "data": {"number": number}}, **account)
    calls = receiver.wait(path, COUNT + 1)
    assert [json.loads(call.body)["data"]["number"] for call in calls] == [0, *range(COUNT)]
