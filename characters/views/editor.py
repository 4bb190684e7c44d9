"""The page where a sheet is edited, and its rows."""

from contextlib import suppress
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import seat_in
from campaigns.http import perform
from campaigns.live.replies import reply_with_parts
from campaigns.log.pen import Pen
from campaigns.models import Role, Seat
from characters.access import own_character, rows_of
from characters.aims import Aim, read_aimed
from characters.budget import UNITS, budgets_of
from characters.kinds import RowRemoved
from characters.models import ABILITY, ATTRIBUTE, ITEM, RATINGS, Character, Row
from characters.services import advances, portraits, removals, rows
from characters.sheets import MAX_TRACKER, Line, clean_line, line_of
from characters.shorthand import NOTATION, read_lines
from characters.steps import ORDINARY, ladder
from common import text
from common.errors import Refused
from common.http import edit_in, offer_undo


class Purse(NamedTuple):
    """What a sheet has to spend, where advances are charged."""

    # Such as `2 steps`, for each budget that is not used up.
    left: list[str]
    # The kinds of rating in which lowering gives steps or pips back.
    movable: list[str]


def _purse(seat: Seat, character: Character, sheet: list[Row]) -> Purse:
    """What is left of a character's starting budgets, and which kinds can still be rearranged."""
    campaign = seat.campaign
    rolled = advances.has_rolled(character)
    used = {ABILITY: campaign.has_abilities, ATTRIBUTE: campaign.has_attributes}
    left = {
        kind: getattr(character, advances.LEFT[kind]) if rolled else budget.left(map(line_of, sheet))
        for kind, budget in budgets_of(campaign).items()
    }
    return Purse(
        left=[text.counted(count, UNITS[kind]) for kind, count in left.items() if count > 0 and used[kind]],
        movable=[kind for kind, count in left.items() if count >= 0 and not rolled],
    )


def editor_context(seat: Seat, character: str, query: QueryDict) -> dict[str, Any]:
    shown = own_character(seat, character, even_retired=True)
    playing = Seat.objects.exclude(role=Role.SPECTATOR).exclude(user=None)
    elsewhere = playing.filter(user_id=seat.user_id or 0, campaign__archived=False).exclude(pk=seat.pk)
    # A sheet may belong to a seat that has since emptied.
    players = playing.filter(campaign=seat.campaign) | Seat.objects.filter(pk=shown.seat_id or 0)
    lines = rows_of(shown)
    against = text.whole_number(query.get("against") or str(ORDINARY), field="against", low=0, high=99)
    return {
        "seat": seat,
        "character": shown,
        "rows": lines,
        "against": against,
        "ladder": ladder((row.rating for row in lines if row.kind in RATINGS), against),
        "difficulty": text.whole_number(query.get("difficulty", "2"), field="difficulty", low=1, high=4),
        "crop": shown.crop(),
        "purse": _purse(seat, shown, lines) if advances.pays(seat) else None,
        "players": list(players.order_by("pk").values_list("key", "name")) if seat.is_gm else [],
        "elsewhere": elsewhere.order_by("campaign__name").values_list("campaign__key", "campaign__name"),
    }


@require_safe
def page(request: HttpRequest, campaign: str, character: str) -> HttpResponse:
    """Show a character's sheet editor."""
    context = editor_context(seat_in(request.user, campaign), character, request.GET)
    return render(request, "characters/editor.html", context)


def _with_aim(line: Line, owner: Character) -> Line:
    """Reads an item's aim from brackets in its name, or from a text such as `Blades 1d6`."""
    ratings = owner.rows.filter(kind__in=RATINGS).values_list("name", flat=True)

    def read(typed: str) -> tuple[str, Aim] | None:
        aimed = read_aimed(typed, ratings)
        is_theirs = aimed and text.name_key(aimed[1].rating) in map(text.name_key, ratings)
        return aimed if is_theirs else None

    with text.refusals_at("name"):
        if aimed := read(line.name):
            return line._replace(name=aimed[0], aim=aimed[1])
    # Any other words stay text, so that `Stealth is easier at night` gives no condition.
    with suppress(Refused):
        aimed = read(f"{line.name} ({line.value})") if len(line.value) <= text.LINE else None
        if aimed and aimed[1].dice and not aimed[1].tracker:
            return line._replace(value="", aim=aimed[1])
    return line


def lines_sent(request: HttpRequest, owner: Character | None = None) -> list[Line]:
    """The rows that an Add form asks for. An item of the `owner`'s may be typed with its aim."""
    kind, name, value, heading = (request.POST.get(each, "") for each in ("kind", "name", "value", "heading"))
    line = clean_line(kind, name, value, heading)
    if owner and kind == ITEM:
        return [_with_aim(line, owner)]
    with_value = NOTATION.search(name) if kind == ABILITY else kind != ITEM and any(map(str.isdigit, name))
    if with_value and not value.strip():  # Typed as one: Swim d8+d10.
        with text.refusals_at("name"):
            return list(read_lines(name, kind))
    return [line]


@require_POST
def add(request: HttpRequest, campaign: str, character: str) -> HttpResponse:
    """Add the posted rows to a sheet."""

    def create(pen: Pen) -> None:
        for line in lines_sent(request, own_character(pen.seat, character)):
            rows.add_row(pen, character=character, line=line)

    pen = perform(request, campaign, create)
    return reply_with_parts(request, pen)


@require_POST
def edit(request: HttpRequest, campaign: str, character: str, row: str) -> HttpResponse:
    """Save an edit to one field of a row."""
    sent = edit_in(request)
    pen = perform(request, campaign, lambda pen: rows.edit_row(pen, character=character, key=row, edit=sent))
    return reply_with_parts(request, pen)


@require_POST
def adjust(request: HttpRequest, campaign: str, character: str, row: str) -> HttpResponse:
    """Change a tracker, by what was typed or by a signed amount."""

    def change(pen: Pen) -> None:
        sent = request.POST
        if "change" in sent:
            typed = sent.get("change", "")
            was = sent.get("was")
            rows.change_tracker(pen, character=character, key=row, change=typed, was=was)
        else:
            by = text.whole_number(sent.get("by", ""), field="by", low=-MAX_TRACKER, high=MAX_TRACKER)
            rows.adjust_tracker(pen, character=character, key=row, by=by)

    pen = perform(request, campaign, change)
    return reply_with_parts(request, pen)


@require_POST
def move(request: HttpRequest, campaign: str, character: str, row: str) -> HttpResponse:
    """Move a row up or down its sheet."""
    up = request.POST.get("to") == "up"
    pen = perform(request, campaign, lambda pen: rows.move_row(pen, character=character, key=row, up=up))
    return reply_with_parts(request, pen)


@require_POST
def remove(request: HttpRequest, campaign: str, character: str, row: str) -> HttpResponse:
    """Remove a row from a sheet, and offer to undo that."""
    pen = perform(request, campaign, lambda pen: rows.remove_row(pen, character=character, key=row))
    entry = pen.entries[0]
    message = f"Removed {entry.facts_as(RowRemoved).before.name}."
    return offer_undo(
        reply_with_parts(request, pen),
        message,
        reverse("undo_removal", args=[campaign, character, entry.seq]),
    )


@require_POST
def undo(request: HttpRequest, campaign: str, character: str, seq: int) -> HttpResponse:
    """Put back the row or portrait whose removal was logged as entry `seq`."""

    def put_back(pen: Pen) -> None:
        owner = own_character(pen.seat, character)
        removal = removals.take_back(pen, owner, seq)
        restore = rows.restore_row if removal.row else portraits.restore_portrait
        restore(pen, owner, removal)

    pen = perform(request, campaign, put_back)
    return reply_with_parts(request, pen)


@require_POST
def heading(request: HttpRequest, campaign: str, character: str) -> HttpResponse:
    """Rename a heading on a sheet."""

    def rename(pen: Pen) -> None:
        edit = edit_in(request)
        rows.rename_heading(pen, character=character, kind=edit.field, edit=edit)

    pen = perform(request, campaign, rename)
    return reply_with_parts(request, pen)
