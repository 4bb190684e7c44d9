"""The files and limits of a campaign's archive. docs/reference/archive.md describes it."""

from pydantic import Field

from campaigns.archive import Settings
from campaigns.log.kinds import Key
from campaigns.records import Record
from characters.archive import TemplateShape
from twofold.rooms import modules_named

FORMAT = "twofold.campaign/3"
READABLE = ("twofold.campaign/1", "twofold.campaign/2", FORMAT)
MAX_BYTES = 500_000_000

CAMPAIGN = "campaign.json"
LOG = "log.jsonl"
RECORDS: list[type[Record]] = [record for room in modules_named("archive") for record in room.RECORDS]


class About(Settings):
    """What campaign.json holds."""

    format: str
    fingerprint: str
    downloaded_by: Key
    template: TemplateShape
    # The record files that it was written with, which tells one that is lost from one that came later.
    files: list[str] = Field(
        ["seats.jsonl", "sheets.jsonl", "notes.jsonl", "sessions.jsonl", "marks.jsonl", "calls.jsonl"]
    )


def most_unpacked(size: int) -> int:
    """Return the most bytes that an archive of this size may unpack to.

    A log is largely hashes, so a real archive unpacks to about three times its size.
    """
    return min(max(20 * size, 64_000_000), 4 * MAX_BYTES)
