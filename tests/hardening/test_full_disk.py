"""The data folder's disk fills up. The disk is a small tmpfs in a mount namespace of its own."""

import itertools
import json
import os
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.support.api import assert_main_job
from tests.support.harness import BINARY, eventually, run
from tests.support.service import running

pytestmark = pytest.mark.heavy


@contextmanager
def small_disk(folder):
    """Gives a prefix for commands that see it at `folder`, and the path by which we reach it."""
    folder.mkdir()
    script = 'mount -t tmpfs -o size=32m tmpfs "$0" && echo mounted && cat'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline() == b"mounted\n"
        enter = ["nsenter", f"--target={holder.pid}", "--user", "--mount", "--preserve-credentials"]
        yield enter, Path(f"/proc/{holder.pid}/root{folder}")


def leave_room(disk, room):
    ballast, space = disk / "ballast", os.statvfs(disk)
    # The service may be writing too, and take the last of the room first.
    with suppress(OSError), ballast.open("ab") as file:
        file.write(bytes(max(0, space.f_bavail * space.f_frsize - room)))
    return ballast


def empty_the_log(enter, database):
    """SQLite writes over a log that it has checkpointed, which works even on a full disk."""
    script = (
        "import sqlite3, sys\n"
        "print(sqlite3.connect(sys.argv[1]).execute('PRAGMA wal_checkpoint(TRUNCATE)').fetchone())"
    )
    # Not busy, and no pages left.
    emptied = "(0, 0, 0)\n"
    eventually("no log", lambda: run(*enter, sys.executable, "-c", script, database) == emptied)


def test_a_full_disk_gives_503_writes_nothing_by_half_and_recovers(tmp_path, receiver):
    url, numbers = f"{receiver.url}/job", itertools.count()
    payloads, events, refused = {}, set(), []

    def write(service):
        """One item, a job with its payload apart, or an event with its deliveries."""
        number = next(numbers)
        data = {"n": number, "pad": "x" * (20_000 if number % 3 == 1 else 1)}
        job = {"callbackUrl": url, "delaySeconds": 600, "correlationId": "c", "payload": data}
        if number % 3 == 2:
            reply = service.send("POST", "/events", {"event": "e", "data": data})
        else:
            reply = service.send("POST", "/scheduled-jobs", job)
        answer = json.loads(reply.body)
        if reply.status == 201:
            payloads[answer["id"]] = data
        elif reply.status == 202:
            events.add(answer["event_id"])
        else:
            assert (reply.status, answer["code"]) == (503, "unavailable")
            assert reply.headers["Retry-After"]
            assert answer["requestId"] == reply.headers["Ringback-Request-Id"]
            refused.append(number)
        return reply.status != 503

    def fill(service, disk, room):
        ballast = leave_room(disk, room)
        while any([write(service) for _ in range(3)]):
            assert len(payloads) < 2000, "the disk never filled"
        return ballast

    def ids_at(path):
        return {call.headers["webhook-id"] for call in receiver.to(path)}

    def assert_only_what_was_acknowledged(service):
        for path in ["/scheduled-jobs", "/scheduled-jobs?correlationId=c"]:
            assert {job["id"] for job in service.everything(path)} == payloads.keys()
        for path in ["/events", "/events?event=e"]:
            stored = {e["event_id"]: len(e["deliveries"]) for e in service.everything(path)}
            assert stored == dict.fromkeys(events, 2)

    with small_disk(tmp_path / "data") as (enter, disk):
        command = [*enter, BINARY, "dev"]
        with running(tmp_path, command) as service:
            secret = service.new_signing_secret()
            for name in "ab":
                service.call("PUT", f"/endpoints/{name}", {"url": f"{receiver.url}/{name}"})
            # Each amount of room runs out at another point of a write.
            for room in [0, 12, 40, 100, 220, 500]:
                ballast = fill(service, disk, room * 1024)
                assert_only_what_was_acknowledged(service)
                ballast.unlink()
                assert write(service)
            ballast = fill(service, disk, 0)

        # It was killed with the disk still full.
        ballast.unlink()
        with running(tmp_path, command) as service:
            assert_only_what_was_acknowledged(service)
            service.advance(3600)
            done = "/scheduled-jobs?status=Done"
            eventually("every job", lambda: len(service.everything(done)) == len(payloads))
            eventually("every event", lambda: ids_at("/a") == ids_at("/b") == events)
            assert_main_job(service, receiver, secret)

    assert {c.headers["webhook-id"]: c.verified(secret) for c in receiver.to("/job")} == payloads
    assert {number % 3 for number in refused} == {0, 1, 2}


def test_a_job_that_comes_due_on_a_full_disk_fires_once_there_is_room(tmp_path, receiver):
    with (
        small_disk(tmp_path / "data") as (enter, disk),
        running(tmp_path, [*enter, BINARY, "dev"]) as service,
    ):
        job = service.schedule(f"{receiver.url}/", delaySeconds=600)
        # Waits out the first tick, so nothing more is written until the clock moves.
        service.advance(1)
        empty_the_log(enter, tmp_path / "data" / "ringback.db")
        # Room for the clock's own file, and less than any write to the table needs.
        ballast = leave_room(disk, 4096)
        service.advance(600)
        eventually("the tick to fail", lambda: "a tick failed" in service.log())
        eventually("the claim to fail", lambda: "the table is refusing writes" in service.log())
        assert service.call("GET", f"/scheduled-jobs/{job['id']}")["status"] == "Pending"
        assert receiver.calls == []
        full = service.metrics()
        assert (
            full["ringback_storage_writable"] == 0 < full["ringback_storage_write_failures_total"]
        )
        assert full["ringback_disk_free_bytes"] <= 8192
        ballast.unlink()
        service.advance(60)
        assert service.job_when("Done", job)["attemptCount"] == len(receiver.calls) == 1
        assert service.metrics()["ringback_storage_writable"] == 1
