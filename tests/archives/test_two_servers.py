import re
import sqlite3
import time
from contextlib import closing

import httpx
import pytest
from django.urls import reverse

from common.jobs.running import STOPPED
from tests.archives.zips import exported
from tests.factories import PASSWORD
from tests.history.verify.playing import fingerprint_of
from tests.process import ROOT, Served, empty_site, manage, outcome, patched


def sign_up(browser):
    browser.get(reverse("sign_up"))
    account = {"username": "Mara", "password": PASSWORD}
    browser.post(reverse("sign_up"), data=account, headers={"X-CSRFToken": browser.cookies["twofold_csrf"]})


def test_a_campaign_moves_to_another_data_folder_and_verifies(table, seqs, tmp_path):
    archive = exported(table.gm)
    kept = fingerprint_of(table.campaign)
    with (
        Served(empty_site(tmp_path / "new")) as server,
        httpx.Client(base_url=server.url, trust_env=False, timeout=60) as mara,
    ):
        sign_up(mara)
        ended = outcome(mara, reverse("import_campaign"), files={"archive": archive})
        key = re.search(r'href="/c/(\w+)/', ended)[1]
        assert "Wren Ashdown" in mara.get(reverse("party", args=[key])).text
        found = outcome(mara, reverse("verify", args=[key]), data={"fingerprint": kept})
        assert "The history is sound" in found
        assert "imported from a file" in found
        (log := tmp_path / "log.jsonl").write_bytes(mara.get(reverse("log_jsonl", args=[key])).content)

    checked = manage(tmp_path / "none", "verify", log, "--fingerprint", kept)
    assert checked.returncode == 0
    assert f"still contains {kept}" in checked.stdout
    assert not (tmp_path / "none").exists()


KILLED_AFTER_THE_LOG = """
import os, zipfile
really_open = zipfile.ZipFile.open
def open_or_die(self, name, *args):
    if name == "sheets.jsonl":
        os.kill(os.getpid(), 9)
    return really_open(self, name, *args)
zipfile.ZipFile.open = open_or_die
"""


def test_a_server_killed_during_an_import_says_so_and_keeps_none_of_it(table, tmp_path):
    with (
        Served(empty_site(tmp_path), command=patched(KILLED_AFTER_THE_LOG, "serve"), cwd=ROOT) as server,
        httpx.Client(base_url=server.url, trust_env=False, timeout=60) as mara,
        closing(sqlite3.connect(tmp_path / "twofold.sqlite3", isolation_level=None, timeout=30)) as site,
    ):
        sign_up(mara)
        with pytest.raises(httpx.TransportError):
            outcome(mara, reverse("import_campaign"), files={"archive": exported(table.gm)})
        server.process.wait()
        assert site.execute("SELECT deleting FROM campaigns_campaign").fetchall() == [(1,)]
        site.execute("UPDATE jobs_job SET heard = datetime(heard, '-1 minute')")  # In place of waiting.
        server.start()
        assert STOPPED in mara.get("/").text
        deadline = time.monotonic() + 30
        while site.execute("SELECT id FROM campaigns_campaign").fetchall():
            assert time.monotonic() < deadline
            time.sleep(0.05)
