"""What the whole table learnt in a stretch of the log, and which clocks it saw filled."""

from typing import NamedTuple

from django.db.models import Q

from campaigns.access import anyone_in
from campaigns.log.format import TABLE
from campaigns.log.lookups import has_fact
from campaigns.log.tasks import tasks_of
from campaigns.models import Campaign
from history.moments import quoted
from scenes.clocks.kinds import UNNAMED, ClockMoved
from story.kinds import Posted
from story.posts import read_posts
from world.kinds import NoteShared, NoteShown
from world.models import Note
from world.reveals.models import Reveal

_QUOTED = 80
# How the post begins in which a GM shows a picture.
_SHOWN_PICTURE = "![](picture:"


class Learnt(NamedTuple):
    """A note that was shared or shown, a secret that was revealed, or a picture that was shown."""

    # A secret whose note the table may not read has its own first words, and no note's key.
    title: str
    note: str
    # The post that told it, if it is a secret or a picture.
    seq: int = 0
    is_secret: bool = False


class Filled(NamedTuple):
    name: str
    segments: int
    filled: int


def learnt_in(campaign: Campaign, first: int, last: int) -> list[Learnt]:
    """List the notes, the secrets and then the pictures, less any that have since been taken back."""
    entries = campaign.entries.filter(audience=TABLE, seq__range=(first, last)).order_by("seq")
    handed = entries.filter(kind__in=(NoteShared.kind, NoteShown.kind))
    keys = list(dict.fromkeys(entry.raw_facts["note"] for entry in handed))
    tells = has_fact(Posted, "secret") | Q(character="", words_text__contains=_SHOWN_PICTURE)
    posts = read_posts(entries.filter(tells, kind=Posted.kind, struck=None))
    secrets = {seq: "" for seq, post in posts.items() if post.entry.facts_as(Posted).secret}
    pictures = [
        seq for seq, post in posts.items() if seq not in secrets and post.text.startswith(_SHOWN_PICTURE)
    ]
    if secrets:
        reveals = Reveal.objects.filter(note__campaign=campaign, seq__in=list(secrets))
        secrets |= dict(reveals.values_list("seq", "note__key"))
    notes = Note.objects.visible_to(anyone_in(campaign)).filter(key__in=[*keys, *secrets.values()])
    titles = dict(notes.values_list("key", "title"))
    return [
        *(Learnt(titles[key], key) for key in keys if key in titles),
        *(
            Learnt(titles[key], key, seq, is_secret=True)
            if key in titles
            else Learnt(quoted(posts[seq], _QUOTED), "", seq, is_secret=True)
            for seq, key in secrets.items()
        ),
        *(Learnt("A picture", "", seq) for seq in pictures),
    ]


def filled_in(campaign: Campaign, first: int, last: int) -> list[Filled]:
    """List the clocks that ended the stretch full, unless a later correction of its rolls undid that."""
    moves = campaign.entries.filter(audience=TABLE, kind=ClockMoved.kind).order_by("seq")
    latest = {entry.facts_as(ClockMoved).key: entry for entry in moves.filter(seq__range=(first, last))}
    if latest:
        for entry in moves.filter(has_fact(ClockMoved, "answer"), seq__gt=last):
            facts = entry.facts_as(ClockMoved)
            if facts.key in latest and (facts.answer or 0) <= last and facts.filled < facts.segments:
                del latest[facts.key]
    full = {
        entry: facts.segments
        for entry in latest.values()
        if (facts := entry.facts_as(ClockMoved)).filled == facts.segments
    }
    names = tasks_of(list(full))
    return [Filled(names[entry.seq] or UNNAMED, segments, segments) for entry, segments in full.items()]
