"""The places in a text that depend on its reader, such as links and pictures within the campaign."""

import re
from typing import Any, NamedTuple
from urllib.parse import unquote

PICTURE_ENDING = r"\.(?:jpe?g|png|webp|gif|avif|hei[cf]|bmp|svg)"
_PICTURE_FILE = re.compile(rf"{PICTURE_ENDING}(?:#.*)?$", re.IGNORECASE)
# A relative address that is no page of the site, or any path to a Markdown file.
_IN_VAULT = re.compile(r"(?![a-z][\w+.-]*:|[/?])(?!.*/$).|/(?!/).*\.\w{2,8}(?:#.*)?$", re.IGNORECASE)
_SIZE = re.compile(r"(?:^|\|) *(\d{1,4})(?:x\d{1,4})? *$")


class Slot(NamedTuple):
    """A place in the HTML that depends on its reader.

    | `kind` | Is written | `target` |
    |---|---|---|
    | `link` | `[[target]]`, `[[target\\|words]]` | A name or path, perhaps with a `#heading` |
    | `embed` | `![[target]]` | The same |
    | `picture` | `![words](target)`, `![[target]]` | `picture:KEY`, or a file's name or path |
    | `command` | `[[/r 2d6]]` | What starts with the slash |
    | `anchor` | A heading, `^block` or footnote | Its id |
    """

    kind: str
    target: str
    words: str = ""


def plain(slot: Slot) -> str:
    """Return the text that stands for a slot when there is no reader to draw it for."""
    if slot.kind == "command":
        return f"[[{slot.target}|{slot.words}]]" if slot.words else f"[[{slot.target}]]"
    if slot.kind == "picture":
        return caption_and_width(slot)[0]
    return slot.words or (slot.target if slot.kind in ("link", "embed") else "")


def caption_and_width(picture: Slot) -> tuple[str, str]:
    """Split a picture's words from the width that may end them, as in `![[map.png|A map|300]]`."""
    size = _SIZE.search(picture.words)
    # A year is a caption, in the form that pasting a picture writes.
    if not size or (picture.target.startswith("picture:") and "|" not in size[0]):
        return picture.words, ""
    return picture.words[: size.start()].strip(), size[1]


def is_picture_file(target: str) -> bool:
    return bool(_PICTURE_FILE.search(target))


def slot_for(name: str, details: dict[str, Any], words: str, *, as_note: bool) -> Slot | None:
    """The slot for a parsed `Link` or `Image` that points within the campaign, or None for any other."""
    target = details["dest_url"]
    style = details["link_type"]
    if name == "Image" and target.startswith("picture:"):
        return Slot("picture", target, words)
    if isinstance(style, dict):
        # In a table, the bar is typed with a backslash before it.
        target = target.removesuffix("\\").strip()
        words = words.strip() if style["WikiLink"]["has_pothole"] else ""
        if target.startswith("/") and not (as_note and _is_path(target)):
            return Slot("command", target, words)
    elif as_note and style != "Email" and _IN_VAULT.match(target):
        target = unquote(target).replace("\0", "")
    else:
        return None
    if not as_note or name == "Link":
        return Slot("link", target, words)
    return Slot("picture" if is_picture_file(target) else "embed", target, words)


def _is_path(target: str) -> bool:
    """Whether a target that starts with a slash is a file in a folder, and not a command."""
    return bool(re.match(r"/(?!\w+ [^/]*\d)[^/]+/", target))
