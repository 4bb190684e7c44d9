"""Telling a piece of a note in the story, as a GM's narration."""

import re

from campaigns.access import anyone_in
from campaigns.log.format import TABLE
from campaigns.log.pen import Pen
from campaigns.models import Entry, Role
from campaigns.pictures.places import ADDRESS
from common.code_spans import replace_outside_code
from common.markdown import Slot
from common.markdown.references import rewritten
from common.secret_blocks import without_secrets
from common.text import PAGE, clean
from rolls.services import rolling
from story.kinds import Posted
from story.services import append_post
from world.masking import masked

# A callout's marker, a block's id, a footnote's number and a highlight's signs, which a post would show.
_ONLY_IN_NOTES = (
    r"(?<![^\s>])\[![^\]\n]*\][+-]? *|(?:^| )\^[\w-]+ *$|==(?=[^\s=])|(?<=[^\s=])=="
    r"|^\[\^[^\]\s]+\]: *|\[\^[^\]\s]+\]"
)


def narrate(pen: Pen, text: str, *, source: object, audience: str = TABLE, secret: bool = False) -> Entry:
    """Post a piece of a note's or a scene's Markdown. It says no more than its page would to the audience.

    Nothing in it is rolled, and it mentions nobody. `secret` says that it is a secret being revealed.
    """
    pen.require(Role.GM)
    text = masked(without_secrets(text), anyone_in(pen.campaign, audience), source)
    text = replace_outside_code(_ONLY_IN_NOTES, lambda _: "", rewritten(text, _in_a_post)).replace(
        "<br>", "\n"
    )
    text = clean(
        text, field="text", limit=PAGE, label="What the players would read", required=True, multiline=True
    )
    rolling.count_toward_limit(pen.seat)
    posted = Posted(narration=True, secret=secret, pictures=bool(ADDRESS.search(text)))
    return append_post(pen, posted, text, audience)


def _in_a_post(slot: Slot) -> Slot | str:
    """A note's link or roll as a post can hold it: an embed is a link, and a roll is its words."""
    if slot.kind == "command":
        return re.sub(r"^/\S*\s*|\s*#.*", "", slot.target)
    return slot._replace(kind="link") if slot.kind == "embed" else slot
