from campaigns.log.pen import Pen
from campaigns.models import Entry, Role
from common import text


def say(pen: Pen, *, line: str) -> Entry:
    """A line of text in the feed."""
    pen.require(Role.PLAYER)
    return pen.append("say", words={"text": text.clean(line, field="text", limit=text.LINE, required=True)})
