"""The table as one reader sees it. Each thing is read when first drawn, so a small part reads little."""

from collections import defaultdict

from django.db.models import Case, When
from django.utils.functional import cached_property

from campaigns.live.parts import Reader
from campaigns.models import Entry
from characters.access import character_for, may_play, reads_sheet, rows_of
from characters.models import RATINGS, Character, Row
from common.secret_blocks import has_secret
from rolls.rows import Marks, SheetRows, marks_by_row
from rolls.terms import Terms
from scenes import going_again
from scenes.maps.board import Board
from scenes.maps.parts import board_for
from scenes.models import Member
from scenes.stage import Stage, live_stage, member_of

MOST_IN_PARTY = 60


class Table:
    """What the table page draws from, for one reader."""

    def __init__(self, reader: Reader, character: str = "") -> None:
        self.seat = reader.seat
        self.campaign = reader.seat.campaign
        self.named = character
        self._reader = reader
        self._once = reader.once
        self._sheets: dict[int, SheetRows] = {}
        self.terms = Terms.at(self.campaign, reader.query)
        self.scene_terms = Terms.at(self.campaign, {})

    @cached_property
    def party(self) -> list[Character]:
        """The players' characters, with the reader's own first."""
        playing = Character.objects.visible_to(self.seat).filter(seat__isnull=False, retired=False)
        own_first = playing.order_by(Case(When(seat=self.seat, then=0), default=1), "pk")
        return list(own_first[:MOST_IN_PARTY])

    @cached_property
    def character(self) -> Character | None:
        """Whose sheet is open: the one that the address names, or else the reader's own."""
        if not self.named:
            return next((each for each in self.party if each.seat_id == self.seat.pk), None)
        in_party = (each for each in self.party if each.key == self.named)
        return next(in_party, None) or character_for(self.seat, self.named)

    @cached_property
    def sheet(self) -> SheetRows:
        """The rows of the open character's sheet, or none without a character."""
        return SheetRows(rows_of(self.character) if self.character else [])

    @cached_property
    def marks(self) -> Marks:
        """The campaign's fumble marks, by character and row."""
        return self._once("marks", lambda: marks_by_row(self.campaign))

    @cached_property
    def stage(self) -> Stage | None:
        """The live scene as this reader may see it, if there is one."""
        stage = self._once("stage", lambda: live_stage(self.campaign))
        return stage.as_gms_see_it if stage and self.seat.is_gm else stage

    @cached_property
    def board(self) -> Board:
        """The live scene's map as this reader may see it."""
        return board_for(self._reader)

    @cached_property
    def cast(self) -> list[Member]:
        """The live scene's cast. With no scene live, a GM has the party in its place."""
        if self.stage:
            return self.stage.cast
        return [Member(character=each, group=each.key) for each in self.party] if self.seat.is_gm else []

    @property
    def reads_secret_words(self) -> bool:
        """Whether the scene's words hold a secret for this reader, which the banner has no room for."""
        return bool(self.seat.is_gm and self.stage and has_secret(self.stage.scene.words))

    def member(self, character: str) -> Member:
        """The cast's member for this character's key. Raises `Missing` if there is none."""
        return member_of(self.cast, character)

    def sheets(self, members: list[Member]) -> dict[int, SheetRows]:
        """Return these members' rows by character, reading each sheet once. Only a GM's show ratings."""
        unread = {member.character_id for member in members} - self._sheets.keys()
        rows = Row.objects.filter(character__in=unread)
        found = defaultdict(list)
        for row in rows if self.seat.is_gm else rows.exclude(kind__in=RATINGS):
            found[row.character_id].append(row)
        self._sheets |= {character: SheetRows(found[character]) for character in unread}
        return {member.character_id: self._sheets[member.character_id] for member in members}

    @cached_property
    def cast_sheets(self) -> dict[int, SheetRows]:
        """The rows of the whole cast, by character."""
        return self.sheets(self.cast)

    @cached_property
    def criticals(self) -> list[Entry]:
        """The criticals after which those who are up go again."""
        return going_again.criticals(self.seat, self.stage) if self.stage else []

    def companions(self, member: Member) -> int:
        """How many others share this member's turn."""
        return sum(other.group == member.group for other in self.cast) - 1

    def fumbled(self, character: Character, rows: SheetRows) -> list[str]:
        """The names of the abilities that carry a fumble mark."""
        if not (rows.abilities and reads_sheet(self.seat, character)):
            return []
        return [rated.name for rated in rows.abilities if (character.pk, rated.key) in self.marks]

    @property
    def is_up(self) -> bool:
        """Whether it is the turn of one of the reader's own characters."""
        up = [member.character for member in self.stage.up] if self.stage else []
        return any(each.seat_id == self.seat.pk and may_play(self.seat, each) for each in up)
