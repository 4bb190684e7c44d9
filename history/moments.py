"""The best moments of a game session: what was starred, and then the players' rarest rolls."""

import re
from typing import NamedTuple

from campaigns.log.format import TABLE
from campaigns.log.kinds import Names
from campaigns.log.reading import numbered
from campaigns.log.tasks import tasks_of
from campaigns.models import Campaign, Entry
from common.text import PAGE
from history.tally import STANDING, Chance, Tally
from rolls.cards.explain import Explained, explain
from rolls.cards.faces import Face, faces_of
from rolls.cards.markup import cut
from rolls.cards.sentences import roller, subject, thrower
from rolls.kinds import ORDER_TASK, Rejudged, Result
from story.kinds import is_post
from story.posts import Post, read_posts
from story.stars.counting import stars_in

MOST = 6
# Rolls make up this many, if too little was starred.
FEWEST = 3
_QUOTED = 200
_INLINE_ROLL = re.compile(r" ?⟦.*?⟧")


class Moment(NamedTuple):
    """A post or a roll that a recap picks out."""

    seq: int
    who: str
    face: Face
    # A post's words, or what a roll was for.
    words: str
    stars: int
    # The rest is for a roll.
    result: Explained | None = None
    # Its headline, with any odds, and whether it was entered by hand.
    verdict: str = ""


def moments_in(campaign: Campaign, first: int, last: int, counts: Tally, known: Names) -> list[Moment]:
    """Pick the moments of a stretch of the log, which `counts` has tallied."""
    stars = _stars_as_judged(campaign, first, last)
    starred = sorted(stars, key=lambda seq: (-stars[seq], seq))[: 4 * MOST]
    rare = [seq for rolls in counts.rarest.values() for _, seq in rolls]
    entries = _still_told(campaign, numbered(campaign.pk, [*starred, *rare]))
    tasks = _what_for(
        campaign, [entry for entry in entries.values() if isinstance(entry.facts, Result)], starred
    )
    picked: dict[int, Chance | None] = dict.fromkeys([seq for seq in starred if seq in entries][:MOST])
    # One of each sort, and then more of each. A roll that says what it was for tells more than a rarer one.
    for why, rolls in list(counts.rarest.items()) * FEWEST:
        left = [(chance, seq) for chance, seq in rolls if seq in tasks and seq not in picked]
        if why == "with a task":
            left = [(chance, seq) for chance, seq in left if tasks[seq]]
        if left and len(picked) < FEWEST:
            chance, seq = min(left, key=lambda roll: not tasks[roll[1]])
            picked[seq] = chance if why == "unlikely" else None
    chosen = [entries[seq] for seq in picked]
    posts = read_posts(chosen)
    characters = {entry.character for entry in chosen if entry.character}
    seats = {thrower(entry) for entry in chosen if not entry.character}
    faces = faces_of(campaign.pk, campaign.key, characters, seats)

    def moment(entry: Entry) -> Moment:
        """Describe one of the chosen entries."""
        whose = entry.character or thrower(entry)
        face = faces.get(whose, Face(whose))
        count = stars.get(entry.seq, 0)
        if post := posts.get(entry.seq):
            return Moment(entry.seq, post.speaker(known), face, quoted(post, _QUOTED), count)
        facts = entry.facts_as(Result)
        result = explain(facts)
        chance = picked[entry.seq]
        verdict = [result.headline, chance and _odds(chance), facts.by_hand and "entered by hand"]
        words = tasks.get(entry.seq) or subject(facts)
        said = ", ".join(part for part in verdict if part)
        return Moment(entry.seq, roller(entry, known), face, words, count, result, said)

    return list(map(moment, chosen))


def _what_for(campaign: Campaign, rolls: list[Entry], starred: list[int]) -> dict[int, str]:
    """By seq, each roll's task, or else the words of the post that it stands in.

    A roll for order is left out, and so is one that its starred post will show.
    """
    tasks = tasks_of(rolls)
    inside = {roll.seq: getattr(roll.facts, "post", None) or 0 for roll in rolls}
    held_by = numbered(campaign.pk, filter(None, inside.values()))
    posts = read_posts(entry for entry in held_by if entry.audience == TABLE)
    words = {
        seq: cut(_INLINE_ROLL.sub("", quoted(post, PAGE)).strip(), _QUOTED) for seq, post in posts.items()
    }
    return {
        seq: task or words.get(inside[seq], "")
        for seq, task in tasks.items()
        if task != ORDER_TASK and inside[seq] not in starred
    }


def _stars_as_judged(campaign: Campaign, first: int, last: int) -> dict[int, int]:
    """Count the stars in a stretch by seq. A roll that was judged again has them under its last judging."""
    stars = dict(stars_in(campaign, first, last))
    judgings = campaign.entries.filter(STANDING, kind=Rejudged.kind, parent__in=list(stars))
    judged_as = dict(judgings.values_list("parent", "seq"))
    return {judged_as.get(seq, seq): count for seq, count in stars.items()}


def quoted(post: Post, most: int) -> str:
    """The start of a post, as one line of plain text."""
    return cut(" ".join(post.plain.split()), most)


def _still_told(campaign: Campaign, entries: list[Entry]) -> dict[int, Entry]:
    """Keep, by seq, the rolls and posts that stand, and that name no NPC who has since been hidden."""
    hidden = list(campaign.characters.filter(hidden=True).values_list("key", flat=True)) if entries else []
    return {
        entry.seq: entry
        for entry in entries
        if not (entry.voided or entry.rejudged)
        and (isinstance(entry.facts, Result) or (is_post(entry.facts) and not entry.struck))
        and not any(key in entry.facts_text for key in hidden)
    }


def _odds(chance: Chance) -> str:
    """Put a chance into words, as "a chance of 1 in 36"."""
    one_in = round(1 / chance.exact)
    return "a chance of " + (f"1 in {one_in:,}" if one_in < 10**9 else "under 1 in a billion")
