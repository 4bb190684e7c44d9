"""Importing an archive. The campaign is out of everyone's reach until all of it has passed."""

from typing import IO

from campaigns.access import Person
from campaigns.log.append import lock, now
from campaigns.log.pen import Pen
from campaigns.log.verify.report import Report
from campaigns.models import Campaign, Role, Seat
from campaigns.services.campaigns import SWITCHES, clean_setting, purge
from campaigns.services.seats import take
from characters.models import Template
from characters.services.characters import MAX_CHARACTERS
from characters.services.template import lines_in
from common import db, text
from common.errors import Refused
from rolls.services.calls import MAX_OPEN
from twofold.archives import layout, shapes
from twofold.archives.entries import LogImport
from twofold.archives.reading import Archive, within
from twofold.archives.state import StateImport
from world.services import MAX_NOTES

MAX_SEATS = 10_000


def import_campaign(*, user: Person, file: IO[bytes], old_seat: bool = True) -> Seat:
    """Returns the importer's seat: with `old_seat`, that of the GM who downloaded the archive."""
    archive = Archive(file)
    with within(layout.CAMPAIGN):
        about = _about(archive.read(layout.CAMPAIGN))
        campaign = _begin(about)
    try:
        state = StateImport(campaign, archive)
        archive.each(layout.SEATS, shapes.SeatRecord, state.seat, most=MAX_SEATS)
        downloader = state.seats.get(about.downloaded_by)
        if not (downloader and downloader.is_gm):
            raise Refused(f"{layout.CAMPAIGN}: “downloaded_by” is not a GM’s seat in this archive.")
        archive.each(layout.SHEETS, shapes.SheetRecord, state.sheet, most=MAX_CHARACTERS)
        archive.each(layout.NOTES, shapes.NoteRecord, state.note, most=MAX_NOTES)
        with within(layout.LOG):
            names = {key: seat.name for key, seat in state.seats.items()}
            log = LogImport(campaign, names).bring_in(archive.lines(layout.LOG))
            if log.fingerprint != about.fingerprint:
                raise Refused(
                    f"It ends at {log.fingerprint}, which is not where {layout.CAMPAIGN} says it does."
                )
        archive.each(layout.SESSIONS, shapes.SessionRecord, state.session, most=log.seq)
        archive.each(layout.MARKS, shapes.MarkRecord, state.mark, most=log.seq)
        archive.each(layout.CALLS, shapes.CallRecord, state.call, most=MAX_OPEN)
        return _open(campaign.pk, log, state.open_session, user, downloader if old_seat else Seat())
    except BaseException:
        purge(campaign)
        raise


def _about(data: bytes) -> shapes.CampaignRecord:
    if (found := shapes.Format.model_validate_json(data).format) != layout.FORMAT:
        raise Refused(f"Its format is {found[:40]!r}, and this version of Twofold reads {layout.FORMAT!r}.")
    return shapes.CampaignRecord.model_validate_json(data)


def _begin(about: shapes.CampaignRecord) -> Campaign:
    typed = about.model_dump(include={"name", "description", "time_zone", "rules"})
    settings = {field: clean_setting(field, value) for field, value in typed.items()}
    template = {
        field: text.clean(value, field=field, limit=text.PAGE)
        for field, value in about.template.model_dump().items()
    }
    for field, value in template.items():
        lines_in(field, value)
    with db.atomic():
        # As if half deleted, so that whatever a crash leaves behind can be purged.
        switches = about.model_dump(include={*SWITCHES, "archived"})
        campaign = Campaign.objects.create(deleting=True, at=now(), **settings, **switches)
        Template.objects.create(campaign=campaign, **template)
    return campaign


def _open(campaign_id: int, log: Report, session: int, user: Person, seat: Seat) -> Seat:
    with db.atomic():
        campaign = lock(campaign_id)
        db.update(campaign, deleting=False, session=session, seq=log.seq, head=log.head, at=log.at)
        seat.campaign = campaign
        Pen(seat).append("campaign.import", {"entries": log.seq})
        return take(campaign, seat, user=user, role=Role.GM.value)
