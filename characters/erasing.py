"""What a sheet loses when its player deletes their account and strikes their words."""

from campaigns.log.pen import Pen
from characters.kinds import SheetErased
from characters.models import ITEM, Character, Portrait
from common import db


def erase_sheet(pen: Pen, character: Character) -> None:
    """The free text and the portrait. Names and ratings are facts, and stay."""
    items = character.rows.filter(kind=ITEM).exclude(value="").update(value="")
    Portrait.objects.filter(character=character).delete()
    character.removals.all().delete()
    if items or character.concept or character.tags or character.notes or character.portrait_key:
        db.update(character, concept="", tags="", notes="", portrait_key="")
        facts = SheetErased(**character.named)
        pen.append(facts, audience=character.sheet_audience)
