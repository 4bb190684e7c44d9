"""The keys by which a note's secrets are known, although its text does not hold them."""

from collections import Counter
from hashlib import sha256
from typing import NamedTuple

from common.remembering import remembered
from common.secret_spellings import Secret, Spelling, find_secrets

# How much of the text before a secret tells it from another with the same words.
_LEAD_IN = 200


class KeyedSecret(NamedTuple):
    key: str
    secret: Secret
    words: str
    # The words just before it, back to the start of the last line that has any.
    lead_in: str


@remembered
def keyed_secrets(text: str) -> list[KeyedSecret]:
    """List the secrets of a text that can be revealed, which is all but front matter and empty ones.

    A key is made of a secret's words, so an edit elsewhere leaves it alone and new words are a new secret.
    Those that share their words also go by what is before them.
    """
    found = [
        (secret, words, text[max(secret.start - _LEAD_IN, 0) : secret.start].rstrip().rpartition("\n")[2])
        for secret in find_secrets(text)
        if secret.spelling is not Spelling.FRONT_MATTER and (words := secret.words(text))
    ]
    sharing = Counter(words for _, words, _ in found)
    earlier: Counter[tuple[str, str]] = Counter()
    keyed = []
    for secret, words, lead_in in found:
        earlier[words, lead_in] += 1
        known_by = words if sharing[words] == 1 else f"{words}\0{lead_in}\0{earlier[words, lead_in]}"
        keyed.append(KeyedSecret(sha256(known_by.encode()).hexdigest()[:12], secret, words, lead_in))
    return keyed


def keys_after(old: str, new: str) -> dict[str, str]:
    """For each secret of the old text that is surely still in the new one, its key there.

    Among secrets with the same words, one is followed only if nothing could be taken for it.
    """
    before = keyed_secrets(old)
    after = keyed_secrets(new)
    if [(each.words, each.lead_in) for each in before] == [(each.words, each.lead_in) for each in after]:
        return {each.key: each.key for each in before}
    followed: dict[str, str] = {}
    for with_lead_in in (True, False):
        were = _lone(before, with_lead_in)
        are = _lone(after, with_lead_in)
        followed |= {key: are[known_by] for known_by, key in were.items() if known_by in are}
    return followed


def _lone(secrets: list[KeyedSecret], with_lead_in: bool) -> dict[tuple[str, str], str]:
    """The keys of the secrets that their words, and perhaps their lead-in, tell from all the others."""
    known_by = [(each.words, each.lead_in if with_lead_in else "") for each in secrets]
    counts = Counter(known_by)
    return {name: each.key for name, each in zip(known_by, secrets, strict=True) if counts[name] == 1}
