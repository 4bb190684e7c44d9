from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.core.management import CommandError
from django.db import IntegrityError, connection
from django.utils import timezone

from campaigns.models import Campaign, Entry, Invite
from campaigns.services.campaigns import set_archived
from characters.services.portraits import set_portrait
from scenes.screen.models import Screen
from tests.cast import Table
from tests.factories import GMSeatFactory
from twofold.accounts.models import Link
from twofold.api.tokens import bearer_of, create_token
from twofold.backups import files, lock
from twofold.backups.restoring import verify_log


def edit(path, script):
    with files.opened(path) as file:
        file.executescript(script)


def kept_backups():
    return sorted(files.folder().glob("replaced-*"))


def test_restoring_goes_back_and_says_so_in_every_log(table, command, tmp_path):
    table.player.do(set_portrait, key=table.wren.key, webp=b"a likeness")
    GMSeatFactory(name="Another game")
    table.gm.do(set_archived, archived=True)
    seq = table.last.seq
    command("backup", tmp_path / "b")
    table.gm.do(set_archived, archived=False)
    table.player.do(set_portrait, key=table.wren.key, webp=None)

    command("restore", tmp_path / "b")
    assert table.last.seq == seq + 1
    for campaign in Campaign.objects.all():
        newest = campaign.entries.latest("seq")
        assert (newest.kind, newest.seat, newest.audience) == ("campaign.restore", "", "table")
        verify_log(campaign)
    assert table.player.get("portrait", table.wren).content == b"a likeness"
    assert "restored a backup" in table.gm.get("table").text


def test_restoring_lets_nobody_back_in(table, command, tmp_path):
    tomorrow = timezone.now() + timedelta(days=1)
    assert table.gm.get("table").status_code == 200
    token = create_token(user=table.gm.user, name="A bot")
    Link.objects.create(digest="d", purpose="password", user=table.gm.user, expires=tomorrow)
    table.campaign.invites.create(role="gm", expires=tomorrow)
    table.campaign.screens.create(digest="d", code="CDF234")
    # A plain copy, because `backup` itself leaves some of these out.
    with files.opened(files.database()) as file:
        file.execute("VACUUM INTO ?", [str(tmp_path / "b")])

    command("restore", tmp_path / "b")
    assert table.gm.get("table").status_code == 302
    assert bearer_of(token) is None
    assert not any(model.objects.exists() for model in (Session, Link, Invite, Screen))


def test_a_restore_can_be_undone_from_the_data_that_it_kept(table, backup, command):
    later, untouched = table.player.type("d8+d10 vs 2"), backup.read_bytes()
    said = command("restore", backup)
    [kept] = kept_backups()
    assert str(kept) in said
    assert backup.read_bytes() == untouched
    command("restore", kept)
    assert table.campaign.entries.get(seq=later.seq).header == later.header


@pytest.mark.parametrize("ruin", [None, b"Not a database any more"])
def test_a_lost_or_ruined_database_can_be_restored(table, backup, command, ruin):
    connection.close()
    files.database().unlink()
    if ruin:
        files.database().write_bytes(ruin)
    command("restore", backup)
    assert table.last.kind == "campaign.restore"
    assert [kept.read_bytes() for kept in kept_backups()] == ([ruin] if ruin else [])


SPOILED = {
    "There is no file": lambda path: path.unlink(),
    "does not hold a Twofold site": lambda path: path.write_bytes(b""),
    "is not a backup": lambda path: path.write_text("Dear Mara, " * 100),
    "is damaged": lambda path: path.write_bytes(path.read_bytes()[:-8192]),
    "newer Twofold": lambda path: edit(
        path, "INSERT INTO django_migrations (app, name, applied) VALUES ('rolls', '9999_next', '2040-01-01')"
    ),
    "is not sound": lambda path: path.write_bytes(path.read_bytes().replace(b"d10+d12", b"d12+d12")),
}


@pytest.mark.parametrize("why", SPOILED)
def test_a_bad_file_is_refused_and_changes_nothing(table, backup, command, why):
    SPOILED[why](backup)
    later, beside = table.player.type("d8+d10 vs 2"), set(files.database().parent.iterdir())
    with pytest.raises(CommandError, match=why):
        command("restore", backup)
    assert table.last.header == later.header
    assert set(files.database().parent.iterdir()) == beside
    assert kept_backups() == []


def test_a_host_with_no_better_backup_can_restore_an_unsound_one(table, backup, command):
    SPOILED["is not sound"](backup)
    command("restore", backup, "--unverified")
    assert table.last.kind == "campaign.restore"


def test_restoring_waits_for_the_server_to_stop(table, backup, command):
    with lock.serving(), pytest.raises(CommandError, match="Stop it"):
        command("restore", backup)
    assert "Restored" in command("restore", backup)


def test_a_site_restored_by_other_means_can_be_marked(real_db, command):
    table = Table()
    assert table.gm.get("table").status_code == 200
    command("mark_restored")
    assert table.gm.get("table").status_code == 302
    assert table.last.kind == "campaign.restore"


def test_the_log_is_append_only_after_restoring_a_file_that_had_lost_its_triggers(table, backup, command):
    edit(backup, "DROP TRIGGER entry_update; DROP TRIGGER entry_delete")
    command("restore", backup)
    with pytest.raises(IntegrityError, match="append-only"):
        Entry.objects.update(header="")
