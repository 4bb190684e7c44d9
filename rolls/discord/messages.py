"""What the channel is told: a line for each roll and call that the whole table may see."""

from typing import NamedTuple

from campaigns.access import names
from campaigns.log import reading
from campaigns.log.format import ROLLS, TABLE
from campaigns.log.kinds import Names
from campaigns.models import Entry
from common.chat import plain
from rolls.feed.sentences import sentence

MAX_LENGTH = 2000
_BATCH = 200
_POSTED = (*ROLLS, "order", "call", "call.cancel")


class Message(NamedTuple):
    text: str  # Empty if none of the entries is for the channel.
    through: int  # The seq of the last entry dealt with.
    seqs: tuple[int, ...] = ()  # Of the entries that have a line in it.


def _length(text: str) -> int:
    """In UTF-16 units, the strictest way to count."""
    return len(text.encode("utf-16-le")) // 2


def _plain(said: str) -> str:
    line = plain(" ".join(said.split()))
    if _length(line) <= MAX_LENGTH:
        return line
    return line.encode("utf-16-le")[: 2 * (MAX_LENGTH - 1)].decode("utf-16-le", "ignore") + "…"


def _said(entry: Entry, known: Names) -> str:
    # A revealed roll is told when its reveal is reached, and so only once.
    if entry.audience != TABLE or entry.revealed:
        return ""
    if entry.kind in ("reveal", "void"):
        target = Entry.objects.get(campaign_id=entry.campaign_id, seq=entry.raw_facts["target"])
        if target.audience != TABLE or target.kind not in _POSTED:
            return ""
        return f"{sentence(entry, known)}: {sentence(target, known)}"
    if entry.kind == "call" and (task := entry.words.get("task")):
        return f"{sentence(entry, known)}: “{task}”"
    return sentence(entry, known) if entry.kind in _POSTED else ""


def next_message(campaign_id: int, after: int, *, singly: bool = False) -> Message:
    """As many of the following entries as fit in one message."""
    entries, known = reading.following(campaign_id, after, _BATCH), names(campaign_id)
    message = Message("", after)
    for entry in entries:
        line = _plain(_said(entry, known))
        text = "\n".join(filter(None, (message.text, line)))
        if _length(text) > MAX_LENGTH or (singly and message.text):
            break
        message = Message(text, entry.seq, (*message.seqs, entry.seq) if line else message.seqs)
    return message
