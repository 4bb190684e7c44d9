"""What a restore tells the host."""

from collections.abc import Iterator

from twofold.backups import taken_back_file
from twofold.backups.restoring import Restored
from twofold.backups.taken_back import Repeated
from twofold.serving.addresses import served_url

AS_IT_WAS_HELP = "bring back old passwords, removed people, and deleted words and accounts too"
_SIGNED_OUT = (
    "Everyone is signed out, and their notifications are off. "
    "API tokens, invites, screens and one-time links need making again. "
    "Each guest needs a link from their GM to get back in."
)
_AS_IT_WAS = "Passwords, people, accounts and deleted words are as they were in the backup."


def report_lines(restored: Restored) -> str:
    """The text that tells the host what a restore did."""
    return "\n".join(_sentences(restored))


def _sentences(restored: Restored) -> Iterator[str]:
    """Yield each line of the report on a restore."""
    yield _SIGNED_OUT
    if restored.unreadable:
        yield "The database that it replaced could not be read, so the record was used as it stood."
    if restored.repeated is None:
        yield _AS_IT_WAS
    elif done := list(_done(restored.repeated)):
        yield "These were taken back after the backup, and stay so:"
        yield from (f"  {each}" for each in done)
    elif restored.repeated.known:
        yield "The record shows no later change of password, removal, or deleted words or account."
    else:
        yield f"There is no record of this site in {taken_back_file.path()}. {_AS_IT_WAS}"
    for name, path in restored.gm_links:
        yield f"“{name}” is left with no GM. Send this link to its next one: {served_url(path)}"
    if restored.kept:
        yield f"The data that it replaced is in {restored.kept}."


def _done(repeated: Repeated) -> Iterator[str]:
    """Yield a line for each sort of change that was made again after the restore."""
    if repeated.struck:
        yield f"Entries with deleted words: {repeated.struck:,}"
    for what, names in (
        ("Later password kept", repeated.passwords),
        ("Removed", repeated.removed),
        ("Role changed", repeated.roles),
        ("Account deleted", repeated.deleted),
        ("Disconnected from Discord", repeated.disconnected),
    ):
        if names:
            yield f"{what}: {', '.join(names)}"
