"""Writing a post, and editing one."""

from collections import Counter

from campaigns import gate
from campaigns.log.pen import Pen
from campaigns.log.visibility import entry_for
from campaigns.models import Entry, Role, Seat
from campaigns.pictures.places import ADDRESS
from characters.models import Character
from common.errors import Conflict, Forbidden, Refused
from rolls.audiences import EVERYONE
from rolls.services import rolling
from rolls.services.rolling import Attempt
from story import drafts
from story.box.parsing import Reading
from story.kinds import Posted, PostEdited, is_post
from story.markdown import as_story, commands_in
from story.people import mentioned
from story.posts import Post, edits_of, may_edit, read_posts
from world.index import follow_post

MAX_EDITS = 50


def post(pen: Pen, *, text: str, character: str = "", audience: str = EVERYONE) -> Entry:
    """Write a post and make its inline rolls.

    `drafts.plan` says how each argument is read. A refused roll takes the post with it.
    """
    pen.require(Role.PLAYER)
    plan = drafts.plan(pen.seat, text=text, character=character, audience=audience)
    rolling.count_toward_limit(pen.seat)
    text = plan.text
    posted = Posted(
        character=plan.speaker.key if plan.speaker else "",
        character_name=plan.speaker.name if plan.speaker else "",
        narration=plan.narration,
        rolls=len(plan.rolls),
        mentions=mentioned(pen.seat, text, plan.audience),
        pictures=bool(ADDRESS.search(text)),
    )
    entry = append_post(pen, posted, text, plan.audience)
    for reading, changed in plan.rolls:
        roll(pen, reading, plan.roller, Attempt(changed=changed, post=entry.seq), plan.audience)
    return entry


def append_post(pen: Pen, posted: Posted, text: str, audience: str) -> Entry:
    """Log a post whose text has been checked, and index its pictures and links."""
    entry = pen.append(posted, words={"text": text}, audience=audience)
    gate.index(entry)
    follow_post(entry, as_story(text))
    return entry


def roll(pen: Pen, reading: Reading, speaker: Character | None, attempt: Attempt, audience: str) -> Entry:
    """Make a roll that was typed in the box or in a post.

    The caller has checked the speaker and the audience, with `drafts`.
    """
    attempt = attempt._replace(task=attempt.task or reading.task, audience=audience)
    if reading.row and speaker:
        return rolling.roll_rating(pen, speaker, reading.row, reading.terms, attempt)
    return rolling.roll_typed(pen, notation=str(reading.roll), attempt=attempt)


def post_to_edit(seat: Seat, seq: int) -> Post:
    """Return a post as it now stands, and refuse unless this seat may edit it."""
    entry = entry_for(seat, seq)
    if not is_post(entry.facts) or entry.struck or seat.campaign.archived:
        raise Conflict("That is not a post, or it has been deleted or archived.")
    if not may_edit(seat, entry):
        raise Forbidden("Only its author can edit a post.")
    return read_posts([entry])[seq]


def edit_post(pen: Pen, *, seq: int, text: str, was: int | None = None) -> Entry:
    """Give a post a new text, and return its entry.

    `was` is the seq of the version that its author started from.
    """
    pen.require(Role.PLAYER)
    standing = post_to_edit(pen.seat, seq)
    entry = standing.entry
    text = drafts.checked(text)
    if text == standing.text:
        return entry
    if was not in (None, standing.version.seq):
        raise Conflict("You have since edited this post elsewhere. Reload to save over that.", field="text")
    text = gate.admit(
        pen.seat, text, field="text", readers=entry.audience, before=standing.text, as_read=as_story
    )
    rolled = commands_in(entry.words["text"]) if standing.judgings else []
    if Counter(commands_in(text)) - Counter(rolled):
        raise Refused("An edit cannot add a roll or change one. Roll in a new post.", field="text")
    edits = list(edits_of(entry).only("kind", "facts_text"))
    if len(edits) >= MAX_EDITS:
        raise Conflict(f"A post can be edited {MAX_EDITS} times.", field="text")
    rolling.count_toward_limit(pen.seat)
    told = {key for version in (entry, *edits) for key in getattr(version.facts, "mentions", ())}
    edited = PostEdited(
        post=seq,
        mentions=[key for key in mentioned(pen.seat, text, entry.audience) if key not in told],
        pictures=bool(ADDRESS.search(text)),
    )
    gate.index(pen.append(edited, words={"text": text}, audience=entry.audience))
    follow_post(entry, as_story(text))
    return entry
