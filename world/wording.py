"""A text's bare words, for searching it and for quoting from it."""

import re

from common.markdown.references import without_definitions
from common.markdown.tags import without_tags
from common.secret_blocks import secrets_in, without_secrets
from common.text import fold
from world.targets import target_in

# A run of a link's target or words, which may hold single brackets.
_IN_LINK = r"(?:[^\[\]|]++|\[(?!\[)|\](?!\]))"
TYPED_LINK = re.compile(rf"\[\[(?![/\[])({_IN_LINK}++)(?:\|((?:{_IN_LINK}|\|)*+))?\]\]")
_REFERENCE = re.compile(rf"(!?)\[\[(?!\[|/\w+ )({_IN_LINK}++)(?:\|((?:{_IN_LINK}|\|)*+))?\]\]")
_ADDRESS = r"\]\((?:[^()\n]|\([^()\n]*+\))*+\)"
_MARKUP = re.compile(
    rf"{_ADDRESS}|\[![^\]\n]{{0,80}}\]|\^[\w-]++$|^[ >#|:-]+|==|%%|!\[|[\[\]*`~\\]", re.MULTILINE
)


def bare_words(markdown: str) -> str:
    """Markdown as plain words on one line, with its markup removed."""
    text = _REFERENCE.sub(_shown_words, without_definitions(without_tags(markdown, line_break=" ")))
    return " ".join(_MARKUP.sub("", text).replace("|", " ").split())


def _shown_words(reference: re.Match[str]) -> str:
    """The words of a `[[link]]` that any reader sees. They may not know its folder, heading or target."""
    is_embed, target, words = reference.groups()
    return words or ("" if is_embed else target_in(target).last_name)


def searched(markdown: str) -> tuple[str, str]:
    """The folded words that every reader may find it by, and those that only GMs may."""
    secrets = "\n".join(secrets_in(markdown))
    return fold(bare_words(without_secrets(markdown))), fold(bare_words(secrets))
