"""A campaign's state as the records of an archive. Every field is named, so no secret comes along."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from django.db.models import Prefetch

from campaigns.log.format import fingerprint
from campaigns.models import Campaign, Seat
from campaigns.services.campaigns import SWITCHES
from characters.models import Row
from characters.services.template import FIELDS, template_of
from rolls.models import Ask, Mark
from twofold.archives import layout

Record = dict[str, Any]

_SETTINGS = ("name", "description", "time_zone", "rules", *SWITCHES, "archived")
_SEAT = ("key", "name", "role", "since")
_SHEET = ("key", "name", "concept", "notes", "gm_note", "hidden", "retired", "ready", "advances")
_ROW = ("key", "kind", "name", "value", "heading", "maximum")
_ASK = ("rating", "score", "seen_by", "seq", "audience", "answer")


def _record(row: object, names: tuple[str, ...]) -> Record:
    return {name: getattr(row, name) for name in names}


def sheets(campaign: Campaign, keys: Collection[str]) -> dict[str, Record]:
    characters = list(campaign.characters.filter(key__in=keys).select_related("seat").order_by("pk"))
    rows, found = defaultdict(list), Row.objects.filter(character__in=characters).order_by("position", "pk")
    for owner, *values in found.values_list("character_id", *_ROW):
        rows[owner].append(dict(zip(_ROW, values, strict=True)))
    return {
        each.key: {**_record(each, _SHEET), "seat": each.seat and each.seat.key, "rows": rows[each.pk]}
        for each in characters
    }


def all_but_sheets(seat: Seat) -> dict[str, list[Record]]:
    """By the name of the file that holds them. Call it under the campaign's lock."""
    campaign = seat.campaign
    about = {
        "format": layout.FORMAT,
        "fingerprint": fingerprint(campaign.seq, campaign.head),
        "downloaded_by": seat.key,
        **_record(campaign, _SETTINGS),
        "template": _record(template_of(campaign), tuple(FIELDS)),
    }
    marks = Mark.objects.filter(character__campaign=campaign).select_related("character").order_by("seq")
    asks = Prefetch("asks", Ask.objects.select_related("character"))
    return {
        layout.CAMPAIGN: [about],
        layout.SEATS: [_record(each, _SEAT) for each in campaign.seats.order_by("pk")],
        layout.NOTES: [
            _record(note, ("key", "title", "text", "audience")) for note in campaign.notes.order_by("pk")
        ],
        layout.SESSIONS: [
            _record(session, ("number", "title", "summary", "first", "last"))
            for session in campaign.game_sessions.order_by("number")
        ],
        layout.MARKS: [
            {"character": mark.character.key, **_record(mark, ("row", "seq", "task_seq"))} for mark in marks
        ],
        layout.CALLS: [
            {**_record(call, ("key", "kind", "contest", "on")), "asks": list(map(_ask, call.asks.all()))}
            for call in campaign.calls.filter(open=True).order_by("pk").prefetch_related(asks)
        ],
    }


def _ask(ask: Ask) -> Record:
    return {"character": ask.character.key, "terms": ask.terms.chosen(), **_record(ask, _ASK)}
