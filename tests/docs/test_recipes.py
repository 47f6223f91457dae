import json
from datetime import date, timedelta

import pytest

from tests.support.harness import eventually
from tests.support.manual import blocks, shell

PAGE = "docs/recipes.md"


@pytest.fixture
def paste(service, receiver, tmp_path):
    def paste(heading, block=0, **variables):
        script = blocks(PAGE, "sh")[0] + blocks(PAGE, "sh", heading)[block]
        return shell(script, tmp_path, {**service.env, "APP": receiver.url, **variables})

    return paste


def history(service, key):
    jobs = service.call("GET", f"/scheduled-jobs?correlationId={key}")["items"]
    return [job["status"] for job in jobs]


def test_a_cart_reminder_is_moved_and_cancelled(paste, service, receiver):
    recipe = "An abandoned-cart reminder"
    paste(recipe)
    service.advance(1800)
    moved = json.loads(paste(recipe))
    service.advance(2400)
    assert history(service, "cart:123") == ["Cancelled", "Pending"]
    service.advance(1200)
    service.job_when("Done", moved)

    paste(recipe)
    paste(recipe, 1)
    paste(recipe, 1)
    service.advance(7200)
    assert history(service, "cart:123") == ["Cancelled", "Done", "Cancelled"]
    assert [call.body for call in receiver.calls] == [b'{"cart": 123}']


def test_a_debounce_sends_only_the_last_edit(paste, service, receiver):
    paste("A debounce")
    service.advance(30)
    service.job_when("Done", service.call("GET", "/timers/reindex:doc-7"))
    assert history(service, "reindex:doc-7") == ["Cancelled", "Cancelled", "Done"]
    assert [call.body for call in receiver.calls] == [b'{"revision": 3}']


def test_a_dead_mans_switch_fires_only_when_the_backups_stop(paste, service, receiver):
    for _ in range(3):
        watchdog = json.loads(paste("A dead man's switch"))
        service.advance(24 * 3600)
    assert history(service, "backup-watchdog") == ["Cancelled", "Cancelled", "Pending"]
    service.advance(3600)
    service.job_when("Done", watchdog)
    assert [call.path for call in receiver.calls] == ["/page-on-call"]


def test_a_second_deploy_changes_no_cron_job(paste, service, receiver):
    def declared():
        return service.call("GET", "/timers?prefix=cron:")["items"]

    thursday = date.fromisocalendar(date.today().year + 2, week=3, day=4)
    service.call("POST", "/dev/clock", {"toUtc": f"{thursday}T12:00:00Z"})
    paste("Cron jobs in a deploy script")
    eventually(
        "the interval's second", lambda: history(service, "cron:sync") == ["Done", "Pending"]
    )
    first = declared()
    paste("Cron jobs in a deploy script")
    assert declared() == first
    assert [(job["timerKey"], job["fireAtUtc"][:16]) for job in first] == [
        ("cron:digest", f"{thursday + timedelta(days=4)}T09:00"),
        ("cron:invoices", f"{thursday.year}-02-01T11:00"),
        ("cron:sync", f"{thursday}T12:05"),
    ]


def test_a_holiday_is_kept_free_and_one_run_is_left_out(paste, service, receiver):
    job = service.schedule(receiver.url, cron="0 9 1 1 *", timeZone="UTC")
    paste("A holiday, and one run left out", SERIES=job["seriesId"])
    series = service.call("GET", f"/series/{job['seriesId']}")
    assert series["excludeDates"] == ["2027-12-24", "2027-12-25"]
    assert series["nextFireAtUtc"] == f"{int(job['fireAtUtc'][:4]) + 1}-01-01T09:00:00Z"


def test_recovery_sends_all_that_an_outage_cost(paste, service, receiver):
    def in_status(status):
        return service.call("GET", f"/scheduled-jobs?status={status}&limit=1")["items"]

    recipe = "Recovery after a receiver's outage"
    began = service.call("GET", "/dev/clock")["nowUtc"]
    endpoint = {"url": receiver.url + "/events", "events": ["invoice.*"], "enabled": False}
    service.call("PUT", "/endpoints/main", endpoint)
    event = service.call("POST", "/events", {"event": "invoice.paid", "data": {}})
    service.call("PATCH", "/endpoints/main", {"enabled": True})
    receiver.answers["/job"] = (503, b"")
    jobs = [{"callbackUrl": receiver.url + "/job", "maxRetries": 1}] * 55
    for _ in range(2):
        service.call("POST", "/scheduled-jobs/batch", {"jobs": jobs})
    failed = receiver.wait("/job", 110)
    eventually("the dead letters", lambda: not in_status("Pending") and not in_status("Firing"))

    destination = "/destinations/" + receiver.url.removeprefix("http://")
    service.call("PUT", destination, {"maxConcurrent": 30})
    paste(recipe)
    held = service.schedule(receiver.url + "/held")
    service.advance(600)
    assert service.call("GET", f"/scheduled-jobs/{held['id']}")["status"] == "Pending"

    receiver.answers.clear()
    answers = paste(recipe, 1, OUTAGE_BEGAN=began)
    assert answers.count('"replayed"') == 3
    assert service.call("GET", destination)["maxConcurrent"] == 30
    service.advance(30)
    replays = receiver.wait("/job", 220)[110:]
    identities = [
        sorted(call.headers["ringback-idempotency-key"] for call in calls)
        for calls in (failed, replays)
    ]
    assert identities[0] == identities[1]
    assert service.job_when("Done", held)["attemptCount"] == 1
    assert json.loads(receiver.wait("/events")[0].body)["event_id"] == event["event_id"]
