"""The entries about characters and their sheets."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Literal, Self

from pydantic import model_validator

from campaigns.log.format import GMS
from campaigns.log.kinds import Copy, Count, Data, Facts, InStory, Key, Name, Names, Number, Seq, name_of
from campaigns.models import Campaign
from characters.logged import LoggedRow, RowKind
from characters.models import CONDITION, ITEM, RATINGS, Removal, Row, Template
from common.text import LINE, PAGE, counted
from rules.errors import RulesError
from rules.notation import parse_rating

_FIELDS = {"concept": "concept", "tags": "tags", "notes": "notes", "gm_note": "GM’s note"}


def _check_rating(value: str | None) -> None:
    """Raise `ValueError` unless the value is an ability or a score."""
    try:
        parse_rating(value or "")
    except RulesError as error:
        raise ValueError(str(error)) from error


class AboutSheet(Facts):
    family = "Sheet changes"
    character: Key
    character_name: Name

    def changes(self) -> Iterable[str]:
        return [f"sheet:{self.character}"]


class AboutCharacter(AboutSheet):
    """A change that shows wherever the character is listed."""

    family = "Characters"

    def changes(self) -> Iterable[str]:
        return ["roster", "calls", *super().changes()]


class CharacterMade(AboutCharacter):
    kind = "character.create"
    words = {"concept": LINE, "notes": PAGE, "tags": LINE}
    npc: bool
    rows: list[LoggedRow]
    advances: Count = 0

    def sentence(self, names: Names) -> str:
        return f"made the NPC {self.character_name}" if self.npc else f"made {self.character_name}"

    def copies(self, campaign: Campaign) -> Iterable[Copy]:
        for character in campaign.characters.filter(key=self.character):
            for field in self.words:
                yield Copy(field, character, field, character.sheet_audience)


class Named(Data):
    """A character's key and name, as an entry holds them."""

    character: Key
    character_name: Name


class CharactersImported(Facts):
    """An import too large for an entry a character. It names those whom its audience may see."""

    kind = "character.import"
    family = "Characters"
    characters: list[Named]

    def sentence(self, names: Names) -> str:
        return f"imported {counted(len(self.characters), 'character')}"

    def changes(self) -> Iterable[str]:
        return ["roster", "calls"]


class CharacterRenamed(AboutCharacter):
    kind = "character.rename"
    field: Literal["name"]
    before: Name
    after: Name

    def sentence(self, names: Names) -> str:
        return f"renamed {self.before} to {self.after}"


class CharacterShown(AboutCharacter):
    kind = "character.show"
    in_story = InStory.SMALL_LINE
    face_only: bool = False

    def sentence(self, names: Names) -> str:
        return f"showed {self.character_name}{'’s name and face' if self.face_only else ''} to the table"


class CharacterHidden(AboutCharacter):
    kind = "character.hide"

    def sentence(self, names: Names) -> str:
        return f"hid {self.character_name} from the table"


class CharacterHanded(AboutCharacter):
    kind = "character.hand"
    seat: Key | None

    def seats_named(self) -> Iterable[str]:
        return [self.seat] if self.seat else []

    def sentence(self, names: Names) -> str:
        if self.seat:
            return f"handed {self.character_name} to {name_of(self.seat, names)}"
        return f"made {self.character_name} an NPC"


class CharacterRetired(AboutCharacter):
    kind = "character.retire"
    retired: bool

    def sentence(self, names: Names) -> str:
        return f"{'retired' if self.retired else 'brought back'} {self.character_name}"


class SheetWritten(AboutSheet):
    kind = "sheet.write"
    words = {"text": PAGE}
    field: Literal["concept", "tags", "notes", "gm_note"]

    def sentence(self, names: Names) -> str:
        return f"wrote {self.character_name}’s {_FIELDS[self.field]}"

    def changes(self) -> Iterable[str]:
        return ["roster", *super().changes()] if self.field == "tags" else super().changes()

    def copies(self, campaign: Campaign) -> Iterable[Copy]:
        for character in campaign.characters.filter(key=self.character):
            audience = GMS if self.field == "gm_note" else character.sheet_audience
            yield Copy("text", character, self.field, audience)


class AboutRow(AboutSheet):
    """A change to one row of a sheet.

    An ability or an attribute is named by `rating`, and any other row by `row_name`.
    """

    row: Key
    row_kind: RowKind
    rating: Name = ""
    row_name: Name = ""
    spent: Count = 0

    @model_validator(mode="after")
    def _names_its_row(self) -> Self:
        if bool(self.rating) != (self.row_kind in RATINGS):
            raise ValueError("It does not say which row changed")
        return self

    @property
    def named(self) -> str:
        """The row's name for a sentence, as in "Ada’s Might"."""
        return f"{self.character_name}’s {self.rating or self.row_name}"

    @property
    def price(self) -> str:
        """The end of a sentence that says how many advances were spent, or "" if none were."""
        return f", for {counted(self.spent, 'advance')}" if self.spent else ""

    def changes(self) -> Iterable[str]:
        # A waiting call shows the rating and its odds, after any effects.
        return super().changes() if self.row_kind == "tracker" else ["calls", *super().changes()]

    def copies(self, campaign: Campaign) -> Iterable[Copy]:
        if self.row_kind == ITEM and self.words:
            # An item keeps its key when it is given to another character.
            rows = Row.objects.filter(character__campaign=campaign, key=self.row)
            removals = Removal.objects.filter(character__campaign=campaign, row__key=self.row)
            for row in rows:
                yield Copy("text", row, "value", row.character.sheet_audience)
            for removal in removals:
                yield Copy("text", removal, "value", removal.character.sheet_audience)


class RowAdded(AboutRow):
    kind = "sheet.add"
    words = {"text": LINE}
    after: LoggedRow
    # It undoes the row's removal, and gives back what that cost.
    restored: bool = False
    refunded: Count = 0

    @model_validator(mode="after")
    def _holds_a_rating(self) -> Self:
        if self.rating:
            _check_rating(self.after.value)
        return self

    def sentence(self, names: Names) -> str:
        if self.restored:
            refund = f", with {counted(self.refunded, 'advance')}" if self.refunded else ""
            return f"put back {self.character_name}’s {self.after}{self.price}{refund}"
        if self.row_kind == CONDITION:
            until = " until the scene ends" if self.after.ends_with_scene else ""
            return f"marked {self.character_name} as {self.after}{until}"
        return f"gave {self.character_name} {self.after}{self.price}"


class SheetFilled(AboutSheet):
    """The rows of the campaign's starting list that a sheet lacked."""

    kind = "sheet.fill"
    rows: list[LoggedRow]

    def sentence(self, names: Names) -> str:
        return f"gave {self.character_name} {counted(len(self.rows), 'row')} from the starting list"

    def changes(self) -> Iterable[str]:
        return ["calls", *super().changes()]


class RowEdited(AboutRow):
    """One field of a row changed. An item's new text is in the words, with no `before` or `after`."""

    kind = "sheet.edit"
    words = {"text": LINE}
    field: Literal["name", "value", "heading", "maximum", "quantity", "text"]
    before: Name | None = None
    after: Name | None = None

    @model_validator(mode="after")
    def _holds_ratings(self) -> Self:
        if self.rating and self.field == "value":
            _check_rating(self.before)
            _check_rating(self.after)
        return self

    @property
    def moved_by(self) -> int:
        """How far it moved a tracker's value, or 0 if it did anything else."""
        if (self.row_kind, self.field) == ("tracker", "value"):
            with suppress(ValueError):  # An imported log may hold any text there.
                return int(self.after or "") - int(self.before or "")
        return 0

    def sentence(self, names: Names) -> str:
        if self.field == "text":
            return f"described {self.named}"
        if self.field == "name":
            return f"renamed {self.character_name}’s {self.before} to {self.after}"
        what = self.named if self.field == "value" else f"the {self.field} of {self.named}"
        return f"changed {what} from {self.before or 'none'} to {self.after or 'none'}{self.price}"

    def changes(self) -> Iterable[str]:
        if (self.row_kind, self.field) == ("tracker", "value"):
            return [f"tracker:{self.character}:{self.row}"]
        return super().changes()


class RowMoved(AboutRow):
    kind = "sheet.move"
    before: Seq
    after: Seq

    def sentence(self, names: Names) -> str:
        return f"moved {self.named} from place {self.before} to {self.after}"


class RowRemoved(AboutRow):
    kind = "sheet.remove"
    before: LoggedRow

    @model_validator(mode="after")
    def _holds_a_rating(self) -> Self:
        if self.rating:
            _check_rating(self.before.value)
        return self

    def sentence(self, names: Names) -> str:
        if self.row_kind == CONDITION:
            return f"removed {self.row_name} from {self.character_name}"
        return f"removed {self.character_name}’s {self.before}{self.price}"


class HeadingRenamed(AboutSheet):
    kind = "sheet.heading"
    before: Name
    after: Name

    def sentence(self, names: Names) -> str:
        return f"renamed {self.character_name}’s heading {self.before} to {self.after or 'none'}"


class AdvancesAwarded(AboutSheet):
    kind = "sheet.award"
    before: Number
    after: Number

    def sentence(self, names: Names) -> str:
        change = self.after - self.before
        if change < 0:
            return f"took {counted(-change, 'advance')} back from {self.character_name}"
        return f"awarded {self.character_name} {counted(change, 'advance')}"


class MarkedReady(AboutSheet):
    """A sheet was marked ready, or not ready.

    Only 1.0 and 2.0 logged it, when a sheet was free to edit until it was marked ready.
    """

    kind = "sheet.ready"
    ready: bool

    def sentence(self, names: Names) -> str:
        return f"marked {self.character_name} {'ready' if self.ready else 'not ready'}"

    def changes(self) -> Iterable[str]:
        return ["roster", *super().changes()]


class PortraitChanged(AboutSheet):
    kind = "sheet.portrait"
    removed: bool

    def sentence(self, names: Names) -> str:
        return f"{'removed' if self.removed else 'changed'} {self.character_name}’s portrait"

    def changes(self) -> Iterable[str]:
        return ["roster", *super().changes()]


class SheetErased(AboutCharacter):
    kind = "sheet.erase"
    while_archived = True

    def sentence(self, names: Names) -> str:
        return f"deleted the words and portrait on {self.character_name}’s sheet"


class TemplateEdited(Facts):
    kind = "template.edit"
    family = "The starting list"
    words = {"text": PAGE}
    field: Literal["abilities", "attributes", "trackers"]

    def sentence(self, names: Names) -> str:
        return f"set the {self.field} that new characters start with"

    def changes(self) -> Iterable[str]:
        return ["template"]

    def copies(self, campaign: Campaign) -> Iterable[Copy]:
        return [Copy("text", template, self.field) for template in Template.objects.filter(campaign=campaign)]
