"""The pictures in notes, and which of a vault's a note means by a file's name."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from campaigns.log.format import KEY
from campaigns.pictures.places import ADDRESS, add_uses, used_in
from common.markdown import Slot
from common.markdown.references import references, rewritten
from common.markdown.slots import PICTURE_ENDING, caption_and_width, is_picture_file
from common.remembering import remembered
from common.secret_blocks import without_secrets
from world.front_matter import read_front
from world.models import Note, Passage
from world.vault.models import Original
from world.vault.paths import Paths

used_in(Note, "text", seen=Note.objects.visible_to, markdown=True)
used_in(Note, "open_pictures", seen=Note.objects.visible_to, markdown=True)
used_in(Passage, "text", markdown=True, campaign="note__campaign")

# The file of a picture that was uploaded here, in an export.
EXPORTED = re.compile(rf"(?:.*/)?pictures/({KEY})\.webp")
_MAY_NAME_ONE = re.compile(f"{PICTURE_ENDING}|picture:", re.IGNORECASE)


class PictureFiles:
    """The keys of a campaign's imported pictures, by their paths."""

    def __init__(self, keys: Mapping[str, str], removed: Collection[str] = ()) -> None:
        # The keys of those that have just left the vault.
        self.removed = removed
        self._keys = keys
        self._paths = Paths(keys)

    @classmethod
    def of(cls, campaign_id: int, removed: Collection[str] = ()) -> "PictureFiles":
        shown = Original.objects.filter(campaign_id=campaign_id, note=None).exclude(picture="")
        return cls(dict(shown.values_list("path", "picture")), removed)

    def key_for(self, name: str, source: str, preferred: Collection[str] = ()) -> str:
        """The key of the picture that a name means in the file `source`, if any."""
        if keys := [self._keys[path] for path in self._paths.named(name.partition("#")[0], source)]:
            return min(keys, key=lambda key: key not in preferred)
        own = EXPORTED.fullmatch(name) or ADDRESS.fullmatch(name)
        return own[1] if own else ""


@remembered
def _may_name_one(text: str) -> bool:
    return bool(_MAY_NAME_ONE.search(text))


@remembered
def files_in(text: str) -> list[str]:
    """The pictures that a note's text names as files, as it writes them."""
    slots = references(text) if _may_name_one(text) else []
    return [slot.target for slot in slots if slot.kind != "command" and is_picture_file(slot.target)]


def picture_fields(note: Note, files: PictureFiles, preferred: Collection[str] = ()) -> dict[str, Any]:
    """Work out a GM's note's `pictures`, `cover` and `open_pictures` from its text."""
    opened = files_in(without_secrets(note.text))
    keys = {
        name: key
        for name in dict.fromkeys([*opened, *files_in(note.text)])
        if (key := files.key_for(name, note.path, preferred) or note.pictures.get(name))
        and key not in files.removed
    }
    covers = (files.key_for(name, note.path, preferred) for name in read_front(note.text).covers)
    cover = next(filter(None, covers), "")
    shown = dict.fromkeys(filter(None, [cover, *map(keys.get, opened)]))
    return {"pictures": keys, "cover": cover, "open_pictures": " ".join(f"picture:{key}" for key in shown)}


def changed_fields(note: Note, files: PictureFiles | None = None) -> dict[str, Any]:
    """Those of a note's fields for pictures that its text has outdated.

    A player's note has none, or they could unlock a picture by guessing its name.
    """
    if note.author or not (note.pictures or note.cover or _may_name_one(note.text)):
        return {}
    held = {*note.pictures.values(), note.cover}
    fields = picture_fields(note, files or PictureFiles.of(note.campaign_id), held)
    return fields if any(getattr(note, field) != value for field, value in fields.items()) else {}


def follow_text(note: Note, files: PictureFiles | None = None) -> None:
    """Bring a saved note's pictures up to date with its text."""
    if fields := changed_fields(note, files):
        vars(note).update(fields)
        Note.objects.filter(pk=note.pk).update(**fields)
        add_uses([note], fields=fields)


def by_key(note: Note, body: str, before: str) -> str:
    """Name by its key each picture that a GM has just named as a file in a player's note."""
    new = set(files_in(body)) - set(files_in(before))
    if not new:
        return body
    files = PictureFiles.of(note.campaign_id)

    def keyed(slot: Slot) -> Slot:
        key = slot.kind == "picture" and slot.target in new and files.key_for(slot.target, "")
        caption, width = caption_and_width(slot)
        return Slot("picture", f"picture:{key}", f"{caption}|{width}" if width else caption) if key else slot

    return rewritten(body, keyed)
