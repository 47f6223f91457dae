"""Programs that were written against a released SDK compile and run unchanged."""

import re

import pytest

from tests.support.harness import ROOT, TARGET, run

from .releases import CSHARP_PROGRAMS, RUST_PROGRAMS
from .surface import CSHARP_RUNNER, DOTNET


@pytest.fixture
def variables(service, receiver):
    receiver.answers["/down"] = (503, b"down")
    return service.env | {"APP": receiver.url}


@pytest.mark.parametrize("program", RUST_PROGRAMS, ids=lambda path: path.name)
def test_a_rust_program(program, variables):
    assert run(TARGET / "debug/examples" / program.stem, env=variables) == "done\n"


@pytest.mark.parametrize("program", CSHARP_PROGRAMS, ids=lambda path: path.name)
def test_a_csharp_program(program, variables):
    assert run(DOTNET, CSHARP_RUNNER, program.stem, env=variables) == "done\n"


def test_the_rust_programs_call_every_function_of_the_sdk():
    """Otherwise a function could be released, and later removed, without any program noticing."""
    sdk = "".join(path.read_text() for path in ROOT.glob("shared/client/src/**/*.rs"))
    functions = re.findall(r"^    pub (?:async )?fn (\w+)", sdk, re.MULTILINE)
    setters = re.findall(r'^ +(\w+)\(\w+: .*\) "\w+" =', sdk, re.MULTILINE)
    internal = (ROOT / "shared/client/src/fields.rs").read_text()
    internal += (ROOT / "shared/client/src/transport.rs").read_text()
    programs = "".join(path.read_text() for path in RUST_PROGRAMS)
    unused = {name for name in functions + setters if not re.search(rf"[.:]{name}[(:]", programs)}
    assert {name for name in unused if f"fn {name}" not in internal} == set()
