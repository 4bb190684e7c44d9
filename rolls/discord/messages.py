"""What the channel is told: a line for each roll and call that the whole table may see."""

from typing import NamedTuple

from campaigns.access import names
from campaigns.kinds import Revealed, Voided
from campaigns.log import reading
from campaigns.log.format import TABLE
from campaigns.log.kinds import Names
from campaigns.log.statements import following
from campaigns.models import Entry
from common.chat import MAX_LENGTH, length, plain, shortened
from rolls.feed.telling import Told, tell
from rolls.kinds import CallCancelled, Called, Order, OrderWithdrawn, Result

_BATCH = 200


class Message(NamedTuple):
    text: str  # Empty if none of the entries is for the channel.
    through: int  # The seq of the last entry dealt with.
    seqs: tuple[int, ...] = ()  # Of the entries that have a line in it.


def _is_for_the_channel(entry: Entry) -> bool:
    return entry.audience == TABLE and isinstance(entry.facts, Result | Order | Called | CallCancelled)


def _said(told: Told, known: Names) -> str:
    entry = told.entry
    # A revealed roll is told when its reveal is reached, and so only once.
    if entry.audience != TABLE or entry.revealed:
        return ""
    if isinstance(entry.facts, Revealed | Voided | OrderWithdrawn):
        [target] = tell(reading.numbered(entry.campaign_id, [entry.facts.target]), known)
        return f"{told.sentence}: {target.sentence}" if _is_for_the_channel(target.entry) else ""
    return told.sentence if _is_for_the_channel(entry) else ""


def next_message(campaign_id: int, after: int, *, singly: bool = False) -> Message:
    """As many of the following entries as fit in one message."""
    entries, known = following(campaign_id, after, _BATCH), names(campaign_id)
    message = Message("", after)
    for told in tell(entries, known):
        seq, line = told.entry.seq, shortened(plain(" ".join(_said(told, known).split())), MAX_LENGTH)
        text = "\n".join(filter(None, (message.text, line)))
        if length(text) > MAX_LENGTH or (singly and message.text):
            break
        message = Message(text, seq, (*message.seqs, seq) if line else message.seqs)
    return message
