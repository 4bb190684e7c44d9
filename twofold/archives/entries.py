"""Bringing a log in. A sound chain is not enough: whoever made the file chose everything in it."""

import time
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from jinja2 import TemplateError

from campaigns.log.amend import AMENDMENTS
from campaigns.log.columns import columns, search_text
from campaigns.log.export import BATCH
from campaigns.log.format import TABLE
from campaigns.log.kinds import Names
from campaigns.log.reading import numbered
from campaigns.log.verify.chain import MISSHAPEN, Verifier
from campaigns.log.verify.lines import Line, read_line
from campaigns.log.verify.report import Report
from campaigns.models import Campaign, Entry
from common import db
from common.errors import Refused
from rolls.feed import markup
from twofold.archives.facts import check_facts, check_words
from twofold.archives.reading import within

# Two servers' clocks may differ by this much. Every later entry would carry a date from further ahead.
_CLOCK_SLACK = timedelta(minutes=10)
_BATCH_TEXT = 1_000_000
# A roll gives up the GIL at every query, and would wait 5 ms each time to get it back.
_ENTRIES_A_TURN = 4


class LogImport:
    def __init__(self, campaign: Campaign, seats: Names) -> None:
        self._campaign, self._seats = campaign, seats
        self._verifier = Verifier(lambda seq: self._entry(seq).facts_text)
        self._latest = datetime.now(UTC) + _CLOCK_SLACK
        # Still to be written: new entries, and stored ones that a later entry has amended.
        self._new: dict[int, Entry] = {}
        self._amended: dict[int, Entry] = {}

    def bring_in(self, lines: Iterable[tuple[int, bytes]]) -> Report:
        waiting = 0
        for number, line in lines:
            self._add(read_line(number, line))
            waiting += len(line)
            if not len(self._new) % _ENTRIES_A_TURN:
                time.sleep(0)
            if len(self._new) >= BATCH or waiting >= _BATCH_TEXT:
                self._write()
                waiting = 0
        self._write()
        return self._verifier.finish()

    def _write(self) -> None:
        with db.atomic():
            db.insert_all(list(self._new.values()))
            for entry in self._amended.values():
                changing = ("audience", "words_text", "search", *AMENDMENTS.values())
                db.update(entry, **{name: getattr(entry, name) for name in changing})
        self._new, self._amended = {}, {}

    def _entry(self, seq: int) -> Entry:
        return self._new.get(seq) or self._amended.get(seq) or numbered(self._campaign.pk, [seq])[0]

    def _add(self, line: Line) -> None:
        header, facts_text, words_text = line
        parts, report = self._verifier.check(*line), self._verifier.report
        with within(f"Entry #{report.seq}"):
            if parts is None or facts_text is None:
                raise Refused("It is sealed. Only a GM’s download holds the whole log.")
            facts, words = parts
            self._check_header(report.at, self._verifier.seat)
            check_facts(report.seq, facts, facts_text)
            check_words(facts["kind"], words)
            entry = Entry(
                campaign_id=self._campaign.pk,
                seq=report.seq,
                at=report.at,
                seat=self._verifier.seat,
                header=header,
                facts_text=facts_text,
                words_text=words_text,
                **columns(facts, words),
            )
            try:
                markup.item(entry, self._seats, "/")
            except (*MISSHAPEN, TemplateError):
                raise Refused("It lacks facts that an entry of its kind has.") from None
            if entry.kind in AMENDMENTS:
                self._amend(self._entry(facts["target"]), AMENDMENTS[entry.kind], entry.seq)
        self._new[entry.seq] = entry

    def _check_header(self, at: str, seat: str) -> None:
        try:
            made = datetime.fromisoformat(at)
        except ValueError:
            raise Refused(f"There is no such time as {at}.") from None
        if made > self._latest:
            raise Refused(f"It is dated in the future, at {at}. Check both servers’ clocks.")
        if made.year < 1970:
            raise Refused(f"It is dated before any log was kept, at {at}.")
        if seat and seat not in self._seats:
            raise Refused("It names a seat that the archive does not hold.")

    def _amend(self, target: Entry, column: str, seq: int) -> None:
        if getattr(target, column) is not None:
            raise Refused(f"#{target.seq} was already {column}.")
        setattr(target, column, seq)
        if column == "revealed":
            target.audience = TABLE
        if column == "struck":  # Its words are still here if the strike came during the download.
            target.words_text, target.search = None, search_text(target.raw_facts, {})
        if target.seq not in self._new:
            self._amended[target.seq] = target
