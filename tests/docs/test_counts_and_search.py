import json

from tests.support.harness import ROOT, eventually
from tests.support.manual import blocks, shell

PAGE = "docs/counts-and-search.md"


def paste(script, service, folder):
    """The answers to a script that uses the functions of the recipes."""
    recovery = blocks("docs/recipes.md", "sh", "Recovery after a receiver's outage")[-1]
    until_done = recovery[recovery.index("until_done() {") : recovery.index("\n}\n") + 3]
    output = shell(blocks("docs/recipes.md", "sh")[0] + until_done + script, folder, service.env)
    answers = []
    while output := output.strip():
        answer, end = json.JSONDecoder().raw_decode(output)
        answers.append(answer)
        output = output[end:]
    return answers


def shape(value):
    if isinstance(value, dict):
        return {name: shape(field) for name, field in value.items()}
    return [shape(value[-1])] if isinstance(value, list) else None


def test_the_first_example_counts_finds_dismisses_and_replays(service, receiver, tmp_path):
    receiver.answers["/hook"] = (503, b"")
    for name in ["Invoice 1", "Invoice 2", "Newsletter"]:
        job = service.schedule(f"{receiver.url}/hook", name=name, maxRetries=1)
        service.job_when("DeadLetter", job)
    del receiver.answers["/hook"]

    stats, found, dismissed, rehearsed, replayed = paste(blocks(PAGE, "sh")[0], service, tmp_path)
    assert stats["now"]["deadLetters"] == 3
    assert shape(stats) == shape(json.loads(blocks(PAGE, "json")[0]))
    assert sorted(job["name"] for job in found["items"]) == ["Invoice 1", "Invoice 2"]
    assert (dismissed["dismissed"], replayed["replayed"], rehearsed) == (1, 2, replayed)
    mended = {"waiting": 0, "due": 0, "deadLetters": 0, "capped": False}
    eventually("it to be mended", lambda: service.call("GET", "/stats")["now"] == mended)
    assert len(receiver.to("/hook")) == 5


def test_the_loop_cancels_what_its_dry_run_counted(service, receiver, tmp_path):
    job = {"callbackUrl": receiver.url, "delaySeconds": 3600, "name": "Spring Campaign"}
    for _ in range(2):
        service.call("POST", "/scheduled-jobs/batch", {"jobs": [job] * 60})
    service.schedule(receiver.url, delaySeconds=3600, name="Summer campaign")
    answers = paste(blocks(PAGE, "sh", "Bulk changes")[0], service, tmp_path)
    assert [answer["cancelled"] for answer in answers] == [100, 20, 100, 20]
    assert service.call("GET", "/stats")["now"]["waiting"] == 1


def test_every_reason_to_skip_a_job_is_explained(service):
    reasons = service.call("GET", "/openapi.json")["components"]["schemas"]["SkipReason"]["enum"]
    page = (ROOT / PAGE).read_text()
    assert reasons and [reason for reason in reasons if f"`{reason}`" not in page] == []
