"""The entry that shows a picture."""

from collections.abc import Iterable
from typing import Annotated

from campaigns.log.kinds import Facts, Key, Names, Seq
from campaigns.log.references import earlier


class PictureShown(Facts):
    """Raises a picture on every open page and screen. Its post is what lets the table see it."""

    kind = "picture.show"
    family = "Pictures"
    post: Annotated[Seq, earlier("post")]
    picture: Key

    def sentence(self, names: Names) -> str:
        return "showed a picture"

    def parent(self) -> int:
        return self.post

    def changes(self) -> Iterable[str]:
        return [f"shown_picture:{self.picture}"]
