"""What each of this package's entries says, after the name of the seat that made it."""

from campaigns.log.format import Facts
from campaigns.sentences import Names, Sentence, name_of
from campaigns.text import counted

_FIELDS = {"concept": "concept", "notes": "notes", "gm_note": "GM’s note"}


def _row(facts: Facts) -> str:
    return f"{facts['character_name']}’s {facts.get('rating') or facts['row_name']}"


def _spent(facts: Facts) -> str:
    return f", for {counted(facts['spent'], 'advance')}" if "spent" in facts else ""


def _held(row: Facts) -> str:
    value = "/".join(filter(None, (row.get("value"), row.get("maximum"))))
    return f"{row['name']} {value}".strip()


def _edit(facts: Facts, names: Names) -> str:
    field, before, after = facts["field"], facts.get("before"), facts.get("after")
    if field == "text":
        return f"described {_row(facts)}"
    if field == "name":
        return f"renamed {facts['character_name']}’s {before} to {after}"
    what = _row(facts) if field == "value" else f"the {field} of {_row(facts)}"
    return f"changed {what} from {before or 'none'} to {after or 'none'}{_spent(facts)}"


def _award(facts: Facts, names: Names) -> str:
    change = facts["after"] - facts["before"]
    if change < 0:
        return f"took {counted(-change, 'advance')} back from {facts['character_name']}"
    return f"awarded {facts['character_name']} {counted(change, 'advance')}"


def _hand(facts: Facts, names: Names) -> str:
    if facts["seat"]:
        return f"handed {facts['character_name']} to {name_of(facts['seat'], names)}"
    return f"made {facts['character_name']} an NPC"


SENTENCES: dict[str, Sentence] = {
    "character.create": lambda f, n: f"made {'the NPC ' if f['npc'] else ''}{f['character_name']}",
    "character.rename": lambda f, n: f"renamed {f['before']} to {f['after']}",
    "character.show": lambda f, n: f"showed {f['character_name']} to the table",
    "character.hide": lambda f, n: f"hid {f['character_name']} from the table",
    "character.hand": _hand,
    "character.retire": lambda f, n: f"{'retired' if f['retired'] else 'brought back'} {f['character_name']}",
    "sheet.write": lambda f, n: f"wrote {f['character_name']}’s {_FIELDS[f['field']]}",
    "sheet.add": lambda f, n: f"gave {f['character_name']} {_held(f['after'])}{_spent(f)}",
    "sheet.edit": _edit,
    "sheet.move": lambda f, n: f"moved {_row(f)} from place {f['before']} to {f['after']}",
    "sheet.heading": lambda f, n: (
        f"renamed {f['character_name']}’s heading {f['before']} to {f['after'] or 'none'}"
    ),
    "sheet.remove": lambda f, n: f"removed {f['character_name']}’s {_held(f['before'])}{_spent(f)}",
    "sheet.award": _award,
    "sheet.ready": lambda f, n: f"marked {f['character_name']} {'ready' if f['ready'] else 'not ready'}",
    "sheet.portrait": lambda f, n: (
        f"{'removed' if f['removed'] else 'changed'} {f['character_name']}’s portrait"
    ),
    "template.edit": lambda f, n: f"set the {f['field']} that new characters start with",
}
