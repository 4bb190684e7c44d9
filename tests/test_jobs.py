"""Long work: its progress, a closed tab, a second tap and a server that stops."""

import re
import threading
import time
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from campaigns.models import Campaign
from characters.files import reading as files
from common.errors import Refused
from common.jobs import running
from common.jobs.models import Job
from history.luck import tally, views
from tests.archives.zips import exported, pack, upload
from tests.cast import Table
from tests.factories import PASSWORD
from twofold.accounts import deleting
from twofold.archives import entries
from twofold.backups.upkeep import delete_expired
from world.vault import planning

PAGE = "/campaigns/import/"


def wait_for(**state):
    deadline = time.monotonic() + 30
    while not Job.objects.filter(**state).exists():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Held:
    """An import that stands still after its log, until it is let go."""

    def __init__(self, monkeypatch):
        self.table = Table()
        self.gate = threading.Event()
        self.error = None
        self.gm, self.archive = self.table.gm, exported(self.table.gm)
        monkeypatch.setattr(entries.LogImport, "check_seats", lambda log: self.stand())

    def stand(self):
        self.gate.wait(30)
        if self.error:
            raise self.error

    def send(self, nonce="first"):
        return upload(self.gm, self.archive, nonce=nonce)

    def page(self, path=PAGE, **headers):
        return self.gm.client.get(path, headers=headers).text

    def finish(self, error=None):
        self.error = error
        self.gate.set()
        wait_for(ended=True)


@pytest.fixture
def held(real_db, monkeypatch):
    monkeypatch.setattr(running, "QUICK_SECONDS", 0)
    monkeypatch.setattr(running, "BEAT_SECONDS", 0.02)
    held = Held(monkeypatch)
    yield held
    held.gate.set()
    for thread in threading.enumerate():
        if thread.name == "job-beat":
            thread.join()


def test_an_import_shows_its_progress_then_its_end_once(held):
    assert held.send().url == PAGE
    wait_for(percent__gt=50)
    assert "<progress" in held.page()
    assert "<form" not in held.page()
    bar = re.search(r'hx-get="(.*?)"', held.page())[1]
    assert re.search(r'value="\d\d"', held.page(bar))
    for stranger in (held.table.player.client, Client()):
        assert stranger.get(bar).text == ""
        assert "<progress" not in stranger.get(PAGE).text
    held.finish()
    assert held.gm.client.get(bar)["HX-Refresh"] == "true"
    opened = reverse("people", args=[Campaign.objects.latest("pk").key])
    assert opened in held.page(X_Live="1")  # A script's fetch is not a person's reading.
    assert opened in held.page()
    assert opened not in held.page()


def test_a_second_tap_makes_no_second_campaign(held):
    assert held.send().url == held.send().url
    assert "still under way" in held.send("another").text
    held.finish()
    assert held.send().url.endswith("/people/")
    assert Campaign.objects.count() == 2


@pytest.mark.parametrize(
    ("error", "said"), [(Refused("It is odd."), "It is odd."), (KeyError("inner"), running.BROKE)]
)
def test_a_late_failure_waits_on_the_page_and_can_be_tried_again(held, error, said):
    held.send()
    held.finish(error)
    page = held.page()
    assert said in page
    assert "<form" in page
    assert Campaign.objects.count() == 1
    held.error = None
    held.send()
    wait_for(ended=True, problem="")
    assert Campaign.objects.count() == 2


def test_a_job_whose_server_died_says_so_and_makes_way(table):
    long_ago = timezone.now() - timedelta(minutes=1)
    Job.objects.create(user=table.gm.user, address=PAGE, page=PAGE, problem=running.STOPPED, heard=long_ago)
    assert running.STOPPED in table.gm.client.get(PAGE).text
    assert upload(table.gm, exported(table.gm)).url.endswith("/people/")


def test_the_home_page_tells_of_an_end_until_its_owner_dismisses_it(table):
    table.gm.post("verify")
    dismiss = re.search(r'hx-post="(/jobs/.*?)"', table.gm.client.get("/").text)[1]
    table.player.client.post(dismiss)
    assert "Checking the history" in table.gm.client.get("/").text
    assert "Checking the history" not in table.player.client.get("/").text
    table.gm.client.post(dismiss)
    assert "Checking the history" not in table.gm.client.get("/").text


def test_uploads_are_refused_while_the_server_is_busy(held, monkeypatch):
    monkeypatch.setattr(running, "BUSY", 1)
    held.send()
    assert "is busy" in upload(held.table.player, held.archive).text


def test_quick_work_leaves_no_news_and_is_forgotten_in_time(table):
    upload(table.gm, exported(table.gm))
    upload(table.player, b"No zip")
    assert list(Job.objects.values_list("seen", flat=True)) == [True, True]
    Job.objects.filter(user=table.gm.user).update(heard=timezone.now() - timedelta(8))
    delete_expired()
    assert Job.objects.get().user == table.player.user


def test_deleting_an_account_shows_its_bar_until_the_account_is_gone(held, monkeypatch):
    monkeypatch.setattr(deleting, "campaigns_run_alone", lambda user: held.stand() or [])
    leaver = held.table.outsider.client
    page = leaver.post(reverse("delete_account"), {"password": PASSWORD}).url
    bar = re.search(r'hx-get="(.*?)"', leaver.get(page).text)[1]
    held.finish()
    assert leaver.get(bar)["HX-Refresh"]
    assert "deleted" in leaver.get(page).text
    delete_expired()
    assert not Job.objects.exists()


@pytest.mark.parametrize("error", [None, Refused("It is odd.")])
def test_a_slow_preview_shows_a_bar_in_its_form_and_is_soon_forgotten(held, monkeypatch, error):
    monkeypatch.setattr(planning, "check_room", lambda *_, **__: held.stand())
    vault = pack({"Mill.md": "", "Quay.md": ""})
    bars = (held.gm.post("import_world", vault=SimpleUploadedFile("v", vault)).text for _ in range(2))
    first, second = (re.search(r'hx-get="(.*?)"', bar)[1] for bar in bars)
    wait_for(percent=15)
    assert 'value="15"' in held.page(first)
    assert "<progress" not in held.page("/")
    assert running.STOPPED in held.table.player.client.get(first).text
    held.error = error
    held.gate.set()
    for bar in (first, second):
        wait_for(key=bar.split("/")[2], ended=True)
        shown = held.gm.client.get(bar)
        assert ("It is odd." if error else "Found 2 notes") in shown.text
        assert shown["HX-Reswap"] == "outerHTML"
        assert held.gm.client.get(bar).text == shown.text  # The first reply may have been lost.
    Job.objects.update(heard=timezone.now() - timedelta(minutes=11))
    delete_expired()
    assert not Job.objects.exists()


def test_characters_are_read_within_the_job_that_imports_them(held, monkeypatch):
    monkeypatch.setattr(files, "_add_warnings", lambda preview: held.stand())
    reply = held.gm.post("import_characters", text="Tam: Might 3+h", confirm="yes", previewed="other")
    assert "<progress" in held.page(reply["HX-Redirect"])
    held.finish()
    assert "differs from the last preview" in held.page(reply["HX-Redirect"])
    assert held.table.campaign.characters.count() == 2


def test_luck_is_counted_on_with_no_page_open(held, monkeypatch):
    monkeypatch.setattr(tally, "BATCH", 1)
    monkeypatch.setattr(views, "CATCH_UP_SECONDS", 0)
    request = threading.current_thread()
    monkeypatch.setattr(tally, "progress", lambda *_: threading.current_thread() is request or held.stand())
    held.gm.type("2d8 vs 2")
    assert "<progress" in held.gm.get("luck").text
    held.finish()
    assert "· 1 roll" in " ".join(held.gm.get("luck").text.split())
    assert Job.objects.get().seen
