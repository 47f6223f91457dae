"""Compares the template's resources with the module's, as OpenTofu shows them."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from .template import FUNCTIONS, grants, resources

# Where each of the template's resources is in the module, alarms apart.
ADDRESSES = {
    "Table": "aws_dynamodb_table.table[0]",
    "Bucket": "aws_cloudformation_stack.bucket[0]",
    "EncryptionKey": 'aws_cloudformation_stack.key["encryption"]',
    "OperatorKey": 'aws_cloudformation_stack.key["operator"]',
    "Queue": "aws_sqs_queue.due",
    "DeadLetterQueue": "aws_sqs_queue.dead",
    "HttpApi": "aws_apigatewayv2_api.api",
    "HttpIntegration": "aws_apigatewayv2_integration.api",
    "HttpRoute": "aws_apigatewayv2_route.api",
    "HttpStage": "aws_apigatewayv2_stage.api",
    "HttpLogs": "aws_cloudwatch_log_group.access",
    "HttpPermission": "aws_lambda_permission.gateway",
    "PollerFunctionTick": "aws_cloudwatch_event_rule.tick",
    "PollerFunctionTickPermission": "aws_lambda_permission.tick",
    "PollerFunctionEventInvokeConfig": "aws_lambda_function_event_invoke_config.poller",
    "DeliveryFunctionDue": "aws_lambda_event_source_mapping.due",
    "Dashboard": "aws_cloudwatch_dashboard.dashboard[0]",
} | {
    f"{function.title()}{part}": f'{kind}.function["{function}"]'
    for function in FUNCTIONS
    for part, kind in [
        ("Function", "aws_lambda_function"),
        ("Logs", "aws_cloudwatch_log_group"),
        ("Role", "aws_iam_role"),
    ]
}

# The provider's names, where they are not CloudFormation's in snake case.
NAMES = {
    "AssumeRolePolicyDocument": "assume_role_policy",
    "AttributeDefinitions": "attribute",
    "GlobalSecondaryIndexes": "global_secondary_index",
    "IndexName": "name",
    "LogGroupName": "name",
    "MessageRetentionPeriod": "message_retention_seconds",
    "PointInTimeRecoveryEnabled": "enabled",
    "PointInTimeRecoverySpecification": "point_in_time_recovery",
    "QueueName": "name",
    "StageName": "name",
    "TimeToLiveSpecification": "ttl",
    "VisibilityTimeout": "visibility_timeout_seconds",
}
# The provider's resources that are properties of another in CloudFormation.
PARTS = {
    "aws_cloudwatch_event_target",
    "aws_iam_role_policy",
    "aws_lambda_function_recursion_config",
}
# Where the code comes from, and what SAM adds by itself.
NOT_SETTINGS = {"Code", "DestinationConfig", "Id", "Qualifier", "Tags"}


def snake_case(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()


def mismatches(path: str, wanted: Any, found: Any) -> Iterator[str]:
    """Where the provider's value `found` does not say what the template's `wanted` says."""
    if isinstance(wanted, dict) and isinstance(found, list) and len(found) == 1:
        for name in wanted.keys() - NOT_SETTINGS:
            value = found[0].get(NAMES.get(name, snake_case(name)))
            yield from mismatches(f"{path}.{name}", wanted[name], value)
    elif isinstance(wanted, list) and any(isinstance(item, dict) for item in wanted):
        unmatched = [w for w in wanted if all(any(mismatches(path, w, [f])) for f in found)]
        if unmatched or len(wanted) != len(found):
            yield f"{path}: the template has {unmatched or wanted}, the module {found}"
    else:
        if isinstance(found, str) and found.startswith("{"):
            found = json.loads(found)
        if wanted != found and (wanted, found) != ([], None):
            yield f"{path}: the template has {wanted!r}, the module {found!r}"


def align(kind: str, wanted: Any, found: Any, module: Mapping[str, Any]) -> None:
    """Reshapes both sides, where the provider lays a resource out in another way."""
    if kind == "AWS::DynamoDB::Table":
        wanted["HashKey"], wanted["RangeKey"] = (
            key["AttributeName"] for key in wanted.pop("KeySchema")
        )
        wanted["AttributeDefinitions"] = [
            {"Name": attribute["AttributeName"], "Type": attribute["AttributeType"]}
            for attribute in wanted["AttributeDefinitions"]
        ]
        for index in wanted["GlobalSecondaryIndexes"]:
            index |= {"NonKeyAttributes": []} | index.pop("Projection")
    elif kind == "AWS::Lambda::Function":
        wanted.setdefault("ReservedConcurrentExecutions", -1)
        recursion = module["aws_lambda_function_recursion_config.delivery"]
        if recursion["function_name"] == found["function_name"]:
            found["recursive_loop"] = recursion["recursive_loop"]
    elif kind == "AWS::IAM::Role":
        [policy] = wanted.pop("Policies")
        [own] = [r for r in module.values() if "policy" in r and r.get("role") == found["name"]]
        wanted["Grants"] = grants(policy["PolicyDocument"])
        found["grants"] = grants(json.loads(own["policy"]))
    elif kind == "AWS::Events::Rule":
        found["targets"] = [module["aws_cloudwatch_event_target.tick"]]
    elif kind == "AWS::Lambda::EventSourceMapping":
        found["function_name"] = found["function_name"].rpartition(":")[2]
    elif kind == "AWS::ApiGatewayV2::Stage":
        log = wanted["AccessLogSettings"]
        log["DestinationArn"] = log["DestinationArn"].removesuffix(":*")
    elif kind == "AWS::CloudWatch::Alarm":
        wanted["Dimensions"] = {item["Name"]: item["Value"] for item in wanted["Dimensions"]}
    elif kind == "AWS::CloudWatch::Dashboard":
        wanted["DashboardBody"] = json.loads(wanted["DashboardBody"])


def differences(shown: Any, parameters: Mapping[str, Any]) -> list[str]:
    """`shown` is the `values` of a state, or the `planned_values` of a plan."""
    module = {
        resource["address"].removeprefix("module.ringback."): resource["values"]
        for resource in shown["root_module"]["child_modules"][0]["resources"]
        if resource["mode"] == "managed"
    }
    # The template is evaluated with the names and ARNs that the module's resources were given.
    values = dict(parameters)
    for name, address in ADDRESSES.items():
        found = module.get(address, {})
        arn = f"{found.get('arn')}:*" if name.endswith("Logs") else found.get("arn")
        outputs = found.get("outputs", {})
        values |= {name: outputs.get("Name", found.get("id")), f"{name}.Arn": arn}
        values[f"{name}.Id"] = outputs.get("Arn")
        values[f"{name}.QueueName"] = found.get("name")

    problems: list[str] = []
    for name, resource in resources(values).items():
        slug = snake_case(name.removesuffix("Alarm")).replace("_", "-")
        found = module.pop(ADDRESSES.get(name, f'aws_cloudwatch_metric_alarm.alarm["{slug}"]'))
        if "template_body" in found:
            resource.pop("Condition", None)
            [own] = json.loads(found["template_body"])["Resources"].values()
            problems += mismatches(name, resource, own)
        else:
            align(resource["Type"], resource["Properties"], found, module)
            problems += mismatches(name, resource["Properties"], [found])

    extra = [address for address in module if address.partition(".")[0] not in PARTS]
    return problems + [f"{address}: only in the module" for address in extra]
