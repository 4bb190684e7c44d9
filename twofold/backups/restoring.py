"""Restoring prepares a copy of the backup in full, and only then swaps it in."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection

from campaigns.kinds import BackupRestored
from campaigns.log.append import append
from campaigns.log.verify.report import Unsound
from campaigns.log.verify_stored import StoredLog
from campaigns.models import Campaign, Invite, Role, Seat
from common import db
from scenes.push.models import Device
from scenes.screen.models import Screen
from twofold.accounts.models import Link
from twofold.api.models import Token
from twofold.backups import files, lock, taken_back, versions
from twofold.serving import disk

# Any of these may have been revoked or used since the backup was taken.
CREDENTIALS = (Session, Token, Link, Invite, Screen, Device)
SIGNED_OUT = (
    "Everyone is signed out, and their notifications are off. "
    "API tokens, invites, screens and one-time links need making again."
)
AS_IT_WAS = (
    "Passwords, members and struck words are as they were in the backup: "
    "repeat any later change of password, removal or strike."
)


class Restored(NamedTuple):
    # Where the data that it replaced is kept, if there was any.
    kept: Path | None
    # Whether later passwords and strikes were carried over from that data.
    carried: bool


def restore(backup: Path, *, check_logs: bool = True, as_it_was: bool = False) -> Restored:
    if not backup.is_file():
        raise CommandError(f"There is no file {backup}.")
    database = files.database()
    with files.explained(f"Could not restore {backup}"), lock.alone():
        if database.exists() and backup.samefile(database):
            raise CommandError(f"{backup} is the site’s own database, not a backup of it.")
        delete_drafts()
        with disk.replacing(database) as draft:
            shutil.copyfile(backup, draft)
            if disk.journal_of(backup).exists():  # Kept from a site that crashed in mid-write.
                shutil.copyfile(disk.journal_of(backup), disk.journal_of(draft))
            _check(draft, str(backup))
            present = None if as_it_was else _present(database)
            with _connected_to(draft):
                call_command("migrate", verbosity=0)
                if check_logs:
                    _check_logs(str(backup))
                # A site that comes back from another computer has the newer passwords.
                if present and present.last_written < taken_back.last_written():
                    present = None
                mark_restored()
                carried = bool(present and taken_back.take_back_again(present))
            kept = _keep(database)
    return Restored(kept, carried)


def _present(database: Path) -> taken_back.Present | None:
    """None if it is lost or too damaged to read, which is often why a backup is wanted."""
    if database.exists():
        with suppress(DatabaseError, ValueError):
            return taken_back.read_present()
    return None


def delete_drafts() -> None:
    """Deletes the copies that a killed restore left. The caller holds the data folder's lock."""
    if db.is_sqlite():
        disk.delete_drafts(files.database().parent, files.database().name)
        disk.delete_drafts(files.folder(), "replaced-")


def _check(draft: Path, name: str) -> None:
    with files.explained(f"{name} is damaged or is not a backup"), files.opened(draft) as file:
        versions.is_older(files.migrations_in(file, what=name), what=name)
        if files.is_damaged(file):
            raise CommandError(f"{name} is damaged, so nothing was restored. Try an earlier backup.")


def verify_log(campaign: Campaign) -> None:
    """All of it, as a GM sees it. Raises `Unsound`."""
    for _ in StoredLog(Seat(campaign=campaign, role=Role.GM.value)).verify():
        pass


def _check_logs(name: str) -> None:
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
    connection.close()
    name, connection.settings_dict["NAME"] = connection.settings_dict["NAME"], path
    try:
        yield
    except DatabaseError as error:
        raise CommandError(f"Nothing was restored: {error}.") from error
    finally:
        connection.close()
        connection.settings_dict["NAME"] = name


def mark_restored() -> None:
    with db.atomic():
        for model in CREDENTIALS:
            model.objects.all().delete()
        for campaign in Campaign.objects.filter(deleting=False).select_for_update(no_key=True):
            append(campaign, None, BackupRestored())


def _keep(database: Path) -> Path | None:
    """Byte for byte, because the database being replaced may be too damaged to open."""
    journal, kept = disk.journal_of(database), None
    if database.exists():
        kept = files.folder() / f"replaced-{files.stamp()}.sqlite3"
        _copy(database, kept)
        if journal.exists() and journal.stat().st_size:
            _copy(journal, disk.journal_of(kept))
    # SQLite would play a crashed write's journal into the restored file.
    journal.unlink(missing_ok=True)
    return kept


def _copy(source: Path, target: Path) -> None:
    with disk.replacing(target) as draft:
        shutil.copyfile(source, draft)
