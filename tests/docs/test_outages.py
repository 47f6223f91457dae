import json

import pytest

from tests.support.harness import eventually
from tests.support.manual import blocks, shell
from tests.support.receiver import receiving

PAGE = "docs/outages.md"


@pytest.fixture
def paste(service, tmp_path):
    def paste(script, **variables):
        function = blocks(PAGE, "sh")[0].partition("\n\n")[0]
        return shell(f"{function}\n{script}", tmp_path, {**service.env, **variables})

    return paste


def test_the_page_leads_through_an_outage_and_its_repair(paste, service, receiver):
    policy, pager, look, probe, count, repair = blocks(PAGE, "sh")
    paste(policy)
    paste(pager, PAGER_URL=receiver.url + "/pager")
    with receiving() as shop:
        host = shop.url.removeprefix("http://")
        shop.answers["/"] = (503, b"")
        service.call("PUT", "/endpoints/main", {"url": shop.url, "events": ["order.*"]})
        for _ in range(5):
            service.call("POST", "/events", {"event": "order.paid", "data": {}})
        [started] = receiver.wait("/pager")
        assert json.loads(started.body)["data"]["host"] == host
        eventually("its health", lambda: '"failing"' in paste(look))
        assert f'"host":"{host}","status":"down"' in paste(look)

        job = service.schedule(shop.url)
        path = f"/scheduled-jobs/{job['id']}"
        eventually("it to be held", lambda: service.call("GET", path)["heldBy"])
        paste(probe, RECEIVER=host)
        shop.wait("/", 6)
        service.advance(4 * 86_400)
        assert service.job_when("DeadLetter", job)["lastError"]["code"] == "receiver_down"
        service.call("PATCH", "/endpoints/main", {"enabled": False})
        eventually("the counts", lambda: '"replayed":5' in paste(count, RECEIVER=host))
        assert '"replayed":1' in paste(count, RECEIVER=host)

        del shop.answers["/"]
        paste(repair)

        def delivered():
            service.advance(300)
            return len(service.everything("/events?status=delivered")) == 5

        eventually("the recovery", delivered)
