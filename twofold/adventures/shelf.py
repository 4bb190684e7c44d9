"""The adventures that come with Twofold. Each folder beside this file is one."""

from dataclasses import dataclass
from functools import cache
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from common.errors import Missing
from common.zips import undated
from world.front_matter import read_front
from world.vault.first_page import first_page
from world.vault.originals import text_in


@dataclass(frozen=True)
class Adventure:
    folder: Path
    title: str
    rules: str
    description: str
    accent: str
    cover: Path | None

    @property
    def id(self) -> str:
        return self.folder.name

    def zipped(self) -> BytesIO:
        """The folder as the zip that a GM might have been sent."""
        file = BytesIO()
        with ZipFile(file, "w") as zipped:
            for path in sorted(filter(Path.is_file, self.folder.rglob("*"))):
                zipped.writestr(undated(path.relative_to(self.folder).as_posix()), path.read_bytes())
        return file


def _read(folder: Path) -> Adventure:
    texts = {path.relative_to(folder).as_posix(): text_in(path.read_bytes()) for path in folder.rglob("*.md")}
    page = first_page(texts)
    covers = (path for name in read_front(texts[page.path]).covers for path in folder.rglob(name))
    return Adventure(folder, page.name, page.rules, page.description, page.accent, next(covers, None))


@cache
def shelf() -> dict[str, Adventure]:
    """Every adventure by its id, those for 2dX first."""
    folders = {note.parent for note in Path(__file__).parent.glob("*/*.md")}
    adventures = sorted(map(_read, folders), key=lambda each: (each.rules, each.title))
    return {each.id: each for each in adventures}


def adventure_named(id: str) -> Adventure:
    """One adventure. Raises `Missing` if there is none."""
    if id not in shelf():
        raise Missing("There is no such adventure.")
    return shelf()[id]
