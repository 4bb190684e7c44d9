"""Which part of a campaign a chronicle tells, for whom, and what stands before its story."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from urllib.parse import urlencode

from campaigns.access import anyone_in
from campaigns.log.format import TABLE
from campaigns.models import GameSession, Seat
from characters.models import Character
from common.errors import Missing
from history.frame import session_numbered
from scenes.models import Scene, Stretch

_CAST = 24


class Chapter(NamedTuple):
    """A line of the contents."""

    seq: int
    title: str
    # The game session's, or 0 for a scene.
    number: int = 0


@dataclass(frozen=True)
class Book:
    """One chronicle: the part of the log that it covers, and who reads it."""

    seat: Seat
    # The seat whose eyes it is read with: the same one, but for the players' edition.
    reader: Seat
    talk: bool
    # With neither, the whole campaign.
    session: GameSession | None
    scene: Scene | None
    # The first and last seq of each run of the log that it tells.
    spans: list[tuple[int, int]]

    @property
    def for_players(self) -> bool:
        """Whether this is the players' edition, and not the seat's own."""
        return self.reader is not self.seat

    @property
    def title(self) -> str:
        """The name of the scene, session or campaign that the book covers."""
        return self.scene.title if self.scene else str(self.session or self.seat.campaign.name)

    @property
    def is_part(self) -> bool:
        """Whether the book covers only one scene or session."""
        return bool(self.scene or self.session)

    @property
    def cover(self) -> str:
        """The key of the cover picture: the scene's if it has one, or else the campaign's."""
        return (self.scene and self.scene.picture) or self.seat.campaign.cover

    @property
    def edition(self) -> str:
        """The line that says whose edition this is."""
        if self.for_players:
            return "The players’ edition"
        return "The GMs’ edition, with the secrets" if self.seat.is_gm else f"{self.seat.name}’s own copy"

    @property
    def warning(self) -> str:
        """What a file's name adds if it is not for handing round."""
        if self.for_players:
            return ""
        return " (GM edition, with secrets)" if self.seat.is_gm else " (own copy, with whispers)"

    def query(self, **changes: object) -> str:
        """What asks for this book again, with any changes."""
        asked = {
            "session": self.session and self.session.number,
            "scene": self.scene and self.scene.key,
            "talk": self.talk,
            "players": self.for_players,
        } | changes
        return urlencode({name: "yes" if value is True else value for name, value in asked.items() if value})

    def contents(self) -> list[Chapter]:
        """List the book's game sessions and scenes, in order."""
        if self.scene:
            return []
        scenes = Scene.objects.visible_to(self.reader)
        stretches = Stretch.objects.filter(scene__in=scenes, first__range=self.spans[0])
        # Backwards, so that a scene that was resumed is listed where it began.
        begun = stretches.order_by("-first").values_list("scene", "first", "scene__title")
        chapters = list({scene: Chapter(seq, title) for scene, seq, title in begun}.values())
        if not self.session:
            sessions = self.seat.campaign.game_sessions.values_list("first", "title", "number")
            chapters += map(Chapter._make, sessions)
        return sorted(chapters, key=lambda chapter: (chapter.seq, not chapter.number))

    @cached_property
    def party(self) -> list[Character]:
        """The players' characters."""
        party = Character.objects.readable_by(self.reader).exclude(seat=None)
        return list(party.only("key", "name", "concept", "seat", "portrait_key"))

    def cast(self) -> list[Character]:
        """Return the characters for the title page. Only a whole campaign's book has any."""
        return [] if self.is_part else self.party[:_CAST]


def book_for(
    seat: Seat, *, session: int | None = None, scene: str = "", talk: bool = False, players: bool = False
) -> Book:
    """Choose the chronicle of a scene, a game session or the whole campaign."""
    campaign = seat.campaign
    reader = anyone_in(campaign, TABLE) if players else seat
    if scene:
        played = Scene.objects.visible_to(reader).filter(started=True)
        if not (found := played.filter(key=scene).first()):
            raise Missing("There is no such scene, or it has not been played.")
        spans = [(each.first, each.last or campaign.seq) for each in found.stretches.all()]
        return Book(seat, reader, talk, None, found, spans)
    if session is None:
        return Book(seat, reader, talk, None, None, [(1, campaign.seq)])
    if not (evening := session_numbered(campaign, session)):
        raise Missing("There is no such game session.")
    return Book(seat, reader, talk, evening, None, [(evening.first, evening.last or campaign.seq)])
