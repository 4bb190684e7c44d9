"""Importing an archive's log. A sound chain is not enough: whoever made the file chose everything in it."""

from collections.abc import Iterable, Sequence
from datetime import datetime

import orjson
from jinja2 import TemplateError

from campaigns.kinds import Amendment, Revealed, Struck
from campaigns.log.columns import columns
from campaigns.log.format import TABLE, RawFacts, time_of
from campaigns.log.kinds import KINDS, Data, Facts
from campaigns.log.verify.chain import MISSHAPEN, Verifier
from campaigns.log.verify.lines import Line, read_line
from campaigns.log.verify.report import Report
from campaigns.models import Campaign, Entry
from campaigns.records import Audience, within
from common import db, text
from common.errors import Refused
from rolls.cards import markup
from rolls.kinds import Rolled
from rules.errors import RulesError

BATCH = 100
_BATCH_BYTES = 500_000
# A wrong clock may have dated an entry far ahead, but a time zone must not push it off the calendar.
_YEARS = range(1970, 9000)
# Facts of a roll that are only printed, or that the verifier has checked against its notation.
_HARMLESS = frozenset(
    ("salt", "faces", "total", "opponent", "character", "character_name", "rating", "row", "call")
)


class _Envelope(Data):
    """The facts that an entry of any kind has."""

    kind: str
    audience: Audience
    salt: str
    clock: str = ""


def checked_facts(raw: RawFacts, facts_text: str, kinds_so_far: Sequence[str] | None) -> Facts:
    """Parse an imported entry's facts, and refuse any that Twofold would not have written."""
    envelope = _Envelope.model_validate_json(facts_text)
    if envelope.kind not in KINDS:
        raise Refused(f"This version of Twofold does not know its kind, {envelope.kind[:40]!r}.")
    # A repeated name would read differently in a database's JSON functions.
    try:
        plain = orjson.dumps(raw, option=orjson.OPT_STRICT_INTEGER).decode() == facts_text
    except orjson.JSONEncodeError:
        plain = False
    if not plain:
        raise Refused("Its facts are not written as Twofold writes them.")
    declared = KINDS[envelope.kind].model_fields
    for name in raw.keys() - _Envelope.model_fields.keys():
        if name not in declared:
            raise Refused(f"It cannot have “{name[:40]}”, as a “{envelope.kind}” entry.")
        # The verifier takes a flag's presence for true.
        if raw[name] is False and declared[name].default is False:
            raise Refused(f"Its “{name}” must be true or left out.")
    return KINDS[envelope.kind].model_validate_json(facts_text, context=kinds_so_far)


def check_words(facts: Facts, words: RawFacts) -> None:
    """Refuse an entry's words unless they are clean text, under names that its kind has."""
    if not all(isinstance(written, str) for written in words.values()):
        raise Refused("Its words are not a few pieces of text.")
    for name in words.keys() - {"salt"}:
        if name not in facts.words:
            raise Refused(f"Its words cannot have “{name[:40]}”, as a “{facts.kind}” entry.")
        limit = facts.words[name]
        written = words[name]
        if text.clean(written, field=name, limit=limit, multiline=limit > text.LINE) != written:
            raise Refused("Its words have stray spaces or line breaks.")


def _check_time(at: str) -> None:
    """Refuse a time that does not exist or is outside the allowed years."""
    try:
        year = datetime.fromisoformat(at).year
    except ValueError:
        raise Refused(f"There is no such time as {at}.") from None
    if year not in _YEARS:
        raise Refused(f"It is dated {at}, outside the years {_YEARS[0]} to {_YEARS[-1]}.")


def _pattern(raw: RawFacts, words: RawFacts) -> int:
    """Hash the shape of a roll. Of two rolls with the same hash, either can be drawn if the other can."""
    facts = {name: bool(value) if name in _HARMLESS else value for name, value in raw.items()}
    return hash(orjson.dumps([facts, list(words)]))


class LogImport:
    """Checks an archive's log line by line, and stores it in batches."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self._verifier = Verifier(lambda seq: self._entry(seq).facts_text)
        self._kinds: list[str] = []
        self._first_by_seat: dict[str, int] = {}
        self._drawn: set[int] = set()
        # Still to be written: new entries, and stored ones that a later entry has amended.
        self._new: dict[int, Entry] = {}
        self._amended: dict[int, Entry] = {}

    def bring_in(self, lines: Iterable[tuple[int, bytes]]) -> Report:
        """Verify and store the log's numbered lines in batches, and return the verifier's report."""
        waiting = 0
        for number, line in lines:
            self._add(read_line(number, line))
            waiting += len(line)
            if len(self._new) + len(self._amended) >= BATCH or waiting >= _BATCH_BYTES:
                self._write()
                waiting = 0
        self._write()
        return self._verifier.finish()

    def check_seats(self) -> None:
        """Refuse an entry that names a seat which the archive lacks. Call it once the seats are imported."""
        held = {"", *self._campaign.seats.values_list("key", flat=True)}
        for seat, seq in self._first_by_seat.items():
            if seat not in held:
                raise Refused(f"Entry #{seq}: It names a seat that the archive does not hold.")

    def _write(self) -> None:
        """Store the waiting new and amended entries in one transaction."""
        with db.atomic():
            Entry.objects.bulk_create(self._new.values())
            for entry in self._amended.values():
                entry.save()
        self._new = {}
        self._amended = {}

    def _entry(self, seq: int) -> Entry:
        """The imported entry with this number, whether it is waiting or stored."""
        return self._new.get(seq) or self._amended.get(seq) or self._campaign.entries.get(seq=seq)

    def _add(self, line: Line) -> None:
        """Check one line of the log, and queue its entry to be stored."""
        header, facts_text, words_text = line
        parts = self._verifier.check(*line)
        report = self._verifier.report
        with within(f"Entry #{report.seq}"):
            if parts is None or facts_text is None:
                raise Refused("It is sealed. Only a GM’s download holds the whole log.")
            raw, words = parts
            facts = checked_facts(raw, facts_text, self._kinds)
            check_words(facts, words)
            at = time_of(report.at, raw)
            _check_time(report.at)
            _check_time(at)
            try:
                entry = Entry(
                    campaign_id=self._campaign.pk,
                    seq=report.seq,
                    at=at,
                    seat=self._verifier.seat,
                    header=header,
                    facts_text=facts_text,
                    words_text=words_text,
                    **columns(raw, words),
                )
                entry.facts = facts
                entry.add_finding_aids()
                self._try_drawing(entry, _pattern(raw, words))
            except (*MISSHAPEN, RulesError, TemplateError):
                raise Refused("It lacks facts that an entry of its kind has.") from None
            if isinstance(facts, Amendment):
                self._amend(facts, entry.seq)
        self._new[entry.seq] = entry
        self._kinds.append(facts.kind)
        self._first_by_seat.setdefault(entry.seat, entry.seq)

    def _try_drawing(self, entry: Entry, pattern: int) -> None:
        """Draw an entry, so that one which would break a page fails now. Like rolls are drawn only once."""
        if pattern not in self._drawn:
            markup.item(entry, markup.CardContext({}, "/"))
            if entry.kind == Rolled.kind:
                self._drawn.add(pattern)

    def _amend(self, amendment: Amendment, seq: int) -> None:
        """Mark the entry that an amendment targets, refusing one that already has that mark."""
        target = self._entry(amendment.target)
        if getattr(target, amendment.target_column) is not None:
            raise Refused(f"#{target.seq} was already {amendment.target_column}.")
        setattr(target, amendment.target_column, seq)
        if isinstance(amendment, Revealed):
            target.audience = TABLE
        if isinstance(amendment, Struck):  # Its words are still here if the strike came during the download.
            target.words_text = None
            target.search = ""
        if target.seq not in self._new:
            self._amended[target.seq] = target
