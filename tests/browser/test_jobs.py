"""Finding jobs, and what can be done with one."""

from playwright.sync_api import expect

from .cases import dead_letters
from .driver import dashboard


def test_support_finds_out_whether_a_reminder_went_out(ui, service, receiver):
    service.schedule(receiver.url, name="Another", correlationId="order-124")
    job = service.schedule(f"{receiver.url}/fail-once", name="Reminder", correlationId="order-123")
    ui.sign_in(service.key)
    search = ui.field("Find a job by name, URL or any id")
    search.fill(" order-123 ")
    search.press("Enter")
    expect(ui.rows).to_have_count(1)
    ui.rows.get_by_text("Retrying").click()
    ui.sees("Not delivered yet (HTTP 500)", "Next attempt due")

    service.advance(60)
    ui.sees("The receiver answered HTTP 200 to attempt 2", "Attempt 1: HTTP 500")

    for part in ["ER-123", "minde", "/fail-o"]:
        search.fill(part)
        search.press("Enter")
        expect(ui.field("Name, URL or correlation id")).to_have_value(part)
        expect(ui.rows.get_by_role("link")).to_have_text(["Reminder"])
    search.fill(job["id"].lower())
    search.press("Enter")
    expect(ui.title).to_have_text("Reminder")


def test_filters_and_pages_are_links_that_can_be_shared(ui, browser, service, receiver):
    ahead = [
        {"callbackUrl": receiver.url, "name": f"Job {n:02}", "delaySeconds": 3600 + 60 * n}
        for n in range(30)
    ]
    jobs = service.schedule_all(ahead)
    service.job_when("Done", service.schedule(receiver.url, name="Past"))
    ui.sign_in(service.key, "/jobs")
    names = ui.rows.get_by_role("link")
    expect(names).to_have_text(["Job 02", "Job 01", "Job 00", "Past"])

    ui.link("Pending").click()
    expect(names).to_have_text([job["name"] for job in jobs[:25]])
    ui.link("Next").click()
    expect(names).to_have_text([job["name"] for job in jobs[25:]])
    with dashboard(browser, ui.url) as colleague:
        colleague.sign_in(service.key, ui.page.url.partition("#")[2])
        expect(colleague.rows.get_by_role("link")).to_have_text(names.all_inner_texts())
        expect(colleague.link("First page")).to_be_visible()
    ui.follow("Job 27")
    ui.follow("Jobs")
    expect(names).to_have_text([job["name"] for job in jobs[25:]])
    ui.link("Previous").click()
    expect(names).to_have_count(25)

    ui.link("All").click()
    ui.field("Time").select_option("Last hour")
    expect(names).to_have_text(["Past"])
    service.schedule(receiver.url, name="Meanwhile")
    expect(names).to_have_text(["Meanwhile", "Past"])

    service.schedule(receiver.url, name="Noon in New York", fireAtUtc="2035-01-15T17:00Z")
    ui.press("Dates…")
    ui.fill({"From": "2035-01-15T12:00", "Until": "2035-01-15T12:01"})
    ui.press("Apply")
    expect(names).to_have_text(["Noon in New York"])


def test_run_now_replay_and_cancel(ui, service, receiver):
    service.new_signing_secret()
    job = service.schedule(f"{receiver.url}/now", delaySeconds=3600)
    other = service.schedule(f"{receiver.url}/never", delaySeconds=3600)
    ui.sign_in(service.key, f"/jobs/{job['id']}")
    ui.press("Run now")
    ui.sees("Delivered on")
    ui.press("Replay", "Send again")
    expect(ui.link(job["id"])).to_be_visible()
    assert [call.headers["webhook-id"] for call in receiver.wait("/now", 2)] == [job["id"]] * 2

    ui.visit(f"/jobs/{other['id']}")
    ui.press("Cancel job", "Go back")
    assert service.call("GET", f"/scheduled-jobs/{other['id']}")["status"] == "Pending"
    ui.press("Cancel job", "Cancel job")
    ui.sees("before it was sent")
    service.job_when("Cancelled", other)


def test_editing_changes_only_what_was_edited(ui, service, receiver):
    headers = {"Authorization": "Bearer hidden"}
    job = service.schedule(f"{receiver.url}/old", name="Old", delaySeconds=3600.5, headers=headers)
    ui.sign_in(service.key, f"/jobs/{job['id']}")
    ui.link("Edit").click()
    ui.fill({"Name": "New", "URL": receiver.url.replace("127.0.0.1", "localhost")})
    ui.press("Save")
    expect(ui.field("Headers")).to_have_attribute("aria-invalid", "true")
    ui.fill({"URL": f"{receiver.url}/new"})
    ui.press("Save")
    expect(ui.title).to_have_text("New")
    edited = {"name": "New", "callbackUrl": f"{receiver.url}/new"}
    assert service.call("GET", f"/scheduled-jobs/{job['id']}") == job | edited

    ui.link("Edit").click()
    ui.fill({"Due": "2035-07-01T08:30"})
    ui.press("Save")
    ui.sees("Sun 1 Jul 2035, 08:30:00")
    assert service.job_when("Pending", job)["fireAtUtc"].startswith("2035-07-01T12:30:00")
    ui.press("Run now")
    assert receiver.wait("/new")[0].headers["authorization"] == "Bearer hidden"


def test_a_search_reads_on_until_it_finds_its_match(ui, service, receiver):
    service.schedule(receiver.url, name="Größe", delaySeconds=600)
    service.schedule_all([{"callbackUrl": receiver.url, "delaySeconds": 3600}] * 1100)
    ui.sign_in(service.key, "/jobs?search=GRÖSSE")
    expect(ui.rows.get_by_role("link")).to_have_text(["Größe"])


def test_bulk_changes_keep_to_the_filters_and_to_what_the_dry_run_counted(ui, service, receiver):
    other = receiver.url.replace("127.0.0.1", "other.localhost")
    later = {"name": "Campaign", "delaySeconds": 3600}
    service.schedule_all([later | {"callbackUrl": url} for url in (receiver.url, other, other)])
    ui.sign_in(service.key, "/jobs?status=Pending&search=camp")
    ui.press("More filters…")
    ui.fill({"Host": f"{other}/path"})
    ui.press("Apply")
    expect(ui.rows).to_have_count(2)
    ui.press("Cancel these jobs…")
    ui.sees("containing camp, host other.localhost", "2 jobs would be cancelled")
    service.schedule(other, **later)
    ui.press("Cancel 2 jobs")
    ui.sees("Finished: 2 jobs cancelled", "Left: 1 job that can be cancelled")
    assert len(service.everything("/scheduled-jobs?status=Pending")) == 2

    dead_letters(service, receiver, 2, name="Newsletter")
    dead_letters(service, receiver, 1, name="Invoice")
    ui.visit("/jobs?status=DeadLetter&search=news")
    ui.press("Dismiss dead letters…", "Dismiss 2 jobs")
    ui.sees("Nothing is left")
    ui.visit("/jobs?status=DeadLetter")
    expect(ui.rows.get_by_role("link")).to_have_text(["Invoice"])
