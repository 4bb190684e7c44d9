"""A character's part in the story: its sessions and scenes, and how it has grown, as the reader saw it."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q
from django.db.models.functions import Coalesce

from campaigns.log.columns import among_others
from campaigns.log.kinds import MAX_SEQ
from campaigns.models import Entry, GameSession, Seat
from campaigns.models.entries import NAMES_OTHERS
from characters.kinds import AboutSheet, AdvancesAwarded, CharacterMade, RowAdded, RowEdited, RowRemoved
from characters.models import Character
from history.advancement import advancement, changes_in
from rolls.kinds import Rolled
from scenes.kinds import CastChanged, SceneStarted
from scenes.models import Scene, Stretch
from story.kinds import Posted
from world.mentions import Appearance

_ACTING = (Rolled.kind, Posted.kind)
_GROWING = (CharacterMade.kind, AdvancesAwarded.kind, RowAdded.kind, RowEdited.kind, RowRemoved.kind)


class Part(NamedTuple):
    """What a character did in one game session."""

    session: GameSession
    how: str
    # Their titles, by key.
    scenes: dict[str, str]
    # With what was gained before the character's next session, since advances are often spent in between.
    growth: list[str]


def parts_played(
    seat: Seat, character: Character, appearances: Sequence[Appearance], until: int
) -> list[Part]:
    """Add the scenes and the growth to a character's appearances, which go back from the seq `until`."""
    if not appearances:
        return []
    entries = Entry.objects.visible_to(seat).filter(seq__range=(appearances[-1].session.first, until))
    scenes = _scenes(seat, character, appearances)
    is_growth = Q(rating__gt="") | Q(kind__in=(CharacterMade.kind, AdvancesAwarded.kind))
    grown = entries.filter(is_growth, character=character.key, kind__in=_GROWING)
    changes = sorted(grown.only("campaign", "seq", "kind", "facts_text"), key=lambda entry: entry.seq)
    parts = []
    for session, how in appearances:
        during = [each.facts_as(AboutSheet) for each in changes if session.first <= each.seq <= until]
        gains = advancement(change for facts in during for change in changes_in(facts))
        parts.append(Part(session, how, scenes[session.number], [line for _, line in gains]))
        until = session.first - 1
    return parts


def _scenes(seat: Seat, character: Character, appearances: Sequence[Appearance]) -> dict[int, dict[str, str]]:
    """By session, the scenes in which the reader saw the character act, or stand in the cast.

    The log says so, and not the cast as it is stored, in which someone may have stood hidden.
    """
    spans = {
        each.session.number: (each.session.first, each.session.last or seat.campaign.seq)
        for each in appearances
    }
    first, last = min(spans.values())[0], max(spans.values())[1]
    played = Stretch.objects.filter(scene__in=Scene.objects.visible_to(seat)).annotate(
        end=Coalesce("last", last)
    )
    acts = Entry.objects.visible_to(seat).filter(
        character=character.key,
        kind__in=_ACTING,
        voided=None,
        seq__gte=OuterRef("first"),
        seq__lte=OuterRef("end"),
    )
    live = played.filter(first__lte=last, end__gte=first)
    stretches = list(live.values_list("first", "end", "scene__key", "scene__title", Exists(acts)))
    named = Entry.objects.visible_to(seat).filter(
        NAMES_OTHERS,
        others__contains=among_others(character.key),
        kind__in=(SceneStarted.kind, CastChanged.kind),
        seq__range=(min((began for began, *_ in stretches), default=first), last),
    )
    joined = {
        entry.raw_facts["scene"]: entry.seq
        for entry in named.only("campaign", "seq", "facts_text").order_by("-seq")
    }
    return {
        number: {
            key: title
            for began, ended, key, title, acted in stretches
            if began <= end and ended >= start and (acted or joined.get(key, MAX_SEQ) <= end)
        }
        for number, (start, end) in spans.items()
    }
