"""The pop-up for conditions, items and effects, and what it sends."""

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import seat_in
from campaigns.http import perform
from campaigns.live.replies import reply_with_parts
from campaigns.log.pen import Pen
from campaigns.models import Role
from characters.access import own_character, row_of, rows_of
from characters.aims import Aim, clean_aim
from characters.effects import Effect, clean_effect
from characters.models import CONDITION, ITEM, Character
from characters.services import conditions, items
from characters.sheets import clean_line
from common import text
from common.http import offer_undo


def _effect_in(sent: QueryDict) -> Effect | None:
    """The checked effect that a posted form describes, or None."""
    named = [*sent.getlist("on"), *filter(str.strip, sent.get("also", "").split(","))]
    active = {"on": True, "off": False}.get(sent.get("active", ""))
    return clean_effect(sent.get("steps", ""), sent.get("pips", ""), named, active)


def _aim_in(sent: QueryDict) -> Aim | None:
    """The checked aim that a posted form describes, or None. It sends the fields of every choice."""
    rating, does, dice, tracker, condition = (
        sent.get(name, "") for name in ("rating", "does", "dice", "tracker", "condition")
    )
    if not rating:
        return None
    if does in ("takes", "heals"):
        text.clean(dice, field="dice", required=True, label="The dice")
        return clean_aim(rating, dice, tracker, heals=does == "heals")
    if does == "gives":
        return clean_aim(rating, condition=text.clean(condition, field="condition", required=True))
    return clean_aim(rating)


@require_safe
def condition_picker(request: HttpRequest, campaign: str, character: str) -> HttpResponse:
    seat = seat_in(request.user, campaign)
    owner = own_character(seat, character)
    context = {"seat": seat, "character": owner, "rows": rows_of(owner), "offered": conditions.offered(seat)}
    return render(request, "characters/_conditions.html", context)


@require_POST
def add_condition(request: HttpRequest, campaign: str, character: str) -> HttpResponse:
    sent = request.POST
    name = request.POST.get("name", "")

    def add(pen: Pen) -> None:
        if "new" in sent:
            own_character(pen.seat, character)
            line = clean_line(CONDITION, name, effect=_effect_in(sent), ends_with_scene="ends" in sent)
            conditions.apply_new(pen, character=character, line=line)
        else:
            conditions.apply_offered(pen, character=character, name=name)

    pen = perform(request, campaign, add)
    return reply_with_parts(request, pen)


@require_POST
def forget_condition(request: HttpRequest, campaign: str) -> HttpResponse:
    """Take a condition off the campaign's list, and offer to undo that."""
    name = request.POST.get("name", "")
    pen = perform(request, campaign, lambda pen: conditions.forget(pen, name=name), Role.GM)
    [entry] = pen.entries
    return offer_undo(
        reply_with_parts(request, pen),
        f"Forgot {name}.",
        reverse("remember_condition", args=[campaign, entry.seq]),
    )


@require_POST
def remember_condition(request: HttpRequest, campaign: str, seq: int) -> HttpResponse:
    """Put a forgotten condition back on the campaign's list."""
    pen = perform(request, campaign, lambda pen: conditions.remember_again(pen, seq=seq), Role.GM)
    return reply_with_parts(request, pen)


@require_safe
def row_menu(request: HttpRequest, campaign: str, character: str, row: str) -> HttpResponse:
    """Draws a row's pop-up, or with `?effect` or `?aim` only that part."""
    seat = seat_in(request.user, campaign)
    owner = own_character(seat, character)
    found = row_of(owner, row)
    others = Character.objects.visible_to(seat).filter(retired=False, extra=False).exclude(pk=owner.pk)
    context = {
        "seat": seat,
        "character": owner,
        "row": found,
        "rows": rows_of(owner),
        "others": others.order_by("name").values_list("key", "name", "seat_id"),
        "only_effect": "effect" in request.GET,
    }
    is_aim = "aim" in request.GET and found.kind == ITEM
    return render(request, "characters/_aim_form.html" if is_aim else "characters/_item.html", context)


@require_POST
def set_aim(request: HttpRequest, campaign: str, character: str, row: str) -> HttpResponse:
    """Save what an item rolls, and what its success does."""
    sent = request.POST

    def change(pen: Pen) -> None:
        own_character(pen.seat, character)
        items.set_aim(pen, character=character, key=row, aim=_aim_in(sent), was=sent.get("was"))

    return reply_with_parts(request, perform(request, campaign, change))


@require_POST
def set_effect(request: HttpRequest, campaign: str, character: str, row: str) -> HttpResponse:
    sent = request.POST

    def change(pen: Pen) -> None:
        if "switch" in sent:
            items.switch(pen, character=character, key=row, on=sent["switch"] == "on")
        else:
            items.set_effect(pen, character=character, key=row, effect=_effect_in(sent), was=sent.get("was"))

    pen = perform(request, campaign, change)
    return reply_with_parts(request, pen)


@require_POST
def give(request: HttpRequest, campaign: str, character: str, row: str) -> HttpResponse:
    """Give some or all of an item to another character."""
    to = request.POST.get("to", "")
    count = request.POST.get("quantity", "")
    pen = perform(
        request, campaign, lambda pen: items.give(pen, character=character, key=row, to=to, quantity=count)
    )
    return reply_with_parts(request, pen)
