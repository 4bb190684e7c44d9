"""Importing an archive. The campaign is out of everyone's reach until all of it has passed."""

import time
from collections.abc import Iterator
from typing import IO

from pydantic import BaseModel

from campaigns import gate
from campaigns.access import Person
from campaigns.kinds import CampaignImported
from campaigns.leftovers import keep_alive, locked_import
from campaigns.log.amend import strike_in_bulk
from campaigns.log.append import append, now
from campaigns.log.verify.report import Report
from campaigns.models import Campaign, Role, Seat
from campaigns.pictures import places
from campaigns.records import CampaignImport, Record, within
from campaigns.services.campaigns import purge
from campaigns.services.seats import take
from campaigns.services.sessions import erase_struck
from campaigns.sessions.searching import find_sessions
from common import db
from common.errors import Refused
from common.jobs.running import stage
from twofold.archives import layout
from twofold.archives.entries import LogImport
from twofold.archives.layout import About
from twofold.archives.reading import Archive
from world import index
from world.withdrawn import withdrawn_entries

_STRIKES_AT_ONCE = 20
_INDEXED_AT_ONCE = 100


class _Format(BaseModel):
    format: str


def import_campaign(*, user: Person, file: IO[bytes], old_seat: bool = True) -> Seat:
    """Import an archive and return the importer's seat.

    With `old_seat`, it is that of the GM who downloaded the archive.
    """
    archive = Archive(file)
    with within(layout.CAMPAIGN):
        about = _about(archive.read(layout.CAMPAIGN))
        campaign = about.campaign()
    # As if half deleted, so that whatever a crash leaves behind can be purged.
    campaign.deleting = True
    campaign.at = now()
    with db.atomic():
        campaign.save()
    try:
        with stage(0, 90):
            report = _fill(campaign, archive, about)
        downloader = campaign.seats.filter(key=about.downloaded_by, role=Role.GM).first()
        if downloader is None:
            raise Refused(f"{layout.CAMPAIGN}: “downloaded_by” is not a GM’s seat in this archive.")
        seat = _finish_import(campaign, report, user, downloader if old_seat else Seat())
    except BaseException:
        purge(campaign)
        raise
    with stage(90, 100):
        find_sessions(seat.campaign)
    return seat


def _about(data: bytes) -> About:
    """Parse an archive's description, refusing a format or a file that this version cannot read."""
    if (found := _Format.model_validate_json(data).format) not in layout.READABLE:
        raise Refused(f"Its format is {found[:40]!r}, and this version of Twofold reads {layout.FORMAT!r}.")
    about = About.model_validate_json(data)
    if unknown := set(about.files) - {record.file for record in layout.RECORDS}:
        raise Refused(f"It holds {min(unknown)[:40]!r}, which needs a newer version of Twofold.")
    return about


def _fill(campaign: Campaign, archive: Archive, about: About) -> Report:
    """Import the template, the log and every record into a new campaign."""
    with within(layout.CAMPAIGN):
        about.template.save(campaign)
    log = LogImport(campaign)
    with within(layout.LOG):
        report = log.bring_in(_lines(campaign, archive, layout.LOG))
        if report.fingerprint != about.fingerprint:
            raise Refused(
                f"It ends at {report.fingerprint}, which is not where {layout.CAMPAIGN} says it does."
            )
    for record in layout.RECORDS:
        if record.file in about.files or archive.has(record.file):
            with within(record.file):
                _save_each(record, campaign, archive, most=record.most or report.seq)
    with within(layout.LOG):
        log.check_seats()
    _index(campaign)
    return report


def _save_each(record: type[Record], campaign: Campaign, archive: Archive, *, most: int) -> None:
    """Check and save each record in one of the archive's files, refusing more than `most`."""
    importing = CampaignImport(campaign, archive.read_if_there)
    for count, (number, line) in enumerate(_lines(campaign, archive, record.file), 1):
        if count > most:
            raise Refused(f"It holds more than {most:,} records.")
        with within(f"Line {number:,}"):
            record.model_validate_json(line).save(importing)


def _index(campaign: Campaign) -> None:
    """Records the links and pictures of every text. Whatever can hold a link can hold a picture."""
    for count, row in enumerate(places.rows_in(campaign)):
        if count % _INDEXED_AT_ONCE == 0:
            keep_alive(campaign)
        index.rehearse(row)
        with db.atomic():
            gate.index(row)
        time.sleep(0)  # Lets a waiting roll take the lock before the next batch does.


def _lines(campaign: Campaign, archive: Archive, name: str) -> Iterator[tuple[int, bytes]]:
    """Yield a file's numbered lines, and mark the import as still running each second."""
    due = time.monotonic() + 1
    for line in archive.lines(name):
        if time.monotonic() > due:
            keep_alive(campaign)
            due = time.monotonic() + 1
        yield line


def _finish_import(campaign: Campaign, log: Report, user: Person, seat: Seat) -> Seat:
    """Log the import, erase withdrawn words, make the campaign reachable and seat its importer."""
    with locked_import(campaign) as locked:
        db.update(locked, seq=log.seq, head=log.head, at=log.at)
        append(locked, seat, CampaignImported(entries=log.seq))
    withdrawn = withdrawn_entries(campaign)
    for start in range(0, len(withdrawn), _STRIKES_AT_ONCE):
        with locked_import(campaign) as locked:
            strike_in_bulk(locked, None, withdrawn[start : start + _STRIKES_AT_ONCE])
        time.sleep(0)  # Lets a waiting roll take the lock before the next batch does.
    with locked_import(campaign) as locked:
        erase_struck(locked)
        db.update(locked, deleting=False)
        return take(locked, seat, user=user, role=Role.GM.value)
