"""A sheet's notes, which all its readers get as they were typed. Secrets belong in the GM's note."""

from campaigns import gate
from campaigns.models import Seat
from characters.models import Character
from common import text
from common.secret_blocks import as_quotes, without
from common.secret_spellings import find_quoted_secrets


def with_secrets_apart(notes: str, gm_note: str) -> dict[str, str]:
    """Both fields, with the notes' secret blocks moved to the end of the GM's note if they fit there."""
    secrets = find_quoted_secrets(notes)
    moved = "\n\n".join([gm_note, *(notes[each.start : each.end] for each in secrets)]).strip()
    if len(moved) > text.PAGE:
        return {"notes": notes, "gm_note": gm_note}
    return {"notes": without(notes, secrets), "gm_note": moved}


def admit_notes(seat: Seat, character: Character, *, field: str, unmade: bool) -> dict[str, str]:
    """Checks the notes of a sheet that is new, or has new readers, and returns both fields to store."""
    fields = with_secrets_apart(as_quotes(character.notes).strip(), character.gm_note)
    fields["notes"] = gate.admit(
        seat,
        fields["notes"],
        field=field,
        readers=character.sheet_audience,
        unmade=unmade,
        where=f"{character.name}’s notes",
    )
    return fields


def show_notes(seat: Seat, character: Character, *, unmade: bool = True) -> None:
    """Checks the notes of a stored sheet that the table has just been given."""
    fields = admit_notes(seat, character, field="shown", unmade=unmade)
    if fields["notes"] != character.notes:
        gate.update(character, **fields)
