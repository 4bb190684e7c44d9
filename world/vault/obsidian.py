"""Obsidian's Markdown: front matter, callouts and its kinds of link. Code is left as it is."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple
from urllib.parse import unquote

from campaigns.log.format import KEY
from common.code_spans import replace_outside_code as _outside_code

_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?)^---[ \t]*(?:\n|\Z)", re.DOTALL | re.MULTILINE)
_MOST_FRONT_MATTER = 5000
_TAKEN = re.compile(r"(?im)^(title|tags?|alias|aliases|twofold|cssclass|cssclasses) *:.*\n([ \t-].*\n|\n)*")
_CALLOUT = r"^(?P<quote>[> ]{0,9}> ?)\[!(?P<kind>[\w-]+)\][+-]? *(?P<title>.*)"
_WIKI = r"(?P<embed>!?)\[\[(?P<target>[^\[\]|\n]*?)(?:(?P<bar>\\?\|)(?P<words>[^\[\]\n]*))?\]\]"
_INLINE = (
    r"(?P<image>!?)\[(?P<label>[^\[\]\n]*)\]"
    r"""\((?:<(?P<spaced>[^<>\n]+)>|(?P<path>(?:[^\s()]|\([^\s()]*\))+))(?P<hint> +"[^"\n]*")?\)"""
)


class Front(NamedTuple):
    """What a note's YAML front matter says."""

    title: str = ""
    tags: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    # Twofold wrote it, so its links and quotes are already as they should be.
    ours: bool = False
    # All of it, if it cannot be read.
    unread: str = ""
    # The lines that a note has no field for, such as a status or statistics.
    properties: str = ""


class Link(NamedTuple):
    target: str
    heading: str
    words: str
    embed: bool
    wiki: bool
    in_table: bool


def split_front(text: str) -> tuple[Front, str]:
    """Split a Markdown file into its parsed YAML front matter and the rest."""
    import yaml  # Here and below, since most sites never see a vault.

    if not (found := _FRONT_MATTER.match(text)):
        return Front(), text
    try:
        given = yaml.load(found[1], yaml.BaseLoader) or {} if len(found[1]) <= _MOST_FRONT_MATTER else None
    except (yaml.YAMLError, RecursionError):
        given = None
    if given is None:  # Obsidian opens such a note too, and a template's is often so.
        return Front(unread=found[1].strip()), text[found.end() :]
    if not isinstance(given, dict):  # Only words between two rules.
        return Front(), text
    given = {name.lower(): value for name, value in given.items()}
    ours = "twofold" in given
    tags = _listed(given.get("tags") or given.get("tag"), r"[,\s]+")
    title = given.get("title")
    front = Front(
        title if isinstance(title, str) else "",
        tags if ours else tuple(tag.removeprefix("#") for tag in tags),
        _listed(given.get("aliases") or given.get("alias"), ","),
        ours,
        properties=_TAKEN.sub("", found[1]).strip(),
    )
    return front, text[found.end() :]


def _listed(value: Any, between: str) -> tuple[str, ...]:
    """A front matter value, whether a list or a delimited string, as a tuple of names."""
    values = re.split(between, value) if isinstance(value, str) else value if isinstance(value, list) else []
    return tuple(each.strip() for each in values if isinstance(each, str) and each.strip())


def with_front(text: str, *, title: str, tags: list[str], aliases: list[str]) -> str:
    """A note's text as a Markdown file with YAML front matter, and with `%%` escaped."""
    import yaml

    front = {"title": title, "tags": tags, "aliases": aliases, "twofold": 1}
    written = yaml.safe_dump({k: v for k, v in front.items() if v}, allow_unicode=True, sort_keys=False)
    escaped = _outside_code("%%", lambda found: r"\%\%", text)
    return f"---\n{written}---\n{escaped}\n"


def callouts_as_quotes(text: str) -> str:
    def change(found: re.Match[str]) -> str:
        quote = found["quote"]
        kind = found["kind"]
        title = found["title"].strip()
        if kind.lower() == "secret":
            return f"{quote}[!secret]" + (f"\n{quote}**{title}**" if title else "")
        return f"{quote}**{title or kind.capitalize()}**"

    return _outside_code(_CALLOUT, change, text)


def without_block_ids(text: str) -> str:
    return _outside_code(r" \^[\w-]+$", lambda found: "", text)


def relinked(text: str, change: Callable[[Link], str | None]) -> str:
    """Rewrites each link into the vault. `change` gives what to write for it, or None to leave it."""

    def each(found: re.Match[str]) -> str:
        """Pass one matched link to `change` and return its replacement, leaving external links alone."""
        wiki = found["target"] is not None
        address = found["target"] if wiki else unquote(found["spaced"] or found["path"])
        if not wiki and re.match(r"[a-zA-Z][\w+.-]*:|//", address):
            return found[0]
        target, _, heading = address.partition("#")
        words = found["words"] or found["label"] or ""
        embed = bool(found["embed"] or found["image"])
        in_table = "\\" in (found["bar"] or "") or text.startswith(
            "|", text.rfind("\n", 0, found.start()) + 1
        )
        new = change(Link(target.strip(), heading, words, embed, wiki, in_table))
        return found[0] if new is None else new

    return _outside_code(f"{_WIKI}|{_INLINE}", each, text)


def written(link: Link, title: str, words: str) -> str:
    """A `[[title|words]]` link to stand where this one did."""
    bar = "\\|" if link.in_table else "|"
    return f"[[{title}{bar}{words}]]" if words and words != title else f"[[{title}]]"


def pictures_as_files(text: str) -> str:
    """Point each `picture:` address at that picture's file in the exported vault."""
    pattern = rf"\]\(picture:(?P<key>{KEY})"
    return _outside_code(pattern, lambda found: f"](pictures/{found['key']}.webp", text)
