"""The names and limits of a campaign's archive. docs/moving.md describes it."""

FORMAT = "twofold.campaign/1"
MAX_BYTES = 500_000_000

CAMPAIGN = "campaign.json"
LOG = "log.jsonl"
SEATS, SHEETS, NOTES, SESSIONS, CALLS = (
    f"{name}.jsonl" for name in ("seats", "sheets", "notes", "sessions", "calls")
)


def portrait(character: str) -> str:
    return f"portraits/{character}.webp"
