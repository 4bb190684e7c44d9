"""What is done to a scene, its cast and its turns. Each reply brings the parts that changed."""

from collections.abc import Callable
from functools import partial

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.http import require_POST

from campaigns.http import perform
from campaigns.live.replies import reply_with_parts
from campaigns.log.pen import Pen
from campaigns.models import Role
from characters.access import character_for
from characters.models import HIDDEN
from common import text
from common.http import edit_in, go_to, offer_undo
from scenes.services import cast, extras, order, scenes, turns, undoing
from scenes.stage import stage_for
from scenes.views.preparing import meant_by

View = Callable[..., HttpResponse]


def gm_action(service: Callable[..., object]) -> View:
    """The view of a GM's service that takes only what its address names."""

    @require_POST
    def view(request: HttpRequest, campaign: str, **named: str | int) -> HttpResponse:
        pen = perform(request, campaign, lambda pen: service(pen, **named), Role.GM)
        return reply_with_parts(request, pen)

    return view


def cast_removal(service: Callable[..., object]) -> View:
    """The view of a GM's service that takes characters out of the cast. It offers Undo."""

    @require_POST
    def view(request: HttpRequest, campaign: str, scene: str, **named: str) -> HttpResponse:
        pen = perform(request, campaign, lambda pen: service(pen, scene=scene, **named), Role.GM)
        undo = reverse("restore_cast", args=[campaign, scene, pen.entries[0].seq])
        return offer_undo(reply_with_parts(request, pen), f"{pen.answer} left the scene.", undo)

    return view


def offering_undo(request: HttpRequest, campaign: str, act: Callable[[Pen], object]) -> HttpResponse:
    """Runs a GM's service that may end the live scene, and offers Undo if it did."""

    def act_and_note_the_way_back(pen: Pen) -> None:
        live = pen.campaign.scene
        waiting = pen.campaign.calls.filter(open=True).values_list("key", flat=True)
        were_open = set(waiting)
        act(pen)
        if live and live != pen.campaign.scene:
            undo = reverse("undo_ending", args=[campaign, live, pen.entries[0].seq, pen.entries[-1].seq])
            pen.answer = f"{undo}?{urlencode({'call': sorted(were_open - set(waiting.all()))}, doseq=True)}"
        else:
            pen.answer = ""

    pen = perform(request, campaign, act_and_note_the_way_back, Role.GM)
    undo = pen.answer
    response = (
        go_to(request, "table", campaign)
        if request.POST.get("then") == "table"
        else reply_with_parts(request, pen)
    )
    return offer_undo(response, "The last scene has ended.", undo, replaces=True) if undo else response


@require_POST
def new_scene(request: HttpRequest, campaign: str) -> HttpResponse:
    """Improvise a scene: start one that has only a title and the party."""

    def improvise(pen: Pen) -> None:
        scene = scenes.prepare_scene(pen, title=request.POST.get("title", ""), joining=cast.party(pen))
        scenes.start_scene(pen, scene=scene.key)

    return offering_undo(request, campaign, improvise)


@require_POST
def save_scene(request: HttpRequest, campaign: str, scene: str) -> HttpResponse:
    """Save the editor's changes to a scene's title, words and picture."""
    sent = request.POST

    def save(pen: Pen) -> None:
        for name, field in (("title", "title"), ("text", "words"), ("picture", "picture")):
            value = sent.get(name)
            was = sent.get(f"was_{name}")
            if value is not None and value != was:
                with text.refusals_at(name):
                    scenes.edit_scene(pen, scene=scene, edit=text.Edit(field, value, was))

    return reply_with_parts(request, perform(request, campaign, save, Role.GM))


@require_POST
def start_scene(request: HttpRequest, campaign: str, scene: str) -> HttpResponse:
    return offering_undo(request, campaign, lambda pen: scenes.start_scene(pen, scene=scene))


@require_POST
def end_scene(request: HttpRequest, campaign: str, scene: str) -> HttpResponse:
    return offering_undo(request, campaign, lambda pen: scenes.end_scene(pen, scene=scene))


@require_POST
def undo_ending(request: HttpRequest, campaign: str, scene: str, first: int, last: int) -> HttpResponse:
    calls = request.GET.getlist("call")
    undo = partial(undoing.undo_ending, scene=scene, first=first, last=last, calls=calls)
    pen = perform(request, campaign, undo, Role.GM)
    return reply_with_parts(request, pen)


@require_POST
def edit_scene(request: HttpRequest, campaign: str, scene: str) -> HttpResponse:
    pen = perform(
        request, campaign, lambda pen: scenes.edit_scene(pen, scene=scene, edit=edit_in(request)), Role.GM
    )
    return reply_with_parts(request, pen)


@require_POST
def remove_scene(request: HttpRequest, campaign: str, scene: str) -> HttpResponse:
    pen = perform(request, campaign, lambda pen: scenes.remove_scene(pen, scene=scene), Role.GM)
    return offer_undo(
        reply_with_parts(request, pen),
        "The scene was removed.",
        reverse("restore_scene", args=[campaign, scene]),
    )


@require_POST
def add_to_cast(request: HttpRequest, campaign: str, scene: str) -> HttpResponse:
    sent = request.POST
    shown = HIDDEN if sent.get("hidden") else None
    together = bool(sent.get("together"))

    def joining(pen: Pen) -> list[extras.Joiner]:
        """Who the form asks to add: the party, a typed line, or characters from the roster."""
        if sent.get("party"):
            return [*cast.party(pen)]
        if "character" not in sent:
            line = sent.get("line", "")
            if "as_typed" not in sent and (meant := meant_by(pen.seat, stage_for(pen.seat, scene), line)):
                return [extras.from_roster(meant, extras.read_line(line).copies, shown, together)]
            return [extras.from_line(pen.seat, line, shown, together)]
        typed = sent.get("copies")
        copies = text.whole_number(typed, field="line", low=1, high=extras.MAX_COPIES) if typed else None
        picked = [character_for(pen.seat, key) for key in sent.getlist("character")[: cast.MAX_CAST + 1]]
        return [extras.from_roster(character, copies, shown, together) for character in picked]

    def add(pen: Pen) -> None:
        with text.refusals_at("line"):
            cast.add_to_cast(pen, scene=scene, joining=joining(pen))

    pen = perform(request, campaign, add, Role.GM)
    return reply_with_parts(request, pen)


@require_POST
def mark_down(request: HttpRequest, campaign: str, scene: str, character: str) -> HttpResponse:
    """Mark a member of the cast as down, or as standing again."""
    down = bool(request.POST.get("down"))
    return gm_action(cast.mark_down)(request, campaign, scene=scene, character=character, down=down)


@require_POST
def move_member(request: HttpRequest, campaign: str, scene: str, character: str) -> HttpResponse:
    def move(pen: Pen) -> None:
        by = text.whole_number(request.POST.get("by", "0"), field="by", low=-1, high=1)
        order.move_member(pen, scene=scene, character=character, before=request.POST.get("before", ""), by=by)

    pen = perform(request, campaign, move, Role.GM)
    return reply_with_parts(request, pen)


@require_POST
def group_member(request: HttpRequest, campaign: str, scene: str, character: str) -> HttpResponse:
    """Have the NPCs of this one's name share a turn, or split this one from its group."""
    service = order.group_member if request.POST.get("together") else order.split_member
    return gm_action(service)(request, campaign, scene=scene, character=character)


@require_POST
def roll_order(request: HttpRequest, campaign: str, scene: str) -> HttpResponse:
    """Roll the scene's turn order on the posted rating."""
    kind = request.POST.get("kind")
    rating = request.POST.get("rating", "")
    if kind is None:
        kind, _, rating = rating.partition(":")
    return gm_action(order.roll_order)(request, campaign, scene=scene, kind=kind, rating=rating)


@require_POST
def next_turn(request: HttpRequest, campaign: str, scene: str) -> HttpResponse:
    pen = perform(
        request, campaign, lambda pen: turns.next_turn(pen, scene=scene, seen=request.POST.get("seen"))
    )
    return reply_with_parts(request, pen)


@require_POST
def previous_turn(request: HttpRequest, campaign: str, scene: str) -> HttpResponse:
    return gm_action(turns.previous_turn)(request, campaign, scene=scene, seen=request.POST.get("seen"))
