"""The things below this room that hold links, or that links can name."""

from campaigns.models import GameSession
from characters.models import Character
from world.links import Kind, register
from world.models import Note

register(
    Kind(
        "note",
        Note,
        "note",
        Note.objects.visible_to,
        texts=("text",),
        rank=0,
        like_a_note=True,
        masks=lambda note: not note.author,
    )
)
register(
    Kind(
        "character",
        Character,
        "sheet",
        visible=lambda seat: Character.objects.visible_to(seat).filter(extra=False),
        readable=Character.objects.readable_by,
        title="name",
        texts=("notes",),
        gm_texts=("gm_note",),
        rank=1,
    )
)
register(
    Kind(
        "session",
        GameSession,
        "recap",
        visible=lambda seat: seat.campaign.game_sessions.all(),
        title="",
        texts=("summary",),
        key="number",
        rank=3,
    )
)
