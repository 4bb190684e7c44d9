"""A vault's files, in a campaign's archive."""

from collections.abc import Collection
from itertools import takewhile
from typing import Any

from django.db.models import QuerySet
from pydantic import Field

from campaigns.log.kinds import Key, KeyOrEmpty
from campaigns.models import Campaign
from campaigns.pictures.services import check_room
from campaigns.records import CampaignImport, Record
from common import db
from common.errors import Refused
from world.vault import sidecars
from world.vault.models import Original
from world.vault.originals import from_pieces, in_pieces, pieces_of
from world.vault.paths import is_note, is_safe

_NAME = "originals/{}.{}"
_MOST_PIECES = 20


class OriginalRecord(Record):
    model = Original
    file = "originals.jsonl"
    most = 50_000
    changed_by = {"notes"}
    key: Key
    vault: Key
    path: str
    digest: str = Field(pattern="^[0-9a-f]{64}$")
    note: KeyOrEmpty
    picture: KeyOrEmpty
    sidecar: str = ""

    @classmethod
    def stored(cls, campaign: Campaign) -> QuerySet[Original]:
        return campaign.originals.exclude(note__removed=True).order_by("pk")

    @classmethod
    def changed(cls, rows: QuerySet[Original], changes: Collection[str]) -> QuerySet[Original]:
        return rows.exclude(note=None)

    @classmethod
    def written(cls, row: Any, **given: Any) -> dict[str, Any]:
        return super().written(row, note=row.note.key if row.note_id else "")

    @classmethod
    def attachments(cls, row: Original) -> dict[str, bytes]:
        return {_NAME.format(row.key, number): piece for number, piece in enumerate(pieces_of(row), 1)}

    def save(self, importing: CampaignImport) -> None:
        campaign = importing.campaign
        note = campaign.notes.filter(key=self.note, author="", originals=None).only("pk").first()
        if not is_safe(self.path) or is_note(self.path) != bool(self.note):
            raise Refused("Its path is not one that such a file can have.")
        if (self.note and not note) or (
            self.picture and not campaign.pictures.filter(key=self.picture).exists()
        ):
            raise Refused("It names a note or a picture that is not in the archive.")
        if self.sidecar:
            sidecars.checked(self.sidecar.encode())
        given = (importing.attachment(_NAME.format(self.key, number)) for number in range(1, _MOST_PIECES))
        pieces = in_pieces(from_pieces([piece for piece in takewhile(bool, given) if piece]))
        original = Original(
            campaign=campaign, note=note, size=sum(map(len, pieces)), **self.model_dump(exclude={"note"})
        )
        check_room(campaign, size=original.size)
        for piece in pieces:
            with db.atomic():
                original.save()
                original.pieces.create(data=piece)


RECORDS = [OriginalRecord]
LEFT_OUT = {
    "Original: size": "It follows from its pieces.",
    "Piece": "It goes with its original, as a file.",
}
