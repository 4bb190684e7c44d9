from datetime import timedelta

import pytest
from django.contrib.auth.hashers import make_password
from django.contrib.sessions.models import Session
from django.core.management import CommandError
from django.db import IntegrityError, connection
from django.utils import timezone

from campaigns.models import Campaign, Entry, Invite
from campaigns.services.campaigns import set_archived
from characters.services.portraits import set_portrait
from story.services import post
from story.striking import strike_words
from table.screen.models import Screen
from tests.cast import Member, Table
from tests.factories import PASSWORD, GMSeatFactory
from twofold.accounts.deleting import delete_account
from twofold.accounts.models import Link, User
from twofold.accounts.services import rename, set_password
from twofold.api.tokens import bearer_of, create_token
from twofold.backups import files, lock, taken_back_file
from twofold.backups.restoring import verify_log
from world.services import add_note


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


def set_new_password(member):
    set_password(user=member.user, hashed=make_password("a fresh pair of dice"))


def has_old_password(member):
    return User.objects.get(pk=member.user.pk).check_password(PASSWORD)


def test_passwords_stay_as_they_are_now(table, command, tmp_path):
    command("backup", tmp_path / "b")
    for member in (table.player, table.outsider):
        set_new_password(member)
    rename(user=table.player.user, name="Pippa")
    assert "Later password kept: Pia, Xan" in command("restore", tmp_path / "b")
    assert User.objects.named("Pia").get().check_password("a fresh pair of dice")
    assert (has_old_password(table.outsider), has_old_password(table.gm)) == (False, True)
    assert "as they were in the backup" in command("restore", tmp_path / "b", "--as-it-was")
    assert has_old_password(table.player)


def test_a_backup_that_is_newer_than_the_site_brings_its_own_passwords(table, backup, command, tmp_path):
    set_new_password(table.player)
    table.gm.do(post, text="Played on the laptop")
    command("backup", tmp_path / "later")
    connection.close()
    files.database().write_bytes(backup.read_bytes())
    taken_back_file.path().unlink()
    assert "shows no later" in command("restore", tmp_path / "later")
    assert not has_old_password(table.player)


def test_another_sites_backup_takes_no_passwords_from_this_one(table, backup, command):
    edit(backup, "UPDATE campaigns_campaign SET key = 'aaaaaaaaaaaa'")
    edit(backup, "UPDATE accounts_user SET traces = json_array('elsewhere ' || id)")
    set_new_password(table.player)
    assert "as they were in the backup" in command("restore", backup)
    assert has_old_password(table.player)


def test_struck_words_stay_struck(table, command, tmp_path):
    said = [table.gm.do(post, text="Regretted", audience=each).seq for each in ("table", "gm")]
    table.gm.post("edit_character", table.wren, field="notes", value="Regretted")
    said.append(table.last.seq)
    table.gm.do(add_note, title="Mill", body="Regretted")
    said.append(table.last.seq)
    table.other.post("edit_character", table.odo, field="notes", value="Regretted")
    table.other.do(add_note, title="Diary", body="Regretted")
    kept = table.gm.do(post, text="Meant")
    command("backup", tmp_path / "b")
    for seq in (*said, table.gm.do(post, text="Later").seq):
        table.gm.do(strike_words, seq=seq)
    delete_account(user=table.other.user, strike=True, heirs={})
    table.gm.do(set_archived, archived=True)

    command("restore", tmp_path / "b")
    assert b"egretted" not in files.database().read_bytes()
    assert table.campaign.entries.get(seq=kept.seq).words == {"text": "Meant"}
    verify_log(table.campaign)
    assert "deleted the words of" in Member(table.player.user, table.key).get("history").text
    command("restore", tmp_path / "b", "--as-it-was")
    assert table.campaign.notes.get(title="Mill").text == "Regretted"


def test_a_strike_does_not_reach_another_entry_of_the_same_number(table, backup, command, tmp_path):
    meant = table.gm.do(post, text="Meant")
    command("backup", tmp_path / "later")
    connection.close()
    files.database().write_bytes(backup.read_bytes())
    table.gm.do(strike_words, seq=table.gm.do(post, text="Regretted").seq)
    command("restore", tmp_path / "later")
    assert table.campaign.entries.get(seq=meant.seq).words == {"text": "Meant"}


def test_a_restore_can_be_undone_from_the_data_that_it_kept(table, backup, command):
    later = table.player.type("d8+d10 vs 2")
    untouched = backup.read_bytes()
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
    assert "as they were in the backup" in command("restore", backup)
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
    later = table.player.type("d8+d10 vs 2")
    beside = set(files.database().parent.iterdir())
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
