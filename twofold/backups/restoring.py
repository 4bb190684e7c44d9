"""Restoring a backup. A copy of it is prepared in full, and only then swapped in."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

from django.contrib.sessions.models import Session
from django.core.exceptions import ObjectDoesNotExist
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection
from django.urls import reverse
from django.utils import timezone

from campaigns.kinds import BackupRestored
from campaigns.log.append import append
from campaigns.log.verify.report import Unsound
from campaigns.log.verify_stored import StoredLog
from campaigns.models import Campaign, Invite, Role, Seat
from campaigns.services.invites import MAX_DAYS
from common import db, outages
from notify.push.models import Device
from table.screen.models import Screen
from twofold.accounts.models import Link
from twofold.api.models import Token
from twofold.backups import files, lock, recording, taken_back, taken_back_file, versions
from twofold.serving import disk

# Any of these may have been revoked or used since the backup was taken.
CREDENTIALS = (Session, Token, Link, Invite, Screen, Device)


class Restored(NamedTuple):
    """What a restore did, for the host to be told."""

    # None if the host asked for the backup as it was.
    repeated: taken_back.Repeated | None
    # The name of each campaign that is left with no GM, and the path of an invite for its next.
    gm_links: list[tuple[str, str]]
    # Where the data that it replaced is kept, if there was any, and whether that was too damaged to read.
    kept: Path | None = None
    unreadable: bool = False


def restore(backup: Path, *, check_logs: bool = True, as_it_was: bool = False) -> Restored:
    """Replace the site's database with a backup, once a copy of it has been checked and migrated."""
    if not backup.is_file():
        raise CommandError(f"There is no file {backup}.")
    database = files.database()
    with files.explained(f"Could not restore {backup}"), lock.alone():
        if database.exists() and backup.samefile(database):
            raise CommandError(f"{backup} is the site’s own database, not a backup of it.")
        delete_drafts()
        unreadable = database.exists() and not _learn_taken_back_from(database)
        with disk.replacing(database) as draft:
            shutil.copyfile(backup, draft)
            if disk.journal_of(backup).exists():  # Kept from a site that crashed in mid-write.
                shutil.copyfile(disk.journal_of(backup), disk.journal_of(draft))
            _check(draft, str(backup))
            try:
                with _connected_to(draft):
                    call_command("migrate", verbosity=0)
                    if check_logs:
                        _check_logs(str(backup))
                    restored = mark_restored(as_it_was=as_it_was)
            except DatabaseError as error:
                raise CommandError(f"Nothing was restored: {error}.") from error
            kept = _save_replaced(database)
    return restored._replace(kept=kept, unreadable=unreadable)


def _learn_taken_back_from(database: Path) -> bool:
    """Brings the record up to date from the site that is to be replaced.

    False if that is too damaged to read, which is often why a backup is wanted, or is a newer release's.
    """
    try:
        with files.opened(database) as file:
            is_older = versions.is_older(files.migrations_in(file, what="It"), what="It")
        lines = _lines_once_migrated(database) if is_older else recording.known_lines()
    except (DatabaseError, sqlite3.Error, CommandError, ValueError, ObjectDoesNotExist) as error:
        if outages.explain(error) == outages.FULL:
            raise CommandError("Nothing was restored: the disk is full.") from error
        return False
    taken_back_file.merge(lines)
    return True


def _lines_once_migrated(database: Path) -> list[taken_back_file.Line]:
    """Return the record's lines that an older database knows.

    It migrates a copy, since the site must stay as it is if the restore fails.
    """
    with disk.draft_beside(database) as copy:
        shutil.copyfile(database, copy)
        with _connected_to(copy):
            call_command("migrate", verbosity=0)
            return recording.known_lines()


def delete_drafts() -> None:
    """Deletes the copies that a killed restore left. The caller holds the data folder's lock."""
    if db.is_sqlite():
        disk.delete_drafts(files.database().parent, files.database().name)
        disk.delete_drafts(files.folder(), "replaced-")


def _check(draft: Path, name: str) -> None:
    """Refuse a file that is damaged, is not a backup or is from a newer version."""
    with files.explained(f"{name} is damaged or is not a backup"), files.opened(draft) as file:
        versions.is_older(files.migrations_in(file, what=name), what=name)
        if files.is_damaged(file):
            raise CommandError(f"{name} is damaged, so nothing was restored. Try an earlier backup.")


def verify_log(campaign: Campaign) -> None:
    """Verify a campaign's whole log, as a GM sees it. Raises `Unsound`."""
    for _ in StoredLog(Seat(campaign=campaign, role=Role.GM.value)).verify():
        pass


def _check_logs(name: str) -> None:
    """Verify every campaign's log, and refuse the backup if one is unsound."""
    for campaign in Campaign.objects.filter(deleting=False):
        try:
            verify_log(campaign)
        except Unsound as fault:
            raise CommandError(
                f"The log of “{campaign.name}” in {name} is not sound, so nothing was restored. {fault} "
                "Try an earlier backup, or add --unverified to restore this one anyway."
            ) from fault


@contextmanager
def _connected_to(path: Path) -> Iterator[None]:
    """Point Django's connection at another SQLite file for a while."""
    connection.close()
    name = connection.settings_dict["NAME"]
    connection.settings_dict["NAME"] = path
    try:
        yield
    finally:
        connection.close()
        connection.settings_dict["NAME"] = name


def mark_restored(*, as_it_was: bool = False) -> Restored:
    """Delete credentials, note the restore in each log, and take back again what was taken back.

    Every way of restoring calls it before the data is served. `as_it_was` takes nothing back.
    """
    with db.atomic():
        for model in CREDENTIALS:
            model.objects.all().delete()
        for campaign in Campaign.objects.filter(deleting=False).select_for_update(no_key=True):
            append(campaign, None, BackupRestored())
    repeated = None
    if as_it_was:
        taken_back.let_stand()
    else:
        repeated = taken_back.take_back_again()
    return Restored(repeated, _invite_gms())


def _invite_gms() -> list[tuple[str, str]]:
    """Make an invite for each campaign that has no GM.

    A GM who has gone may have handed over to someone who is not in the backup.
    """
    run = Seat.objects.filter(role=Role.GM, user__isnull=False).values("campaign")
    links = []
    for campaign in Campaign.objects.filter(deleting=False).exclude(pk__in=run).order_by("pk"):
        with db.atomic():
            invite = campaign.invites.create(role=Role.GM, expires=timezone.now() + timedelta(days=MAX_DAYS))
        links.append((campaign.name, reverse("join", args=[invite.code])))
    return links


def _save_replaced(database: Path) -> Path | None:
    """Copy the database that is being replaced to the backups folder, and return the copy's path.

    It is copied byte for byte, because it may be too damaged to open.
    """
    journal = disk.journal_of(database)
    kept = None
    if database.exists():
        kept = files.folder() / f"replaced-{files.stamp()}.sqlite3"
        _copy(database, kept)
        if journal.exists() and journal.stat().st_size:
            _copy(journal, disk.journal_of(kept))
    # SQLite would play a crashed write's journal into the restored file.
    journal.unlink(missing_ok=True)
    return kept


def _copy(source: Path, target: Path) -> None:
    """Copy a file, replacing the target only once the copy is whole."""
    with disk.replacing(target) as draft:
        shutil.copyfile(source, draft)
