"""The history's filters, as an address gives them and as the log is searched by them."""

import re
from collections.abc import Mapping
from datetime import UTC, date, datetime, time, timedelta
from typing import Any, Self
from zoneinfo import ZoneInfo

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import Exists, Max, Min, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce

from campaigns.access import names
from campaigns.kinds import ClockWentBack
from campaigns.log.columns import among_others
from campaigns.log.format import KEY
from campaigns.log.kinds import KINDS, MAX_SEQ, Names
from campaigns.log.search import Wanted
from campaigns.log.tasks import borrows
from campaigns.log.visibility import in_the_history
from campaigns.models import Campaign, Entry, Seat
from campaigns.models.entries import NAMES_OTHERS
from common import text
from common.errors import Refused
from history.frame import session_numbered
from history.tally import STANDING
from rolls.cards.explain import OUTCOME_NAMES
from rolls.kinds import Contest, Order, Rejudged

MAX_SEARCH = 200
MAX_WORDS = 12
_WORD = re.compile(r'["“„](\s*[^\s"“”][^"“”]*)["“”]|(\S+)')
_PAIR = re.compile(r"2(d[0-9]+)")

# What cards say that is not in an entry's own columns, because it can change or is the feed's wording.
_CARD_WORDS = {
    **{name.lower(): Q(outcome=outcome) for outcome, name in OUTCOME_NAMES.items()},
    "wins": Q(outcome="win") | Q(kind=Contest.kind, outcome="lose"),
    "ties": Q(outcome="tie"),
    "loses": Q(outcome="lose"),
    "voided": Q(voided__isnull=False) & ~Q(kind=Order.kind),
    "replaced": Q(voided__isnull=False, kind=Order.kind),
    "re-judged": Q(rejudged__isnull=False),
    "revealed": Q(revealed__isnull=False),
    "words deleted": Q(struck__isnull=False),
}
_FOR_THE_OTHER_SIDE = {"win": "lose", "lose": "win"}
ROLLS = "rolls"
_THE_REST = "settings"
# Each one's label, and its families: the parts of its kinds' names before the dot.
_GROUPS = {
    ROLLS: ("Rolls", ("roll", "rejudge", "contest")),
    "turns": ("Asking and turns", ("call", "order", "turn")),
    "posts": ("Posts and stars", ("post", "say", "star")),
    "sheets": ("Characters and sheets", ("character", "sheet", "result", "template")),
    "scenes": ("Scenes and clocks", ("scene", "clock")),
    "notes": ("Notes and pictures", ("note", "picture")),
    "corrections": ("Voided, revealed and deleted", ("void", "reveal", "strike", "erase")),
    _THE_REST: ("People, sessions and settings", ()),
}


def kinds_called(name: str) -> list[str]:
    """The kinds that a filter means by a group, a family or one kind."""
    if name == _THE_REST:
        grouped = {family for _, families in _GROUPS.values() for family in families}
        return [kind for kind in KINDS if _family(kind) not in grouped]
    families = _GROUPS[name][1] if name in _GROUPS else (name,)
    return [kind for kind in KINDS if kind == name or _family(kind) in families]


def groups() -> dict[str, str]:
    """The few groups of kinds that the page offers, which between them hold every kind."""
    return {name: label for name, (label, _) in _GROUPS.items()}


def label_of_kind(name: str) -> str:
    """What the page calls a group or a family. One kind is called by its own name."""
    families = (KINDS[kind].family for kind in kinds_called(name) if _family(kind) == name)
    return groups().get(name) or next(filter(None, families), name)


def _family(kind: str) -> str:
    """The part of a kind's name before its first dot."""
    return kind.partition(".")[0]


def _errors(message: str, *codes: str) -> dict[str, Any]:
    """A field's `error_messages` that give one message for all these codes."""
    return dict.fromkeys(codes, message)


def _text_field(name: str, help_text: str) -> forms.Field:
    errors = _errors(f"“{name}” holds a control character (U+0000).", "null_characters_not_allowed")
    return forms.CharField(required=False, error_messages=errors, help_text=help_text)


def _key_field(name: str, help_text: str) -> forms.Field:
    message = f"The {name} filter takes a key: 12 of the digits 0 to 9 and a to f."
    errors = _errors(message, "invalid", "null_characters_not_allowed")
    return forms.RegexField(
        f"^{KEY}$", strip=True, required=False, error_messages=errors, help_text=help_text
    )


def _number_field(name: str, help_text: str) -> forms.Field:
    message = f"“{name}” takes a whole number from 1 to {MAX_SEQ:,}."
    errors = _errors(message, "invalid", "min_value", "max_value")
    return forms.IntegerField(
        min_value=1, max_value=MAX_SEQ, required=False, error_messages=errors, help_text=help_text
    )


def _date_field(name: str, help_text: str) -> forms.Field:
    errors = _errors(f"“{name}” takes a date as year-month-day, such as 2025-03-14.", "invalid")
    errors |= _errors(f"“{name}” takes a date in the years 1970 to 9998.", "min_value", "max_value")
    return forms.DateField(
        input_formats=["%Y-%m-%d", "%Y%m%d"],
        validators=[MinValueValidator(date(1970, 1, 1)), MaxValueValidator(date(9998, 12, 31))],
        required=False,
        error_messages=errors,
        help_text=help_text,
    )


class Filters(forms.Form):
    """The history's filters, shared by the page, the CSV and the API.

    Use `sent`, which refuses whatever cannot be read.
    """

    q = _text_field("q", "Words to search for.")
    character = _key_field("character", "A character’s key.")
    player = _key_field("player", "A seat, as entries give it.")
    rating = _text_field("rating", "The name of an ability or attribute.")
    outcome = _text_field("outcome", "Such as `critical`.")
    kind = _text_field("kind", "A kind such as `roll`, a family such as `sheet`, or `rolls`.")
    session = _number_field("session", "A game session’s number.")
    scene = _key_field("scene", "A scene’s key.")
    # `from` is a keyword, so it cannot be assigned to.
    vars()["from"] = _date_field("from", "The first day, such as `2025-03-14`, in the campaign’s time zone.")
    to = _date_field("to", "The last day.")
    before = _number_field("before", "Only entries with a lower seq.")
    counted = _text_field("counted", "`yes` for only what a recap counts.")

    @classmethod
    def sent(cls, query: Mapping[str, Any]) -> Self:
        """Read the filters from a query, and refuse any that is not valid."""
        filters = cls(query)
        for field, messages in filters.errors.items():
            raise Refused(str(messages[0]), field=field)
        return filters

    def clean(self) -> None:
        """Check the search, rating, outcome, kind and dates, and add an error for each fault found."""
        given = self.cleaned_data
        try:
            given["q"] = text.clean(given.get("q", ""), field="q", limit=MAX_SEARCH, label="The search")
            given["rating"] = text.clean(given.get("rating", ""), field="rating")
            for field, choices in (("outcome", OUTCOME_NAMES), ("counted", ["yes"])):
                if given.get(field):
                    text.one_of(given[field], list(choices), field=field)
            if given.get("kind") and not kinds_called(given["kind"]):
                text.one_of(given["kind"], [*_GROUPS, *sorted({*map(_family, KINDS)})], field="kind")
        except Refused as refusal:
            self.add_error(refusal.field, refusal.message)
        if len(self._words()) > MAX_WORDS:
            self.add_error("q", f"Search for at most {MAX_WORDS} words at a time.")
        if given.get("from") and given.get("to") and given["to"] < given["from"]:
            self.add_error("to", "The last day comes before the first. Swap them.")

    def query(self) -> dict[str, str]:
        """Return the filters that are set as a query, which `sent` can read back."""
        return {name: str(value) for name, value in self.cleaned_data.items() if value}

    def wanted(self, seat: Seat) -> Wanted:
        """The entries that pass every filter, and that this seat may see."""
        given = self.cleaned_data
        campaign = seat.campaign
        entries = in_the_history(seat, *self._conditions(seat))
        first = 1
        last = min(campaign.seq, (given["before"] or MAX_SEQ) - 1)
        if given["session"]:
            session = session_numbered(campaign, given["session"])
            if session is None:
                raise Refused(f"This campaign has no session {given['session']}.", field="session")
            first = session.first
            end = session.last or campaign.seq
            if given["counted"]:  # A re-judging counts where the roll was made, however much later it came.
                rejudging = Q(kind=Rejudged.kind)
                rolled_then = Q(parent__range=(first, end))
                entries = entries.filter((rejudging & rolled_then) | ~(rejudging | Q(seq__gt=end)))
            else:
                last = min(last, end)
        if given["scene"]:
            scene = campaign.scenes.visible_to(seat).filter(key=given["scene"], started=True).first()
            if scene is None:
                raise Refused("This campaign has played no such scene.", field="scene")
            stretches = scene.stretches.annotate(end=Coalesce("last", campaign.seq))
            span = stretches.aggregate(start=Min("first", default=1), stop=Max("end", default=0))
            first = max(first, span["start"])
            last = min(last, span["stop"])
            during = stretches.filter(first__lte=OuterRef("seq"), end__gte=OuterRef("seq"))
            entries = entries.filter(Exists(during))
        if given["from"] or given["to"]:
            first, last = _narrowed_to_days(campaign, self._days(campaign.time_zone), first, last)
        return Wanted(entries, first, last, self._about(seat))

    def _about(self, seat: Seat) -> list[QuerySet[Entry]]:
        """The entries that name the rating, or else the character, as indexes find them."""
        entries = Entry.objects.visible_to(seat)
        for column, name in self._names().items():
            on_another_side = entries.filter(NAMES_OTHERS, others__contains=among_others(name))
            return [entries.filter(**{column: name}), on_another_side]
        return []

    def _names(self) -> dict[str, str]:
        """The rating's name key and the character's key to filter on, by column, where given."""
        given = self.cleaned_data
        named = {"rating": text.name_key(given["rating"]), "character": given["character"]}
        return {column: name for column, name in named.items() if name}

    def _days(self, zone: str) -> Q:
        """Return the condition that an entry is between the first day and the last."""
        first = self.cleaned_data["from"]
        last = self.cleaned_data["to"]
        since = Q(at__gte=_midnight(first, zone)) if first else Q()
        return since & Q(at__lt=_midnight(last + timedelta(days=1), zone)) if last else since

    def _words(self) -> list[str]:
        """What a search looks for, folded. A phrase in quotation marks is one word."""
        found = _WORD.findall(text.fold(self.cleaned_data.get("q", "")))
        return list(dict.fromkeys(phrase.strip() or word for phrase, word in found))

    def _conditions(self, seat: Seat) -> list[Q]:
        """The query's conditions for names, days, outcome, player, kind, counted rolls and words."""
        given = self.cleaned_data
        conditions = [_named(column, name) for column, name in self._names().items()]
        conditions.append(self._days(seat.campaign.time_zone))
        if given["outcome"]:
            conditions.append(_outcome(given["outcome"], given["character"]))
        if given["player"]:
            conditions.append(Q(seat=given["player"]))
        if given["kind"]:
            conditions.append(Q(kind__in=kinds_called(given["kind"])))
        if given["counted"]:
            conditions.append(STANDING)
        if words := self._words():
            known = names(seat.campaign_id)
            conditions += [shows(word, known) | borrows(word) for word in words]
        return conditions


def _named(column: str, name: str) -> Q:
    """Entries about a character or a rating, on any of their sides."""
    return Q(**{column: name}) | Q(others__contains=among_others(name))


def _narrowed_to_days(campaign: Campaign, days: Q, first: int, last: int) -> tuple[int, int]:
    """Narrow a range of seqs to these days.

    It is left alone if the host's clock has ever gone back, since time then does not run with the seqs.
    """
    if campaign.entries.filter(kind=ClockWentBack.kind).exists():
        return first, last
    seqs = campaign.entries.filter(days).order_by("at", "seq").values_list("seq", flat=True)
    return max(first, seqs.first() or 1), min(last, seqs.last() or 0)


def _outcome(outcome: str, character: str) -> Q:
    """Return the condition that an entry had this outcome for the character.

    A contest is logged as its first side's win or loss, which is the reverse for the second.
    """
    if not (character and outcome in _FOR_THE_OTHER_SIDE):
        return Q(outcome=outcome)
    first_side = Q(character=character)
    return (first_side & Q(outcome=outcome)) | (~first_side & Q(outcome=_FOR_THE_OTHER_SIDE[outcome]))


def shows(word: str, known: Names) -> Q:
    """Entries whose card shows a folded word, or that were made by someone with it in their name."""
    condition = Q(search__contains=word) | Q(shown__contains=word)
    if pair := _PAIR.fullmatch(word):  # An ability of 2d8 is logged as d8+d8.
        condition |= Q(shown__contains=f"{pair[1]}+{pair[1]}")
    for seat, name in known.items():
        if word in text.fold(name):
            condition |= Q(seat=seat) | Q(others__contains=seat)
    for shown, by in _CARD_WORDS.items():
        if word in shown:
            condition |= by
    return condition


def _midnight(day: date, zone: str) -> str:
    """The start of a day, as entries give their time."""
    moment = datetime.combine(day, time.min, ZoneInfo(zone)).astimezone(UTC)
    return f"{moment:%Y-%m-%dT%H:%M:%S}.000Z"
