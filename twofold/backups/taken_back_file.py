"""The record of what has been taken back. It lies beside the database, so a restore does not replace it.

It is a file of JSON lines, with no words and no names. Each says what it refers to and when it happened,
so a line means the same whichever backup it meets.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from django.conf import settings
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from campaigns.log.format import digest
from twofold.accounts.models import certain
from twofold.serving import disk

_WAIT_SECONDS = 10


class Line(BaseModel, frozen=True):
    """One line of the record."""


class Strike(Line, frozen=True):
    kind: Literal["strike"] = "strike"
    campaign: str
    seq: int
    # From `hash_of`. After a restore, another entry may have the same seq.
    header: str
    bulk: bool


class Seating(Line, frozen=True):
    """Someone joined, had their role changed, or went."""

    kind: Literal["seating"] = "seating"
    campaign: str
    seat: str
    account: tuple[str, ...]
    at: str
    seq: int
    # Empty if they left or were removed.
    role: str


class SeatErasure(Line, frozen=True):
    """A seat's person deleted their account and struck their words."""

    kind: Literal["erasure"] = "erasure"
    campaign: str
    seat: str


class DiscordChange(Line, frozen=True):
    kind: Literal["discord"] = "discord"
    campaign: str
    at: str


class Password(Line, frozen=True):
    kind: Literal["password"] = "password"
    account: tuple[str, ...]
    hashed: str
    at: str


class Deletion(Line, frozen=True):
    kind: Literal["deletion"] = "deletion"
    account: tuple[str, ...]
    struck: bool


class AsItWas(Line, frozen=True):
    """The host restored a backup as it was. The lines above do not bind a site that went on from there."""

    kind: Literal["as-it-was"] = "as-it-was"
    # The hashes of the entries that the restore added, by which such a site is known.
    headers: tuple[str, ...]


L = TypeVar("L", bound=Line)
_ANY_LINE: TypeAdapter[Line] = TypeAdapter(
    Annotated[
        Strike | Seating | SeatErasure | DiscordChange | Password | Deletion | AsItWas,
        Field(discriminator="kind"),
    ]
)


def path() -> Path:
    """The path of the file that records what was taken back."""
    file: Path = settings.DATA_DIR / "taken-back.jsonl"
    return file


def hash_of(header: str) -> str:
    """The short hash of an entry's header, by which the record knows the entry."""
    return digest("header", header)[:24]


def only(kind: type[L], lines: Iterable[Line]) -> list[L]:
    """The lines that are of this class."""
    return [line for line in lines if isinstance(line, kind)]


def read() -> list[Line]:
    """Return the record's lines.

    It skips one that a crash or a full disk cut short, which `merge` then writes again.
    """
    lines = []
    for text in path().read_bytes().splitlines() if path().exists() else ():
        with suppress(ValidationError):
            lines.append(_ANY_LINE.validate_json(text))
    return lines


def add(lines: Sequence[Line]) -> None:
    """Append lines to the record.

    It does not wait for the disk, since the database holds the same until the next `merge`.
    """
    with _locked(), open(path(), "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(b"\n" + _written(lines))


def merge(lines: Sequence[Line]) -> None:
    """Rewrite the record with the lines that it lacks and without those superseded, and wait for the disk."""
    with _locked():
        text = _written(_compacted([*read(), *lines]))
        if text != (path().read_bytes() if path().exists() else b""):
            disk.delete_drafts(path().parent, path().name)
            with disk.replacing(path()) as draft:
                draft.write_bytes(text)


def _locked() -> AbstractContextManager[None]:
    """The lock on the record's file, to hold in a `with`."""
    return disk.locked(settings.DATA_DIR / "taken-back-lock", wait=_WAIT_SECONDS)


def _written(lines: Iterable[Line]) -> bytes:
    """Encode lines as the record's file holds them, in JSON Lines."""
    return "".join(f"{line.model_dump_json()}\n" for line in lines).encode()


def _runs(lines: Iterable[Line]) -> Iterator[list[Line]]:
    """Split lines into runs, of which each but the first starts with an `AsItWas`."""
    run: list[Line] = []
    for line in lines:
        if isinstance(line, AsItWas):
            yield run
            run = []
        run.append(line)
    yield run


def _compacted(lines: list[Line]) -> list[Line]:
    """Drop repeats with no `AsItWas` between them, and all passwords but each living account's newest."""
    runs = [dict.fromkeys(run) for run in _runs(lines)]
    deleted = {trace for line in only(Deletion, runs[-1]) for trace in certain(line.account)}
    passwords = dict.fromkeys(newest_passwords(lines).values())
    return [
        *(line for line in passwords if deleted.isdisjoint(line.account)),
        *(line for run in runs for line in run if not isinstance(line, Password)),
    ]


def newest_passwords(lines: Iterable[Line]) -> dict[str, Password]:
    """Return each account's newest password, by each of its traces.

    Of two that are as new, the one recorded first stands.
    """
    newest: dict[str, Password] = {}
    for line in only(Password, lines):
        rivals = [*(newest[trace] for trace in sorted(certain(line.account)) if trace in newest), line]
        traces = tuple(sorted({trace for rival in rivals for trace in certain(rival.account)}))
        standing = max(rivals, key=lambda rival: rival.at).model_copy(update={"account": traces})
        newest |= dict.fromkeys(traces, standing)
    return newest


def binding(lines: Iterable[Line], restores: set[str]) -> list[Line]:
    """The lines that apply to a site whose logs hold the entries with these hashes."""
    found: list[Line] = []
    for line in lines:
        if isinstance(line, AsItWas) and not restores.isdisjoint(line.headers):
            found = [*only(Password, found)]
        found.append(line)
    return found
