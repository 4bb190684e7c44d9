"""The verifier. docs/reference/log.md lists its checks in the same order."""

import re
from collections.abc import Callable
from datetime import datetime
from typing import Any

import orjson

from campaigns.log.format import KEY, ROLLS, TABLE, VERSION, RawFacts, digest, time_of
from campaigns.log.verify import outcomes
from campaigns.log.verify.fingerprints import Finding, Fingerprint, compare
from campaigns.log.verify.outcomes import Wrong
from campaigns.log.verify.report import BREAKS, Break, Report, Unsound

_TIME = r"[0-9]{4}-[0-9][0-9]-[0-9][0-9]T[0-9][0-9]:[0-9][0-9]:[0-9][0-9]\.[0-9]{3}Z"
# A header has one spelling, so no two readers can take it differently.
_HEADER = re.compile(
    rf'{{"v":{VERSION},"seq":([1-9][0-9]{{0,9}}),'
    rf'"at":"({_TIME})",'
    rf'"seat":(?:null|"({KEY})"),"open":(true|false),'
    r'"facts":"(.{64})","words":"(.{64})","prev":"(.{64})"}',
    re.DOTALL,
)
# For digests with no part to compare them with. Matching the others too would take a tenth of the time.
_HEX = re.compile("[0-9a-f]*")
_VERSION = re.compile(r'{"v":([0-9]{1,9}),')
_AMENDING = ("void", "reveal", "strike")
_ABOUT_OTHERS = frozenset(("rejudge", "contest", "order", *_AMENDING, *BREAKS))
# What reading JSON of the wrong shape raises.
MISSHAPEN = (LookupError, TypeError, ValueError, AttributeError)


class Verifier:
    """Checks a log: give `check` each entry in turn, then call `finish`. Both raise `Unsound`.

    `recall(seq)` fetches the facts text of an entry already checked, or None if it is sealed. Asking for it
    again, rather than keeping every roll, is what keeps memory flat.
    """

    __slots__ = ("_hash_there", "_kept", "_kept_seq", "_recall", "_wordless", "report", "seat")

    def __init__(self, recall: Callable[[int], str | None], kept: Fingerprint | None = None) -> None:
        self.report = Report()
        self.seat = ""  # Of the entry last checked.
        self._recall = recall
        self._kept = kept
        self._kept_seq = kept.seq if kept else 0
        self._hash_there = ""
        self._wordless: set[int] = set()  # Until a strike accounts for them.

    def check(
        self, header: str, facts_text: str | None, words_text: str | None
    ) -> tuple[RawFacts, RawFacts] | None:
        """Check the next entry, and return its facts and words, or None if it is sealed."""
        report = self.report
        seq = report.seq + 1
        found = _HEADER.fullmatch(header)
        if not found:
            raise Unsound(seq, _bad_header(header))
        number, at, self.seat, is_open, facts_digest, words_digest, previous = found.groups("")
        if int(number) != seq:
            raise Unsound(seq, f"is missing or out of order: #{number} stands in its place")
        if previous != report.head:
            if seq == 1:
                raise Unsound(seq, "names an entry before it, and there is none")
            raise Unsound(seq - 1, f"is not the entry that #{seq} was chained to: one of them was changed")
        if at < report.at:
            raise Unsound(seq, "is dated before the entry that it follows")
        report.seq = seq
        report.at = at
        report.head = digest("header", header)
        if seq == self._kept_seq:
            self._hash_there = report.head

        if words_text is None and not _HEX.fullmatch(facts_digest + words_digest):
            raise Unsound(seq, _bad_header(header))
        if facts_text is None:
            if is_open == "true":
                raise Unsound(seq, "was open to the whole table, but its facts have been removed")
            if words_text is not None:
                raise Unsound(seq, "has its words, but its facts have been removed")
            report.sealed += 1
            return None
        if digest("facts", facts_text) != facts_digest:
            raise Unsound(seq, "has been changed: its facts do not match their digest")
        if words_text is None:
            self._wordless.add(seq)
        elif digest("words", words_text) != words_digest:
            raise Unsound(seq, "has been changed: its words do not match their digest")

        try:
            facts = orjson.loads(facts_text)
            words = {} if words_text is None else orjson.loads(words_text)
            kind = facts["kind"]
            if type(kind) is not str or type(words) is not dict:
                raise TypeError
            if (facts["audience"] == TABLE) != (is_open == "true"):
                raise Wrong("has a header and facts that differ on whether the whole table may see it")
            if "clock" in facts and not _is_time_before(facts["clock"], at):
                raise Wrong("gives a clock that is not a time before its header’s")
            if kind in ROLLS:
                outcomes.check_result(facts)
                if "impact" in facts:
                    outcomes.check_impact(facts)
            if kind in _ABOUT_OTHERS:
                self._check_against_others(kind, facts)
        except Wrong as wrong:
            raise Unsound(seq, str(wrong)) from None
        except MISSHAPEN:
            raise Unsound(seq, "has facts or words that are not in the log’s format") from None
        if kind == "roll" and "by_hand" in facts:
            report.by_hand += 1
        elif words_text is None:
            report.struck += 1
        else:
            report.checked += 1
        return facts, words

    def finish(self) -> Report:
        """Make the checks that need the whole log, and return the report."""
        if not self.report.seq:
            raise Unsound(1, "is missing: the log is empty")
        if self._wordless:
            raise Unsound(min(self._wordless), "has lost its words, and no entry says that they were deleted")
        return self.report

    @property
    def finding(self) -> Finding | None:
        """Whether the finished log contains the kept fingerprint."""
        return compare(self._kept, hash_there=self._hash_there, last=self.report.seq) if self._kept else None

    def _earlier(self, seq: Any) -> RawFacts | None:
        """Return an earlier entry's facts, or None if it is sealed."""
        if type(seq) is not int or not 0 < seq < self.report.seq:
            raise Wrong("refers to an entry that does not come before it")
        text = self._recall(seq)
        return None if text is None else orjson.loads(text)

    def _check_against_others(self, kind: str, facts: RawFacts) -> None:
        """Check an entry that depends on earlier ones, or note it as a break in the log."""
        report = self.report
        if kind == "rejudge":
            outcomes.check_rejudging(facts, self._earlier)
        elif kind == "contest":
            outcomes.check_contest(facts, self._earlier)
        elif kind == "order":
            outcomes.check_order(facts, self._earlier)
        elif facts["audience"] != TABLE:
            raise Wrong("is hidden, although entries of its kind are always open")
        elif kind in _AMENDING:
            self._check_amendment(kind, facts["target"])
        elif kind == "campaign.import" and facts["entries"] != report.seq - 1:
            raise Wrong("miscounts the entries that were imported")
        else:
            report.breaks.append(Break(report.seq, time_of(report.at, facts), kind))

    def _check_amendment(self, kind: str, seq: int) -> None:
        """Check that a void or reveal fits its target, or note that a strike explains missing words."""
        target = self._earlier(seq)
        if kind == "strike":
            self._wordless.discard(seq)
        elif target is None:
            self.report.withheld += kind == "reveal"
        elif kind == "void" and target["kind"] not in ROLLS:
            raise Wrong(f"voids #{seq}, which is not a roll")
        elif kind == "reveal" and target["audience"] == TABLE:
            raise Wrong(f"reveals #{seq}, which was never hidden")


def _is_time_before(clock: str, at: str) -> bool:
    """Whether `clock` is a time in the log's format that is earlier than `at`."""
    datetime.fromisoformat(clock)  # Raises for a day that does not exist.
    return bool(re.fullmatch(_TIME, clock)) and clock < at


def _bad_header(header: str) -> str:
    """Say what is wrong with a header that cannot be read."""
    if (version := _VERSION.match(header)) and int(version[1]) > VERSION:
        return f"is in version {version[1]} of the format, which needs a newer Twofold"
    return "has a header that is not in the log’s format"
