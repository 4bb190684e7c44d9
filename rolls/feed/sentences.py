from campaigns.log.kinds import Names
from campaigns.models import Entry
from rolls.feed import telling
from rolls.kinds import Result


def sentence(entry: Entry, names: Names) -> str:
    return telling.sentence(
        entry, names, entry.words.get("task", "") if isinstance(entry.facts, Result) else ""
    )
