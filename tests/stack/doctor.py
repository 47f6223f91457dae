"""`ringback doctor`, run beside the tests because its checks take minutes."""

import json
import subprocess
from typing import Any

from tests.support.api import Api
from tests.support.harness import BINARY


class Doctor:
    def __init__(self, api: Api, *flags: str) -> None:
        self.process = subprocess.Popen(
            [BINARY, "doctor", "--json", *flags],
            env={"RINGBACK_URL": api.url, "RINGBACK_API_KEY": api.key},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )

    def checks(self) -> Any:
        """Waits for its end. Its exit code must agree with its checks."""
        printed, errors = self.process.communicate(timeout=400)
        checks = json.loads(printed)["checks"]
        assert (self.process.returncode == 0) == all(check["ok"] for check in checks), errors
        return checks

    def failure(self) -> str:
        """The cause and the remedy of its one failure."""
        [failed] = [check for check in self.checks() if not check["ok"]]
        return f"{failed['cause']} {failed['remedy']}"
