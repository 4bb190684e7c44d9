from typing import Annotated, Any

import orjson
from django.http import HttpResponse, HttpResponseBase
from ninja import Query, Router
from pydantic import BaseModel, ConfigDict, Field

from campaigns.access import names, seat_in
from campaigns.log.kinds import MAX_SEQ, Names
from campaigns.models import Entry
from rolls.history.filters import Filters
from rolls.history.pages import find
from rolls.history.spreadsheet import csv_response
from rolls.verifying.download import JSON_LINES, jsonl_response
from twofold.api import shapes
from twofold.api.entries import as_json
from twofold.api.http import Id, Request, reply
from twofold.live.views import open_stream

router = Router(tags=["The log"])
MAX_PAGE = 1000
_Digits = Annotated[str, Field(json_schema_extra={"pattern": "^[0-9]{0,9}$"})]
_Seq = Annotated[int, Field(ge=0, le=MAX_SEQ)]


class Search(BaseModel):
    """The history page's filters, which `Filters` checks."""

    model_config = ConfigDict(use_attribute_docstrings=True)

    q: str = ""
    """Words to search for."""
    character: str = ""
    """A character’s id."""
    player: str = ""
    """A seat, as entries give it."""
    rating: str = ""
    """The name of an ability or attribute."""
    outcome: str = ""
    """Such as `critical`."""
    kind: str = ""
    """A kind such as `roll`, or a family such as `sheet`."""
    session: _Digits = ""
    """A game session’s number."""
    since: str = Field("", alias="from")
    """The first day, such as `2025-03-14`, in the campaign’s time zone."""
    to: str = ""
    """The last day."""
    before: _Digits = ""
    """Only entries with a lower seq. For the next page, give the last seq of this one."""

    def filters(self, campaign: str) -> Filters:
        # The history page's addresses hold a character's key alone, and those work too.
        key = self.character.removeprefix(campaign) or self.character
        return Filters.sent(self.model_dump(by_alias=True) | {"character": key})


class Page(Search):
    limit: int = Field(50, ge=1)
    """The most entries to return. A page never holds more than 1,000."""


def _sends(media_type: str) -> dict[str, Any]:
    return {"responses": {200: {"content": {media_type: {"schema": {"type": "string"}}}}}}


def _event(entry: Entry, known: Names, campaign: str) -> str:
    return orjson.dumps(as_json(entry, known, campaign)).decode()


@router.get("campaigns/{key:campaign}/log", response=shapes.Entries, summary="Read the log")
def read_log(request: Request, campaign: Id, page: Query[Page]) -> HttpResponse:
    """The entries that you may see, newest first."""
    seat = seat_in(request.auth, campaign)
    entries, known = (
        find(seat, page.filters(campaign), limit=min(page.limit, MAX_PAGE)),
        names(seat.campaign_id),
    )
    return reply({"entries": [as_json(entry, known, campaign) for entry in entries]})


@router.get(
    "campaigns/{key:campaign}/events", summary="Follow the log", openapi_extra=_sends("text/event-stream")
)
def follow_log(request: Request, campaign: Id, after: Query[_Seq | None] = None) -> HttpResponse:
    """Server-Sent Events: `id` is the seq and `data` the entry.

    It starts after the seq in `after` or in a `Last-Event-ID` header, or else from now.
    """
    return open_stream(request, seat_in(request.auth, campaign), _event, request.auth.still_good, bare=True)


@router.get(
    "campaigns/{key:campaign}/log.jsonl", summary="Download the whole chain", openapi_extra=_sends(JSON_LINES)
)
def download_chain(request: Request, campaign: Id) -> HttpResponseBase:
    """The file that `twofold verify` checks. What you may not see is sealed."""
    return jsonl_response(seat_in(request.auth, campaign))


@router.get(
    "campaigns/{key:campaign}/log.csv", summary="Download a spreadsheet", openapi_extra=_sends("text/csv")
)
def download_spreadsheet(request: Request, campaign: Id, search: Query[Search]) -> HttpResponseBase:
    """The entries that you may see, oldest first."""
    return csv_response(seat_in(request.auth, campaign), search.filters(campaign))
