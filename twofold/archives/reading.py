"""Opening an uploaded archive, which may be damaged or made to do harm."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import SEEK_END, BufferedReader
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from campaigns.log.verify.lines import MAX_LINE, numbered
from common.errors import Refused
from twofold.archives import layout

# What zipfile raises for damage, a password or a feature that it lacks.
_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError, OverflowError)


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except _DAMAGE:
        raise Refused(
            "The file is not a zip, or is damaged, cut short or locked with a password. "
            "Download the campaign again."
        ) from None


class _ShortReads:
    """A file that refuses long reads: zipfile loads a directory in one, and it may list millions of files."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)

    def read(self, size: int = -1) -> bytes:
        if size > 2 * MAX_LINE:
            raise Refused("The zip lists far more files than a campaign has.")
        return self._file.read(size)


class Archive:
    """zipfile never unpacks more than a file's declared size, so checking those sizes is enough."""

    def __init__(self, file: IO[bytes]) -> None:
        size = file.seek(0, SEEK_END)
        if size > layout.MAX_BYTES:
            raise Refused(f"An archive can be up to {layout.MAX_BYTES // 1_000_000} MB.")
        with _unpacking():
            self._zip = ZipFile(_ShortReads(file))
        files = self._zip.infolist()
        # The other methods unpack a whole block at once, whatever size was declared.
        if any(each.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for each in files):
            raise Refused("The zip is compressed in an unusual way. Use the file as it was downloaded.")
        if (unpacked := sum(each.file_size for each in files)) > layout.most_unpacked(size):
            raise Refused(
                f"The zip would swell to {unpacked // 1_000_000:,} MB, far more than a campaign does."
            )
        # Some browsers unpack a download, and zipping it again puts everything in a folder.
        self._names = set(self._zip.namelist())
        found = [name for name in self._names if name.rpartition("/")[2] == layout.CAMPAIGN]
        if len(found) != 1:
            raise Refused(f"That zip is not one Twofold campaign: it needs exactly one {layout.CAMPAIGN}.")
        self._folder = found[0].removesuffix(layout.CAMPAIGN)

    def has(self, name: str) -> bool:
        return self._folder + name in self._names

    def read(self, name: str) -> bytes:
        with self._open(name) as file:
            data = file.read(MAX_LINE + 1)
        if len(data) > MAX_LINE:
            raise Refused(f"It is larger than {MAX_LINE // 1_000_000} MB.")
        return data

    def read_if_there(self, name: str) -> bytes | None:
        return self.read(name) if self.has(name) else None

    def lines(self, name: str) -> Iterator[tuple[int, bytes]]:
        with self._open(name) as file:
            yield from numbered(file)

    @contextmanager
    def _open(self, name: str) -> Iterator[IO[bytes]]:
        if not self.has(name):
            raise Refused("It is missing from the zip.")
        with _unpacking(), self._zip.open(self._folder + name) as file:
            yield BufferedReader(file, 1 << 16)  # type: ignore[type-var]
