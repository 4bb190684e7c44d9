"""The rolls, scenes and NPCs of many game sessions at once, by number, as the whole table knows them."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence

from django.db.models import F, Func, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce

from campaigns.access import anyone_in
from campaigns.log.format import TABLE
from campaigns.models import Campaign, GameSession
from characters.kinds import CharacterShown
from characters.models import Character
from rolls.kinds import Rejudged, Rolled
from scenes.kinds import CastChanged, SceneStarted
from scenes.models import Stretch
from story.kinds import Posted

_ONE_OF_A_CROWD = re.compile(r".* [0-9]+")


def _bounds(campaign: Campaign, sessions: Sequence[GameSession]) -> tuple[int, int]:
    """The first and last seq of all these sessions together."""
    first = min((session.first for session in sessions), default=0)
    return first, max((session.last or campaign.seq for session in sessions), default=0)


def _numbering(sessions: Sequence[GameSession]) -> Callable[[int], int]:
    """Return a function that gives the number of the session that holds a seq, or 0."""
    in_order = sorted(sessions, key=lambda session: session.first)
    firsts = [session.first for session in in_order]

    def number_at(seq: int) -> int:
        place = bisect_right(firsts, seq) - 1
        return in_order[place].number if place >= 0 and seq <= (in_order[place].last or seq) else 0

    return number_at


def rolls_in(campaign: Campaign, sessions: Sequence[GameSession]) -> dict[int, int]:
    """Count each session's open rolls that stand. A re-judged one counts where it was made."""
    standing = campaign.entries.filter(audience=TABLE, voided=None, rejudged=None)
    within = standing.filter(
        kind=Rolled.kind, seq__gte=OuterRef("first"), seq__lte=Coalesce(OuterRef("last"), campaign.seq)
    )
    count = Subquery(within.annotate(count=Func(F("seq"), function="COUNT")).values("count"))
    numbers = [session.number for session in sessions]
    stored = campaign.game_sessions.filter(number__in=numbers).annotate(rolls=count)
    rolls = dict.fromkeys(numbers, 0) | dict(stored.values_list("number", "rolls"))
    number_at = _numbering(sessions)
    rejudged = standing.filter(kind=Rejudged.kind, parent__range=_bounds(campaign, sessions))
    for first in rejudged.values_list("parent", flat=True):
        if number := number_at(first or 0):
            rolls[number] += 1
    return rolls


def scenes_in(campaign: Campaign, sessions: Sequence[GameSession]) -> dict[int, dict[str, str]]:
    """The titles, by key, of the scenes that were live in each session."""
    first, last = _bounds(campaign, sessions)
    live = Stretch.objects.filter(
        Q(last=None) | Q(last__gte=first), scene__campaign=campaign, first__lte=last
    )
    stretches = list(live.values_list("first", "last", "scene__key", "scene__title"))
    return {
        session.number: {
            key: title
            for began, ended, key, title in stretches
            if began <= (session.last or began) and (ended or session.first) >= session.first
        }
        for session in sessions
    }


def met_in(campaign: Campaign, sessions: Sequence[GameSession]) -> dict[int, list[Character]]:
    """The NPCs who came on, spoke or rolled in each session, less those now hidden and those of a crowd."""
    npcs = Character.objects.visible_to(anyone_in(campaign)).filter(seat=None)
    entries = campaign.entries.filter(audience=TABLE, seq__range=_bounds(campaign, sessions))
    acts = entries.filter(character__in=npcs.values("key"), voided=None)
    sightings = [
        (seq, key)
        for seq, key, kind, struck in acts.values_list("seq", "character", "kind", "struck")
        if kind in (Rolled.kind, CharacterShown.kind) or (kind == Posted.kind and not struck)
    ]
    casts = entries.filter(kind__in=(SceneStarted.kind, CastChanged.kind))
    for entry in casts.only("campaign", "seq", "facts_text"):
        if entry.raw_facts.get("change", "add") == "add":
            sightings += [(entry.seq, each["character"]) for each in entry.raw_facts["characters"]]
    seen = npcs.filter(key__in={key for _, key in sightings})
    by_key = {
        npc.key: npc
        for npc in seen.only("key", "name", "seat", "extra", "portrait_key")
        if not (npc.extra and _ONE_OF_A_CROWD.fullmatch(npc.name))
    }
    met: dict[int, dict[str, Character]] = {session.number: {} for session in sessions}
    number_at = _numbering(sessions)
    for seq, key in sorted(sightings, key=lambda sighting: sighting[0]):
        if key in by_key and (number := number_at(seq)):
            met[number][key] = by_key[key]
    return {number: list(each.values()) for number, each in met.items()}
