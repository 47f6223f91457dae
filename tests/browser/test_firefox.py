"""The main flows in Firefox, whose date and time fields are not Chromium's."""

import pytest

from .cases import dead_letters, host_page, only
from .firefox import firefox


@pytest.fixture(scope="module")
def fox(tmp_path_factory):
    with firefox(tmp_path_factory.mktemp("firefox")) as fox:
        yield fox


def sign_in(fox, service, place):
    fox.open(f"{service.url}/dashboard#{place}")
    fox.type("API key", service.key)
    fox.press("Sign in")


def test_a_job_is_scheduled_for_a_typed_time_moved_and_run(fox, service, receiver):
    sign_in(fox, service, "/new-job")
    fox.type("URL", f"{receiver.url}/fox")
    fox.press("At a time")
    fox.type("Date and time", "07012035")
    fox.press("Schedule")
    fox.sees("Fill in both the date and the time.")
    fox.type("Date and time", "070120350830P")
    fox.press("Schedule")
    fox.sees("Not sent yet")
    assert only(service, "/scheduled-jobs")["fireAtUtc"].startswith("2035-07-02T00:30:00")

    fox.press("Edit")
    fox.type("Due", "12")
    fox.press("Save")
    fox.sees("Sat 1 Dec 2035, 20:30:00")
    fox.press("Run now")
    fox.sees("Delivered on")
    assert len(receiver.to("/fox")) == 1


def test_a_weekly_series_is_built_from_typed_times(fox, service, receiver):
    sign_in(fox, service, "/new-job")
    fox.type("URL", receiver.url)
    fox.press("Daily or weekly", "Tue", "Add a time")
    fox.type("Time 2", "0345P")
    fox.sees("Tuesdays at 09:00 and 15:45", "It has no end")
    fox.press("Schedule", "Pause")
    fox.sees("Series paused.")
    series = only(service, "/series")
    assert (series["scheduleTimes"], series["timeZone"]) == (["09:00", "15:45"], "America/New_York")


def test_dead_letters_are_found_by_date_and_replayed(fox, service, receiver):
    service.call("POST", "/dev/clock", {"toUtc": "2035-01-15T17:00Z"})
    dead_letters(service, receiver, 1)
    service.advance(86400)
    dead_letters(service, receiver, 2)
    sign_in(fox, service, "/overview")
    fox.sees("3 unresolved dead letters", "Lateness of first attempts")
    fox.press("Review: dead letters", "Dates…")
    fox.type("From", "011620350900A")
    fox.press("Apply")
    fox.sees("Due from Tue 16 Jan, 09:00")
    fox.press("Replay dead letters…", "Replay 2 jobs")
    fox.sees("Finished: 2 jobs replayed", "Nothing is left")
    assert len(receiver.wait("/down", 5)) == 5


def test_the_portal_works_in_a_frame(fox, service, receiver):
    with host_page() as origin:
        service.call("PATCH", "/deployment/policy", {"portal": {"origins": [origin]}})
        fox.open(f"{origin}#{service.call('POST', '/portal-sessions')['url']}")
        fox.enter_frame()
        fox.press("Add endpoint")
        fox.type("URL", receiver.url)
        fox.press("Add endpoint")
        fox.sees("It is not shown again")
        fox.press("Done", "Send a test", "Send")
        fox.sees("Delivered.")
    assert len(receiver.calls) == 1
