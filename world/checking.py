"""What a note may hold, and what becomes of an edit that was begun from an older text."""

import re
from collections.abc import Iterable, Sequence

from campaigns import gate
from campaigns.log.format import GMS, TABLE
from campaigns.models import Seat
from common import text
from common.errors import Clash, Forbidden, Refused
from common.remembering import remembered
from common.secret_blocks import as_quotes, without_secrets
from common.view_options import Pool, accepts_upload
from world.kinds import MAX_NAMES, UNTITLED
from world.models import Note
from world.pictures import by_key
from world.targets import link_key

OFFERED_TAGS = ("Places", "Factions", "Clues", "Tables")
MAX_TOLD = 100
MAX_TEXT = 1_000_000
# A player's note has this much for its open part and again for secrets, so that no refusal tells of one.
MAX_OWN_TEXT = 100_000

# For a view that takes a note's text, and the text that it began from, in up to 12 bytes a character.
# Saves go one at a time, so that none changes a note between another's rehearsal and its turn at the lock.
accepts_a_note = accepts_upload("A note", 25 * MAX_TEXT, Pool("notes", 1))

_NOT_IN_PATHS = re.compile(r'[\\/:*?"<>|#^\[\]]')

Audience = str | Sequence[str]


def clean_title(title: str) -> str:
    return text.clean(title, field="title", required=True)


@remembered
def clean_text(body: str, *, by_player: bool = False) -> str:
    """Check and tidy the text of a GM's note, or of one that a player started."""
    if not by_player:
        return text.clean(body, field="text", limit=MAX_TEXT, multiline=True)
    opened = text.clean(without_secrets(body[:MAX_TEXT]), field="text", limit=MAX_OWN_TEXT, multiline=True)
    body = text.clean(body, field="text", limit=MAX_TEXT, multiline=True)
    if len(body) - len(opened) > MAX_OWN_TEXT:
        raise Refused(
            f"The secrets in a player’s note hold at most {MAX_OWN_TEXT:,} characters.", field="text"
        )
    return body


def clean_path(note: Note, folder: str, title: str) -> str:
    """Check a note's new folder, and return its path there. Its file keeps any name that it has."""
    folder = text.clean(folder, field="folder", limit=text.LINE - text.NAME - len("/.md"))
    names = [name.strip() for name in folder.split("/") if name.strip()]
    if any(name.startswith(".") or _NOT_IN_PATHS.search(name) for name in names):
        message = 'A folder’s name cannot start with a dot, or hold any of \\ : * ? " < > | # ^ [ ].'
        raise Refused(message, field="folder")
    if not names and not note.path:
        return ""
    file = note.path.rpartition("/")[2] or f"{_NOT_IN_PATHS.sub('-', title).lstrip('.') or UNTITLED}.md"
    return "/".join([*names, file])


def admit(seat: Seat, note: Note, body: str, *, before: str = "") -> str:
    """Passes a note's text through the gate, as this seat sees it."""
    body = clean_text(body, by_player=bool(note.author))
    if seat.is_gm and note.author:
        # It is the one spelling that stays a secret whatever a player types around it.
        body = clean_text(as_quotes(by_key(note, body, before)), by_player=True)
    return gate.admit(seat, body, field="text", readers=editors_of(note), before=before, keeps_secrets=True)


def editors_of(note: Note) -> str:
    """The audience that gets a note's links as they were typed. The rest get them masked."""
    return GMS if not note.author else TABLE if note.audience == TABLE else note.author


def clean_names(names: Iterable[str], *, field: str) -> list[str]:
    """Checks a note's tags or aliases, and drops repeats."""
    cleaned: dict[str, str] = {}
    for name in names:
        if name := text.clean(name, field=field, label=f"One of the {field}"):
            cleaned.setdefault(link_key(name), name)
    if len(cleaned) > MAX_NAMES:
        raise Refused(f"A note has at most {MAX_NAMES} {field}.", field=field)
    return list(cleaned.values())


def clean_readers(seat: Seat, note: Note, audience: Audience) -> dict[str, str]:
    """Checks a choice of readers, and returns the note's `audience` and `told` for it."""
    if isinstance(audience, str):
        return {"audience": text.one_of(audience, (TABLE, GMS), field="readers"), "told": ""}
    keys = set(audience) - {note.author}
    if not seat.is_gm and keys - set(note.told.split()):
        raise Forbidden("Only a GM can choose single readers. Keep it your own, or share it with the table.")
    if keys and not keys <= set(seat.campaign.seats.values_list("key", flat=True)):
        raise Refused("One of the readers is not in this campaign.", field="readers")
    if len(keys) > MAX_TOLD:
        raise Refused(f"Choose at most {MAX_TOLD} readers, or everyone.", field="readers")
    return {"audience": GMS, "told": " ".join(sorted(keys))}


def is_change(field: str, *, was: str | None, now: str, mine: str) -> bool:
    """Whether an edit changes a field of one line. Raises `Clash` if someone else changed it meanwhile."""
    if mine in (now, was):
        return False
    if was is not None and was != now:
        message = f"Someone else changed this to “{now}” meanwhile. Save again to keep yours."
        raise Clash(message, field=field, now=now, both=mine)
    return True
