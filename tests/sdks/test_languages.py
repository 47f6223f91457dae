"""The C# SDK and generated TypeScript and Python clients, against the real binary."""

import json
import os
import shutil
import textwrap
import tomllib

import pytest

from tests.support.harness import ROOT, TOOLS, run
from tests.support.manual import blocks, shell


@pytest.mark.heavy
def test_the_csharp_sdk(service):
    program = TOOLS / "dotnet-build/bin/Ringback.Tests/debug/Ringback.Tests.dll"
    # Where a decimal has a comma, the clock has dots, and the day is not UTC's.
    abroad = {"LANG": "fi_FI.UTF-8", "TZ": "Asia/Kolkata"}
    printed = run(TOOLS / "dotnet/lib/dotnet/dotnet", program, env=service.env | abroad)
    print(printed)
    assert "ok Manual." in printed


def test_the_csharp_sdk_has_the_version_of_the_service():
    version = tomllib.loads((ROOT / "Cargo.toml").read_text())["workspace"]["package"]["version"]
    project = (ROOT / "shared/client-dotnet/Ringback.Client.csproj").read_text()
    assert f"<Version>{version}</Version>" in project


@pytest.mark.heavy
def test_a_generated_typescript_client_compiles_and_schedules_a_job(service, receiver, tmp_path):
    source, project = ROOT / "tests/sdks/typescript", tmp_path / "project"
    shutil.copytree(source, project, ignore=shutil.ignore_patterns("node_modules"))
    (project / "node_modules").symlink_to(source / "node_modules")
    variables = service.env | {"APP": receiver.url, "HOME": os.fspath(tmp_path)}
    variables |= {"npm_config_offline": "true", "npm_config_update_notifier": "false"}

    [generate] = blocks("docs/sdks.md", "sh", "TypeScript")
    shell(f"{generate}node_modules/.bin/tsc", project, variables)
    first, again = (shell("node schedule.js", project, variables) for _ in range(2))
    assert first == again

    service.advance(3600)
    service.job_when("Done", {"id": first.split()[0]})
    assert [call.body for call in receiver.calls] == [b'{"orderId":"abc123"}']


@pytest.mark.heavy
def test_a_generated_python_client_has_every_operation_and_schedules_a_job(
    service, receiver, tmp_path
):
    tools = TOOLS / "openapi-python-client/bin"
    variables = service.env | {"APP": receiver.url, "PATH": f"{tools}:{os.environ['PATH']}"}
    generate = ["openapi-python-client", "generate", "--meta=none", "--fail-on-warning"]
    document = ROOT / "docs/openapi.json"
    run(*generate, "--path", document, "--output-path", tmp_path / "generated", env=variables)

    paths = json.loads(document.read_text())["paths"].values()
    operations = {operation["operationId"] for path in paths for operation in path.values()}
    modules = {path.stem for path in tmp_path.glob("generated/api/*/[!_]*.py")}
    assert modules == operations

    program = textwrap.dedent("""
        from os import environ
        from generated import AuthenticatedClient
        from generated.api.jobs import create_job
        from generated.models import NewJob
        client = AuthenticatedClient(environ["RINGBACK_URL"], environ["RINGBACK_API_KEY"])
        job = NewJob(callback_url=environ["APP"] + "/generated", payload={"order": [1]})
        print(create_job.sync(client=client, body=job).payload)
    """)
    assert run("python", "-c", program, cwd=tmp_path, env=variables) == "{'order': [1]}\n"
    assert json.loads(receiver.wait("/generated")[0].body) == {"order": [1]}
