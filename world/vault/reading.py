"""The notes and pictures in an uploaded zip, which may be damaged or made to do harm."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from hashlib import sha256
from io import SEEK_END
from posixpath import splitext
from typing import IO, NamedTuple
from zipfile import ZipInfo

from common import pictures, text, zips
from common.errors import Refused
from common.jobs.running import progress, stage
from common.markdown.slots import is_picture_file
from world.checking import clean_text
from world.services import MAX_NOTES
from world.vault import sidecars
from world.vault.originals import text_in
from world.vault.paths import composed, is_note, is_safe

MAX_BYTES = 400_000_000
MAX_TEXT_BYTES = 20_000_000
MAX_FILES = 10_000
_ADVICE = "Zip the folder again."
_UTF8_NAME = 0x800


class Remark(NamedTuple):
    """What a GM is told about one file."""

    path: str
    reason: str


@dataclass(eq=False)
class File:
    """A note or a picture in a zip."""

    member: ZipInfo
    # Where it is in the zip, until `matching` says where it goes in the campaign.
    path: str
    digest: str = ""
    # A note's, as it would be stored.
    text: str = ""
    # The file beside a picture that has its covers and pins.
    sidecar: "File | None" = None

    @property
    def sidecar_text(self) -> str:
        return self.sidecar.text if self.sidecar else ""


def _path_of(member: ZipInfo) -> str:
    """A zip member's relative path, in whatever encoding and with whichever slashes it was written."""
    name = member.filename
    if not member.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so.
            name = name.encode("cp437").decode()
    return "/".join(part for part in name.replace("\\", "/").split("/") if part not in ("", "."))


def _is_hidden(path: str) -> bool:
    """Whether it is one of the files that a program keeps for itself, such as those in `.obsidian`."""
    return any((part.startswith(".") and part != "..") or part == "__MACOSX" for part in path.split("/"))


@contextmanager
def naming(path: str) -> Iterator[None]:
    """Say which file a refusal is about."""
    try:
        yield
    except Refused as refusal:
        raise Refused(f"{path}: {refusal.message}") from None


class Zipped:
    """An uploaded zip, whose every note has been read and found fit to store. `name` is the zip's own."""

    def __init__(self, file: IO[bytes], name: str = "") -> None:
        self.notes: list[File] = []
        self.pictures: list[File] = []
        self.left_out: list[Remark] = []
        size = file.seek(0, SEEK_END)
        self._zip = zips.open_zip(file, most_unpacked=10 * size + MAX_TEXT_BYTES, advice=_ADVICE)
        members = [File(each, _path_of(each)) for each in self._zip.infolist()]
        self._sort([each for each in members if not each.member.filename.endswith(("/", "\\"))])
        # The folder that holds everything, if one does.
        self.top = top_of([each.path for each in self.files])
        has_settings = any(f"{each.path}/".startswith(f"{self.top}.obsidian/") for each in members)
        # Whether that folder is the vault itself. In doubt it is kept, which loses nothing.
        self.top_is_vault = has_settings or composed(self.top) == composed(f"{splitext(name)[0]}/")
        with stage(0, 10):
            self._read_all()

    @property
    def files(self) -> list[File]:
        return self.notes + self.pictures

    def read(self, file: File) -> bytes:
        """Unpack one file."""
        with naming(file.path), zips.unpacking(_ADVICE), self._zip.open(file.member) as unpacked:
            return unpacked.read(pictures.MAX_BYTES + 1)

    def _sort(self, members: list[File]) -> None:
        """Tell notes and pictures from what is left out. Refuses too many, or no notes."""
        seen: set[str] = set()
        files = [file for file in members if not _is_hidden(file.path)]
        by_path = {composed(file.path): file for file in files}
        for file in files:
            if is_picture_file(file.path.rpartition("#")[2]):
                file.sidecar = by_path.get(composed(file.path + sidecars.ENDING))
        beside = {file.sidecar for file in files}
        for file in (file for file in files if file not in beside):
            if reason := self._why_left_out(file, seen):
                self.left_out.append(Remark(text.printable(file.path)[: text.LINE], reason))
            else:
                (self.notes if is_note(file.path) else self.pictures).append(file)
                seen.add(composed(file.path))
        if not self.notes:
            raise Refused("The zip holds no Markdown (.md) files.")
        for file in self.notes:
            if file.member.file_size > pictures.MAX_BYTES:
                raise Refused(f"{file.path}: It is far longer than a note can be. Split it.")
        too_long = sum(file.member.file_size for file in self.notes) > MAX_TEXT_BYTES
        if len(files) > MAX_FILES or len(self.notes) > MAX_NOTES or too_long:
            raise Refused(
                f"One import takes {MAX_FILES:,} files, with {MAX_NOTES:,} notes of "
                f"{MAX_TEXT_BYTES // 1_000_000} MB in all. Import a few folders at a time."
            )

    @staticmethod
    def _why_left_out(file: File, seen: set[str]) -> str:
        if not is_safe(file.path):
            return "Its path is too long, or is not one that a note can have."
        if composed(file.path) in seen:
            return "The zip holds another file of the same name."
        if is_note(file.path):
            return ""
        if not is_picture_file(file.path.rpartition("#")[2]):
            return "It is neither Markdown nor a picture."
        if file.member.file_size > pictures.MAX_BYTES:
            return f"A picture can be up to {pictures.MAX_BYTES // 1_000_000} MB."
        return ""

    def _read_all(self) -> None:
        """Unpack every file, so that any damage is found before anything is saved."""
        files = self.files
        for done, file in enumerate(files):
            progress(done, len(files))
            data = self.read(file)
            file.digest = sha256(data).hexdigest()
            if is_note(file.path):
                with naming(file.path):
                    file.text = clean_text(text_in(data))
            elif file.sidecar:
                beside = self.read(file.sidecar)
                with naming(file.sidecar.path):
                    file.sidecar.text = sidecars.checked(beside)


def top_of(paths: list[str]) -> str:
    """The one folder that holds all of these paths, with its slash, or else nothing."""
    tops = {"".join(path.partition("/")[:2]) for path in paths}
    return top if len(tops) == 1 and (top := tops.pop()).endswith("/") else ""
