"""Every route with no key, with each scope, and with another account's ids."""

import itertools
import json

import pytest

from tests.support.api import Api, fetch
from tests.support.harness import eventually

from .routes import ADMITS, ANYONE, OPERATOR, SCOPES, Tenant, declared

KEYED = [route for route, admits in ADMITS.items() if admits != ANYONE]
FOR_TENANTS = [route for route in KEYED if ADMITS[route] != OPERATOR]
NUMBERS = itertools.count()


def not_admitted(route):
    return tuple(scope for scope in SCOPES if scope not in ADMITS[route].split())


def snapshot(tenant, belongings):
    """All that the account can read."""
    reads = [route for route in FOR_TENANTS if route.startswith("GET") and route != "GET /me"]
    return {route: tenant.api.call(*belongings.request(route)) for route in reads}


@pytest.fixture(scope="module")
def new_tenant(shared_service):
    return lambda name: Tenant.create(shared_service, f"{name}{next(NUMBERS)}")


@pytest.fixture(scope="module")
def owner(shared_service, shared_receiver, new_tenant):
    """An account that nobody else may change, and what it has."""
    tenant = new_tenant("owner")
    belongings = tenant.furnish(shared_receiver.url)
    shared_service.advance(0)
    delivered = "/events?status=delivered"
    # Its own event, and one for each of its three dead letters.
    eventually("the events", lambda: len(tenant.api.call("GET", delivered)["items"]) == 4)
    return tenant, belongings


@pytest.fixture(scope="module")
def owners_keys(owner):
    """One for each scope, and one for each set of the scopes that some route does not admit."""
    sets = {(scope,) for scope in SCOPES} | {not_admitted(route) for route in KEYED}
    return {scopes: owner[0].with_scopes(list(scopes)) for scopes in sets if scopes}


@pytest.fixture(scope="module")
def before(owner, owners_keys):
    return snapshot(*owner)


def test_every_route_is_covered(shared_service):
    assert sorted(declared(shared_service)) == sorted(ADMITS)


@pytest.mark.parametrize("route", ADMITS)
def test_without_a_valid_key(route, shared_service, owner):
    tenant, belongings = owner
    method, path, body = belongings.request(route)
    revoked = tenant.api.call("POST", "/api-keys", {"scopes": SCOPES})
    tenant.api.call("DELETE", f"/api-keys/{revoked['id']}")
    keys = ["", revoked["key"], tenant.api.key[:-1], tenant.api.key + "0", shared_service.key[:-1]]
    replies = [Api(shared_service.url, key).send(method, path, body) for key in keys]
    replies.append(fetch(method, shared_service.url + path, body))
    assert {reply.status for reply in replies} == {200 if ADMITS[route] == ANYONE else 401}


@pytest.mark.parametrize("route", KEYED)
def test_each_missing_scope_is_403(route, owner, owners_keys, before):
    tenant, belongings = owner
    callers = [api for scopes, api in owners_keys.items() if {*scopes} <= {*not_admitted(route)}]
    replies = [caller.send(*belongings.request(route)) for caller in callers]
    # Only the operator may name an account, even the key's own.
    replies.append(tenant.api.send(*belongings.request(route), **{"Ringback-Account": tenant.id}))
    assert {(reply.status, json.loads(reply.body)["code"]) for reply in replies} == {
        (403, "forbidden")
    }
    assert snapshot(tenant, belongings) == before


@pytest.mark.parametrize(
    ("route", "scope"), [(route, scope) for route in KEYED for scope in ADMITS[route].split()]
)
def test_its_scope_alone_is_enough(route, scope, shared_service, shared_receiver, new_tenant):
    """This also shows that the requests which are refused in the other tests are sound."""
    tenant = new_tenant("caller")
    caller = shared_service if scope == OPERATOR else tenant.with_scopes([scope])
    caller.call(*tenant.furnish(shared_receiver.url).request(route))


@pytest.mark.parametrize("route", FOR_TENANTS)
def test_another_account_sees_and_changes_nothing(route, shared_service, owner, before, new_tenant):
    tenant, belongings = owner
    method, path, body = belongings.request(route)
    by_key = new_tenant("stranger").api.send(method, path, body)
    named = {"Ringback-Account": new_tenant("stranger").id}
    for reply in [by_key, shared_service.send(method, path, body, **named)]:
        if method == "PUT" or route in ["DELETE /timers/{key}", "PATCH /destinations/{host}"]:
            # The caller chooses these ids, so it has acted on one of its own.
            assert reply.status in (200, 201, 204), reply.body
        elif "{" in route or route == "DELETE /thresholds/balance":
            assert reply.status == 404, reply.body
        else:
            assert 200 <= reply.status < 300, reply.body
            assert tenant.id.encode() not in reply.body and b'"31337.' not in reply.body
    assert snapshot(tenant, belongings) == before


def test_another_accounts_ids_find_nothing_as_filters_cursors_or_keys(owner, new_tenant):
    tenant, belongings = owner
    stranger = new_tenant("stranger").api
    for path in [
        f"/scheduled-jobs?seriesId={belongings.ids['/series']}",
        f"/scheduled-jobs?correlationId={tenant.id}",
        f"/timers?prefix={tenant.id}",
        f"/events?event={tenant.id}",
        f"/events?endpointId={tenant.id}",
    ]:
        assert tenant.api.call("GET", path)["items"], path
        assert stranger.call("GET", path)["items"] == [], path

    cursor = tenant.api.call("GET", "/scheduled-jobs?limit=1")["nextCursor"]
    assert tenant.api.send("GET", f"/scheduled-jobs?cursor={cursor}").status == 200
    assert stranger.send("GET", f"/scheduled-jobs?cursor={cursor}").status == 422

    request, key = belongings.request("POST /scheduled-jobs"), {"Idempotency-Key": "the-same"}
    assert (
        stranger.call(*request, **key)["id"]
        != new_tenant("stranger").api.call(*request, **key)["id"]
    )
