"""Saving an import whole or not at all, without holding up anyone's rolls."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from django.db.models import Model

from campaigns import gate
from campaigns.access import Person, seat_in
from campaigns.leftovers import keep_alive
from campaigns.log.append import now
from campaigns.log.pen import Pen, Retry, receipt_for, write
from campaigns.models import Campaign, Role, Seat
from campaigns.services.campaigns import purge
from characters.budget import budgets_of
from characters.files.preview import MAX_PROBLEMS, Doubt, Preview, Unanswered
from characters.files.reading import understand
from characters.kinds import CharacterMade, CharactersImported, Named
from characters.models import Character, Portrait, Row
from characters.services import advances
from characters.services.characters import add_characters, check_room, new_characters, new_rows
from characters.sheets import Sheet
from common import db
from common.errors import Conflict, Forbidden, Refused
from common.jobs.running import progress
from common.secret_blocks import has_secret
from common.view_options import Pool

# One at a time, since a large one takes much memory and the processor from everything else.
POOL = Pool("imports", 1)
# What one short transaction can write. A character with its entry costs as much as 20 rows.
_ROWS_AT_ONCE = 600
_CHARACTER_COST = 20


def preview_for(seat: Seat, data: bytes, name: str, answers: Mapping[str, str] | None) -> Preview:
    """Reads a file into a preview, with the remarks and problems that apply to this seat's campaign."""
    preview = understand(data, name, answers, has_attributes=seat.campaign.has_attributes, for_gm=seat.is_gm)
    if any(has_secret(sheet.notes) for sheet in preview.sheets):
        preview.remarks.append("Secrets and comments in the notes go to the GM’s note, which only GMs read.")
    if advances.pays(seat):
        if any(sheet.advances for sheet in preview.sheets):
            preview.remarks.append("Unspent advances are left out, since only a GM awards them here.")
        budgets = budgets_of(seat.campaign)
        for sheet in preview.sheets:
            try:
                advances.check_new(seat, budgets, sheet)
            except Forbidden as refusal:
                preview.problems.append(refusal.message)
        del preview.problems[MAX_PROBLEMS + 1 :]
    return preview


def import_file(
    user: Person,
    campaign: str,
    data: bytes,
    *,
    name: str = "",
    npc: bool = False,
    answers: Mapping[str, str] | None = None,
    retry: Retry | None = None,
) -> list[Character]:
    """Imports with no preview, so it refuses whatever only a person could settle."""
    seat = seat_in(user, campaign, Role.GM if npc else Role.PLAYER)
    preview = preview_for(seat, data, name, answers)
    if questions := preview.unanswered(Doubt.UNSEEN):
        raise Unanswered(preview.problems, questions)
    if preview.problems:
        raise Refused(" ".join(preview.problems))
    return import_sheets(user, seat, preview.sheets, npc=npc, retry=retry)


def import_sheets(
    user: Person, seat: Seat, sheets: Sequence[Sheet], *, npc: bool, retry: Retry | None = None
) -> list[Character]:
    """Saves all the sheets or none, and returns their characters. A large import is saved in steps."""
    is_small = sum(_CHARACTER_COST + len(sheet.lines) for sheet in sheets) <= _ROWS_AT_ONCE
    if is_small or (retry and receipt_for(user, seat.campaign.key, retry)):  # A retry saves nothing.
        pen = write(
            user, seat.campaign.key, lambda pen: add_characters(pen, sheets=sheets, npc=npc), retry=retry
        )
    else:
        pen = _import_in_steps(user, seat, sheets, npc, retry)
    keys = []
    for entry in pen.entries:
        if isinstance(facts := entry.facts, CharactersImported):
            keys += [each.character for each in facts.characters]
        elif isinstance(facts, CharacterMade):
            keys.append(facts.character)
    return list(Character.objects.visible_to(pen.seat).filter(key__in=keys))


def _import_in_steps(
    user: Person, seat: Seat, sheets: Sequence[Sheet], npc: bool, retry: Retry | None
) -> Pen:
    """Saves the sheets bit by bit in a campaign that nobody can reach, then moves them all at once."""
    terms = _terms(seat)
    characters = new_characters(Pen(seat), sheets=sheets, npc=npc)
    own = [character for character in characters if character.seat_id]
    with db.atomic():
        # Marked as an unfinished archive is, so that what a crash leaves is cleared in the same way.
        holder = Campaign.objects.create(deleting=True, at=now())

    def move_in(pen: Pen) -> None:
        """Move the prepared characters into the campaign and log it, unless the campaign has changed."""
        check_room(pen, len(characters))
        unchanged = _terms(pen.seat) == terms
        holder.characters.filter(pk__in=[character.pk for character in own]).update(seat=pen.seat)
        moved = holder.characters.update(campaign=pen.campaign)
        if not unchanged or moved != len(characters):
            raise Conflict("The campaign changed during the import, so nothing was saved. Try again.")
        for character in characters:
            character.campaign = pen.campaign
        gate.index(*characters)
        for audience in dict.fromkeys(character.audience for character in characters):
            named = [Named(**each.named) for each in characters if each.audience == audience]
            pen.append(CharactersImported(characters=named), audience=audience)

    try:
        _save_in_holder(holder, characters, sheets)
        return write(user, seat.campaign.key, move_in, retry=retry)
    finally:
        _discard(holder)


def _terms(seat: Seat) -> tuple[str, bool]:
    """What `new_characters` depends on: the seat's role, and whether advances are charged."""
    return seat.role, seat.campaign.charge_advances


def _save_in_batches(holder: Campaign, model: type[Model], rows: Iterable[Model], size: int) -> None:
    rows = iter(rows)
    while batch := list(islice(rows, size)):
        with db.atomic():
            keep_alive(holder)
            model._default_manager.bulk_create(batch)


def _save_in_holder(holder: Campaign, characters: Sequence[Character], sheets: Sequence[Sheet]) -> None:
    """Saves the characters, their rows and their portraits in the temporary campaign."""
    for character in characters:
        character.campaign = holder
        character.seat = None
    _save_in_batches(holder, Character, characters, _ROWS_AT_ONCE // _CHARACTER_COST)
    pairs = list(zip(characters, sheets, strict=True))

    def rows() -> Iterator[Row]:
        """Yield the unsaved rows of every sheet, reporting progress."""
        for done, (character, sheet) in enumerate(pairs):
            progress(done, len(pairs))
            yield from new_rows(character, sheet)

    _save_in_batches(holder, Row, rows(), _ROWS_AT_ONCE)
    portraits = (
        Portrait(character=each, **sheet.portrait._asdict()) for each, sheet in pairs if sheet.portrait
    )
    _save_in_batches(holder, Portrait, portraits, 5)


def _discard(holder: Campaign) -> None:
    """Deletes the temporary campaign, and any characters that are still in it."""
    for character in holder.characters.only("pk"):
        with db.atomic():
            character.delete()
    purge(holder)
