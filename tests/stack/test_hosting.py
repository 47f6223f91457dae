"""A portal session, `reportTo` and an erasure, on the real functions."""


def test_an_account_that_is_made_again_after_its_erasure_is_empty(api, erased):
    api.call("PUT", f"/accounts/{erased.id}")
    account = {"Ringback-Account": erased.id}
    for path in "/scheduled-jobs", "/series", "/timers", "/queues", "/endpoints", "/events":
        assert api.call("GET", path, **account)["items"] == [], path
    assert api.call("GET", "/policy", **account)["retentionDays"] is None
