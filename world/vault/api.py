"""The API's routes for importing and exporting a vault."""

from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import Literal

from django.http import HttpResponseBase
from ninja import Router

from campaigns.access import seat_in
from campaigns.api import Key
from campaigns.models import Role
from characters.files.importing import POOL
from common.api import Reply, Request, sends
from common.limits import rates
from common.limits.decorators import limit_posts
from common.view_options import accepts_upload, long_running
from world.vault import importing
from world.vault.paths import is_note
from world.vault.planning import Fate, Vault
from world.vault.reading import MAX_BYTES, Zipped
from world.vault.views import ZIP, adventure_response, zip_response

router = Router(tags=["Notes"])
_BYTES = {ZIP: {"schema": {"type": "string", "format": "binary", "examples": ["@vault.zip"]}}}


class LeftOut(Reply):
    path: str
    reason: str


class Imported(Reply):
    notes: int
    """How many notes were added, changed or moved."""
    left_out: list[LeftOut]
    gone: list[str]
    """The paths that this vault had before, and has no longer."""


@router.post(
    "campaigns/{key:campaign}/vault",
    response=Imported,
    summary="Import a vault",
    openapi_extra={"requestBody": {"content": _BYTES, "required": True}},
)
@accepts_upload("A zip of notes", MAX_BYTES, POOL)
@limit_posts(rates.UPLOADS)
def import_vault(
    request: Request, campaign: Key, clashes: Literal["mine", "vault"] | None = None, remove: bool = False
) -> Imported:
    """For GMs. The body is the bytes of a zip of Markdown files and pictures.

    A note that clashes with edits made here is left out, unless `clashes` says whose text to keep. What is
    `gone` stays, unless `remove` is true.
    """
    seat = seat_in(request.auth, campaign, Role.GM)
    with TemporaryFile() as file:
        copyfileobj(request, file)
        vault = Vault(seat, Zipped(file))
        choices: dict[str, str] = {step.key: clashes for step in vault.steps(Fate.CLASH) if clashes}
        choices |= {original.key: importing.VAULT for original in vault.gone if remove}
        taken = importing.import_vault(request.auth, vault, choices)
    return Imported(
        notes=sum(is_note(step.file.path) for step in taken),
        left_out=[LeftOut(**each._asdict()) for each in vault.left_out],
        gone=[original.path for original in vault.gone],
    )


@router.get("campaigns/{key:campaign}/vault.zip", summary="Export the world", openapi_extra=sends(ZIP))
@long_running
def export_vault(request: Request, campaign: Key) -> HttpResponseBase:
    """The notes that you may read and their pictures, as a vault that Obsidian opens."""
    return zip_response(seat_in(request.auth, campaign))


@router.get("campaigns/{key:campaign}/adventure.zip", summary="Share an adventure", openapi_extra=sends(ZIP))
@long_running
def export_adventure(request: Request, campaign: Key, folder: str = "") -> HttpResponseBase:
    """For GMs. The GMs' notes in `folder`, or all of them, with their pictures, as before play."""
    return adventure_response(seat_in(request.auth, campaign, Role.GM), folder)
