"""One reader's world as a streamed zip, which Obsidian opens and `reading` reads back."""

import re
from collections.abc import Iterator
from itertools import count
from zipfile import ZIP_DEFLATED, ZipFile

from campaigns.models import Seat
from campaigns.pictures.places import ADDRESS
from campaigns.pictures.views import zip_pictures
from common.text import name_key
from common.zips import Unsent, undated
from world.links import led_to, named, renames_in
from world.masking import text_as_read
from world.models import Note
from world.targets import name_in
from world.vault import obsidian

_NOTES_AT_ONCE = 20
# What Windows or Obsidian will not have in a file's name.
_UNFIT = re.compile(r'[\\/:*?"<>|#^\[\]]|^\.+')
_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


def exported(seat: Seat) -> Iterator[bytes]:
    """The zip of the notes and pictures that this seat may see, a chunk at a time."""
    unsent = Unsent()
    notes = Note.objects.visible_to(seat).order_by("pk")
    taken: set[str] = set()
    shown: set[str] = set()
    with ZipFile(unsent, "w") as zipped:
        ids = list(notes.values_list("pk", flat=True))
        for start in range(0, len(ids), _NOTES_AT_ONCE):
            batch = list(notes.filter(pk__in=ids[start : start + _NOTES_AT_ONCE]))
            renames = list(renames_in(seat.campaign_id, "note", [note.key for note in batch]))
            for note in batch:
                renamed = [(link.name, link.renamed) for link in renames if link.source == note.key]
                text = _with_new_names(text_as_read(note, seat), renamed, seat, note)
                shown.update(ADDRESS.findall(text))
                text = obsidian.pictures_as_files(text)
                page = obsidian.with_front(text, title=note.title, tags=note.tags, aliases=note.aliases)
                zipped.writestr(undated(f"{_file_name(note.title, taken)}.md"), page, ZIP_DEFLATED)
            yield unsent.take()
        yield from zip_pictures(zipped, unsent, seat, shown)
    yield unsent.take()


def _file_name(title: str, taken: set[str]) -> str:
    """Make a safe file name from a title, numbered if need be, and add it to `taken`."""
    stem = _UNFIT.sub("-", title).encode()[:200].decode(errors="ignore")
    names = (f"{stem} {number}" if number > 1 else stem for number in count(1))
    name = next(each for each in names if name_key(each) not in taken and not _DEVICES.fullmatch(each))
    taken.add(name_key(name))
    return name


def _with_new_names(text: str, renamed: list[tuple[str, str]], seat: Seat, note: Note) -> str:
    """Rewrites links to renamed things with their present titles.

    Here a link follows a rename by itself. Elsewhere it needs the title as it now is.
    """
    found = named(seat, {name for name, _ in renamed}, renamed)

    def change(link: obsidian.Link) -> str | None:
        """Rewrite a link to a renamed thing with its new title, or return None to leave it."""
        name = name_in(link.target)
        thing = led_to(found.get(name), note, has_words=bool(link.words))
        if link.wiki and thing and (name, thing.key) in renamed:
            return obsidian.written(link, thing.title, link.words or (link.target if thing.by_player else ""))
        return None

    return obsidian.relinked(text, change) if found else text
