"""What has become of the lines of a script that were used."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import cached_property
from itertools import chain
from typing import Any

from campaigns.models import Entry
from scenes.clocks.models import Clock
from scenes.models import Member, Scene
from table.prep.cues import Cue
from table.prep.models import Used
from table.prep.script import Script


def _are_nearly_alike(anchor: str, other: str) -> bool:
    """Whether two anchors differ only by a few letters. Room 2 is never Room 3."""
    has_same_numbers = re.findall(r"\d+", anchor) == re.findall(r"\d+", other)
    return has_same_numbers and bool(get_close_matches(anchor, [other], cutoff=0.8))


class Marks:
    """The marks on one script. Each is read from what its line made, so undoing that clears it."""

    def __init__(self, script: Script) -> None:
        self.script = script
        self._seat = script.seat
        self._campaign = script.seat.campaign

    @property
    def target(self) -> str:
        """The key of the scene that opponents and clocks go to: a scene's own, or else the live one."""
        source = self.script.source
        return source.key if isinstance(source, Scene) else self._campaign.scene

    @cached_property
    def _rows(self) -> dict[str, list[Used]]:
        """The script's used lines by their hashes, newest first."""
        rows = defaultdict(list)
        for row in self._campaign.used_lines.filter(source=self.script.source.key).order_by("-pk"):
            rows[row.line].append(row)
        return rows

    def _made_by(self, cue: Cue) -> list[Any]:
        """What a cue has made, newest first. A mark follows its line when the heading above is reworded."""
        rows = self._rows.get(cue.mark, ())
        ours = (row for row in rows if self.script.heir_of(row.under, cue) == cue.under)
        return [made for row in ours for made in row.made]

    def _all_made(self, sort: type) -> list[Any]:
        """All the keys, or all the seqs, that the script's lines have made."""
        made = (each for rows in self._rows.values() for row in rows for each in row.made)
        return [each for each in made if isinstance(each, sort)]

    @cached_property
    def _scenes(self) -> dict[str, Scene]:
        scenes = Scene.objects.visible_to(self._seat).filter(key__in=self._all_made(str))
        return {scene.key: scene for scene in scenes}

    @cached_property
    def _posts(self) -> set[int]:
        standing = Entry.objects.visible_to(self._seat).filter(kind="post", struck=None)
        return set(standing.filter(seq__in=self._all_made(int)).values_list("seq", flat=True))

    @cached_property
    def _places(self) -> set[tuple[str, str]]:
        """The keys of each opponent who is still in a scene's cast, and of that scene."""
        members = Member.objects.filter(scene__campaign=self._campaign, left=None)
        ours = members.filter(character__key__in=self._all_made(str))
        return set(ours.values_list("character__key", "scene__key"))

    @cached_property
    def _clocks(self) -> dict[str, Clock]:
        clocks = Clock.objects.visible_to(self._seat).filter(key__in=self._all_made(str))
        return {clock.key: clock for clock in clocks}

    def scene_of(self, cue: Cue) -> Scene | None:
        """The scene that was made of a heading, even if a word of it has since been corrected."""
        keys = chain(self._made_by(cue), self._made_under_earlier_wording(cue.under))
        return next((self._scenes[key] for key in keys if key in self._scenes), None)

    def _made_under_earlier_wording(self, anchor: str) -> Iterator[Any]:
        """Yield what was made under any heading that has gone, and was nearly this one."""
        for row in chain.from_iterable(self._rows.values()):
            if not self.script.heading_at(row.under) and _are_nearly_alike(row.under, anchor):
                yield from row.made

    def post_of(self, cue: Cue) -> int | None:
        """The seq of the newest post of a quote or picture that has not been struck."""
        return next((seq for seq in self._made_by(cue) if seq in self._posts), None)

    def are_in(self, cue: Cue, scene: str) -> bool:
        """Whether any of a line's opponents is in this scene."""
        return any((key, scene) in self._places for key in self._made_by(cue))

    def clock_of(self, cue: Cue, scene: str) -> Clock | None:
        """The clock that a line started, if it runs during this scene."""
        started = (self._clocks[key] for key in self._made_by(cue) if key in self._clocks)
        return next((clock for clock in started if clock.scene in ("", scene)), None)

    def add(self, cue: Cue, made: Iterable[str | int]) -> None:
        """Record what a cue has just made."""
        source = self.script.source.key
        self._campaign.used_lines.create(source=source, under=cue.under, line=cue.mark, made=list(made))
