"""What can be done to a character as a whole."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from campaigns.access import seat_in
from campaigns.http import perform
from campaigns.live.replies import reply_with_parts
from campaigns.log.pen import Pen
from campaigns.models import Role
from characters.access import own_character
from characters.kinds import CharacterMade
from characters.models import FACE, HIDDEN
from characters.services import advances, characters
from common import text
from common.http import edit_in, go_to


def _edit_new(request: HttpRequest, pen: Pen) -> HttpResponse:
    """Go to the editor of the character that was just made."""
    return go_to(request, "editor", pen.campaign.key, pen.entries[0].facts_as(CharacterMade).character)


@require_POST
def paste_npcs(request: HttpRequest, campaign: str) -> HttpResponse:
    typed = request.POST.get("npcs", "")
    pen = perform(request, campaign, lambda pen: characters.paste_npcs(pen, typed=typed), Role.GM)
    return reply_with_parts(request, pen)


@require_POST
def edit(request: HttpRequest, campaign: str, character: str) -> HttpResponse:
    """Save an edit to a character: a text field, how much is shown, its player or its retirement."""

    def change(pen: Pen) -> None:
        edit = edit_in(request)
        on = edit.value == "on"
        if edit.field == "shown":
            characters.set_shown(
                pen, key=character, shown={"on": FACE, "off": HIDDEN}.get(edit.value, edit.value)
            )
        elif edit.field == "seat":
            characters.hand_over(pen, key=character, seat=edit.value)
        elif edit.field in ("difficulty", "target"):
            characters.set_foe_term(pen, key=character, edit=edit)
        elif edit.field == "retired":
            characters.set_retired(pen, key=character, retired=on)
        else:
            characters.edit_character(pen, key=character, edit=edit)

    pen = perform(request, campaign, change)
    return reply_with_parts(request, pen)


@require_POST
def duplicate(request: HttpRequest, campaign: str, character: str) -> HttpResponse:
    """Duplicate a character in this campaign, and open its editor."""
    pen = perform(request, campaign, lambda pen: characters.duplicate_character(pen, key=character))
    return _edit_new(request, pen)


@require_POST
def copy(request: HttpRequest, campaign: str, character: str) -> HttpResponse:
    """Copy a character to another campaign, and open its editor there."""
    original = own_character(seat_in(request.user, campaign), character, even_retired=True)
    to = text.clean(request.POST.get("to", ""), field="to", required=True, label="The campaign")
    return _edit_new(
        request, perform(request, to, lambda pen: characters.copy_character(pen, original=original))
    )


@require_POST
def award(request: HttpRequest, campaign: str) -> HttpResponse:
    """Award advances to the chosen characters."""

    def give(pen: Pen) -> None:
        advances.award(pen, characters=request.POST.getlist("character"), count=request.POST.get("count", ""))

    pen = perform(request, campaign, give, Role.GM)
    return reply_with_parts(request, pen)
