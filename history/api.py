from typing import Annotated, Any

from django.http import HttpResponse, HttpResponseBase
from ninja import Router
from pydantic import Field

from campaigns import models
from campaigns.access import names, seat_in
from campaigns.api import Key, key_in
from campaigns.live.streams import open_stream
from campaigns.log.kinds import Names
from campaigns.sessions.searching import find_sessions
from common.api import Reply, Request, sends
from common.view_options import long_running
from history.attendance import met_in, rolls_in, scenes_in
from history.filters import Filters
from history.pages import find
from history.spreadsheet import csv_response
from history.verifying.download import JSON_LINES, jsonl_response
from story.serializers import LogEntry, as_replies

router = Router(tags=["The log"])
MAX_PAGE = 1000


class Entries(Reply):
    entries: list[LogEntry]
    """Newest first."""


class Session(Reply):
    number: int
    title: str
    """Empty unless a GM gave it one."""
    rolls: int
    scenes: list[str]
    met: list[str]


class Sessions(Reply):
    sessions: list[Session]
    """Oldest first."""


def _with_filters() -> dict[str, Any]:
    """Describes the history page's form as a route's query."""
    return {
        "parameters": [
            {"in": "query", "name": name, "schema": {"type": "string", "description": field.help_text}}
            for name, field in Filters.base_fields.items()
        ]
    }


def _filters(request: Request, campaign: str) -> Filters:
    """Read the log's filters from the query, turning a character's API id into its key."""
    # The form takes a character's key, which is the end of its id.
    character = request.GET.get("character", "")
    return Filters.sent(request.GET.dict() | {"character": key_in(character, campaign)})


def _event(entry: models.Entry, seats: Names, seat: models.Seat) -> str:
    """An entry as the JSON of one event in the API's stream."""
    return as_replies([entry], seats, seat.campaign.key)[0].model_dump_json(exclude_unset=True)


@router.get(
    "campaigns/{key:campaign}/log",
    response=Entries,
    exclude_unset=True,
    summary="Read the log",
    openapi_extra=_with_filters(),
)
def read_log(request: Request, campaign: Key, limit: Annotated[int, Field(ge=1)] = 50) -> Entries:
    """The entries that you may see, newest first: `limit` of them, and never more than 1,000."""
    seat = seat_in(request.auth, campaign)
    found = find(seat, _filters(request, campaign), limit=min(limit, MAX_PAGE))
    return Entries(entries=as_replies(found, names(seat.campaign_id), campaign))


@router.get(
    "campaigns/{key:campaign}/events", summary="Follow the log", openapi_extra=sends("text/event-stream")
)
def follow_log(request: Request, campaign: Key, after: int | None = None) -> HttpResponse:
    """Server-Sent Events: `id` is the seq and `data` the entry.

    It starts after the seq in `after` or in a `Last-Event-ID` header, or else from now.
    """
    return open_stream(request, seat_in(request.auth, campaign), _event, request.auth.still_good, bare=True)


@router.get(
    "campaigns/{key:campaign}/log.jsonl", summary="Download the whole chain", openapi_extra=sends(JSON_LINES)
)
@long_running
def download_chain(request: Request, campaign: Key) -> HttpResponseBase:
    """The file that `twofold verify` checks. What you may not see is sealed."""
    return jsonl_response(seat_in(request.auth, campaign))


@router.get(
    "campaigns/{key:campaign}/log.csv",
    summary="Download a spreadsheet",
    openapi_extra=sends("text/csv") | _with_filters(),
)
@long_running
def download_spreadsheet(request: Request, campaign: Key) -> HttpResponseBase:
    """The entries that you may see, oldest first."""
    return csv_response(seat_in(request.auth, campaign), _filters(request, campaign))


@router.get("campaigns/{key:campaign}/sessions", response=Sessions, summary="List the game sessions")
@long_running
def list_sessions(request: Request, campaign: Key) -> Sessions:
    """Each with what its recap counts, which is only what the whole table may see."""
    found = seat_in(request.auth, campaign).campaign
    find_sessions(found)
    sessions = list(found.game_sessions.defer("summary"))
    rolls = rolls_in(found, sessions)
    scenes = scenes_in(found, sessions)
    met = met_in(found, sessions)
    return Sessions(
        sessions=[
            Session(
                number=session.number,
                title=session.title,
                rolls=rolls[session.number],
                scenes=list(scenes[session.number].values()),
                met=[npc.name for npc in met[session.number]],
            )
            for session in sessions
        ]
    )
