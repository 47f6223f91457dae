"""`ringback backup` and `ringback restore`, as an operator runs them."""

import itertools
import shutil
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.api import Api, assert_main_job
from tests.support.harness import BINARY, eventually, noise
from tests.support.manual import blocks, shell
from tests.support.service import running

KEY = "the-encryption-key-of-these-backups"
WITH_KEY = {"RINGBACK_ENCRYPTION_KEY": KEY}


def ringback(*arguments, key=KEY):
    env = {"RINGBACK_ENCRYPTION_KEY": key}
    return subprocess.run([BINARY, *arguments], env=env, capture_output=True, text=True, timeout=60)


def succeeds(*arguments, **options):
    done = ringback(*arguments, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def refusal(*arguments, **options):
    done = ringback(*arguments, **options)
    assert (done.returncode, done.stdout) == (1, ""), done.stderr
    return done.stderr


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture(scope="module")
def backup(tmp_path_factory):
    """The backup of a service that was killed. Its one job has a large payload."""
    folder = tmp_path_factory.mktemp("killed")
    with running(folder, settings=WITH_KEY) as service:
        service.schedule(service.url, delaySeconds=600, body=noise(400_000))
    assert "and 1 large payload)" in succeeds("backup", folder / "file", "--data", folder / "data")
    return folder / "file"


def test_a_backup_under_load_holds_all_that_was_acknowledged_before_it(tmp_path, receiver):
    acknowledged, numbers, done = {}, itertools.count(), threading.Event()

    def load(service):
        """Each job's payload is large, and every other one is erased again at once."""
        while not done.is_set():
            number = next(numbers)
            payload = {"n": number, "pad": noise(7000)}
            job = service.schedule(
                f"{receiver.url}/job", delaySeconds=600, payload=payload, headers={"Token": "t0"}
            )
            if number % 2:
                service.call("DELETE", f"/scheduled-jobs/{job['id']}")
                service.call("POST", f"/scheduled-jobs/{job['id']}/erase")
            else:
                acknowledged[job["id"]] = payload

    with running(tmp_path, settings=WITH_KEY) as service, ThreadPoolExecutor(3) as pool:
        secret = service.new_signing_secret()
        key = service.call("POST", "/api-keys", {"scopes": ["read"]})["key"]
        service.advance(86_400)
        callers = [pool.submit(load, service) for _ in range(3)]
        try:
            eventually("load", lambda: len(acknowledged) > 20)
            before = dict(acknowledged)
            succeeds("backup", tmp_path / "file", "--data", tmp_path / "data")
        finally:
            done.set()
        for caller in callers:
            caller.result()
        assert_main_job(service, receiver, secret)

    new = tmp_path / "new"
    succeeds("restore", tmp_path / "file", "--data", new / "data")
    stored = [tmp_path / "file", new / "data", *(new / "data").rglob("*")]
    assert [path for path in stored if path.stat().st_mode & 0o077] == []
    with running(new, settings=WITH_KEY) as service:
        jobs = Api(service.url, key).everything("/scheduled-jobs")
        # Reading a job loads its payload, so none may be missing, even of a job erased since.
        for job in jobs:
            assert service.call("GET", f"/scheduled-jobs/{job['id']}")["payload"]["pad"]
        service.advance(600)
        calls = receiver.wait("/job", sum(job["status"] == "Pending" for job in jobs))
    arrived = {call.headers["webhook-id"]: call.verified(secret) for call in calls}
    assert {job: arrived.get(job) for job in before} == before
    assert {call.headers["token"] for call in calls} == {"t0"}


def test_the_manuals_commands_back_up_and_restore_without_the_keys(tmp_path, receiver):
    take, restore = blocks("docs/server.md", "sh", "Backing up and restoring")
    path = {"PATH": f"{BINARY.parent}:/usr/bin:/bin"}

    def paste(script, **variables):
        script = script.replace("/var/lib/ringback", "data").replace("/var/backups/", "")
        return shell(script, tmp_path, path | variables)

    with running(tmp_path, settings={"RINGBACK_OPERATOR_KEY": ""}) as started:
        keys = [(tmp_path / f"data/{key}-key").read_text() for key in ["operator", "encryption"]]
        job = Api(started.url, keys[0].strip()).schedule(receiver.url, delaySeconds=600)
        assert "The encryption key is not in it" in paste(take)
    # It is given as the file has it, with its newline.
    assert "Restored the data as of" in paste(restore, RINGBACK_ENCRYPTION_KEY=keys[1])
    restored = b"".join(filter(None, contents(tmp_path / "data").values()))
    assert [key for key in keys if key.strip().encode() in restored] == []
    with running(tmp_path, settings={"RINGBACK_ENCRYPTION_KEY": keys[1]}) as service:
        service.advance(600)
        service.job_when("Done", job)


def test_a_wrong_or_missing_key_is_refused_and_a_rotated_one_fits(backup, tmp_path):
    restore = ["restore", backup, "--data", tmp_path / "data"]
    assert "is not the key that the service had" in refusal(*restore, key="w" * 40)
    assert "set RINGBACK_ENCRYPTION_KEY" in refusal(*restore, key="")
    assert "RINGBACK_ENCRYPTION_KEY" in refusal(*restore, key="short")
    assert contents(tmp_path) == {}
    succeeds(*restore, key=f"{'n' * 40},{KEY}")


def test_a_file_that_is_cut_off_or_damaged_anywhere_is_refused(backup, tmp_path):
    whole, file, empty = backup.read_bytes(), tmp_path / "file", tmp_path / "empty"
    places = [0, 3, 100, len(whole) // 3, len(whole) // 2, len(whole) - 5, len(whole) - 1]
    broken = [whole[:place] for place in places]
    broken += [whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :] for at in places[3:]]
    empty.mkdir()
    for content in [*broken, (backup.parent / "data/ringback.db").read_bytes()]:
        file.write_bytes(content)
        for folder in tmp_path / "new", empty:
            assert "cut off or damaged" in refusal("restore", file, "--data", folder)
        assert sorted(path.name for path in contents(tmp_path)) == ["empty", "file"]
    succeeds("restore", backup, "--data", empty)


def test_a_folder_that_is_in_use_or_not_empty_is_refused(backup, tmp_path, receiver):
    with running(tmp_path) as service:
        restore = ["restore", backup, "--data", tmp_path / "data"]
        assert "another ringback process is using it" in refusal(*restore)
        assert_main_job(service, receiver, service.new_signing_secret())
    before = contents(tmp_path)
    for folder in tmp_path / "data", tmp_path:
        assert "it is not empty" in refusal("restore", backup, "--data", folder)
    assert contents(tmp_path) == before


def test_the_service_does_not_start_on_a_restore_that_was_cut_off(backup, tmp_path):
    data = tmp_path / "data"
    (data / "unfinished-restore").mkdir(parents=True)
    (data / "unfinished-restore/ringback.db").write_text("half")
    assert "was cut off" in refusal("serve", "--listen", "127.0.0.1:0", "--data", data)
    succeeds("restore", backup, "--data", data)
    with running(tmp_path, settings=WITH_KEY) as service:
        assert len(service.everything("/scheduled-jobs")) == 1


def test_a_backup_replaces_an_earlier_backup_and_no_other_file(backup, tmp_path):
    data = shutil.copytree(backup.parent / "data", tmp_path / "data")
    before = contents(tmp_path)
    for file, folder, cause in [
        (data / "ringback.db", data, "is not a backup, so it is left as it is"),
        (tmp_path, data, "is a folder"),
        (tmp_path / "nowhere/file", data, "there is no folder"),
        (tmp_path / "file", tmp_path / "mistyped", "holds no data"),
    ]:
        assert cause in refusal("backup", file, "--data", folder)
    assert contents(tmp_path) == before
    for _ in range(2):
        succeeds("backup", tmp_path / "file", "--data", data)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["data", "file"]
