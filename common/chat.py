"""People's text, made safe to put in a group's chat."""

import re

# Styles, quotes, headings, links, mentions and :emoji:, then what makes a line a list.
_FORMATS = re.compile(r"[\\`*_~|<>\[\]#&$/]|:(?=\S)|(?<=www)\.|^[-+=]")
_NUMBERED = re.compile(r"^(\d+)([.)])")


def plain(text: str) -> str:
    """Text that a chat shows as typed. A backslash does not stop a mention, but a zero-width space does."""
    return _NUMBERED.sub(r"\1\\\2", _FORMATS.sub(r"\\\g<0>", text)).replace("@", "@\u200b")
