import json

from tests.support.harness import eventually
from tests.support.manual import blocks, shell

GUIDE = "docs/customers.md"


def test_the_guide_goes_from_a_new_customer_to_an_erased_one(service, receiver, tmp_path):
    start, *stay, leave = blocks(GUIDE, "sh")
    variables = {**service.env, "APP": receiver.url}
    receiver.answers["/export"] = (200, b'{"rows": 3}')
    shell(start + "".join(stay), tmp_path, variables)
    service.advance(60)

    calls = receiver.wait("/acme", 5)
    assert {call.headers["x-gateway-key"] for call in calls} == {"let-me-in"}
    events = [json.loads(call.body) for call in calls]

    def data_of(name):
        return [(event["data"], event.get("test")) for event in events if event["event"] == name]

    invoices = {data["invoice"]: is_test for data, is_test in data_of("invoice.paid")}
    assert invoices == {"in_example": True, "in_1": None}
    [(result, _)] = data_of("request.completed")
    assert (result["correlation_id"], result["response"]) == ("export-7", {"rows": 3})
    alerts = [data for data, _ in data_of("key.spend_limit_threshold_reached")]
    levels = {(alert["threshold_percent"], alert["period"]) for alert in alerts}
    assert levels == {(50, "2027-01"), (80, "2027-01")}

    assert json.loads(shell(start + leave, tmp_path, variables))["erasing"] is True
    service.advance(600)
    eventually("the erasure", lambda: service.send("GET", "/accounts/acme").status == 404)
