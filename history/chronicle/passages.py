"""The log as a story: titles, posts, what was shown or learnt, and the rolls that mattered."""

from collections.abc import Iterator
from datetime import date, datetime
from functools import cached_property
from typing import NamedTuple
from zoneinfo import ZoneInfo

from django.db.models import OuterRef, Subquery
from markupsafe import Markup

from campaigns.log.format import TABLE
from campaigns.log.tasks import tasks_of
from campaigns.models import Entry, Role
from common.markdown import Slot
from history.chronicle.book import Book
from history.chronicle.runs import Run, runs
from history.tally import is_own
from rolls.aiming.standing import impacts_in_words
from rolls.call_kinds import Called
from rolls.cards import sentences
from rolls.cards.explain import Explained, explain
from rolls.kinds import ORDER_TASK, Rejudged, Result, Rolled, Throw
from scenes.kinds import SceneEnded, SceneStarted
from scenes.models import Scene
from story.kinds import in_character
from story.markdown import as_dialogue
from story.posts import Post, html_of, read_posts
from world.handouts import Handout, handouts_in
from world.prose import prose

# The entries of one page, and of one batch of a whole book.
PAGE = 100
BATCH = 400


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
    kind: str  # Narration, speech, talk, or a secret that was learnt.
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


class Shown(NamedTuple):
    """A note that was shared or shown."""

    seq: int
    note: Handout
    hidden: bool


class Pause(NamedTuple):
    """A scene has ended, and the story goes on outside any."""

    seq: int


Passage = Title | Speech | Roll | Shown | Pause


class _ToldPost(Post):
    """A post as a book has it: with dashes for dialogue, and without its voided rolls."""

    @property
    def text(self) -> str:
        return as_dialogue(super().text)

    @cached_property
    def parts(self) -> list[Markup | Slot | Entry]:
        return [part for part in super().parts if not (isinstance(part, Entry) and part.voided)]


def passages(book: Book) -> Iterator[list[Passage]]:
    """Yield all the book's passages in batches. One may be empty, and nothing is held open between two."""
    writer = _PassageWriter(book)
    for run in runs(book, 1, BATCH):
        yield list(writer.passages(run))


def page_from(book: Book, start: int) -> tuple[list[Passage], int | None]:
    """Return the passages of the page that starts at a seq, and the seq at which any next page starts."""
    writer = _PassageWriter(book)
    for run in runs(book, start, PAGE):
        if told := list(writer.passages(run)):
            return told, None if run.is_last else run.last + 1
    return [], None


class _PassageWriter:
    """Turns one book's runs of entries into passages, in the same few queries however long a run is."""

    def __init__(self, book: Book) -> None:
        self.book = book
        seats = list(book.seat.campaign.seats.values_list("key", "name", "role"))
        self.names = {key: name for key, name, _ in seats}
        self._players = [key for key, _, role in seats if role != Role.GM]
        self._scene_is_over = False
        # A note is often shared and then shown, and to each of its readers apart. A chapter tells of it once.
        self._handed_out = set[str]()

    @cached_property
    def _party(self) -> frozenset[str]:
        """The keys of the players' seats and characters."""
        return frozenset([*self._players, *(character.key for character in self.book.party)])

    def passages(self, run: Run) -> Iterator[Passage]:
        """Yield a run's passages, with the titles of the game sessions that begin in it."""
        in_order = sorted([*self._sessions(run), *self._told(run.entries)], key=lambda passage: passage.seq)
        for passage in in_order:
            is_chapter = isinstance(passage, Title) and bool(passage.title)
            if is_chapter:
                self._handed_out.clear()
            if isinstance(passage, Shown):
                if passage.note.key in self._handed_out:
                    continue
                self._handed_out.add(passage.note.key)
            if isinstance(passage, Pause):
                self._scene_is_over = True
                continue
            if self._scene_is_over and not is_chapter:
                yield Pause(passage.seq)
            self._scene_is_over = False
            yield passage

    def _told(self, entries: list[Entry]) -> Iterator[Passage]:
        """Yield a passage for each of these entries that the book tells, and a pause for each scene's end."""
        reader = self.book.reader
        inline = [each for each in entries if isinstance(each.facts, Rolled) and each.facts.post]
        posts = {seq: _ToldPost(**vars(post)) for seq, post in read_posts(entries, rolls=inline).items()}
        html = html_of(posts.values(), reader, offers=False)
        in_posts = {seq for post in posts.values() for seq in post.judgings}
        thrown = [each for each in entries if isinstance(each.facts, Result) and each.seq not in in_posts]
        rolls = self._as_last_judged([each for each in thrown if not each.voided])
        tasks = tasks_of([*(each for each in entries if isinstance(each.facts, Called)), *rolls.values()])
        impacts = impacts_in_words(rolls.values())
        handouts = handouts_in(entries, reader)
        keys = {each.facts.scene for each in entries if isinstance(each.facts, SceneStarted)}
        scenes = {each.key: each for each in Scene.objects.visible_to(reader).filter(key__in=keys)}
        for entry in entries:
            facts = entry.facts
            passage: Passage | None = None
            if isinstance(facts, SceneEnded):
                passage = Pause(entry.seq)
            elif isinstance(facts, SceneStarted) and facts.scene in scenes:
                passage = self._scene(entry, facts, scenes[facts.scene])
            elif html.get(entry.seq):
                passage = self._speech(posts[entry.seq], html[entry.seq])
            elif entry.seq in handouts:
                passage = Shown(entry.seq, handouts[entry.seq], entry.audience != TABLE)
            elif roll := rolls.get(entry.seq):
                passage = self._roll(entry.seq, roll, tasks[roll.seq], impacts.get(roll.seq, ""))
            if passage:
                yield passage

    def _speech(self, post: Post, html: Markup) -> Speech:
        entry = post.entry
        kind = "speech" if entry.character else "narration" if in_character(entry.facts) else "talk"
        if getattr(entry.facts, "secret", False):
            kind = "learnt"
        return Speech(entry.seq, kind, post.speaker(self.names), post.whispered(self.names), html)

    def _as_last_judged(self, rolls: list[Entry]) -> dict[int, Entry]:
        """Return each roll's last judging, by the seq of its first, which is its place in the story."""
        standing = Entry.objects.visible_to(self.book.reader).filter(voided=None, rejudged=None)
        later = standing.filter(kind=Rejudged.kind, parent__in=[each.seq for each in rolls if each.rejudged])
        found = {each.seq: each for each in rolls if not each.rejudged}
        return found | {each.facts_as(Rejudged).first: each for each in later}

    def _sessions(self, run: Run) -> Iterator[Title]:
        """Yield the title of each game session that begins in a run. A scene's book has none."""
        book = self.book
        campaign = book.seat.campaign
        if book.scene:
            return
        first, last = book.spans[0]
        sessions = campaign.game_sessions.filter(first__range=(max(run.first, first), min(run.last, last)))
        began = Subquery(campaign.entries.filter(seq=OuterRef("first")).values("at"))
        for session in sessions.annotate(began=began):
            day = datetime.fromisoformat(session.began).astimezone(ZoneInfo(campaign.time_zone)).date()
            summary = prose(session.summary, book.reader, session, offers=False)
            title = "" if book.session else session.title or str(session)
            number = session.number if title and session.title else 0
            yield Title(session.first, "session", title, summary, day=day, number=number)

    def _scene(self, entry: Entry, facts: SceneStarted, scene: Scene) -> Title | None:
        """The title that opens or resumes a scene, or None if the book shows none."""
        book = self.book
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
        if (facts.call and (task == ORDER_TASK or not facts.outcome)) or (
            isinstance(facts, Rolled) and facts.inner
        ):
            return False
        return bool(task) or (entry.outcome in ("critical", "fumble") and is_own(entry, self._party))
