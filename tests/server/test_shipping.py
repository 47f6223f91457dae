"""The Containerfile and the systemd unit. No container engine or service manager runs here, so
their commands are run by themselves, with another folder and a free loopback port."""

import json
import re
import shlex
import subprocess

import pytest

from tests.support.api import Api, assert_main_job
from tests.support.harness import BINARY, ROOT, run
from tests.support.manual import blocks, shell
from tests.support.service import running

CONTAINERFILE = (ROOT / "infra/server/Containerfile").read_text()
UNIT = (ROOT / "infra/server/ringback.service").read_text()
INSTALLED = "/usr/local/bin/ringback"
ALLOW_LOOPBACK = {"RINGBACK_ALLOW_NETWORKS": "127.0.0.0/8"}


def instruction(name):
    [arguments] = re.findall(rf"^{name} (.*)$", CONTAINERFILE.replace("\\\n", ""), re.MULTILINE)
    return arguments


def setting(name):
    [value] = re.findall(rf"^{name}=(.*)$", UNIT, re.MULTILINE)
    return value


def without_place(command):
    """The command with the binary under test, and the address and the folder that it had."""
    program, *arguments, listen, address, data, folder = command
    assert (program, listen, data) == (INSTALLED, "--listen", "--data")
    return [BINARY, *arguments], address, folder


def test_the_containers_command_serves_and_its_health_check_tells(tmp_path, receiver):
    start = json.loads(instruction("ENTRYPOINT")) + json.loads(instruction("CMD"))
    command, address, folder = without_place(start)
    assert address == f"0.0.0.0:{instruction('EXPOSE')}"
    assert json.loads(instruction("VOLUME")) == [folder]
    assert instruction("COPY") == f"ringback {INSTALLED}"
    user, _ = instruction("USER").split(":")
    assert int(user) > 0 and re.search(rf"--owner={user} .* {folder}$", instruction("RUN"))

    check = instruction("HEALTHCHECK").partition("CMD ")[2]
    with running(tmp_path, command, ALLOW_LOOPBACK) as service:
        own_address = f"http://127.0.0.1:{instruction('EXPOSE')}"
        assert own_address in check
        check = json.loads(check.replace(own_address, service.url))
        assert json.loads(run(*check))["status"] == "ok"
        assert_main_job(service, receiver, service.new_signing_secret())
        failing = [word.replace("/health", "/me") for word in check]
        assert subprocess.run(failing, capture_output=True).returncode != 0


def test_the_units_command_serves_with_the_manuals_settings_and_stops(tmp_path, receiver):
    command, _, folder = without_place(shlex.split(setting("ExecStart")))
    assert folder == f"/var/lib/{setting('StateDirectory')}"
    make_keys = blocks("docs/server.md", "sh", "With systemd")[0]
    shell(make_keys.replace(setting("EnvironmentFile"), "env"), tmp_path, {})
    assert (tmp_path / "env").stat().st_mode & 0o077 == 0
    settings = dict(line.split("=") for line in (tmp_path / "env").read_text().splitlines())

    with running(tmp_path, command, settings | ALLOW_LOOPBACK) as started:
        service = Api(started.url, settings["RINGBACK_OPERATOR_KEY"])
        assert_main_job(service, receiver, service.new_signing_secret())
        started.process.terminate()
        assert started.process.wait(60) == 0
    assert list((tmp_path / "data").glob("*-key")) == []
    [grace] = re.findall(r"--stop-timeout.*?\[default: (\d+)", run(*command, "--help"), re.DOTALL)
    assert int(grace) + 5 < int(setting("TimeoutStopSec"))


@pytest.mark.heavy
def test_systemd_accepts_the_unit_and_finds_it_hardened(tmp_path):
    unit = tmp_path / "ringback.service"
    unit.write_text(UNIT.replace(INSTALLED, str(BINARY)))
    verify = ["systemd-analyze", "verify", "--recursive-errors=no", unit]
    done = subprocess.run(verify, capture_output=True, text=True)
    assert done.returncode == 0 and unit.name not in done.stderr, done.stderr
    # The exposure runs from 0 to 100.
    run("systemd-analyze", "security", "--offline=true", "--threshold=20", unit)
