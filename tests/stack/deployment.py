"""The template, deployed into the emulator."""

import io
import json
import zipfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from tests.support.api import Api
from tests.support.harness import TARGET, eventually

from .emulator import Emulator
from .template import FUNCTIONS, packaged

LOOPBACK = "127.0.0.0/8"
BUCKET = "code"


@cache
def debug_zip(function: str, target: Path = TARGET) -> bytes:
    """A Lambda package of a debug binary, by default the one that `make binaries` built."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as package:
        package.write(target / f"debug/ringback-{function}", "bootstrap")
    return archive.getvalue()


def upload_code(aws: Emulator) -> None:
    s3 = aws.client("s3")
    s3.create_bucket(Bucket=BUCKET)
    for function in FUNCTIONS:
        s3.put_object(Bucket=BUCKET, Key=f"{function}.zip", Body=debug_zip(function))


@dataclass(frozen=True)
class Stack:
    aws: Emulator
    name: str

    def create(self, **parameters: str) -> "Stack":
        return self._apply("create_stack", "CREATE_COMPLETE", parameters)

    def update(self, **parameters: str) -> "Stack":
        return self._apply("update_stack", "UPDATE_COMPLETE", parameters)

    def delete(self) -> None:
        cloudformation = self.aws.client("cloudformation")
        cloudformation.delete_stack(StackName=self.name)
        waiter = cloudformation.get_waiter("stack_delete_complete")
        waiter.wait(StackName=self.name, WaiterConfig={"Delay": 1, "MaxAttempts": 60})

    def set_delivering(self, enabled: bool) -> None:
        """Stops or starts the queue's event source mapping."""
        functions = self.aws.client("lambda")
        found = functions.list_event_source_mappings(FunctionName=f"{self.name}-delivery")
        [mapping] = found["EventSourceMappings"]
        functions.update_event_source_mapping(UUID=mapping["UUID"], Enabled=enabled)

    def objects(self) -> list[str]:
        """The names in the bucket of payloads."""
        listed = self.aws.client("s3").list_objects_v2(Bucket=self.outputs["BucketName"])
        return [entry["Key"] for entry in listed.get("Contents", [])]

    def depth(self, queue: str) -> int:
        """How many messages, visible or not, are in the queue that this output names."""
        sqs, url = self.aws.client("sqs"), self.outputs[queue]
        counts = sqs.get_queue_attributes(QueueUrl=url, AttributeNames=["All"])["Attributes"]
        return sum(int(n) for name, n in counts.items() if name.startswith("ApproximateNumberOf"))

    def _apply(self, operation: str, wanted: str, parameters: dict[str, str]) -> "Stack":
        cloudformation = self.aws.client("cloudformation")
        parameters = {"Name": self.name, "AllowNetworks": LOOPBACK, **parameters}
        getattr(cloudformation, operation)(
            StackName=self.name,
            TemplateBody=json.dumps(packaged(BUCKET)),
            Parameters=[{"ParameterKey": k, "ParameterValue": v} for k, v in parameters.items()],
            Capabilities=["CAPABILITY_IAM", "CAPABILITY_AUTO_EXPAND"],
        )
        eventually("the stack", lambda: not self._describe()["StackStatus"].endswith("_PROGRESS"))
        events = cloudformation.describe_stack_events(StackName=self.name)["StackEvents"]
        failures = [event for event in events if event["ResourceStatus"].endswith("_FAILED")]
        assert self._describe()["StackStatus"] == wanted, failures
        return self

    def _describe(self) -> Any:
        return self.aws.client("cloudformation").describe_stacks(StackName=self.name)["Stacks"][0]

    @property
    def outputs(self) -> dict[str, str]:
        return {item["OutputKey"]: item["OutputValue"] for item in self._describe()["Outputs"]}

    @property
    def api(self) -> Api:
        """The API, called with the operator key."""
        outputs = self.outputs
        key = self.aws.secret(outputs["OperatorKeyArn"]).split(",")[0]
        return Api(self.aws.api_url(outputs["ApiId"]), key)
