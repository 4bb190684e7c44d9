import threading
import time
from io import BytesIO

import pytest

from campaigns import leftovers
from campaigns.models import Campaign, Entry
from common.errors import Refused
from tests.archives.zips import exported
from tests.cast import Table
from twofold.archives import entries, importing


@pytest.fixture
def table(real_db, monkeypatch):
    monkeypatch.setattr(leftovers, "GRACE_SECONDS", 0)
    return Table()


def bring_in(table):
    return importing.import_campaign(user=table.gm.user, file=BytesIO(exported(table.gm)))


def after_the_log(monkeypatch, act):
    monkeypatch.setattr(entries.LogImport, "check_seats", lambda log: act())


def test_a_killed_import_is_cleared_at_the_next_start(table, monkeypatch):
    def die():
        raise SystemExit

    after_the_log(monkeypatch, die)
    monkeypatch.setattr(importing, "purge", lambda campaign: None)  # A killed process clears nothing.
    with pytest.raises(SystemExit):
        bring_in(table)
    assert Entry.objects.count() == 2 * table.campaign.seq
    leftovers.clear().join()
    assert (Campaign.objects.get().key, Entry.objects.count()) == (table.key, table.campaign.seq)


def test_an_import_that_another_server_is_running_is_spared(table, monkeypatch):
    def another_server_starts():
        listed = Campaign.objects.get(deleting=True)
        time.sleep(0.002)
        leftovers.keep_alive(listed)
        (thread := threading.Thread(target=leftovers._purge_if_still, args=([listed],))).start()
        thread.join()

    after_the_log(monkeypatch, another_server_starts)
    assert bring_in(table).campaign.characters.count() == 2


def test_an_import_that_was_cleared_is_refused_and_not_opened_in_part(table, monkeypatch):
    after_the_log(monkeypatch, lambda: leftovers.clear().join())
    with pytest.raises(Refused):
        bring_in(table)
    assert Campaign.objects.count() == 1
