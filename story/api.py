from typing import Annotated

from ninja import Path, Router
from pydantic import Field

from campaigns.access import names
from campaigns.api import Key, key_in, write_once
from campaigns.log.format import GMS, TABLE
from campaigns.log.kinds import MAX_SEQ
from campaigns.log.pen import Pen
from campaigns.log.visibility import entry_for
from campaigns.models import Role
from common.api import Once, Request
from story import drafts, revealing, services
from story.serializers import LogEntry, as_replies
from story.stars.services import as_it_stands, set_star
from world.api import Note, NoteId, Readers, seat_for_note, whole_note

router = Router(tags=["Posts"], exclude_unset=True)
Seq = Annotated[int, Path(ge=1, le=MAX_SEQ)]


class Text(Once):
    text: str = Field(examples=["The tide is *turning*."])
    """Markdown, of up to 20,000 characters."""


class NewPost(Text):
    character: str | None = None
    """The id of your character or, for a GM, of an NPC or `narrator`. With none, it is out of character."""
    audience: str = "table"
    """`table`, or `gm` for a whisper. A GM can give a player’s seat. A hidden NPC speaks only to the GMs."""


class Star(Once):
    starred: bool = True
    """False takes your star back."""


class Revealing(Once):
    readers: Readers = Field(examples=["table"])
    """`table`, or the keys of the seats to tell. `gm` takes it back from everyone."""


def _reply(pen: Pen, seq: int) -> LogEntry:
    """Build the API's reply for the entry with this number."""
    return as_replies([entry_for(pen.seat, seq)], names(pen.campaign.pk), pen.campaign.key)[0]


@router.post("campaigns/{key:campaign}/posts", response=LogEntry, summary="Write a post")
def write_post(request: Request, campaign: Key, body: NewPost) -> LogEntry:
    """Each `[[/r Stealth vs 3]]` in the text is rolled. If one is refused, nothing is posted or rolled."""
    character = key_in(body.character or "", campaign)

    def write(pen: Pen) -> None:
        services.post(pen, text=body.text, character=character, audience=body.audience)

    drafts.read_ahead(request.auth, campaign, body.text)
    pen = write_once(request, campaign, body, write)
    return _reply(pen, pen.entries[0].seq)


@router.patch("campaigns/{key:campaign}/posts/{seq:post}", response=LogEntry, summary="Edit a post")
def edit_post(request: Request, campaign: Key, post: Seq, body: Text) -> LogEntry:
    """For its author. Its earlier text stays in the log, and an edit cannot add, change or hide a roll."""
    drafts.read_ahead(request.auth, campaign, body.text)
    pen = write_once(request, campaign, body, lambda pen: services.edit_post(pen, seq=post, text=body.text))
    return _reply(pen, post)


@router.post(
    "campaigns/{key:campaign}/log/{seq:seq}/star", response=LogEntry, summary="Star a post or a roll"
)
def star(request: Request, campaign: Key, seq: Seq, body: Star) -> LogEntry:
    """For anyone who can see it. The reply is the entry, or a re-judged roll's last judging."""
    pen = write_once(
        request, campaign, body, lambda pen: set_star(pen, seq=seq, starred=body.starred), Role.SPECTATOR
    )
    return _reply(pen, as_it_stands(pen.seat, seq).seq)


@router.post(
    "notes/{note_id:note}/secrets/{key:secret}/reveal",
    response=Note,
    summary="Reveal a secret",
    tags=["Notes"],
)
def reveal_secret(request: Request, note: NoteId, secret: Key, body: Revealing) -> Note:
    """For GMs. It is posted to those who learn it, and stays in the note for any who can read that."""
    about = {"note": note[-12:], "secret": secret}

    def reveal(pen: Pen) -> None:
        if body.readers in (GMS, []):
            revealing.take_back(pen, **about)
        else:
            revealing.reveal(pen, **about, to=[TABLE] if body.readers == TABLE else body.readers)

    pen = write_once(request, seat_for_note(request, note).campaign.key, body, reveal)
    return whole_note(request, pen.seat, about["note"])
