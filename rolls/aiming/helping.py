"""A friend's help changes the circumstances, so a fumbled task can be tried again."""

from campaigns.log.pen import Pen
from characters.access import own_character
from common.errors import Refused
from rolls.aim_kinds import Helped
from rolls.aiming.rolling import foe_for


def help_friend(pen: Pen, *, friend: str, character: str = "") -> None:
    """Clears a friend's fumble marks. With no `character`, the helper is the seat's first other one."""
    helped = foe_for(pen.seat, friend)
    others = pen.seat.characters.filter(retired=False).exclude(pk=helped.pk).order_by("pk")
    helper = own_character(pen.seat, character) if character else others.first()
    if helper is None or helper == helped:
        raise Refused(f"It takes another character to help {helped.name}.")
    if helper.hidden:
        raise Refused(f"{helper.name} is hidden, and help is given in the open.")
    # The marks of a closed sheet are not the table's to know of.
    if not pen.seat.sees(helped.sheet_audience):
        raise Refused(f"Only a GM can say whether that helps {helped.name}.")
    fumbles = list(helped.marks.order_by("seq").values_list("seq", flat=True))
    helped.marks.all().delete()
    facts = Helped(**helped.named, helper_name=helper.name, fumbles=fumbles)
    pen.append(facts, audience=helped.sheet_audience)
