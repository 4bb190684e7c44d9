"""The prep pane's requests."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import trigger_client_event

from campaigns.access import seat_in
from campaigns.http import perform
from campaigns.live.replies import reply_with_parts
from campaigns.log.pen import Pen
from campaigns.models import Role
from common import db, text
from common.http import done
from common.markdown.outline import headings
from scenes.views.actions import offering_undo
from table.prep import pane as drawing
from table.prep import services
from table.prep.hints import MOST_READ, hints_for
from table.prep.places import Place, remember
from table.prep.script import Script
from world import services as notes
from world.checking import accepts_a_note
from world.models import Note
from world.sections import section_at


@require_safe
def pane(request: HttpRequest, campaign: str) -> HttpResponse:
    """Draw the pane at another place, and say how far the log had come."""
    seat = seat_in(request.user, campaign)
    html = drawing.draw_pane(seat, Place.read(request.GET))
    return HttpResponse(html, headers={"X-Drawn-At": str(seat.campaign.seq)})


@require_safe
def choices(request: HttpRequest, campaign: str) -> HttpResponse:
    """List the notes and scenes that fit what a GM is typing."""
    seat = seat_in(request.user, campaign, Role.GM)
    typed = text.clean(request.GET.get("q", "")[: text.NAME], field="q")
    context = {"campaign": seat.campaign} | drawing.choices(seat, typed)
    return render(request, "table/prep/_choices.html", context)


@require_POST
def bookmark(request: HttpRequest, campaign: str) -> HttpResponse:
    """Remember where a GM is."""
    seat = seat_in(request.user, campaign, Role.GM)
    with db.atomic():
        remember(seat, Place.read(request.POST))
    return done()


@require_POST
def use_line(request: HttpRequest, campaign: str) -> HttpResponse:
    """Do what a line of prep says. If that ends the live scene, offer Undo."""
    sent = request.POST

    def use(pen: Pen) -> None:
        line = sent.get("line", "")
        after = sent.get("after", "")
        services.use_line(pen, place=Place.read(sent), line=line, after=after, as_map="as_map" in sent)

    return offering_undo(request, campaign, use)


@require_POST
def hints(request: HttpRequest, campaign: str) -> HttpResponse:
    """Say which lines of a text that is being written come close to being prep."""
    seat = seat_in(request.user, campaign, Role.GM)
    typed = request.POST.get("text", "")[:MOST_READ]
    written = text.clean(typed, field="text", limit=2 * MOST_READ, multiline=True)
    return render(request, "table/prep/_hints.html", {"hints": hints_for(seat, written)})


@require_safe
def editor(request: HttpRequest, campaign: str) -> HttpResponse:
    """Draw the notes' editor for what is open, or with nothing open for a new note.

    A long note is edited a section at a time, and any other whole, from the heading that was being read.
    """
    seat = seat_in(request.user, campaign, Role.GM)
    place = Place.read(request.GET)
    source = place.source_for(seat) if place.address else None
    context: dict[str, object] = {"seat": seat, "source": source, "section": None, "caret": 0}
    if isinstance(source, Note):
        page = Script(seat, source).page_at(place.part)
        context["section"] = section_at(page.text, "" if page.is_whole else page.at)
        context["caret"] = page.heading.start if page.is_whole and page.heading else 0
    return render(request, "table/prep/_editor.html", context)


@accepts_a_note
@require_POST
def paste(request: HttpRequest, campaign: str) -> HttpResponse:
    """Add a note for the GMs, and have the pane open it. With no title, it takes its first heading's."""
    body = request.POST.get("text", "")
    first = [heading.words[: text.NAME] for heading in headings(body.replace("\r", ""))[:1]]
    title = request.POST.get("title", "").strip() or "".join(first)

    def add(pen: Pen) -> None:
        pen.answer = notes.add_note(pen, title=title, body=body).key

    pen = perform(request, campaign, add, Role.GM)
    opening = {"open": f"notes/{pen.answer}/"}
    return trigger_client_event(reply_with_parts(request, pen), "twofold:pasted", opening)
