"""What the log says of threads: the keys of those that an entry opened or closed for the whole table."""

from collections.abc import Mapping

from campaigns.access import anyone_in
from campaigns.log.format import TABLE
from campaigns.models import Campaign
from world.kinds import NoteChanged, NoteShared, TellsOfThreads
from world.models import Note
from world.threads.models import Thread


def known_to_the_table(note: Note) -> dict[str, bool]:
    """By key, whether each of a note's threads is done. It is empty unless everyone can read the note."""
    return dict(note.threads.order_by("place").values_list("key", "done")) if note.audience == TABLE else {}


def news_since(before: Mapping[str, bool], note: Note) -> dict[str, list[str]]:
    """The facts that tell which threads have been opened and closed since the table knew them as `before`."""
    now = known_to_the_table(note)
    return {
        "opened": [key for key, done in now.items() if not done and before.get(key, True)],
        "closed": [key for key, done in now.items() if done and not before.get(key, True)],
    }


def threads_between(campaign: Campaign, first: int, last: int) -> list[Thread]:
    """The threads that were opened or closed from `first` to `last`, and that everyone can still read."""
    about_notes = campaign.entries.filter(kind__in=(NoteChanged.kind, NoteShared.kind), audience=TABLE)
    closed: dict[str, bool] = {}
    notes = set()
    entries = about_notes.filter(seq__range=(first, last)).only("campaign", "seq", "kind", "facts_text")
    for entry in sorted(entries, key=lambda entry: entry.seq):
        facts = entry.facts_as(TellsOfThreads)
        closed |= dict.fromkeys(facts.opened, False) | dict.fromkeys(facts.closed, True)
        notes.add(facts.note)
    standing = Thread.objects.visible_to(anyone_in(campaign)).filter(note__key__in=notes) if closed else ()
    threads = {thread.key: thread for thread in standing}
    for key in closed.keys() & threads.keys():
        threads[key].was_closed = closed[key]
    return [threads[key] for key in closed if key in threads]
