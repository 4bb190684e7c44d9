"""Nothing that was taken back returns, whatever is restored."""

import errno
import re

import pytest
from django.core.management import CommandError
from django.db import connection

from campaigns.models import Campaign, Entry, Seat
from campaigns.services.invites import accept_invite
from campaigns.services.seats import change_role, leave, remove
from notify.discord.models import Webhook
from notify.discord.services import connect
from story.services import edit_post, post
from story.striking import strike_words
from tests.accounts.joining import join_as_guest
from tests.backups.changing import choose, join, lose_the_database, on_disk, seated, signs_in
from tests.cast import Member
from tests.factories import PASSWORD, GMSeatFactory, UserFactory
from tests.frozen.releases import each_earlier_release, thaw
from twofold.accounts.deleting import delete_account
from twofold.accounts.models import User
from twofold.accounts.services import rename, set_password
from twofold.backups import files, recording, taken_back_file, upkeep
from twofold.backups.restoring import verify_log
from world.services import add_note


def test_restoring_an_earlier_backup_first_does_not_make_the_site_forget(table, back_up, command):
    first = back_up()
    nia = join(table, UserFactory(name="Nia"))
    said = nia.do(post, text="Regretted")
    second = back_up()
    nia.do(strike_words, seq=said.seq)
    choose(nia.user, "her new password")

    assert "shows no later" in command("restore", first)
    told = command("restore", second)
    assert "Entries with deleted words: 1\n  Later password kept: Nia\n" in told
    assert b"egretted" not in on_disk()
    assert signs_in("Nia", "her new password")


@pytest.mark.parametrize(
    "lost", [lose_the_database, lambda: taken_back_file.path().unlink()], ids=["site", "record"]
)
def test_the_removed_and_the_deleted_stay_out(table, back_up, command, lost):
    table.other.do(add_note, title="Diary", body="Regretted")
    GMSeatFactory(user=table.other.user, name="Otto’s own")
    backup = back_up()
    table.gm.do(remove, seat=table.player.seat.key)
    table.spectator.do(leave)
    delete_account(user=table.other.user, strike=True, heirs={})
    delete_account(user=table.outsider.user, strike=False, heirs={})
    lost()

    told = command("restore", backup)
    assert seated() == {"Mara": "gm"}
    assert sorted(User.objects.values_list("name", flat=True)) == ["Mara", "Pia", "Sam"]
    assert "Removed: Pia from “The Salt Marches”" in told
    assert "Account deleted: Otto, Xan" in told
    assert not re.search(b"egretted|Otto", on_disk())
    verify_log(Campaign.objects.get())


def test_someone_who_was_invited_back_stays_in(table, backup, command):
    table.gm.do(remove, seat=table.player.seat.key)
    join(table, table.player.user)
    command("restore", backup)
    assert seated()["Pia"] == "player"


def test_a_seat_given_to_a_new_account_does_not_let_the_old_one_back(table, backup, command):
    seat = table.player.seat.key
    table.gm.do(remove, seat=seat)
    join(table, table.outsider.user, seat=seat, same_person=True)
    command("restore", backup)
    assert not Seat.objects.filter(user=table.player.user).exists()


def test_a_lowered_role_stays_low_and_a_raised_one_is_not_repeated(table, back_up, command):
    table.gm.do(change_role, seat=table.player.seat.key, role="gm")
    backup = back_up()
    table.gm.do(change_role, seat=table.player.seat.key, role="spectator")
    table.gm.do(change_role, seat=table.other.seat.key, role="gm")
    assert "Role changed: Pia is a spectator" in command("restore", backup)
    assert (seated()["Pia"], seated()["Otto"]) == ("spectator", "player")
    verify_log(table.campaign)


def test_the_gm_whom_a_leaver_chose_runs_the_restored_campaign(table, backup, command):
    delete_account(user=table.gm.user, strike=False, heirs={table.key: table.other.seat.key})
    command("restore", backup)
    assert seated() == {"Pia": "player", "Otto": "gm", "Sam": "spectator"}


def test_the_host_gets_a_link_for_a_next_gm_who_is_not_in_the_backup(table, backup, command):
    heir = join(table, table.outsider.user)
    delete_account(user=table.gm.user, strike=False, heirs={table.key: heir.seat.key})
    [code] = re.findall(r"is left with no GM.*/join/(.+)/", command("restore", backup))
    assert accept_invite(user=heir.user, code=code).is_gm


def test_an_id_and_a_name_that_are_used_again_are_another_account(table, back_up, command):
    first = back_up()
    nia = UserFactory(name="Nia")
    second = back_up()
    command("restore", first)
    namesake = UserFactory(name="Nia")
    assert namesake.pk == nia.pk
    choose(namesake, "the namesake’s")
    delete_account(user=namesake, strike=False, heirs={})
    command("restore", second)
    assert signs_in("Nia", PASSWORD)


def test_a_strike_takes_an_edit_that_only_the_backup_has(table, back_up, command):
    said = table.player.do(post, text="Regretted")
    first = back_up()
    table.player.do(edit_post, seq=said.seq, text="Regretted twice")
    second = back_up()
    command("restore", first)
    table.player.do(strike_words, seq=said.seq)
    command("restore", second)
    assert b"egretted" not in on_disk()


def test_a_discord_channel_that_was_changed_is_not_posted_to_again(table, back_up, command):
    def connect_to(hook):
        table.gm.do(connect, address=f"https://discord.com/api/webhooks/{'1' * 18}/{hook * 30}")

    connect_to("a")
    backup = back_up()
    command("restore", backup)
    assert Webhook.objects.exists()
    connect_to("b")
    assert "Disconnected from Discord" in command("restore", backup)
    assert not Webhook.objects.exists()


def test_the_later_password_wins_though_the_clock_went_back(table, back_up, command, monkeypatch):
    choose(table.player.user, "the first")
    backup = back_up()
    monkeypatch.setattr("twofold.accounts.services.now", lambda: "2001-01-01T00:00:00.000Z")
    choose(table.player.user, "the second")
    command("restore", backup)
    assert signs_in("Pia", "the second")


def test_what_the_host_brought_back_survives_later_restores(table, backup, back_up, command):
    choose(table.player.user, "a thief’s")
    choose(table.other.user, "a thief’s")
    stolen = back_up()
    delete_account(user=table.player.user, strike=True, heirs={})
    command("restore", backup, "--as-it-was")
    command("restore", back_up())
    assert signs_in("Pia", PASSWORD)
    assert "Pia" in seated()
    command("restore", stolen)
    assert signs_in("Otto", PASSWORD)


def fill_the_disk(*arguments):
    raise OSError(errno.ENOSPC, "No space left on device")


def test_a_strike_that_the_record_missed_succeeds_and_is_caught_up(table, back_up, command, monkeypatch):
    said = table.player.do(post, text="Regretted")
    backup = back_up()
    taken_back_file.path().write_bytes(b'{"kind":"strike","camp')
    with monkeypatch.context() as full:
        full.setattr(taken_back_file, "add", fill_the_disk)
        table.player.do(strike_words, seq=said.seq)
    recording.catch_up()
    lose_the_database()
    command("restore", backup)
    assert b"egretted" not in on_disk()


def test_a_restore_that_cannot_write_the_record_changes_nothing(table, backup, command, monkeypatch):
    later = table.gm.do(post, text="Later")
    monkeypatch.setattr(taken_back_file, "merge", fill_the_disk)
    with pytest.raises(CommandError, match="No space left"):
        command("restore", backup)
    assert table.last.header == later.header


def test_the_record_keeps_no_old_password_nor_a_deleted_accounts(table):
    recording.catch_up()
    choose(table.player.user, "her new password")
    delete_account(user=table.other.user, strike=False, heirs={})
    recording.catch_up()
    kept = {line.hashed for line in taken_back_file.only(taken_back_file.Password, taken_back_file.read())}
    assert kept == set(User.objects.values_list("password", flat=True))
    assert taken_back_file.path().stat().st_mode & 0o077 == 0


def test_a_site_restored_by_other_means_gets_the_record_when_it_is_marked(table, back_up, command):
    said = table.player.do(post, text="Regretted")
    backup = back_up()
    table.player.do(strike_words, seq=said.seq)
    connection.close()
    files.database().write_bytes(backup.read_bytes())
    assert "Entries with deleted words: 1" in command("mark_restored")
    assert "shows no later" in command("mark_restored")


@pytest.fixture
def old_site(table, release, tmp_path):
    """Puts a release's site in place, and gives a backup of it."""
    backup = thaw(release / "site.sqlite3.xz", tmp_path)
    connection.close()
    files.database().write_bytes(backup.read_bytes())
    yield backup
    upkeep.migrate()


@each_earlier_release
def test_the_backup_from_before_an_upgrade_brings_nothing_back(old_site, command):
    upkeep.migrate()
    mara = User.objects.named("Mara").get()
    line = Entry.objects.filter(kind="roll").exclude(search="")[0]
    Member(mara, line.campaign.key).do(strike_words, seq=line.seq)
    rename(user=mara, name="Marguerite")
    set_password(user=mara, hashed="her new password")
    command("restore", *files.folder().glob("before-upgrade-*"))
    assert Entry.objects.get(header=line.header).words == {}
    assert User.objects.named("Mara").get().password == "her new password"


@each_earlier_release
def test_what_an_earlier_release_took_back_stays_so(old_site, command):
    def add_account(file, pk, name):
        columns = "id, name, name_key, password"
        file.execute(f"INSERT INTO accounts_user ({columns}) VALUES (?, ?, ?, ?)", (pk, name, name, name))

    with files.opened(old_site) as backup, files.opened(files.database()) as site, backup, site:
        add_account(backup, 90, "gone")
        add_account(site, 90, "gone")
        site.execute("DELETE FROM accounts_user WHERE id = 90")
        # As if an earlier restore had lost one account, and another had then got its id.
        add_account(backup, 91, "first")
        add_account(site, 91, "second")
        site.execute("UPDATE accounts_user SET password = 'changed' WHERE name = 'Mara'")
    command("restore", old_site)
    passwords = dict(User.objects.values_list("name", "password"))
    assert (passwords["Mara"], passwords["first"]) == ("changed", "first")
    assert "gone" not in passwords

    command("restore", *files.folder().glob("replaced-*"))
    delete_account(user=User.objects.get(name="second"), strike=False, heirs={})
    command("restore", old_site)
    assert User.objects.filter(name="first").exists()


def test_a_guest_who_chose_a_password_after_the_backup_is_no_guest_after_its_restore(table, back_up, command):
    kept, _ = join_as_guest(table, "Xan"), join_as_guest(table, "Ulla")
    backup = back_up()
    kept.client.post("/account/keep/", {"username": "Xanthe", "password": "a tide of salt"})
    assert "Later password kept: Xan 2" in command("restore", backup)
    assert signs_in("Xan 2", "a tide of salt")
    assert signs_in("Xan", PASSWORD)
    assert [seat.name for seat in Seat.objects.all() if seat.is_guest] == ["Ulla"]
