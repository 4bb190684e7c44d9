"""What a screen shows. All of it is read as an onlooker, whoever asks."""

from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db.models import Max, Subquery
from django.urls import reverse
from django.utils import timezone
from markupsafe import Markup

from campaigns.access import anyone_in, names
from campaigns.kinds import Revealed
from campaigns.log.lookups import fact_is
from campaigns.log.visibility import newest
from campaigns.models import Campaign, Entry, Seat
from campaigns.pictures.places import picture_for
from rolls.aiming.standing import impacts_in_words
from rolls.cards import sentences
from rolls.cards.explain import Explained, Wording, explain
from rolls.kinds import Result, Rolled, Throw
from rolls.services.mistakes import stands
from scenes.going_again import criticals
from scenes.kinds import SceneEnded, SceneStarted, TurnPassed
from scenes.models import Member
from scenes.stage import Stage, live_stage
from table.prep.kinds import PictureShown
from table.screen.kinds import ScreenCleared
from world.kinds import NoteShown, NoteWithdrawn
from world.models import Note
from world.prose import cover_of, prose
from world.sections import opened

# Rolls this close together, such as a call's answers, share the screen.
TOGETHER = timedelta(seconds=20)
# As long as the style sheet shows a roll. A screen that loads later must not show it as new.
SHOWN_FOR = timedelta(seconds=40)
MOST_ROLLS = 6
MOST_TURNS = 12
_LOOK_BACK = 40
# Each of these takes the place of what was shown and rolled before it.
_REPLACE_THE_SCREEN = (
    NoteShown.kind,
    PictureShown.kind,
    ScreenCleared.kind,
    SceneStarted.kind,
    SceneEnded.kind,
)


class Roll(NamedTuple):
    seq: int
    who: str
    what: str
    # Its task, and the line of any table that it landed on.
    line: str
    outcome: str
    result: Explained


class Shown(NamedTuple):
    key: str
    title: str
    html: Markup


def _last_replacement(seat: Seat) -> Entry | None:
    """Find the last entry that replaced what the screen shows.

    It does not use ordering, for which SQLite would walk back through the whole log.
    """
    entries = Entry.objects.visible_to(seat)
    last = (
        entries.filter(kind__in=_REPLACE_THE_SCREEN)
        .values("campaign")
        .annotate(last=Max("seq"))
        .values("last")
    )
    return entries.filter(seq=Subquery(last)).first()


def _thrown(seat: Seat, after: int) -> list[Entry]:
    """Return the rolls to show now, newest first, counting a hidden roll from when it was revealed."""
    recent = newest(seat, before=seat.campaign.seq + 1, limit=_LOOK_BACK)
    news = [entry for entry in recent if entry.seq > after and isinstance(entry.facts, Result | Revealed)]
    if not news or datetime.fromisoformat(news[0].at) < timezone.now() - SHOWN_FOR:
        return []
    # From the newest even if it is void, so that an older roll does not come back in its place.
    since = datetime.fromisoformat(news[0].at) - TOGETHER
    seqs = dict.fromkeys(
        entry.facts.target if isinstance(entry.facts, Revealed) else entry.seq
        for entry in news
        if datetime.fromisoformat(entry.at) >= since
    )
    found = {entry.seq: entry for entry in Entry.objects.visible_to(seat).filter(seq__in=seqs)}
    standing = [found[seq] for seq in seqs if seq in found and stands(found[seq])]
    return [entry for entry in standing if not (isinstance(entry.facts, Rolled) and entry.facts.inner)]


def _rolls(seat: Seat, after: int) -> list[Roll]:
    """Describe the few rolls that a screen shows, from those after entry `after`."""
    thrown = _thrown(seat, after)[:MOST_ROLLS]
    rolls = []
    people = names(seat.campaign_id) if thrown else {}
    impacts = impacts_in_words(thrown)
    for entry, task, _ in sentences.describe(thrown, people):
        facts = entry.facts_as(Result)
        who = sentences.roller(entry, people)
        what = sentences.subject(facts)
        line = ": ".join(filter(None, [task, entry.words.get("result"), impacts.get(entry.seq)]))
        result = explain(facts, Wording.of(seat.campaign).for_task(task))
        rolls.append(Roll(entry.seq, who, what, line, entry.outcome, result))
    return rolls


def _still_showing(seat: Seat, replacement: Entry | None) -> Entry | None:
    """The entry that put up a note or a picture, unless a turn has passed since: a fight needs the screen."""
    if not (replacement and isinstance(replacement.facts, NoteShown | PictureShown)):
        return None
    turns = Entry.objects.visible_to(seat).filter(kind=TurnPassed.kind, seq__gt=replacement.seq)
    return None if turns.exists() else replacement


def _shown(seat: Seat, replacement: Entry | None) -> Shown | None:
    """Return the note that is being shown, if any.

    A note that was taken back stays off the screen until it is shown again.
    """
    if not (replacement and isinstance(replacement.facts, NoteShown)):
        return None
    note = Note.objects.visible_to(seat).filter(key=replacement.facts.note).first()
    withdrawn = Entry.objects.visible_to(seat).filter(kind=NoteWithdrawn.kind, seq__gt=replacement.seq)
    if note is None or withdrawn.filter(fact_is(NoteWithdrawn, "note", note.key)).exists():
        return None
    # The screen has its own address for pictures, since it has no seat.
    theirs = reverse("picture", args=[seat.campaign.key, note.key]).removesuffix(note.key)
    ours = reverse("screen_picture", args=[note.key]).removesuffix(note.key)
    html = cover_of(note, seat) + prose(opened(note.text_for(seat)).markdown, seat, note, offers=False)
    return Shown(
        note.key, note.title, html.replace(Markup(f'<img src="{theirs}'), Markup(f'<img src="{ours}'))
    )


def _picture(seat: Seat, replacement: Entry | None) -> str:
    """The key of the picture that is being shown, if any. Striking its post takes it down."""
    facts = replacement and replacement.facts
    return facts.picture if isinstance(facts, PictureShown) and picture_for(seat, facts.picture) else ""


def _order(stage: Stage) -> list[list[Member]]:
    """Return the page of the turn order that holds whoever is up."""
    groups = stage.groups
    up = next((n for n, group in enumerate(groups) if group[0].group == stage.turn.group), 0)
    return groups[up - up % MOST_TURNS :][:MOST_TURNS]


def context(campaign: Campaign) -> dict[str, Any]:
    """The template context for a screen: the live scene, its order, recent rolls and any shown note."""
    seat = anyone_in(campaign)
    stage = live_stage(campaign)
    replacement = _last_replacement(seat)
    showing = _still_showing(seat, replacement)
    return {
        "seat": seat,
        "stage": stage,
        "order": _order(stage) if stage else [],
        "again": [entry.facts_as(Throw).character_name for entry in criticals(seat, stage)] if stage else [],
        "rolls": _rolls(seat, replacement.seq if replacement else 0),
        "note": _shown(seat, showing),
        "shown_picture": _picture(seat, showing),
    }
