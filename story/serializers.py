"""Any entry as JSON, with what a post holds."""

from collections.abc import Sequence

from campaigns import models
from campaigns.log.kinds import Names
from rolls.api import entries as plain
from story.posts import read_posts
from story.stars.counting import starrers_of


class LogEntry(plain.Entry):
    """One entry of a campaign’s log, which may be a post."""

    text: str = ""
    """For a post: its Markdown as it now stands. `words` has what was first sent."""
    edited: int | None = None
    """For a post: the seq of its newest edit."""
    rolls: list[plain.Entry] = []
    """For a post: the entries of the rolls in it, each as it was last judged."""
    stars: list[str] = []
    """For a post or a roll that has any: the seats that starred it."""


def as_replies(entries: Sequence[models.Entry], names: Names, campaign: str) -> list[LogEntry]:
    """Gives entries as JSON, to write with `exclude_unset`. The caller has checked who may see them."""
    posts = read_posts(entries)
    rolls = [roll for post in posts.values() for roll in post.rolls]
    by_seq = {reply.seq: reply for reply in plain.as_replies([*entries, *rolls], names, campaign)}
    stars = starrers_of(entries)
    replies = []
    for entry in entries:
        base = by_seq[entry.seq]
        reply = LogEntry.model_construct(set(base.model_fields_set), **dict(base))
        if post := posts.get(entry.seq):
            reply.text = post.text
            reply.edited = post.edit.seq if post.edit else None
            reply.rolls = [by_seq[roll.seq] for roll in post.rolls]
        if entry.seq in stars:
            reply.stars = stars[entry.seq]
        replies.append(reply)
    return replies
