"""What filters and search read, worked out from an entry alone."""

from collections import defaultdict
from typing import NamedTuple

from campaigns.log.format import RawFacts
from campaigns.log.kinds import Facts
from common.text import fold, name_key


def columns(facts: RawFacts, words: RawFacts) -> dict[str, str]:
    """The columns that verifying checks against the log."""
    return {
        "kind": facts["kind"],
        "audience": facts["audience"],
        "character": facts.get("character", ""),
        "rating": name_key(facts.get("rating", "")),
        "outcome": facts.get("outcome") or "",
        "search": search_text(words),
    }


def search_text(words: RawFacts) -> str:
    return fold(" ".join(text for name, text in words.items() if name != "salt"))


class FindingAids(NamedTuple):
    """Columns that a release may work out differently, so verifying ignores them. They hold no words."""

    shown: str  # What the facts read as, folded. Seats' names can change, so they are left out.
    others: str  # The seats that it names, and the characters and ratings of its several sides.
    task_from: int | None


class _Nameless(defaultdict[str, str]):
    """Seats' names that are all empty. Afterwards its keys are the seats that were asked for."""

    def get(self, seat: str, default: object = None) -> str:
        return self[seat]


def finding_aids(facts: Facts) -> FindingAids:
    seats = _Nameless(str)
    shown, others = fold(facts.searched(seats)), list(seats)
    for _, value in facts:
        for side in value if isinstance(value, list) else ():
            if hasattr(side, "character"):
                others += [side.character, name_key(getattr(side, "rating", ""))]
    return FindingAids(shown, "".join(map(among_others, dict.fromkeys(others))), facts.task_from())


def among_others(name: str) -> str:
    """A key or a rating as `others` holds it, so that no part of another one can match."""
    return f"\n{name}\n"
