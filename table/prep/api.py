"""The API's route that prepares a scene, from its fields or from a note's heading."""

from ninja import Router
from pydantic import Field

from campaigns.access import seat_in
from campaigns.api import Key, key_in
from campaigns.log.format import KEY
from campaigns.log.pen import writing
from campaigns.models import Role
from common import text
from common.api import Body, Id, Request, Whole
from common.errors import Refused
from rules.twodx import EASIEST, HARDEST
from scenes.api import Joining, joiner_for
from scenes.services import cast, scenes
from table.prep.services import prepare_from

router = Router(tags=["Scenes"])


class NewScene(Body):
    title: str = Field("", examples=["The False Light"])
    """Needed unless there is a `note`."""
    words: str = ""
    difficulty: Whole = Field(scenes.USUAL_DIFFICULTY, ge=EASIEST, le=HARDEST)
    target: str = ""
    """For attributes, such as `5` or `8 C`."""
    cast: list[Joining] = Field([], max_length=cast.MAX_CAST)
    """In turn order."""
    note: str | None = Field(None, pattern=f"^{KEY}({KEY})?$")
    """In place of the fields above: the note that the scene is made from."""
    heading: str = ""
    """The text of the note’s heading. A heading that has a scene already gives that one’s id."""


@router.post("campaigns/{key:campaign}/scenes", response=Id, summary="Prepare a scene")
def create_scene(request: Request, campaign: Key, body: NewScene) -> Id:
    """For GMs. Nobody else sees it until it starts."""
    seat = seat_in(request.auth, campaign, Role.GM)
    from_note = {"note", "heading"}
    given = set(body.model_dump(exclude_defaults=True))
    if given & from_note and (body.note is None or given - from_note):
        raise Refused("Send a note and a heading, or else a title and any other fields.", field="note")
    with text.refusals_at("cast"):
        joining = [joiner_for(seat, wanted) for wanted in body.cast]
    with writing(request.auth, campaign, Role.GM) as pen:
        if body.note:
            scene = prepare_from(pen, note=key_in(body.note, campaign), heading=body.heading)
        else:
            fields = body.model_dump(exclude={"cast", *from_note})
            scene = scenes.prepare_scene(pen, joining=joining, **fields)
    return Id(id=campaign + scene.key)
