"""What the channel is sent: the rolls, calls and posts that the whole table may see, and pings."""

from typing import NamedTuple

from django.conf import settings
from django.urls import reverse

from campaigns.access import names
from campaigns.kinds import Revealed, Struck, Voided
from campaigns.log import reading
from campaigns.log.format import TABLE
from campaigns.log.kinds import Names
from campaigns.log.statements import following
from campaigns.models import Entry
from common.chat import MAX_LENGTH, length, plain, shortened
from notify.discord.models import CopiedPost, Webhook
from notify.discord.pings import pings_in
from rolls.aim_kinds import ImpactApplied
from rolls.call_kinds import CallCancelled, Called
from rolls.cards.sentences import Described, describe
from rolls.kinds import Order, OrderWithdrawn, Result
from story.kinds import in_character
from story.posts import Post, read_posts

_BATCH = 200
# A longer post is cut, and leads to the rest.
POST_LENGTH = 1000


class Message(NamedTuple):
    """One message for the channel, and the entries that it covers."""

    text: str  # Empty if none of the entries is for the channel.
    through: int  # The seq of the last entry dealt with.
    seqs: tuple[int, ...] = ()  # Of the entries that have a line in it.
    pinged: tuple[str, ...] = ()
    copies: int = 0  # The seq of the post that it holds.
    lines: tuple[int, ...] = ()  # The seqs of the rolls, calls and corrections that it tells of.
    replaces: CopiedPost | None = None  # A message whose words were struck. With no text, it is deleted.


def _is_open(entry: Entry) -> bool:
    """Say whether an entry was made for the whole table.

    A revealed roll is posted when its reveal is reached, and so only once.
    """
    return entry.audience == TABLE and not entry.revealed


def _is_for_the_channel(entry: Entry) -> bool:
    """Whether an entry is an open result, turn order, call, cancelled call or changed impact."""
    facts = entry.facts
    is_changed = isinstance(facts, ImpactApplied) and facts.changed
    return entry.audience == TABLE and (
        is_changed or isinstance(facts, Result | Order | Called | CallCancelled)
    )


def _line_for(described: Described, known: Names) -> str:
    """Return an entry's line for the channel, or nothing if it has none."""
    entry = described.entry
    if not _is_open(entry):
        return ""
    if isinstance(entry.facts, Revealed | Voided | OrderWithdrawn):
        [target] = describe(reading.numbered(entry.campaign_id, [entry.facts.target]), known)
        return f"{described.sentence}: {target.sentence}" if _is_for_the_channel(target.entry) else ""
    return described.sentence if _is_for_the_channel(entry) else ""


def _link(path: str) -> str:
    """A link to this path to end a line with, or nothing if the site has no public address."""
    return settings.PUBLIC_ORIGIN and f" <{settings.PUBLIC_ORIGIN}{path}>"


def _one_line(text: str) -> str:
    """Put text on one line, and escape it for Discord."""
    return plain(" ".join(text.split()))


def _copied(post: Post, known: Names, campaign: str) -> str:
    """Quote a post as it reads now.

    Its rolls follow on lines of their own, which no typed text can pass for.
    """
    if not post.plain.strip():
        return ""
    aside = "" if in_character(post.entry.facts) else " (out of character)"
    text = _one_line(post.plain)
    more = _link(reverse("entry", args=[campaign, post.entry.seq])) if length(text) > POST_LENGTH else ""
    return f"> **{_one_line(post.speaker(known))}**{aside}: {shortened(text, POST_LENGTH)}{more}"


def quoted_in(message: Message, campaign_id: int) -> list[int]:
    """The seqs of the entries whose words a message may hold."""
    quoted = {message.copies} - {0}
    entries = reading.numbered(campaign_id, message.lines)
    while entries:
        quoted |= {entry.seq for entry in entries if entry.words or entry.struck}
        earlier = {entry.parent or getattr(entry.facts, "target", 0) for entry in entries}
        entries = reading.numbered(campaign_id, earlier - {0})
    return sorted(quoted)


def _current_text(copy: CopiedPost, known: Names) -> str:
    """A message's lines as they now read."""
    entries = reading.numbered(copy.campaign_id, copy.lines)
    return shortened(
        "\n".join(_one_line(_line_for(described, known)) for described in describe(entries, known)),
        MAX_LENGTH,
    )


def next_message(hook: Webhook) -> Message:
    """Make a message of as many of the following entries as fit.

    A post goes alone, so that a strike deletes nothing else.
    """
    campaign = hook.campaign
    singly = hook.cursor < hook.singly_through
    entries = following(campaign.pk, hook.cursor, _BATCH)
    known = names(campaign.pk)
    # The campaign was read first, and what waits is judged by it.
    entries = [entry for entry in entries if entry.seq <= campaign.seq]
    mirrored = [entry for entry in entries if entry.seq > (hook.posts_after or campaign.seq)]
    posts = read_posts([entry for entry in mirrored if _is_open(entry)])
    pings = pings_in(campaign)
    story = _link(reverse("table", args=[campaign.key]) + "#story")
    strikes = {entry.facts.target: entry.seq for entry in entries if isinstance(entry.facts, Struck)}
    stale = {
        strikes[each.seq]: each for each in CopiedPost.objects.filter(campaign=campaign, seq__in=strikes)
    }
    message = Message("", hook.cursor)
    for described in describe(entries, known):
        seq = described.entry.seq
        if seq in stale:
            # It stops short of the strike, whose words other messages may hold too.
            mended = Message(_current_text(stale[seq], known), seq - 1, (seq,), replaces=stale[seq])
            return message if message.text else mended
        reason, ids = pings[seq] if seq in pings and _is_open(described.entry) else ("", [])
        ids = [each for each in ids if each not in message.pinged]
        ping = f"{' '.join(f'<@{each}>' for each in ids)} {reason}.{story}" if ids else ""
        line = (
            _copied(posts[seq], known, campaign.key)
            if seq in posts
            else _one_line(_line_for(described, known))
        )
        line = shortened(line, MAX_LENGTH - length(ping) - bool(ping))
        text = "\n".join(filter(None, (message.text, line, ping)))
        is_copy = bool(line) and seq in posts
        if length(text) > MAX_LENGTH or ((singly or is_copy) and message.text):
            break
        seqs = (*message.seqs, seq) if line or ping else message.seqs
        lines = (*message.lines, seq) if line and not is_copy else message.lines
        message = Message(text, seq, seqs, (*message.pinged, *ids), lines=lines)
        if is_copy:
            return message._replace(copies=seq)
    return message
