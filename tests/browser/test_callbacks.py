"""Endpoints, events and thresholds."""

import re

from playwright.sync_api import expect


def only_endpoint(service):
    [endpoint] = service.call("GET", "/endpoints")["items"]
    return endpoint


def test_an_endpoint_is_added_tested_rotated_changed_and_deleted(ui, service, receiver):
    ui.sign_in(service.key, "/endpoints")
    ui.link("Add your first endpoint").click()
    # Only the notice account gets notices, so the form does not offer them to every account.
    described = service.call("GET", "/openapi.json")["webhooks"]
    catalogue = {name for name in described if not name.startswith("ringback.")}
    assert set(ui.main.locator(".option code").all_inner_texts()) == catalogue

    for notification in ["All events", "A key nears its spend limit", "A job fails for good"]:
        ui.field(notification).uncheck()
    ui.fill({"URL": f"{receiver.url}/hook", "Description": "Mine", "Other events": "no/such"})
    ui.press("Add endpoint")
    expect(ui.field("Other events")).to_have_attribute("aria-invalid", "true")
    ui.fill({"Other events": "group.*,  invoice.paid,"})
    ui.press("Add endpoint")
    first = ui.take_secret()
    wanted = {"account.balance_low", "request.completed", "group.*", "invoice.paid"}
    assert set(only_endpoint(service)["events"]) == wanted
    expect(ui.field("A group nears its spend limit")).to_be_disabled()
    assert first not in ui.page.content()

    ui.press("Send a test")
    assert receiver.wait("/hook")[0].verified(first)["event"] == "ringback.test"
    ui.press("Rotate secret…", "Rotate")
    second = ui.take_secret()
    ui.sees("signed with both the new and the old secret")
    ui.press("Send a test")
    call = receiver.wait("/hook", 2)[1]
    assert second != first and call.verified(second) == call.verified(first)

    ui.field("Balance is low").uncheck()
    ui.field("Enabled").uncheck()
    ui.fill({"Description": ""})
    ui.sees("Not saved yet")
    ui.press("Save")
    expect(ui.button("Send a test")).to_have_count(0)
    endpoint = only_endpoint(service)
    assert set(endpoint["events"]) == wanted - {"account.balance_low"}
    assert not endpoint["enabled"] and not endpoint["description"]

    ui.press("Delete", "Delete")
    ui.sees("No endpoints yet")


def test_missed_events_are_recovered(ui, service, receiver):
    service.call("PUT", "/endpoints/main", {"url": f"{receiver.url}/hook", "enabled": False})
    for number in range(2):
        service.call("POST", "/events", {"event": "order.paid", "data": {"number": number}})
    service.call("PATCH", "/endpoints/main", {"enabled": True})
    ui.sign_in(service.key, "/endpoints/main")
    ui.press("Recover…", "Recover")
    ui.sees("Finished: 2 events queued")
    ui.press("Done")
    expect(ui.rows).to_have_text([re.compile("Deliveredorder.paid")] * 2)
    assert len(receiver.to("/hook")) == 2


def test_an_event_shows_each_deliverys_attempts_and_is_resent(ui, service, receiver):
    receiver.answers["/bad"] = (502, b"upstream is away")
    for name in ["good", "bad"]:
        endpoint = {"url": f"{receiver.url}/{name}", "events": ["order.paid"]}
        service.call("PUT", f"/endpoints/{name}", endpoint)
    for name in ["order.paid", "order.seen"]:
        service.call("POST", "/events", {"event": name, "data": {}})
    ui.sign_in(service.key, "/events")
    ui.sees("1 delivered", "1 retrying", "No endpoint wanted it")
    ui.link("Delivered").click()
    expect(ui.rows).to_have_count(1)
    ui.link("order.paid").click()
    ui.sees("Attempt 1: HTTP 200", "Attempt 1: HTTP 502", "upstream is away", "Next attempt due")
    ui.press(f"Resend to {receiver.url.removeprefix('http://')}/good")
    ui.sees("Attempt 2: HTTP 200")
    ui.press("Resend to all")
    ui.sees("Attempt 3: HTTP 200")


def test_thresholds_are_gauges_with_exact_amounts(ui, service):
    balance = {"balance": "123456789012345678.0000000001", "threshold": "20"}
    spend = {"name": "Research", "usage": 90, "spendLimit": 100, "thresholdPercent": 80}
    service.call("PUT", "/thresholds/balance", balance)
    service.call("PUT", "/thresholds/groups/g:1", spend)
    service.advance(60)
    ui.sign_in(service.key, "/thresholds")
    ui.sees("Balance Armed 123,456,789,012,345,678.0000000001 USD")
    ui.sees("Research Alerting 90.00 of 100.00 USD")
    expect(ui.main.get_by_role("meter", name="Research")).to_have_attribute("aria-valuenow", "90")
    ui.press("Remove Research", "Remove")
    expect(ui.main.get_by_role("meter")).to_have_count(1)
