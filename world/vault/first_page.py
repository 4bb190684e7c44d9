"""The note at which an adventure starts, and what its front matter says of the campaign."""

from collections.abc import Mapping
from typing import NamedTuple

from campaigns.models import Accent, Rules
from common.text import natural_key
from world.front_matter import as_name, is_marked, read_front, read_property
from world.vault.paths import title_of


class FirstPage(NamedTuple):
    path: str
    # Whether it says `start: true`. No other note's description or cover is shown to players.
    is_marked: bool
    name: str
    # Each is empty unless the page gives one that a campaign can have.
    rules: str
    accent: str
    description: str


def first_page(texts: Mapping[str, str]) -> FirstPage:
    """Find it among notes' texts by their paths: the one that is marked, or else the nearest to the top."""

    def nearness(path: str) -> tuple[bool, bool, int, str]:
        text = texts[path]
        return not is_marked(text, "start"), is_marked(text, "hero"), path.count("/"), natural_key(path)

    path = min(texts, key=nearness)
    text = texts[path]
    marked = is_marked(text, "start")
    rules, accent = (read_property(text, name).lower() for name in ("rules", "accent"))
    return FirstPage(
        path,
        marked,
        name=as_name(read_property(text, "campaign")) or read_front(text).title or title_of(path),
        rules=rules if rules in Rules.values else "",
        accent=accent if accent in Accent.values else "",
        description=read_property(text, "description") if marked else "",
    )
