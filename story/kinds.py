"""The entries that tell the story."""

from collections.abc import Iterable
from typing import Annotated

from campaigns.log.kinds import Count, Facts, InStory, Key, Names, Play, Relation, Seq
from campaigns.log.references import earlier
from common.text import PAGE
from rolls.kinds import MayNameCharacter, Said

MAX_ROLLS = 10


class Version(Facts):
    """One text of a post, in Markdown."""

    family = "Posts"
    words = {"text": PAGE}
    author_may_strike = True
    # The seats that it calls by name, and that no earlier version did. Each of them can read it.
    mentions: list[Key] = []
    # So that finding who may see a picture reads few texts.
    pictures: bool = False

    def seats_named(self) -> Iterable[str]:
        return self.mentions

    def changes(self) -> Iterable[str]:
        return ["posts"]


class Posted(Version, MayNameCharacter):
    """A post was written.

    With no character it is a GM's narration, or else out of character. Its rolls come just after it.
    """

    kind = "post"
    in_story = InStory.POST
    play = Play.MOVE
    addresses_audience = True
    narration: bool = False
    rolls: Count = 0
    # Whether it tells one of a note's secrets.
    secret: bool = False

    def as_play(self) -> Play:
        return Play.MOVE if in_character(self) else Play.TALK

    def changes(self) -> Iterable[str]:
        yield from super().changes()
        if self.narration:
            yield "narration"
        if self.secret:
            yield "notes"

    def sentence(self, names: Names) -> str:
        if self.secret:
            return "revealed a secret"
        if self.character:
            return f"wrote as {self.character_name}"
        return "narrated" if self.narration else "wrote out of character"


class PostEdited(Version):
    """A post was given a new text.

    It has its post's audience. The newest edit holds the text that is shown.
    """

    kind = "post.edit"
    is_quoted = False
    relation = Relation.REPLACES_WORDS
    post: Annotated[Seq, earlier("post", "say")]

    def sentence(self, names: Names) -> str:
        return f"edited post #{self.post}"

    def parent(self) -> int:
        return self.post

    def changes(self) -> Iterable[str]:
        return [f"entry:{self.post}", *super().changes()]


def is_post(facts: Facts) -> bool:
    return isinstance(facts, Posted | Said)


def in_character(facts: Facts) -> bool:
    """Whether a post is part of the story."""
    return isinstance(facts, Posted) and bool(facts.character or facts.narration)
