"""The real binary, on a free loopback port."""

import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .api import Api
from .harness import BINARY, eventually

OPERATOR_KEY = "an-operator-key-for-tests-only"


@dataclass(frozen=True)
class Service(Api):
    process: subprocess.Popen[bytes]
    folder: Path

    @property
    def env(self) -> dict[str, str]:
        """What a client needs in order to call it."""
        return {"RINGBACK_URL": self.url, "RINGBACK_API_KEY": self.key}

    def advance(self, seconds: float) -> None:
        self.call("POST", "/dev/clock", {"advanceSeconds": seconds})

    def metrics(self) -> dict[str, float]:
        lines = self.send("GET", "/metrics").body.decode().splitlines()
        samples = [line.split() for line in lines if not line.startswith("#")]
        return {series: float(value) for series, value in samples}

    def log(self) -> str:
        return (self.folder / "stderr").read_text()


@contextmanager
def running(
    folder: Path,
    command: Sequence[str | Path] = (BINARY, "dev"),
    settings: Mapping[str, str] | None = None,
) -> Iterator[Service]:
    """Keeps its data in `folder`/data, and is killed on the way out."""
    stdout, stderr = folder / "stdout", folder / "stderr"
    with stdout.open("wb") as out, stderr.open("ab") as err:
        process = subprocess.Popen(
            [*command, "--listen", "127.0.0.1:0", "--data", folder / "data"],
            env={"RINGBACK_OPERATOR_KEY": OPERATOR_KEY, **(settings or {})},
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=err,
        )

    def address() -> str:
        assert process.poll() is None, f"it exited: {stderr.read_text()}"
        first, complete, _ = stdout.read_text().partition("\n")
        return complete and first.split()[-1]

    try:
        yield Service(eventually("its address", address), OPERATOR_KEY, process, folder)
    except Exception as error:
        error.add_note(f"The service's log ends:\n{stderr.read_text()[-2000:]}")
        raise
    finally:
        process.kill()
        process.wait()
