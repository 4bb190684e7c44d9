"""The paths of a vault's files: which a link means, and which each note is exported under."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from posixpath import basename, dirname, normpath, splitext

from campaigns.models import Seat
from common import text
from world.front_matter import as_name
from world.kinds import UNTITLED
from world.models import Note
from world.vault.models import Original

# What Windows or Obsidian will not have in a file's name.
_UNFIT = re.compile(r'[\\/:*?"<>|#^\[\]]|^\.|%(?=%)|`')
_DEVICES = re.compile(r"(con|prn|aux|nul|(com|lpt)\d)\..*", re.IGNORECASE)


def is_note(path: str) -> bool:
    return path.lower().endswith((".md", ".markdown"))


def is_safe(path: str) -> bool:
    """Whether a path can be stored, and would unpack inside a vault's folder."""
    is_plain = text.printable(path) == composed(path) and not re.search(r"[\n\\]|^[A-Za-z]:/", path)
    return is_plain and len(path) <= text.LINE and not {"", ".", ".."} & set(path.split("/"))


def composed(path: str) -> str:
    """A path with its accents joined to their letters. macOS writes them apart."""
    return unicodedata.normalize("NFC", path)


def folded(path: str) -> str:
    """The form in which Obsidian, Windows and macOS compare paths."""
    return composed(path).casefold()


def title_of(path: str) -> str:
    """The title of a note whose front matter gives none."""
    return as_name(splitext(basename(path))[0]) or UNTITLED


class Paths:
    """Some files, which a link may name by any ending of their paths."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in sorted(paths, key=lambda path: (path.count("/"), path)):
            self._by_name[folded(basename(path))].append(path)

    def named(self, name: str, source: str) -> list[str]:
        """The files that a name may mean in the file `source`: any beside it, then those nearest the top."""
        beside = folded(normpath(f"/{dirname(source)}/{name}"))
        ending = beside if name.startswith(("./", "../")) else folded(f"/{name.lstrip('/')}")
        paths = {path: f"/{folded(path)}" for path in self._by_name.get(basename(ending), ())}
        found = [path for path, whole in paths.items() if whole == beside or whole.endswith(ending)]
        return sorted(found, key=lambda path: paths[path] != beside)


def numbered(stem: str, ending: str = "") -> Iterator[str]:
    """Yield a name, and then the same with each number from 2."""
    return (f"{stem} {number}{ending}" if number > 1 else stem + ending for number in count(1))


def exported_paths(seat: Seat) -> dict[str, str]:
    """The path of each note in this seat's export, by its key. A player's are made of titles alone."""
    notes = sorted(Note.objects.visible_to(seat).values_list("pk", "key", "title", "path"))
    originals = Original.objects.filter(campaign_id=seat.campaign_id, note__isnull=False)
    spelled = (
        {composed(path): path for path in originals.values_list("path", flat=True)} if seat.is_gm else {}
    )
    paths: dict[str, str] = {}
    # A vault from Linux may hold paths that differ only in letter case.
    exact: set[str] = set()
    taken: set[str] = set()
    for _, key, title, own in sorted(notes, key=lambda note: not (seat.is_gm and note[3])):
        if seat.is_gm and is_safe(own):
            path = next(each for each in numbered(*splitext(spelled.get(own, own))) if each not in exact)
        else:
            stem = _UNFIT.sub("-", title).encode()[:200].decode(errors="ignore")
            free = (each for each in numbered(stem, ".md") if folded(each) not in taken)
            path = next(each for each in free if not _DEVICES.fullmatch(each) or "." in stem)
        paths[key] = path
        exact.add(path)
        taken.add(folded(path))
    return paths
