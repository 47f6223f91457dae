"""A customer from its first event to its erasure, on a stack however that was deployed."""

import json
from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from tests.support.api import Api, fetch
from tests.support.harness import eventually, noise
from tests.support.receiver import Receiver

from .emulator import Emulator

ERASURE_DELAY = timedelta(minutes=10)


@dataclass(frozen=True)
class Customer:
    """Every text that it stores holds `mark`."""

    aws: Emulator
    operator: Api
    stack: str
    table: str
    bucket: str
    receiver: Receiver

    @property
    def id(self) -> str:
        return f"customer-of-{self.stack}"

    @property
    def mark(self) -> str:
        return f"text-of-{self.stack}"

    def sign_up(self) -> Api:
        """Makes its account and a portal session, whose token adds an endpoint."""
        key = {"allAccounts": True, "scopes": ["endpoints", "manage"]}
        host = Api(self.operator.url, self.operator.call("POST", "/api-keys", key)["key"])
        host.call("PUT", f"/accounts/{self.id}", {"name": self.mark})
        session = host.call("POST", "/portal-sessions", **{"Ringback-Account": self.id})
        assert urlsplit(session["url"])[2:] == ("/portal", "", f"token={session['token']}")
        page = fetch("GET", f"{host.url}/portal")
        assert (page.status, page.headers.get_content_type()) == (200, "text/html")
        portal = Api(host.url, session["token"])
        endpoint = {"url": f"{self.receiver.url}/{self.mark}", "headers": {"Gate": self.mark}}
        portal.call("POST", "/endpoints", endpoint)
        assert portal.send("GET", "/scheduled-jobs").status == 403
        return portal

    def receive_result(self) -> None:
        """A job in the host's own account reports to the customer's endpoint."""
        job = self.operator.schedule(f"{self.receiver.url}/worker", reportTo=self.id)
        [call] = self.receiver.wait(f"/{self.mark}")
        event = json.loads(call.body)
        assert (event["event"], event["data"]["request_id"]) == ("request.completed", job["id"])
        assert call.headers["gate"] == self.mark

    def store_one_of_each(self) -> None:
        job = {"callbackUrl": self.receiver.url, "delaySeconds": 3600, "name": self.mark}
        large = self.mark + noise(9000)
        for method, path, body in [
            ("PUT", f"/queues/{self.mark}", {"ordered": True}),
            ("POST", "/scheduled-jobs", job | {"body": large}),
            ("POST", "/scheduled-jobs", job | {"recurrenceSeconds": 3600}),
            ("POST", "/scheduled-jobs", job | {"queue": self.mark}),
            ("PUT", f"/timers/{self.mark}", job),
            ("POST", "/events", {"event": "large", "data": {"text": large}}),
            ("PUT", "/policy", {"retentionDays": 7}),
        ]:
            self.operator.call(method, path, body, **{"Ringback-Account": self.id})
        # The test shortens the delay in which an erasure waits for calls to end.
        pending = "/events?status=pending"
        headers = {"Ringback-Account": self.id}
        eventually("its calls", lambda: not self.operator.call("GET", pending, **headers)["items"])

    def count_and_clear_up(self) -> None:
        """Its counts follow a job that dies, a dismissal and a bulk cancel."""

        def call(method: str, path: str, body: Any = None) -> Any:
            return self.operator.call(method, path, body, **{"Ringback-Account": self.id})

        def has_counted(waiting: int, dead_letters: int) -> bool:
            stats, everyones = call("GET", "/stats"), call("GET", "/deployment/stats")
            died, in_all = (
                sum(step["jobs"]["deadLetter"] for step in answer["steps"])
                for answer in (stats, everyones)
            )
            now = {"waiting": waiting, "due": 0, "deadLetters": dead_letters, "capped": False}
            return bool(stats["now"] == now and died == 1 and in_all >= 1)

        url = f"{self.receiver.url}/fail-once/{self.id}"
        call("POST", "/scheduled-jobs", {"callbackUrl": url, "maxRetries": 1})
        later = {"callbackUrl": url, "delaySeconds": 3600, "name": "Größe"}
        call("POST", "/scheduled-jobs/batch", {"jobs": [later] * 2})
        eventually("the counts", lambda: has_counted(waiting=2, dead_letters=1))
        assert call("POST", "/scheduled-jobs/dismiss", {"all": True})["dismissed"] == 1
        assert call("POST", "/scheduled-jobs/cancel", {"search": "GRÖSSE"})["cancelled"] == 2
        eventually("the counts to follow", lambda: has_counted(waiting=0, dead_letters=0))

    def stored(self) -> list[str]:
        """The keys of the items that hold its text, and the names of its objects."""
        pages = self.aws.client("dynamodb").get_paginator("scan").paginate(TableName=self.table)
        items = [item for page in pages for item in page["Items"] if self.mark in repr(item)]
        objects = self.aws.client("s3").list_objects_v2(Bucket=self.bucket).get("Contents", [])
        names = [entry["Key"] for entry in objects if self.id in entry["Key"]]
        return [item["pk"]["S"] for item in items] + names

    def erase(self) -> None:
        path = f"/accounts/{self.id}"
        assert self.operator.call("DELETE", path)["erasing"] is True
        self._skip_erasure_delay()

        def is_gone() -> bool:
            self.aws.client("lambda").invoke(FunctionName=f"{self.stack}-poller")
            return self.operator.send("GET", path).status == 404

        eventually("the erasure", is_gone)

    def _skip_erasure_delay(self) -> None:
        """The functions' clock cannot be moved, so the erasure is made to have begun earlier."""
        dynamodb = self.aws.client("dynamodb")
        key = {"pk": {"S": f"{self.id}#account#"}, "sk": {"S": "-"}}
        item = dynamodb.get_item(TableName=self.table, Key=key, ConsistentRead=True)["Item"]
        account = json.loads(item["doc"]["S"])
        milliseconds = ERASURE_DELAY // timedelta(milliseconds=1)
        account["erasing_since"] -= milliseconds
        item["doc"] = {"S": json.dumps(account)}
        item["dueAt"] = {"N": str(int(item["dueAt"]["N"]) - milliseconds)}
        dynamodb.put_item(TableName=self.table, Item=item)


def assert_customer_is_hosted_and_erased(customer: Customer) -> None:
    portal = customer.sign_up()
    customer.receive_result()
    customer.count_and_clear_up()
    customer.store_one_of_each()
    assert len(customer.stored()) >= 9
    customer.erase()
    assert customer.stored() == []
    eventually("the token to stop", lambda: portal.send("GET", "/endpoints").status == 401)
