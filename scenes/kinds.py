"""The entries about what happens at the table, apart from rolls."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import Field

from campaigns.log.kinds import Copy, Count, Facts, InStory, Key, Name, Names, Play
from campaigns.models import Campaign
from characters.kinds import Named
from common.text import NAME, listed
from rules.twodx import EASIEST, HARDEST

WORDS = 2000
UNTITLED = "Untitled scene"

Difficulty = Annotated[int, Field(ge=EASIEST, le=HARDEST)]
CastChange = Literal[
    "add", "remove", "restore", "down", "up", "hurt", "well", "move", "group", "split", "order"
]
_CAST_CHANGES: dict[CastChange, str] = {
    "add": "brought in {}",
    "remove": "took {} out of the scene",
    "restore": "put {} back in the scene",
    "down": "marked {} down",
    "up": "stood {} up again",
    "hurt": "left {} hurt",
    "well": "left {} unhurt",
    "move": "moved {} in the order",
    "group": "had {} act together",
    "split": "had {} act apart",
    "order": "set the order: {}",
}


class AboutScene(Facts):
    family = "Scenes"
    scene: Key

    def page(self) -> str:
        return f"scenes/{self.scene}/"

    def changes(self) -> Iterable[str]:
        return ["scene", "scenes"]

    def copies(self, campaign: Campaign) -> Iterable[Copy]:
        for scene in campaign.scenes.filter(key=self.scene):
            yield Copy("title", scene, "title", scene.audience, blank=UNTITLED)
            yield Copy("text", scene, "words", scene.audience, prose=True)


class ScenePrepared(AboutScene):
    kind = "scene.prepare"
    words = {"title": NAME, "text": WORDS}
    difficulty: Difficulty
    # Not `target`, which in the log is the entry that another amends.
    aim: Name = ""

    def sentence(self, names: Names) -> str:
        return "prepared a scene"


class SceneWritten(AboutScene):
    """A scene's title, words or picture changed.

    Its words may hold secrets, so only the GMs' entry has them.
    """

    kind = "scene.write"
    words = {"title": NAME, "text": WORDS}
    field: Literal["title", "words", "picture"]

    def sentence(self, names: Names) -> str:
        return f"changed a scene’s {self.field}"


class SceneTermsSet(AboutScene):
    kind = "scene.terms"
    field: Literal["difficulty", "target"]
    after: Name

    def sentence(self, names: Names) -> str:
        return f"set the {self.field} to {self.after.removesuffix(' B') or 'none'}"

    def changes(self) -> Iterable[str]:
        # A page has the odds of every difficulty already, but not of every target.
        return ["difficulty", "scenes"] if self.field == "difficulty" else super().changes()


class SceneRemoved(AboutScene):
    kind = "scene.remove"
    removed: bool

    def sentence(self, names: Names) -> str:
        return f"{'removed' if self.removed else 'put back'} a prepared scene"

    def page(self) -> str:
        return ""

    def changes(self) -> Iterable[str]:
        return ["campaign", *super().changes()]  # Its extras go and come with it.


class SceneChanged(AboutScene):
    """A scene started or ended, so extras come and go, and every rating's odds change."""

    in_story = InStory.HEADING

    def changes(self) -> Iterable[str]:
        return ["campaign", "cast", "turn", "roster", *super().changes()]


class SceneStarted(SceneChanged):
    kind = "scene.start"
    play = Play.SCENE
    words = {"title": NAME}
    resumed: bool = False
    difficulty: Difficulty
    aim: Name = ""
    characters: list[Named]

    def sentence(self, names: Names) -> str:
        return f"{'resumed' if self.resumed else 'began'} a scene"


class SceneEnded(SceneChanged):
    kind = "scene.end"
    in_story = InStory.SMALL_LINE

    def sentence(self, names: Names) -> str:
        return "ended the scene"


class CastChanged(Facts):
    """A scene's cast or its order changed. The entry names only those whom its audience may see."""

    kind = "scene.cast"
    family = "Scenes"
    scene: Key
    change: CastChange
    characters: list[Named]

    def sentence(self, names: Names) -> str:
        return _CAST_CHANGES[self.change].format(listed([each.character_name for each in self.characters]))

    def changes(self) -> Iterable[str]:
        yield from ("cast", "turn")
        if self.change in ("add", "remove", "restore"):
            yield from ("roster", "calls", *(f"sheet:{each.character}" for each in self.characters))


class TurnPassed(Facts):
    kind = "turn"
    family = "Turns"
    scene: Key
    round: Count
    # Who is up now.
    characters: list[Named]
    # The hidden NPCs whose turn it was, in an entry for the GMs.
    after: list[Named] = []

    def sentence(self, names: Names) -> str:
        up, after = (listed([each.character_name for each in who]) for who in (self.characters, self.after))
        if after:
            return f"ended the hidden turn of {after}"
        if up:
            return f"gave the turn to {up}, in round {self.round}"
        return "left nobody to take a turn" if self.round else "stopped taking turns"

    def changes(self) -> Iterable[str]:
        return ["turn"]
