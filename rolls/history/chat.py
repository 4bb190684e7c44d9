"""A recap as Markdown, for a group's chat."""

from markupsafe import Markup

from common.chat import plain
from common.markdown import markdown
from common.text import counted
from rolls.history.recap import Moment, Recap

# Chats limit a message's length, so the copy has fewer of each than the page.
_MOMENTS = 3


def _moment(moment: Moment, *, with_result: bool) -> str:
    faces = " and ".join(str(die.face) for die in moment.result.dice)
    details = [
        moment.notation * (moment.notation != moment.subject),
        faces,
        moment.result.headline * with_result,
        "entered by hand" * moment.by_hand,
    ]
    task = f", “{moment.task}”" if moment.task else ""
    odds = f": {moment.odds}" if moment.odds else ""
    return f"{moment.who}, {moment.subject}{task} ({'; '.join(filter(None, details))}){odds}"


def _section(title: str, lines: list[str]) -> str:
    return "\n".join([f"**{title}**", *(f"- {plain(line)}" for line in lines)]) if lines else ""


def _summary(written: str) -> str:
    """The GM's Markdown as the words it shows, since chats differ in what they would make of it."""
    lines = (Markup(line).striptags() for line in str(markdown(written)).replace("<li>", "• ").splitlines())
    return "\n".join(f"> {plain(line)}" for line in lines if line)


def as_markdown(recap: Recap, *, campaign: str, address: str, fingerprint: str) -> str:
    played = [
        f"{name}{f' as {characters}' if characters else ''}: {counted(rolls, 'roll')}"
        for name, characters, rolls in recap.players
    ]
    blocks = [
        f"## {plain(str(recap.session))}\n{plain(campaign)} · {recap.day} · {counted(recap.rolls, 'roll')}",
        _summary(recap.session.summary),
        _section("Who played", played),
        *(
            _section(f"{title} ({total:,})", [_moment(each, with_result=False) for each in first[:_MOMENTS]])
            for title, _, total, first in recap.extremes
        ),
        _section("Least likely", [_moment(each, with_result=True) for each in recap.unlikely[:_MOMENTS]]),
        _section("Advancement", recap.advancement),
        f"<{address}>\nFingerprint: `{fingerprint}`",
    ]
    return "\n\n".join(filter(None, blocks))
