"""A recap as Markdown, for a group's chat."""

from markupsafe import Markup

from common.chat import MAX_LENGTH, length, plain, shortened
from common.markdown import markdown
from common.text import counted
from history.moments import Moment
from history.outcomes import Learnt
from history.recap import MOST_LISTED, Recap

# The lists give way until there is room for this much of the summary.
_SUMMARY = 700


def _moment(moment: Moment) -> str:
    """Describe a post or a roll in one line."""
    verdict = f" ({moment.verdict})" if moment.verdict else ""
    stars = f" ★ {moment.stars}" if moment.stars else ""
    return f"{moment.who}: {moment.words}{verdict}{stars}"


def _learnt(learnt: Learnt) -> str:
    return f"{learnt.title} (a secret)" if learnt.is_secret else learnt.title


def _section(title: str, lines: list[str]) -> str:
    """A bold title over a Markdown list, or nothing if there are no lines."""
    return "\n".join([f"**{title}**", *(f"- {plain(line)}" for line in lines)]) if lines else ""


def _summary(written: str) -> str:
    """The GM's Markdown as the words it shows, since chats differ in what they would make of it."""
    lines = (Markup(line).striptags() for line in str(markdown(written)).replace("<li>", "• ").splitlines())
    return "\n".join(f"> {plain(line)}" for line in lines if line)


def _sections(recap: Recap) -> dict[str, list[str]]:
    """The lines of each of a recap's lists, by its title."""
    sections = {
        "Who played": recap.players,
        "Scenes": list(recap.scenes.values()),
        "Best moments": list(map(_moment, recap.moments)),
        "Met": [npc.name for npc in recap.met],
        "Learnt": list(map(_learnt, recap.learnt)),
        "Changed": [*(f"Filled: {clock.name}" for clock in recap.clocks), *(line for _, line in recap.gains)],
        "Threads": [f"{'☑' if thread.was_closed else '☐'} {thread.words}" for thread in recap.threads],
    }
    return {title: lines[:MOST_LISTED] for title, lines in sections.items()}


def as_markdown(recap: Recap, *, campaign: str, address: str, fingerprint: str) -> str:
    """Write a recap for pasting into a chat.

    It fits in one message, so that a chat cannot cut off the fingerprint at its end.
    """
    sections = _sections(recap)
    heading = f"## {plain(str(recap.session))}\n{plain(campaign)} · {recap.session.when.days}"
    rolls = ", ".join(filter(None, [counted(recap.luck.rolls, "roll"), recap.luck.verdict]))
    luck = " · ".join([f"**{rolls}**", *recap.luck.counts.values()])
    ending = f"{luck}\n<{address}>\nFingerprint: `{fingerprint}`"

    def message(summary: str) -> str:
        """The whole message, with this text as its summary."""
        lists = [_section(title, lines) for title, lines in sections.items()]
        return "\n\n".join(filter(None, [heading, summary, *lists, ending]))

    summary = _summary(recap.session.summary)
    while length(message(shortened(summary, _SUMMARY))) > MAX_LENGTH and any(sections.values()):
        max(sections.values(), key=lambda lines: len("".join(lines))).pop()
    return message(shortened(summary, MAX_LENGTH - length(message("")) - len("\n\n")))
