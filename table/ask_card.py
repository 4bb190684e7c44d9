"""The Ask card: whom and what it offers, and their odds."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from characters.models import ABILITY, ATTRIBUTE, Character
from characters.rated import Rated, as_rolled, untrained
from common.errors import Refused
from common.text import fold, name_key
from rolls.previews import preview
from rolls.rows import SheetRows
from rolls.terms import Terms
from rolls.views.ask_form import AskForm
from rules.d2 import AttributeTest, Target
from rules.notation import parse_score
from rules.scores import HUMAN
from scenes.models import Member
from table.context import Table

# With no scene, the newest NPCs are offered. Any other is offered beside its own sheet.
MOST_NPCS = 12
MOST_LISTED = 80
# The odds of a greater score are worked out when they are wanted.
MOST_COINS = 30


class Face(NamedTuple):
    """Someone who can be asked. A player's character who is in the scene and standing is `usual`."""

    character: Character
    rows: SheetRows
    usual: bool

    def rated(self, kind: str, name: str) -> Rated | None:
        """The rating that they would roll. Anyone can roll an ability, but not an attribute."""
        own = self.rows.abilities if kind == ABILITY else self.rows.attributes
        found = next((rated for rated in own if name_key(rated.name) == name_key(name)), None)
        return found or (as_rolled(untrained(name), self.rows.all) if kind == ABILITY else None)

    @property
    def values(self) -> dict[str, str]:
        """What they would roll, by kind and name. `ability:` is for any ability that is not here."""
        affected = [name for row in self.rows.all if row.effect for name in row.effect.on]
        unlisted = [as_rolled(untrained(name), self.rows.all) for name in ("", *affected)]
        every = [*unlisted, *self.rows.abilities, *self.rows.attributes]
        return {f"{rated.kind}:{rated.name.lower()}": rated.value for rated in every}


def faces_at(table: Table) -> list[Face]:
    """Everyone whom the card offers: the players' characters, and then the NPCs who are at hand."""
    in_play = Character.objects.visible_to(table.seat).filter(retired=False).defer("notes", "gm_note")
    npcs = [] if table.stage else in_play.filter(seat=None, extra=False).order_by("-pk")[:MOST_NPCS]
    opened = [table.character] if table.character and not table.character.retired else []
    at_hand = dict.fromkeys([*(member.character for member in table.cast), *table.party, *opened, *npcs])
    sheets = table.sheets([Member(character=character) for character in at_hand])
    standing = [member.character_id for member in table.cast if not member.down]
    usual = set(in_play.with_player().filter(pk__in=standing).values_list("pk", flat=True))
    ordered = sorted(at_hand, key=lambda character: character.seat_id is None)
    return [Face(character, sheets[character.pk], character.pk in usual) for character in ordered]


def commonest(ratings: Iterable[Rated]) -> list[str]:
    """The names of these ratings, once each, starting with those that most have."""
    names: dict[str, str] = {}
    counts = Counter(names.setdefault(name_key(rated.name), rated.name) for rated in ratings)
    return [name for name, _ in counts.most_common(MOST_LISTED)]


@lru_cache(maxsize=512)
def _odds_by_target(value: str) -> dict[str, Any] | None:
    """A human score's range, and its chance at each target from its least total to one past its greatest."""
    score = parse_score(value)
    if score.scale != HUMAN or score.coins > MOST_COINS:
        return None
    targets = range(score.added, score.added + score.coins + 2)
    chances = [preview(AttributeTest(score, Target(number))).figure for number in targets]
    return {"range": preview(AttributeTest(score)).figure, "least": score.added, "chances": chances}


class Card(NamedTuple):
    """What the card is drawn from."""

    faces: list[Face]
    listed: dict[str, list[str]]  # The names of ratings, by kind.
    odds_by_score: dict[str, dict[str, Any] | None]


def ask_card(table: Table) -> Card:
    """Gather what a GM's card offers."""
    faces = faces_at(table)
    abilities = [rated for face in faces for rated in face.rows.abilities]
    attributes = [rated for face in faces for rated in face.rows.attributes]
    listed = {
        ABILITY: sorted(commonest(abilities), key=fold),
        ATTRIBUTE: sorted(commonest(attributes), key=fold),
    }
    return Card(faces, listed, {rated.value: _odds_by_target(rated.value) for rated in attributes})


def odds_of(faces: list[Face], form: AskForm) -> dict[str, str]:
    """Each face's chance at this roll, by key. Anyone who could not roll it is left out."""
    terms = form.terms
    if form.rival:
        rivals = [face for face in faces if face.character.key == form.rival.character]
        theirs = rivals[0].rated(ATTRIBUTE, form.rival.rating) if rivals else None
        if theirs is None:
            return {}
        against = Terms(pips=form.rival.pips).adjusted(theirs.rating)
        terms = terms._replace(mode="against", against=str(against))
    odds = {}
    for face in faces:
        if rated := face.rated(form.kind, form.rating):
            with suppress(Refused):
                odds[face.character.key] = preview(terms.roll_for(rated.rating)).figure
    return odds
