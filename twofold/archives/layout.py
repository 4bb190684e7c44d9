"""The names and limits of a campaign's archive. docs/moving.md describes it."""

FORMAT = "twofold.campaign/1"
MAX_BYTES = 500_000_000

CAMPAIGN = "campaign.json"
LOG = "log.jsonl"
SEATS = "seats.jsonl"
SHEETS = "sheets.jsonl"
NOTES = "notes.jsonl"
SESSIONS = "sessions.jsonl"
MARKS = "marks.jsonl"
CALLS = "calls.jsonl"


def portrait(character: str) -> str:
    return f"portraits/{character}.webp"


def most_unpacked(size: int) -> int:
    """A log is largely hashes, so a real archive unpacks to about three times its size."""
    return min(max(20 * size, 64_000_000), 4 * MAX_BYTES)
