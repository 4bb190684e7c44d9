"""Starting a campaign from an adventure's zip."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import IO

from campaigns.access import Person, seat_in
from campaigns.log.pen import Pen, write
from campaigns.models import Role, Rules, Seat
from campaigns.services.campaigns import change_setting, create_campaign, mark_for_deletion, purge
from characters.models import ABILITY, ATTRIBUTE
from characters.services.template import FIELDS, edit_template
from characters.sheets import Line, Sheet
from common import db
from common.errors import Refused
from common.text import Edit
from table.prep.places import Place, remember
from world.heroes.reading import heroes_in
from world.vault.first_page import FirstPage, first_page
from world.vault.importing import import_vault
from world.vault.paths import composed
from world.vault.planning import Vault
from world.vault.reading import Zipped


def start_adventure(user: Person, file: IO[bytes], *, file_name: str = "", **settings: str) -> Seat:
    """Make a campaign that holds an adventure, with its first page open, and return its GM's seat.

    Any `settings` of the campaign that are not empty take the place of the adventure's own. It is slow, and
    leaves nothing behind if it fails.
    """
    zipped = Zipped(file, file_name)
    files = {each.path: each for each in zipped.notes}
    page = first_page({path: each.text for path, each in files.items()})
    own = {"name": page.name, "description": page.description, "rules": page.rules, "accent": page.accent}
    given = {name: value for source in (own, settings) for name, value in source.items() if value}
    if page.rules and given["rules"] not in (page.rules, Rules.BOTH):
        raise Refused(f"This adventure needs the rules “{page.rules}”, or “both”.", field="rules")
    seat = create_campaign(user=user, **given)
    try:
        import_vault(user, Vault(seat, zipped))
        # Importing may have dropped the zip's top folder.
        page = page._replace(path=composed(files[page.path].path))
        write(user, seat.campaign.key, partial(_open, page=page), role=Role.GM)
    except BaseException:
        with db.atomic():
            mark_for_deletion(seat.campaign)
        purge(seat.campaign)
        raise
    return seat_in(user, seat.campaign.key)


def _open(pen: Pen, page: FirstPage) -> None:
    """Give a campaign its adventure's cover and a starting list, and open the first page for its GM."""
    note = pen.campaign.notes.get(path=page.path)
    remember(pen.seat, Place(f"notes/{note.key}/"))
    if page.is_marked and note.cover:
        change_setting(pen, edit=Edit("cover", note.cover))
    sheets = [hero.sheet for hero in heroes_in(pen.campaign) if hero.sheet]
    for field, kind in FIELDS.items():
        with suppress(Refused):  # A list that cannot be typed back is better left empty.
            edit_template(pen, edit=Edit(field, _starting_list(sheets, kind)))


def _starting_list(sheets: Sequence[Sheet], kind: str) -> str:
    """One kind of row for a player's own character: every hero's abilities, or what half of them have."""
    lines = [line for sheet in sheets for line in sheet.lines if line.kind == kind]
    held = Counter(line.name for line in lines)
    first = {line.name: line for line in reversed(lines)}
    common = (name for name, count in held.items() if kind == ABILITY or 2 * count >= len(sheets))
    return ", ".join(_as_typed(first[name]) for name in common)


def _as_typed(line: Line) -> str:
    """A row as a starting list has it. A rating starts as an ordinary person's."""
    if line.kind == ABILITY:
        return line.name
    if line.kind == ATTRIBUTE:
        return f"{line.name} 3"
    return f"{line.name} {line.value}/{line.maximum}".removesuffix("/")
