"""What each of this package's entries says, after the name of the seat that made it."""

from collections.abc import Callable, Mapping

from campaigns.log.format import Facts
from campaigns.models import Role

Names = Mapping[str, str]
Sentence = Callable[[Facts, Names], str]

_SETTINGS = {
    "time_zone": "the time zone",
    "rules": "the rules",
    "real_dice": "real dice",
    "fumble_marks": "fumble marks",
    "charge_advances": "charging advances",
}


def name_of(seat: str | None, names: Names) -> str:
    return names.get(seat, "Someone") if seat else "The host"


def _setting(facts: Facts, names: Names) -> str:
    if "after" not in facts:
        return f"changed the campaign’s {facts['field']}"
    if facts["after"] in ("on", "off"):
        return f"turned {_SETTINGS[facts['field']]} {facts['after']}"
    return f"changed {_SETTINGS[facts['field']]} from {facts['before']} to {facts['after']}"


SENTENCES: dict[str, Sentence] = {
    "campaign.create": lambda f, n: "started the campaign",
    "campaign.edit": _setting,
    "campaign.archive": lambda f, n: f"{'archived' if f['archived'] else 'reopened'} the campaign",
    "campaign.discord": lambda f, n: f"{'began' if f['connected'] else 'stopped'} posting rolls to Discord",
    "campaign.import": lambda f, n: (
        f"imported this campaign from a file. Entries up to #{f['entries']} were made elsewhere"
    ),
    "campaign.restore": lambda f, n: "restored a backup. Anything logged after it was taken is gone",
    "seat.join": lambda f, n: (
        f"{'took an old seat' if f['old_seat'] else 'joined'} as a {Role(f['role']).label}"
    ),
    "seat.role": lambda f, n: f"made {name_of(f['seat'], n)} a {Role(f['after']).label}",
    "seat.remove": lambda f, n: f"removed {name_of(f['seat'], n)} from the campaign",
    "seat.rename": lambda f, n: "changed their name",
    "seat.leave": lambda f, n: "left the campaign",
    "invite.create": lambda f, n: f"made an invite link for {Role(f['role']).label}s",
    "invite.revoke": lambda f, n: f"revoked an invite link for {Role(f['role']).label}s",
    "session.start": lambda f, n: f"began session {f['session']}",
    "session.end": lambda f, n: f"ended session {f['session']}",
    "session.edit": lambda f, n: f"wrote the {f['field']} of session {f['session']}",
    "note.add": lambda f, n: "added a note",
    "note.edit": lambda f, n: f"changed a note’s {f['field']}",
    "note.share": lambda f, n: "shared a note with the table",
    "note.withdraw": lambda f, n: "took a note back from the table",
    "note.remove": lambda f, n: "removed a note",
    "say": lambda f, n: "said",
    "void": lambda f, n: f"voided roll #{f['target']}",
    "reveal": lambda f, n: f"revealed #{f['target']}",
    "strike": lambda f, n: f"struck the words of #{f['target']}",
}
