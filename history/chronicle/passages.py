"""The log as a story: titles, posts and the rolls that mattered, read in short batches."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from markupsafe import Markup

from campaigns.access import names
from campaigns.kinds import SessionStarted
from campaigns.log.export import in_batches
from campaigns.log.format import TABLE
from campaigns.log.tasks import tasks_of
from campaigns.models import Entry
from history.chronicle.book import Book
from history.tally import is_own, party_keys
from rolls.aiming.standing import impacts_in_words
from rolls.cards import sentences
from rolls.cards.explain import Explained, explain
from rolls.kinds import Contest, Rejudged, Result, Rolled, Said, Throw
from scenes.kinds import SceneEnded, SceneStarted
from scenes.models import Scene
from scenes.services import order
from story.kinds import Posted, in_character, is_post
from story.posts import html_of, read_posts
from world.prose import prose

_STORY_KINDS = (
    SessionStarted.kind,
    SceneStarted.kind,
    SceneEnded.kind,
    Posted.kind,
    Rolled.kind,
    Contest.kind,
)
# A text can be pages long, so few are drawn at once.
_TEXTS = 20


class Title(NamedTuple):
    """The heading of a game session or a scene, with its opening text."""

    seq: int
    kind: str  # Session or scene.
    # Empty if it is the book's own, which the title page has given.
    title: str
    html: Markup
    picture: str = ""
    day: date | None = None
    number: int = 0


class Speech(NamedTuple):
    """A post, as the chronicle shows it."""

    seq: int
    kind: str  # Narration, speech or talk.
    who: str
    whisper: str  # Its label, if it is one.
    html: Markup


class Roll(NamedTuple):
    seq: int
    who: str
    hidden: bool
    subject: str
    task: str
    outcome: str
    result: Explained
    by_hand: bool
    impact: str


class Pause(NamedTuple):
    """A scene has ended, and the story goes on outside any."""

    seq: int


Passage = Title | Speech | Roll | Pause


def passages(book: Book, start: int = 1) -> Iterator[list[Passage]]:
    """Yield the book's passages in batches, from the entry `start` on.

    A batch may be empty, and nothing is held open between two.
    """
    kinds = (*_STORY_KINDS, Said.kind) if book.talk else _STORY_KINDS
    entries = (
        Entry.objects.visible_to(book.reader).filter(kind__in=kinds, voided=None).defer("header", "search")
    )
    writer = _PassageWriter(book, names(book.seat.campaign_id), party_keys(book.seat.campaign))
    for first, last in book.spans:
        for batch in in_batches(entries, max(first, start), last):
            texts = [place for place, entry in enumerate(batch) if not isinstance(entry.facts, Result)]
            for begin, end in pairwise([0, *texts[_TEXTS::_TEXTS], len(batch)]):
                yield list(writer.passages(batch[begin:end]))


@dataclass
class _PassageWriter:
    book: Book
    names: dict[str, str]
    party: frozenset[str]
    # The post that was told last. Its own rolls follow it in the log, perhaps in the next batch.
    post: int = 0
    scene_is_over: bool = False

    def passages(self, batch: list[Entry]) -> Iterator[Passage]:
        """Turn a batch of entries into the book's titles, speeches, rolls and pauses."""
        posts = read_posts([each for each in batch if is_post(each.facts) and self._wants(each)])
        html = html_of(posts.values(), self.book.reader, offers=False)
        rolls = self._as_last_judged([each for each in batch if isinstance(each.facts, Result)])
        tasks = tasks_of(list(rolls.values()))
        impacts = impacts_in_words(rolls.values())
        for entry in batch:
            facts = entry.facts
            passage: Passage | None = None
            if isinstance(facts, SceneEnded):
                self.scene_is_over = True
            elif isinstance(facts, SessionStarted):
                passage = self._session(entry, facts)
            elif isinstance(facts, SceneStarted):
                passage = self._scene(entry, facts)
            elif html.get(entry.seq):
                self.post = entry.seq
                kind = "speech" if entry.character else "narration" if in_character(facts) else "talk"
                who = posts[entry.seq].speaker(self.names)
                to = posts[entry.seq].whispered(self.names)
                passage = Speech(entry.seq, kind, who, to, html[entry.seq])
            elif (roll := rolls.get(entry.seq)) and not (
                isinstance(facts, Rolled) and facts.post == self.post
            ):
                passage = self._roll(entry.seq, roll, tasks[roll.seq], impacts.get(roll.seq, ""))
            if passage:
                if self.scene_is_over and not (isinstance(passage, Title) and passage.title):
                    yield Pause(entry.seq)
                self.scene_is_over = False
                yield passage

    def _wants(self, post: Entry) -> bool:
        """Whether the book includes this post. Talk out of character is only there if asked for."""
        return self.book.talk or in_character(post.facts)

    def _as_last_judged(self, rolls: list[Entry]) -> dict[int, Entry]:
        """Return each roll's last judging, by the seq of its first, which is its place in the story."""
        standing = Entry.objects.visible_to(self.book.reader).filter(voided=None, rejudged=None)
        later = standing.filter(kind=Rejudged.kind, parent__in=[each.seq for each in rolls if each.rejudged])
        found = {each.seq: each for each in rolls if not each.rejudged}
        return found | {each.facts_as(Rejudged).first: each for each in later}

    def _session(self, entry: Entry, facts: SessionStarted) -> Title | None:
        """The title that opens a session, or None in a scene's book or if the session is gone."""
        book = self.book
        campaign = self.book.seat.campaign
        if book.scene or not (session := campaign.game_sessions.filter(number=facts.session).first()):
            return None
        day = entry.day_in(campaign.time_zone)
        summary = prose(session.summary, book.reader, session, offers=False)
        if book.session:
            return Title(entry.seq, "session", "", summary, day=day)
        title = session.title or str(session)
        return Title(
            entry.seq, "session", title, summary, day=day, number=session.number if session.title else 0
        )

    def _scene(self, entry: Entry, facts: SceneStarted) -> Title | None:
        """The title that opens or resumes a scene, or None if the book shows none."""
        book = self.book
        if not (scene := Scene.objects.visible_to(book.reader).filter(key=facts.scene).first()):
            return None
        if facts.resumed:
            return None if book.scene else Title(entry.seq, "scene", f"{scene.title}, continued", Markup())
        words = prose(scene.words, book.reader, scene, offers=False)
        if book.scene:
            return Title(entry.seq, "scene", "", words)
        return Title(entry.seq, "scene", scene.title, words, scene.picture)

    def _roll(self, seq: int, entry: Entry, task: str, impact: str) -> Roll | None:
        """The passage for a roll, or None if the roll did not matter to the story."""
        if not self._mattered(entry, task):
            return None
        facts = entry.facts_as(Result)
        line = entry.words.get("result")
        result = explain(facts)
        return Roll(
            seq=seq,
            who=sentences.roller(entry, self.names),
            hidden=entry.audience != TABLE,
            subject=sentences.subject(facts).removeprefix("sum "),
            task=task,
            outcome=entry.outcome,
            result=result.giving(line, facts.notation) if line else result,
            by_hand=facts.by_hand,
            impact=impact,
        )

    def _mattered(self, entry: Entry, task: str) -> bool:
        """Say whether a roll belongs in the story.

        That is a contest, a hit, a roll that says what it was for, or the players' critical or fumble.
        """
        facts = entry.facts
        if not isinstance(facts, Throw) or facts.impact:
            return True
        # These are only parts of a contest, an order or another table's line.
        if (facts.call and (task == order.TASK or not facts.outcome)) or (
            isinstance(facts, Rolled) and facts.inner
        ):
            return False
        return bool(task) or (entry.outcome in ("critical", "fumble") and is_own(entry, self.party))
