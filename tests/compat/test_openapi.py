"""No operation, field, enum value or schema name is gone or narrower."""

import copy
import json

import pytest

from .differ import breaking_changes
from .releases import RELEASES, current_document

FIRST = json.loads((RELEASES[0] / "openapi.json").read_text())
SCHEMAS = ("components", "schemas")
BALANCE_LOW = ("webhooks", "account.balance_low", "post", "requestBody", "content")
REMOVE = object()


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_the_api_of_a_release_is_still_offered(release):
    changes = breaking_changes(
        json.loads((release / "openapi.json").read_text()), current_document()
    )
    assert not changes, "\n".join(changes)


def edited(path, value):
    document = copy.deepcopy(FIRST)
    parent = document
    for key in path[:-1]:
        parent = parent[key]
    if value is REMOVE:
        del parent[path[-1]]
    else:
        parent[path[-1]] = value
    return document


@pytest.mark.parametrize(
    "path, value, kind",
    [
        (("paths", "/timers/{key}", "delete"), REMOVE, "api-removed-without-deprecation"),
        (("paths", "/me", "get", "operationId"), "me", "api-operation-id-removed"),
        (("paths", "/series", "get", "parameters", 0), REMOVE, "request-parameter-removed"),
        ((*SCHEMAS, "NewJob", "properties", "name"), REMOVE, "request-property-removed"),
        ((*SCHEMAS, "AccountDetails", "properties", "name"), REMOVE, "request-property-removed"),
        (
            (*SCHEMAS, "NewJob", "properties", "name", "maxLength"),
            255,
            "request-property-max-length-decreased",
        ),
        (
            (*SCHEMAS, "NewJob", "required"),
            ["callbackUrl", "name"],
            "request-property-became-required",
        ),
        (
            (*SCHEMAS, "NewJob", "properties", "method", "enum", 2),
            REMOVE,
            "request-property-enum-value-removed",
        ),
        (
            (*SCHEMAS, "Schedule", "properties", "cron"),
            REMOVE,
            "response-optional-property-removed",
        ),
        ((*SCHEMAS, "FailureCode", "enum", 0), REMOVE, "response-property-enum-value-removed"),
        (
            (*BALANCE_LOW, "application/json", "schema", "properties", "data", "required"),
            [],
            "response-property-became-optional",
        ),
    ],
)
def test_the_differ_finds_each_kind_of_break(path, value, kind):
    assert kind in [line.partition(":")[0] for line in breaking_changes(FIRST, edited(path, value))]


def test_the_differ_finds_a_renamed_schema():
    renamed = json.loads(json.dumps(FIRST).replace('JobChanges"', 'JobPatch"'))
    [change] = breaking_changes(FIRST, renamed)
    assert change.startswith("api-schema-removed")


@pytest.mark.parametrize(
    "path, value",
    [
        ((*SCHEMAS, "NewJob", "properties", "note"), {"type": "string"}),
        ((*SCHEMAS, "Schedule", "properties", "note"), {"type": "string"}),
        ((*SCHEMAS, "NewJob", "properties", "name", "maxLength"), 512),
    ],
)
def test_the_differ_allows_additions(path, value):
    assert breaking_changes(FIRST, edited(path, value)) == []
