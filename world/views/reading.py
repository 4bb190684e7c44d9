"""The world's pages, for a seat or for a GM who is looking as one of the players."""

import re
from html import unescape
from typing import Any
from urllib.parse import urlencode

from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe
from markupsafe import Markup

from campaigns.access import looking_as, require, seat_in
from campaigns.models import Role, Seat
from common.errors import Missing
from common.macros import macros
from common.text import LINE, NAME, clean, fold
from world import links, mentions, sections, services, shelves
from world.models import Note
from world.players import players_in
from world.prose import cover_of, page_prose
from world.reveals.faces import revealed_in
from world.threads.models import Thread

PER_PAGE = 100
BACKLINKS_PER_PAGE = 30
NEWEST = 6
THREADS_PER_PAGE = 30
_COVER = re.compile(r"<p>(<a [^>]*data-zoom><img [^>]*></a>)</p>")
_TEXT = re.compile(r"(?<=>)[^<]+")


def _choices(query: QueryDict) -> dict[str, str]:
    """The view options in the query string, cleaned: reader, search, tag and page numbers."""
    limits = dict.fromkeys(("as", "q", "tag", "page", "mentions", "contents"), NAME) | {"folder": LINE}
    return {
        name: clean(str(query[name])[:limit], field=name, limit=limit, label="The filter")
        for name, limit in limits.items()
        if name in query
    }


def opened_by(query: QueryDict, text: str) -> sections.Opened:
    """The page of a reader's text that a query string asks for, by a place or by a word to find."""
    if word := query.get("find", "")[:LINE]:
        return sections.opened_at_word(text, word)
    return sections.opened(text, query.get("at", "")[:LINE])


def _with_found(html: Markup, word: str) -> Markup:
    """Put the anchor that a search's result goes to before the first text that holds its word."""
    word = fold(word)
    found = next((each.start() for each in _TEXT.finditer(html) if word in fold(unescape(each[0]))), 0)
    return html[:found] + Markup('<span class="anchor" id="found"></span>') + html[found:]


def _note_context(seat: Seat, reader: Seat, note: Note, query: QueryDict, kept: str) -> dict[str, Any]:
    """The template context for the page of a note that is asked for."""
    page = opened_by(query, note.text_for(reader))
    pencils = {}
    if not page.is_whole and not kept and seat.may_play and note.is_edited_by(seat):
        pencil = macros("world/_sections.html").pencil
        address = reverse("write_note", args=[seat.campaign.key, note.key])
        pencils = {
            each.anchor: pencil(address, page.place_of(each)) for each in page.headings[: sections.LISTED]
        }
    html = page_prose(page, reader, note, offers=not kept, query=kept, reveals=True, beside=pencils)
    cover = _COVER.match(html) if page.number == 1 and not note.cover else None
    html = html[cover.end() :] if cover else html
    return {
        "page": page,
        "cover": Markup(cover[1]) if cover else cover_of(note, reader, kept) if page.number == 1 else "",
        "html": _with_found(html, query.get("find", "")) if query.get("find") else html,
    }


def page_of_backlinks(seat: Seat, sources: mentions.Sources, number: str | None) -> "Page[links.Thing]":
    """The chosen page of the things that link to these sources."""
    return Paginator(mentions.backlinks(seat, sources), BACKLINKS_PER_PAGE).get_page(number)


def context(seat: Seat, query: QueryDict, key: str = "") -> dict[str, Any]:
    """The template context for the World page: the shelves, and one note or a list of notes."""
    choices = _choices(query)
    reader = looking_as(seat, choices.get("as", ""))
    note = next(iter(Note.objects.visible_to(reader).filter(key=key)), None) if key else None
    if not reader.is_gm or not choices.get("folder"):
        choices.pop("folder", None)
    kept = f"?as={reader.key}" if reader is not seat else ""
    shown: dict[str, Any] = {
        "seat": seat,
        "reader": reader,
        "choices": choices,
        "chosen": urlencode(choices),
        "kept": kept,
        "acts": reader is seat and seat.may_play,
        "players": players_in(seat) if seat.is_gm else [],
        "shelves": shelves.shelves(
            reader, typed=choices.get("q", ""), reading=note, folder=choices.get("folder", "")
        ),
        "key": key,
        "note": note,
        "removal": services.removal_of(seat, key) if key and not note and not kept else None,
    }
    if note:
        shown |= _note_context(seat, reader, note, query, kept)
        if not shown["page"].is_whole:
            choices["at"] = shown["page"].at
            shown["chosen"] = urlencode(choices)
        sources = mentions.sources_of(reader, note)
        shown["backlinks"] = page_of_backlinks(reader, sources, choices.get("mentions"))
        shown["story"] = mentions.appearances(reader, note, sources)
    elif not key:
        notes = Note.objects.visible_to(reader).order_by("-pk").defer("text")[:NEWEST]
        if "tag" in choices:
            notes = shelves.tagged(reader, choices["tag"])
        elif "folder" in choices:
            notes = shelves.in_folder(reader, choices["folder"])
            shown["folders"] = shelves.Folders.of(reader).inside(choices["folder"])
        else:
            unticked = (
                Thread.objects.visible_to(reader)
                .filter(done=False)
                .order_by("note__sort_key", "note", "place")
            )
            shown["threads"] = Paginator(unticked, THREADS_PER_PAGE).get_page(choices.get("page"))
        shown["listed"] = Paginator(notes, PER_PAGE).get_page(choices.get("page"))
    return shown


@require_safe
def page(request: HttpRequest, campaign: str, note: str = "") -> HttpResponse:
    """Show the World page, with one note open if its key is given."""
    shown = context(seat_in(request.user, campaign), request.GET, note)
    if note and not (shown["note"] or shown["removal"] or shown["kept"]):
        raise Missing("There is no such note.")
    return render(request, "world/world.html", shown)


def grid_context(seat: Seat, query: QueryDict) -> dict[str, Any]:
    """The template context for the GM's grid of which players know which notes."""
    require(seat, Role.GM)
    choices = {"tag": "Clues"} | _choices(query)
    notes = shelves.tagged(seat, choices["tag"])
    return {
        "seat": seat,
        "choices": choices,
        "chosen": urlencode(choices),
        "tags": list(dict.fromkeys(["Clues", *shelves.tag_counts(seat)]))[: shelves.MAX_SHELVES],
        "players": players_in(seat),
        "listed": Paginator(notes, PER_PAGE // 2).get_page(choices.get("page")),
        "revealed": revealed_in(seat),
    }


@require_safe
def grid(request: HttpRequest, campaign: str) -> HttpResponse:
    """The GMs' page of which player knows which note."""
    return render(request, "world/grid.html", grid_context(seat_in(request.user, campaign), request.GET))


def removed_context(seat: Seat, query: QueryDict) -> dict[str, Any]:
    """The template context for one page of the removed notes."""
    require(seat, Role.PLAYER)
    choices = _choices(query)
    removals = list(services.removals_for(seat).items())
    listed = Paginator(removals, PER_PAGE).get_page(choices.get("page"))
    return {"seat": seat, "choices": choices, "chosen": urlencode(choices), "listed": listed}


@require_safe
def removed(request: HttpRequest, campaign: str) -> HttpResponse:
    """Show the list of removed notes."""
    shown = removed_context(seat_in(request.user, campaign), request.GET)
    return render(request, "world/removed.html", shown)


@require_safe
def suggest(request: HttpRequest, campaign: str) -> HttpResponse:
    """Reply with JSON suggestions for the `[[link]]` being typed."""
    found = links.suggestions(seat_in(request.user, campaign), _choices(request.GET).get("q", ""))
    return JsonResponse({"found": [{"title": thing.title, "label": thing.label} for thing in found]})
