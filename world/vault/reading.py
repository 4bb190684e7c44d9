"""What an uploaded vault would bring into a campaign, and what is wrong with it. Nothing is saved here."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from io import SEEK_END
from pathlib import PurePosixPath as Path
from posixpath import normpath
from typing import IO, NamedTuple
from zipfile import ZipInfo

from campaigns.log.format import KEY
from campaigns.models import Seat, new_key
from campaigns.pictures.places import ADDRESS
from common import pictures, zips
from common.errors import Refused
from common.jobs.running import progress
from common.secret_blocks import as_quotes, as_secret
from common.text import name_key
from world import links
from world.models import Note
from world.services import MAX_NOTES, check_room, new_note
from world.targets import link_key
from world.vault import obsidian
from world.vault.obsidian import Front, Link

MAX_BYTES = 400_000_000
MAX_TEXT_BYTES = 10_000_000
MAX_FILES = 10_000
_MAX_NOTE_BYTES = 200_000
_ADVICE = "Zip the vault’s folder again."
_NOTES = (".md", ".markdown")
_PICTURES = (".jpg", ".jpeg", ".png", ".webp", ".gif", ".avif", ".heic", ".heif")
_UTF8_NAME = 0x800
_SIZE = re.compile(r"(^|\|)\d+(x\d+)?$")


class _Page(NamedTuple):
    path: Path
    title: str
    front: Front
    text: str


def _path_of(file: ZipInfo) -> Path:
    """A zip member's relative path, with its encoding and slashes normalised."""
    name = file.filename
    if not file.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so.
            name = name.encode("cp437").decode()
    return Path(unicodedata.normalize("NFC", name).replace("\\", "/").lstrip("/"))


class Vault:
    """An uploaded zip, read into unsaved notes, the pictures that they show, and a list of problems."""

    def __init__(self, seat: Seat, file: IO[bytes]) -> None:
        self.notes: list[Note] = []
        # The files that the notes show, and the key that each will have.
        self.pictures: dict[Path, str] = {}
        self.already_here: list[str] = []
        self.problems: list[str] = []
        self._seat = seat
        size = file.seek(0, SEEK_END)
        self._zip = zips.open_zip(file, most_unpacked=10 * size + 2 * MAX_TEXT_BYTES, advice=_ADVICE)
        self._files = self._listed()
        # Each file by every ending of its path, as a link may give it. The one nearest the top wins.
        self._endings = {
            name_key("/".join(path.parts[start:])): path
            for path in sorted(self._files, key=lambda path: -len(path.parts))
            for start in range(max(len(path.parts) - 10, 0), len(path.parts))
        }
        self._pages = self._read_pages()
        self._make_notes()

    def read(self, path: Path, most: int = pictures.MAX_BYTES) -> bytes:
        """Unpack one file of the vault, refusing it if it is larger than `most` bytes."""
        if self._files[path].file_size > most:
            raise Refused(f"It is larger than {most // 1000:,} kB.")
        with zips.unpacking(_ADVICE), self._zip.open(self._files[path]) as file:
            return file.read(most)

    @contextmanager
    def leaving_out(self, path: Path) -> Iterator[None]:
        """Turns a refusal into a problem that says this file is left out, and carries on."""
        try:
            yield
        except Refused as refusal:
            self.problems.append(f"{path} is left out. {refusal.message}")

    def _listed(self) -> dict[Path, ZipInfo]:
        """The zip's unhidden files by path, without a shared top folder. Refuses too many, or no notes."""
        files = {
            path: file
            for file in self._zip.infolist()
            if not file.is_dir() and (path := _path_of(file)).parts
            if not any(part.startswith(".") or part == "__MACOSX" for part in path.parts)
        }
        sizes = [file.file_size for path, file in files.items() if path.suffix.lower() in _NOTES]
        if not sizes:
            raise Refused("The zip holds no Markdown (.md) files.")
        too_long = sum(size for size in sizes if size <= _MAX_NOTE_BYTES) > MAX_TEXT_BYTES
        if len(files) > MAX_FILES or len(sizes) > MAX_NOTES or too_long:
            raise Refused(
                f"One import takes {MAX_FILES:,} files, with {MAX_NOTES:,} notes of "
                f"{MAX_TEXT_BYTES // 1_000_000} MB in all. Import a few folders at a time."
            )
        # Zipping a vault's folder puts everything inside it.
        if len({path.parts[0] for path in files}) == 1 and all(len(path.parts) > 1 for path in files):
            return {Path(*path.parts[1:]): file for path, file in files.items()}
        return files

    def _read_pages(self) -> dict[Path, _Page]:
        """Read each Markdown file as a page, noting the files that must be left out."""
        pages = {}
        stems = Counter(link_key(path.stem) for path in self._files if path.suffix.lower() in _NOTES)
        for done, path in enumerate(self._files):
            progress(done, 2 * len(self._files))
            with self.leaving_out(path):
                if path.suffix.lower() in _NOTES:
                    front, text = obsidian.split_front(_decoded(self.read(path, _MAX_NOTE_BYTES)))
                    shared = stems[link_key(path.stem)] > 1 and path.parent.name
                    title = front.title or (f"{path.stem} ({path.parent})" if shared else path.stem)
                    pages[path] = _Page(path, title, front, text)
                elif path.suffix.lower() not in _PICTURES:
                    raise Refused("It is neither Markdown nor a picture that Twofold reads.")
        return pages

    def _make_notes(self) -> None:
        """Make unsaved notes of the pages whose titles are free, and report links that lead nowhere."""
        taken = set(Note.objects.visible_to(self._seat).values_list("title_key", flat=True))
        sources: dict[str, Path] = {}
        for done, (path, page) in enumerate(self._pages.items(), len(self._pages)):
            progress(done, 2 * len(self._pages))
            if link_key(page.title) in taken:
                self.already_here.append(page.title)
                continue
            with self.leaving_out(path):
                self.notes.append(note := self._note(page))
                note.importer = self._seat.key
                for name in links.names_in(note.text):
                    sources.setdefault(name, path)
        check_room(self._seat.campaign, adding=len(self.notes))
        own = {link_key(name) for note in self.notes for name in (note.title, *note.aliases)}
        others = [name for name in sources if name not in own][:MAX_FILES]
        found = links.named(self._seat, others)
        self.problems += [
            f"{sources[name]} links to “{name}”, which is not here." for name in others if name not in found
        ]
        shown = {key for note in self.notes for key in ADDRESS.findall(note.text)}
        self.pictures = {path: key for path, key in self.pictures.items() if key in shown}

    def _note(self, page: _Page) -> Note:
        """Make an unsaved note from a page, converting its Obsidian markup and its folders to tags."""
        front = page.front
        text = as_quotes(page.text) + as_secret(front.properties)
        text = obsidian.relinked(text, partial(self._link, page))
        if not front.ours:
            text = obsidian.without_block_ids(obsidian.callouts_as_quotes(text))
        if front.unread:
            self.problems.append(f"{page.path} has front matter that cannot be read. It is kept as a secret.")
            text += as_secret(front.unread)
        tags = [*page.path.parent.parts, *front.tags]
        return new_note(self._seat, title=page.title, body=text, tags=tags, aliases=front.aliases)

    def _file(self, page: _Page, target: str) -> Path | None:
        """The path of the vault's file that a link on this page points to, or None."""
        for written in (normpath(f"{page.path.parent}/{target}"), target.lstrip("/")):
            for ending in ("", *_NOTES):
                if path := self._endings.get(name_key(written + ending)):
                    return path
        return None

    def _link(self, page: _Page, link: Link) -> str | None:
        """Rewrite one of a page's links or pictures for Twofold, or return None to leave it."""
        path = self._file(page, link.target) if link.target else None
        if Path(link.target).suffix.lower() in _PICTURES and not (link.wiki and page.front.ours and not path):
            if path is None:
                self.problems.append(f"{page.path} shows “{link.target}”, which is not in the zip.")
            key = self._picture(path) if path else ""
            words = link.words if page.front.ours else _SIZE.sub("", link.words)
            return f"![{words}](picture:{key})" if key else words or link.target
        if page.front.ours:
            return None
        if not link.target:  # A heading of the same note.
            return link.words or link.heading
        if path in self._pages:
            title = self._pages[path].title
        elif link.wiki or link.target.lower().endswith(_NOTES):
            title = re.sub(r"(?i)\.md$", "", Path(link.target).name)
        else:
            self.problems.append(f"{page.path} links to “{link.target}”, which is not a note.")
            return link.words or link.target
        return obsidian.written(link, title, link.words or ("" if "/" in link.target else link.target))

    def _picture(self, path: Path) -> str:
        """The key that a picture will have, or empty if it cannot be read.

        One that Twofold exported keeps its key, and so is not stored twice.
        """
        if path not in self.pictures:
            self.pictures[path] = ""
            with self.leaving_out(path):
                pictures.check_header(self.read(path))
                ours = (
                    path.parent.name == "pictures" and path.suffix == ".webp" and re.fullmatch(KEY, path.stem)
                )
                self.pictures[path] = path.stem if ours else new_key()
        return self.pictures[path]


def _decoded(data: bytes) -> str:
    """Decode a file as UTF-8, or UTF-16 if it is marked so, with Unix line endings."""
    try:
        text = data.decode("utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig")
    except UnicodeDecodeError:
        raise Refused("It is not text in UTF-8.") from None
    return re.sub(r"\r\n?", "\n", text)
