"""Quoting texts whose links still spell a name that has since changed."""

import re
from collections import defaultdict
from collections.abc import Collection

from campaigns.models import Seat
from world.links import named
from world.models import Link
from world.targets import name_in
from world.wording import TYPED_LINK


class Renames:
    """What the links of some texts lead to under another name now, as far as one seat may know."""

    def __init__(self, seat: Seat, sources: Collection[str]) -> None:
        self._seat = seat
        self._pairs = defaultdict(list)
        links = Link.objects.filter(campaign_id=seat.campaign_id, source__in=sources).exclude(renamed="")
        for link in links:
            self._pairs[link.kind, link.source].append((link.name, link.renamed))

    def touch(self, kind: str, source: str) -> bool:
        """Whether this text links to anything that has been renamed."""
        return (kind, source) in self._pairs

    def followed_in(self, text: str, kind: str, source: str) -> str:
        """The text with the new name in each link that shows its target's name."""
        if not self.touch(kind, source):
            return text
        pairs = self._pairs[kind, source]
        found = named(self._seat, {name for name, _ in pairs}, pairs)
        titles = {name: thing.title for name, thing in found.items() if (name, thing.key) in pairs}

        def renamed(link: re.Match[str]) -> str:
            title = titles.get(name_in(link[1]))
            return f"[[{link[1]}|{title}]]" if title and not link[2] else link[0]

        return TYPED_LINK.sub(renamed, text)
