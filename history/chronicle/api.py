from typing import Annotated

from django.http import HttpResponseBase
from ninja import Router
from pydantic import Field

from campaigns.access import seat_in
from campaigns.api import Key, key_in
from campaigns.log.kinds import MAX_SEQ
from common.api import Request, sends
from common.view_options import long_running
from history.chronicle.book import book_for
from history.chronicle.views import MARKDOWN, markdown_response

router = Router(tags=["The chronicle"])


@router.get(
    "campaigns/{key:campaign}/chronicle.md", summary="Download the story", openapi_extra=sends(MARKDOWN)
)
@long_running
def download_chronicle(
    request: Request,
    campaign: Key,
    session: Annotated[int | None, Field(ge=1, le=MAX_SEQ)] = None,
    scene: str = "",
    talk: bool = False,
    players: bool = True,
) -> HttpResponseBase:
    """The campaign as a book in Markdown, or one `session` by its number, or one `scene` by its id.

    `talk` includes what was said out of character. It holds only what the whole table may see, unless
    `players` is false.
    """
    seat = seat_in(request.auth, campaign)
    key = key_in(scene, campaign)
    return markdown_response(request, book_for(seat, session=session, scene=key, talk=talk, players=players))
