"""What stands in backticks after `dice:`, as Obsidian's Dice Roller plugin writes it."""

import re
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import unquote

from common.markdown import Slot

_PREFIX = r"dice(?:[+-]|-mod)?:"
_CALL = re.compile(rf"\s*{_PREFIX}(.*)", re.DOTALL)
_IN_TEXT = re.compile(rf"`( ?{_PREFIX}[^`\n]*)`")
_TABLE = re.compile(r"([^\[]*)(?:\[\[([^\]|\\]+)[^\]]*\]\]|\[[^\]]*\]\((.+?)\)(?=\s*(?:\\?\||$)))(.*)")
_PRODUCT = re.compile(r"(?:\(([^()]*)\)|(\w+%?))[*x×](\d{1,7})")


class Call(NamedTuple):
    # Dice. Before a table, they say how many times it is rolled.
    formula: str
    # The table's note, and its heading or block, as a link would name them.
    target: str = ""
    # What follows each bar: a column's name, `xy`, `lookup=2d6`, or a way to show the result.
    options: tuple[str, ...] = ()
    # Once it is drawn, the key of the note that its target leads to.
    note: str = ""

    @property
    def link(self) -> Slot:
        return Slot("link", self.target)

    @property
    def factors(self) -> tuple[str, int]:
        """The formula's dice, and what they are multiplied by, as in `2d6*10`."""
        formula = self.formula.replace(" ", "")
        found = _PRODUCT.fullmatch(formula)
        return (found[1] or found[2] or "", int(found[3])) if found else (formula, 1)


def call_in(code: str) -> Call | None:
    """Read the words between backticks as a call, or return None if they are other code."""
    if not (found := _CALL.match(code)):
        return None
    written = found[1].strip()
    if not (table := _TABLE.match(written)):
        return Call(written.partition("|")[0].strip())
    times, name, address, after = table.groups()
    options = tuple(option.strip(" \\") for option in after.split("|")[1:])
    # `2d[[Table]]` is an older way to write twice.
    return Call(times.strip().rstrip("dD"), (name or unquote(address)).strip(), options)


def around_target(code: str) -> tuple[str, str]:
    """What stands before and after the link in a call that has one, each with its brackets."""
    prefix, colon, written = code.partition(":")
    times, _, _, after = _TABLE.findall(written.strip())[0]
    return f"{prefix}{colon} {times}[[", f"]]{after}"


def retargeted(text: str, change: Callable[[Slot], str]) -> str:
    """Rewrite each call in a note's text, with the target that `change` gives for its link."""

    def rewritten(code: re.Match[str]) -> str:
        if not ((call := call_in(code[1])) and call.target):
            return code[0]
        return f"`{change(call.link).join(around_target(code[1]))}`"

    return _IN_TEXT.sub(rewritten, text)


def tables_called(text: str) -> list[Slot]:
    """The tables that a note's text calls, as links."""
    calls = map(call_in, _IN_TEXT.findall(text)) if "dice" in text else ()
    return [call.link for call in calls if call and call.target]
