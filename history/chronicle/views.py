from collections.abc import Iterator
from itertools import chain

from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe

from campaigns.access import seat_in
from campaigns.log.kinds import MAX_SEQ
from common import text
from common.downloads import attachment, streamed
from common.http import public_url
from common.macros import macros
from common.view_options import long_running
from history.chronicle.book import Book, book_for
from history.chronicle.passages import Passage, page_from, passages
from history.frame import Frame

MARKDOWN = "text/markdown"
_STORY = "<!-- story -->"


def _number(request: HttpRequest, name: str) -> int | None:
    """Parse a query parameter as a number from 1 up, or return None if it is empty."""
    typed = request.GET.get(name)
    return text.whole_number(typed, field=name, low=1, high=MAX_SEQ) if typed else None


def _book(request: HttpRequest, campaign: str, *, players: str) -> Book:
    """Return the book that a request asks for. `players` is the answer where the address gives none."""
    return book_for(
        seat_in(request.user, campaign),
        session=_number(request, "session"),
        scene=request.GET.get("scene", ""),
        talk=request.GET.get("talk") == "yes",
        players=text.one_of(request.GET.get("players") or players, ("yes", "no"), field="players") == "yes",
    )


def _drawn(book: Book, passage: Passage) -> str:
    """Draw a passage as HTML, with the macro named after its class."""
    draw = getattr(macros("history/chronicle/_passages.html"), type(passage).__name__.lower())
    return str(draw(passage, book))


def _whole(book: Book) -> Iterator[bytes]:
    """Yield the HTML of all the book's passages, a batch at a time."""
    for batch in passages(book):
        yield "".join(_drawn(book, passage) for passage in batch).encode()


@require_safe
@long_running
def page(request: HttpRequest, campaign: str) -> HttpResponseBase:
    """Show the chronicle. A long book comes a page at a time, or with `?whole` in one stream, to print."""
    book = _book(request, campaign, players="no")
    whole = request.GET.get("whole") == "yes"
    start = None if whole else _number(request, "from")
    told, rest = ([], None) if whole else page_from(book, start or 1)
    story = "".join(_drawn(book, passage) for passage in told)
    context = {
        "seat": book.seat,
        "frame": Frame(book.seat, "chronicle", book.session, request.GET),
        "book": book,
        "start": start,
        "rest": rest,
        "blank": not (whole or told),
    }
    before, after = render_to_string("history/chronicle/book.html", context, request).split(_STORY)
    if whole:
        return streamed(chain([before.encode()], _whole(book), [after.encode()]), "text/html; charset=utf-8")
    return HttpResponse(before + story + after)


def markdown_response(request: HttpRequest, book: Book) -> StreamingHttpResponse:
    """Stream the book as a Markdown download, with pictures linked to this site."""
    from history.chronicle.markdown import as_markdown  # Its parser is large, and seldom needed.

    origin = public_url(request, "/").removesuffix("/")
    chunks = as_markdown(book, lambda path: origin + path)
    return streamed(
        chunks, f"{MARKDOWN}; charset=utf-8", attachment(book.title, f" chronicle{book.warning}.md")
    )


@require_safe
@long_running
def download(request: HttpRequest, campaign: str) -> StreamingHttpResponse:
    """Download the chronicle as one Markdown file."""
    return markdown_response(request, _book(request, campaign, players="yes"))


@require_safe
@long_running
def download_zip(request: HttpRequest, campaign: str) -> StreamingHttpResponse:
    """Download the chronicle as a zip of Markdown and pictures."""
    from history.chronicle.markdown import as_zip

    book = _book(request, campaign, players="yes")
    return streamed(as_zip(book), "application/zip", attachment(book.title, f" chronicle{book.warning}.zip"))
