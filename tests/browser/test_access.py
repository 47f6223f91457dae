"""Signing in and out, and what each kind of key is offered."""

from playwright.sync_api import expect

from tests.support.harness import BINARY
from tests.support.service import running

from .cases import key_with
from .driver import dashboard


def menu(ui):
    return ui.page.get_by_role("navigation", name="Main").get_by_role("link")


def stored(ui):
    """How many keys this tab holds, and how many the browser does."""
    names = ui.page.evaluate("[Object.keys(sessionStorage), Object.keys(localStorage)]")
    return [sum(name.startswith("ringback key") for name in storage) for storage in names]


def test_signing_in_and_out(ui, service):
    ui.open("/series")
    for wrong in ["not-the-key-at-all", "rb_…"]:
        ui.fill({"API key": wrong})
        ui.press("Sign in")
        expect(ui.field("API key")).to_have_accessible_description(
            "That key is mistyped or revoked. Paste the whole key."
        )
    ui.sign_in(f' "Bearer {service.key}" ', "/series")
    ui.page.reload()
    expect(ui.title).to_have_text("Series")
    assert stored(ui) == [1, 0]

    ui.press("Sign out")
    assert stored(ui) == [0, 0]
    ui.field("Stay signed in on this device").check()
    ui.sign_in(service.key)
    expect(ui.title).to_have_text("Overview")
    assert stored(ui) == [0, 1]


def test_a_revoked_key_leads_back_to_signing_in(ui, service):
    key = key_with(service, "read")
    ui.sign_in(key["key"])
    service.call("DELETE", f"/api-keys/{key['id']}")
    ui.sees("Your key no longer works")
    assert stored(ui) == [0, 0]


def test_an_endpoints_key_sees_only_callbacks(ui, service, receiver):
    refused = []
    ui.page.on("response", lambda reply: reply.status >= 400 and refused.append(reply.url))
    service.call("POST", "/endpoints", {"url": f"{receiver.url}/mine"})
    ui.sign_in(key_with(service, "endpoints")["key"])
    expect(menu(ui)).to_have_text(["Endpoints", "Events", "Event types"])
    expect(ui.page.get_by_role("searchbox")).to_have_count(0)
    ui.link(f"{receiver.url}/mine").click()
    ui.press("Send a test", "Send")
    ui.link("ringback.test").click()
    ui.sees("Attempt 1: HTTP 200")
    ui.visit("/jobs")
    ui.sees("Your key cannot open this page")
    assert refused == []


def test_a_read_key_is_offered_no_change(ui, service, receiver):
    job = service.schedule(receiver.url, delaySeconds=600, recurrenceSeconds=600)
    service.call("PUT", "/timers/t", {"callbackUrl": receiver.url, "delaySeconds": 600})
    service.call("PUT", "/thresholds/balance", {"balance": 5, "threshold": 1})
    service.call("PUT", "/destinations/example.com", {"paused": True})
    service.call("PUT", "/queues/q", {"paused": True})
    event = service.call("POST", "/events", {"event": "a.b", "data": {}})
    ui.sign_in(key_with(service, "read")["key"])
    expect(menu(ui)).to_have_text(
        ["Overview", "Jobs", "Series", "Timers", "Events", "Event types", "Thresholds"]
        + ["Outages", "Destinations", "Queues", "Policy", "Settings"]
    )
    for place, offered in {
        f"/jobs/{job['id']}": ["Copy as curl"],
        "/jobs?status=DeadLetter": ["Dates…", "More filters…"],
        "/jobs?status=Pending": ["Dates…", "More filters…"],
        "/overview": ["Waiting jobs", "Open"],
        "/destinations": ["Waiting jobs"],
        "/queues": [],
        "/queues/q": [],
        "/event-types": [],
        "/policy": [],
        "/series": [],
        f"/series/{job['seriesId']}": [],
        "/timers/t": [],
        f"/events/{event['event_id']}": ["Copy"],
        "/thresholds": [],
        "/settings": [],
    }.items():
        ui.visit(place)
        expect(ui.main.locator(".button")).to_have_text(offered)

    ui.visit("/jobs?account=acme")
    ui.sees("This link is for the account acme")
    ui.link("Go to the start").click()
    expect(ui.title).to_have_text("Overview")


def test_a_write_key_can_schedule_though_it_cannot_read(ui, service, receiver):
    ui.sign_in(key_with(service, "write")["key"])
    expect(menu(ui)).to_have_text(["New job"])
    ui.fill({"URL": f"{receiver.url}/blind"})
    ui.field("Now").check()
    ui.press("Schedule")
    ui.sees("Scheduled as 0")
    assert len(receiver.wait("/blind")) == 1


def test_outside_dev_there_is_no_clock(browser, tmp_path):
    with (
        running(tmp_path, (BINARY, "serve")) as service,
        dashboard(browser, f"{service.url}/dashboard") as ui,
    ):
        ui.sign_in(service.key, "/settings")
        ui.sees("No keys yet")
        expect(ui.page.get_by_text("clock")).to_have_count(0)
