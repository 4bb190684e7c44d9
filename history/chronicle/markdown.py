"""A chronicle as a Markdown file.

People's prose is written again from the HTML that this reader is shown. So it holds no secret that the page
lacks, and nothing typed in one post can run on into the next or become HTML.
"""

import re
from collections.abc import Callable, Iterator
from html import unescape
from textwrap import indent
from typing import Any
from zipfile import ZipFile

from django.urls import reverse
from markdownify import ATX, MarkdownConverter

from campaigns.models import GameSession
from campaigns.pictures.reading import zip_pictures
from common.text import listed
from common.zips import Unsent, undated
from history.chronicle.book import Book
from history.chronicle.passages import Passage, Roll, Shown, Speech, Title, passages

_ASIDES = {"talk": "out of character", "learnt": "a secret revealed"}
# Words with nothing round them, or with emphasis or a link within the campaign, and no odd spaces.
_WORDS = r"[^<\s]++(?: [^<\s]++)*+"
_PIECE = re.compile(rf'<(em|strong|a class="link")[^>]*>({_WORDS})</\w+>|((?<! ) ?{_WORDS} ?|(?<! ) )')
_PARAGRAPH = re.compile(rf"<p>(?! )((?:{_PIECE.pattern})++)(?<! )</p>\n")
_SIGNS = {"em": "*", "strong": "**"}


class _Writer(MarkdownConverter):
    """Converts the chronicle's HTML to Markdown."""

    def __init__(self, address: Callable[[str], str]) -> None:
        """`address` turns a picture's path on the site into where the file will find it."""
        super().__init__(heading_style=ATX, escape_misc=True, autolinks=False)
        self.address = address

    def convert(self, html: str) -> str:
        """Convert HTML. Plain paragraphs are nearly all of a book, and parsing them would treble its time."""
        paragraphs = [_PARAGRAPH.fullmatch(line) for line in str(html).splitlines(keepends=True)]
        if not all(paragraphs):
            return super().convert(html)
        return "\n\n".join(_PIECE.sub(self._piece, each[1]) for each in paragraphs if each)

    def _piece(self, piece: re.Match[str]) -> str:
        sign = _SIGNS.get(piece[1], "")
        return f"{sign}{self.escape(unescape(piece[2] or piece[3]), set())}{sign}"

    def escape(self, text: str, parent_tags: set[str]) -> str:
        """Escape text, and replace its double brackets, since only a real roll stands between those."""
        return str(super().escape(text.replace("⟦", "[").replace("⟧", "]"), parent_tags))  # type: ignore[misc]

    def plain(self, text: str) -> str:
        """Put text on one line, and escape it for Markdown."""
        return self.escape(" ".join(text.split()), set())

    def picture(self, path: str, words: str = "") -> str:
        """The Markdown for the picture at this path, with `words` as its alt text."""
        return f"![{self.plain(words)}]({self.address(path)})"

    def convert_img(self, el: Any, text: str, parent_tags: set[str]) -> str:
        return self.picture(el["src"], el["alt"])

    def convert_a(self, el: Any, text: str, parent_tags: set[str]) -> str:
        """Write a link or an inline roll.

        A link within the campaign is only its words, since the file's reader may have no seat there.
        """
        if "inline-roll" in el.get("class", ()):
            return f"⟦{' '.join(text.split())}⟧"
        return text if el.has_attr("class") or el.has_attr("data-zoom") else f"[{text}](<{el['href']}>)"

    def convert_span(self, el: Any, text: str, parent_tags: set[str]) -> str:
        """Sets an inline roll's faces apart from its difficulty."""
        if "faces" not in el.get("class", ()):
            return text
        faces = [die.text for die in el.select(".die")]
        return f"({listed(faces)})" if faces else ""

    def convert_pre(self, el: Any, text: str, parent_tags: set[str]) -> str:
        """Fence code with more backticks than it holds. The library's fence could be closed from inside."""
        fence = "`" * (max(map(len, re.findall("``+", text)), default=2) + 1)
        return f"\n\n{fence}\n{text.rstrip()}\n{fence}\n\n"

    def convert_li(self, el: Any, text: str, parent_tags: set[str]) -> str:
        """Write a list's item, keeping count as it goes.

        The library counts a numbered list again for every item, which takes seconds for a long one.
        """
        number = int(el.parent.get("start", 1))
        el.parent["start"] = number + 1
        bullet = f"{number}. " if el.parent.name == "ol" else "- "
        return bullet + indent(text.strip(), " " * len(bullet)).lstrip() + "\n"


def as_zip(book: Book) -> Iterator[bytes]:
    """Stream the chronicle as a zip, with its pictures beside it so that it outlasts the site."""
    unsent = Unsent()
    shown = set[str]()

    def beside(path: str) -> str:
        """Note that the zip needs this picture, and return its path there."""
        shown.add(key := path.rpartition("/")[2])
        return f"pictures/{key}.webp"

    with ZipFile(unsent, "w") as zipped:
        with zipped.open(undated(f"chronicle{book.warning}.md"), "w", force_zip64=True) as file:
            for chunk in as_markdown(book, beside):
                file.write(chunk)
                yield unsent.take()
        yield from zip_pictures(zipped, unsent, book.reader, shown)
    yield unsent.take()


def as_markdown(book: Book, address: Callable[[str], str]) -> Iterator[bytes]:
    """Stream the chronicle as Markdown. `address` says where the file will find each picture."""
    writer = _Writer(address)
    yield _joined(_title_page(book, writer))
    for batch in passages(book):
        yield b"".join(_joined(_blocks(passage, book, writer)) for passage in batch)


def _joined(blocks: Iterator[str]) -> bytes:
    """Join blocks of Markdown with blank lines, as bytes, leaving out empty ones."""
    return "".join(f"{block}\n\n" for block in blocks if block).encode()


def _picture(book: Book, writer: _Writer, key: str) -> str:
    """The Markdown for the campaign's picture with this key, or nothing with no key."""
    return key and writer.picture(reverse("picture", args=[book.seat.campaign.key, key]))


def _title_page(book: Book, writer: _Writer) -> Iterator[str]:
    """Yield the Markdown of the title, cover, edition, cast and contents."""
    campaign = book.seat.campaign
    plain = writer.plain
    yield f"# {plain(book.title)}"
    yield _picture(book, writer, book.cover)
    yield plain(campaign.name if book.is_part else campaign.description)
    yield f"*{plain(book.edition)}*"
    yield "\n".join(f"- **{plain(each.name)}** {plain(each.concept)}".rstrip() for each in book.cast())
    if contents := book.contents():
        yield "## Contents"
        lines = []
        inner = ""
        for _, title, number in contents:
            label = plain(str(GameSession(number=number, title=title)) if number else title)
            lines.append(f"{'' if number else inner}- {label}")
            inner = "  " if number else inner
        yield "\n".join(lines)
    yield "---"


def _blocks(passage: Passage, book: Book, writer: _Writer) -> Iterator[str]:
    """Yield the Markdown blocks of one passage."""
    plain = writer.plain
    match passage:
        case Title(title=title, day=day):
            marks = "##" if passage.kind == "session" or book.session else "###"
            yield title and f"{marks} {f'Session {passage.number}: ' * bool(passage.number)}{plain(title)}"
            yield f"*{day.day} {day:%B %Y}*" if day else ""
            yield _picture(book, writer, passage.picture)
            yield writer.convert(passage.html)
        case Speech(kind=kind, whisper=whisper):
            notes = "; ".join(filter(None, [_ASIDES.get(kind), plain(whisper)]))
            text = writer.convert(passage.html)
            if notes or kind == "speech":
                gap = " " if passage.html.startswith("<p>") else "\n\n"
                text = f"**{plain(passage.who)}**{notes and f' *({notes})*'}:{gap}{text}"
            yield "\n".join(f"> {line}" if line else ">" for line in text.split("\n")) if whisper else text
        case Shown(note=note):
            yield f"*Shown{' in secret' * passage.hidden}:* **{plain(note.title)}**"
            yield _picture(book, writer, note.picture)
        case Roll(result=result, task=task):
            notes = "; ".join(
                filter(None, [result.faces, "entered by hand" * passage.by_hand, "hidden" * passage.hidden])
            )
            impact = passage.impact and f", {plain(passage.impact)}"
            what = f"{passage.who}, {passage.subject}{task and f', “{task}”'}"
            yield f"⟦{plain(what)}: **{plain(result.headline)}**{impact}{notes and f' ({plain(notes)})'}⟧"
        case _:
            yield "* * *"
