"""The one check of Markdown on its way into a campaign, and the indexes of what it holds.

A service passes a text through `admit`, however it arrives: saved, restored, imported, copied or given new
readers. It then stores it with `update`, or calls `index` on the rows that it has made.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

from django.db.models import Model

from campaigns.models import Seat
from campaigns.pictures import places
from common import db
from common.errors import Refused
from common.secret_blocks import secrets_in, without_secrets
from common.secret_spellings import Spelling, find_secrets


class Links(Protocol):
    """What the room that knows where a `[[link]]` leads does for the gate."""

    def hidden_target(
        self, writer: Seat, text: str, before: str, readers: str, unmade: bool, as_note: bool
    ) -> str:
        """The target of a new `[[target|other words]]` that its readers may not know, if there is one."""
        ...

    def add(self, rows: Sequence[Any]) -> None:
        """Save the links in the texts of new rows."""
        ...

    def follow(self, row: Any, before: Mapping[str, Any]) -> None:
        """Bring the links up to date with a row whose fields held `before`."""
        ...


_links: Links


def use_links(links: Links) -> None:
    """Give the gate its `Links`. `world` calls it at start, since this room cannot import that one."""
    global _links
    _links = links


def admit(
    seat: Seat,
    text: str,
    *,
    field: str,
    readers: str,
    before: str = "",
    keeps_secrets: bool = False,
    unmade: bool = True,
    where: str = "the link",
    as_read: Callable[[str], str] = str,
) -> str:
    """Refuses a cleaned text that would give something away, and returns it as it may be stored.

    `readers` is the audience that can get it as it was typed. Whatever they had `before` may stay, so that an
    old text can always be edited. A field that `keeps_secrets` cuts a GM's out for everyone else.
    A GM's link to something `unmade` counts as hidden, since it will be when they make it.
    `as_read` gives the Markdown that is drawn, where that is not the text itself.
    """
    _refuse_secrets(seat, text, before, field, keeps_secrets)
    opened, known = (as_read(without_secrets(each) if keeps_secrets else each) for each in (text, before))
    check_links(
        seat,
        opened,
        field=field,
        readers=readers,
        before=known,
        unmade=unmade,
        where=where,
        as_note=keeps_secrets,
    )
    return places.without_unseen(seat, text)


def check_links(
    seat: Seat,
    text: str,
    *,
    field: str,
    readers: str,
    before: str = "",
    unmade: bool = True,
    where: str = "the link",
    as_note: bool = False,
) -> None:
    """Refuse a link whose target would give readers the name of something hidden.

    It is the only check that a note needs when it gets new readers.
    """
    if target := _links.hidden_target(seat, text, before, readers, unmade, as_note):
        raise Refused(
            f"“{target}” is hidden or not yet made, and readers could find its name in {where}. "
            "Write only the link’s other words.",
            field=field,
        )


def _refuse_secrets(seat: Seat, text: str, before: str, field: str, keeps_secrets: bool) -> None:
    """Refuse a new secret, in any spelling, that this writer or field cannot keep."""
    if keeps_secrets and seat.is_gm:
        return
    had = secrets_in(before)
    room = Counter(secret.spelling for secret in find_secrets(before))
    for secret in find_secrets(text):
        spelling = secret.spelling
        room[spelling] -= 1
        # The others are only counted, since one that is never closed grows with each edit below it.
        if text[secret.start : secret.end] in had if spelling is Spelling.QUOTE else room[spelling] >= 0:
            continue
        advice = "" if spelling is Spelling.QUOTE else " Take it out, or put its signs in `backticks`."
        if keeps_secrets:
            raise Refused(f"Only a GM can write {spelling}. You would not see it again.{advice}", field=field)
        if spelling is not Spelling.FRONT_MATTER:
            rule = "A secret can only be kept in a note or a scene, by a GM."
            raise Refused(f"Readers would see {spelling} here. {rule}{advice}", field=field)


def update(row: Model, **values: Any) -> None:
    """Saves these fields, as `db.update` does, and follows the links, pictures and title among them."""
    before = {field: getattr(row, field) for field in values}
    db.update(row, **values)
    _links.follow(row, before)
    places.add_uses([row], fields=values)


def index(*rows: Model) -> None:
    """Records the links and pictures of rows of one model and one campaign, which have just been saved."""
    _links.add(rows)
    places.add_uses(rows)
