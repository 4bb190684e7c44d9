"""Verifying a log where it is stored, with the columns that pages filter and draw it by."""

from collections.abc import Iterator
from operator import itemgetter

from django.db.models import Subquery

from campaigns.kinds import Amendment
from campaigns.log.amend import column_set_by
from campaigns.log.columns import columns
from campaigns.log.export import Row, chain
from campaigns.log.format import TABLE, RawFacts, time_of
from campaigns.log.verify.chain import Verifier
from campaigns.log.verify.fingerprints import Fingerprint
from campaigns.log.verify.report import Unsound
from campaigns.log.verify_state import LEARNS_FROM, LoggedState
from campaigns.models import Campaign, Entry, Seat

_FILTERS = ("at", "seat", "kind", "character", "rating", "outcome", "search")
_filters = itemgetter(*_FILTERS)
_MORE = ("voided", "rejudged", *_FILTERS)


class StoredLog:
    """Verifies a campaign's log in the database, for one seat.

    It reads only what the seat may see, so no result depends on what a sealed entry holds.
    """

    def __init__(self, seat: Seat, kept: Fingerprint | None = None) -> None:
        self.seat = seat
        self.verifier = Verifier(lambda seq: self._stored(seq, "facts_text")[1], kept)
        # What the amendment columns claim about entries still to come: (column, target) to seq.
        self._claims: dict[tuple[str, int], int] = {}
        self._state = LoggedState()

    def verify(self) -> Iterator[int]:
        """Check every entry, yielding the seq reached. Raise `Unsound` at the first bad one."""
        campaign = self.seat.campaign
        check = self.verifier.check
        report = self.verifier.report
        newest = campaign.seq
        for rows in chain(self.seat, _MORE):
            for row in rows:
                parts = check(row[1], row[2], row[3])
                if row[0] != report.seq:
                    raise Unsound(report.seq, f"is filed as #{row[0]}")
                if parts:
                    self._check_columns(row, *parts)
                    self._learn(row, parts[0])
                if row[0] == newest and (report.head, report.at) != (campaign.head, campaign.at):
                    raise Unsound(newest, "is not the entry that the campaign records as its newest")
            yield report.seq
        if report.seq < newest:
            raise Unsound(report.seq + 1, f"is missing: the campaign’s history should run to #{newest}")
        # A subquery, so that an entry appended meanwhile cannot look like a stray.
        recorded = Subquery(Campaign.objects.filter(pk=campaign.pk).values("seq"))
        for strays in (campaign.entries.filter(seq__gt=recorded), campaign.entries.filter(seq__lt=1)):
            for stray in strays[:1]:
                raise Unsound(stray.seq, "is stored outside the chain that the campaign records")
        self.verifier.finish()
        for (column, target), seq in self._claims.items():
            if seq <= report.seq and column == "voided" and self._is_sealed_withdrawal(seq, target):
                continue
            # A void or a re-judging made since this began lies past the end of what was read.
            if seq <= report.seq or not self._amends(seq, column, target):
                raise Unsound(target, f"is marked as {column} by #{seq}, which did no such thing")
        self._state.check(campaign.pk, after=report.seq)

    def _learn(self, row: Row, facts: RawFacts) -> None:
        """Pass an open entry to the expected records, if it is of a kind that they learn from."""
        if facts["kind"] in LEARNS_FROM and facts["audience"] == TABLE:
            seq, _, facts_text, words_text = row[:4]
            seat = self.verifier.seat
            kind = facts["kind"]
            entry = Entry(seq=seq, seat=seat, kind=kind, facts_text=facts_text, words_text=words_text)
            try:
                self._state.learn(entry)
            except ValueError:
                raise Unsound(seq, "has facts that an entry of its kind cannot have") from None

    def _stored(self, seq: int, column: str) -> Row:
        """An entry's audience and one more column, as they are now; both None if it is sealed or absent."""
        found = Entry.objects.visible_to(self.seat).filter(seq=seq).values_list("audience", column)
        return next(iter(found), (None, None))

    def _is_sealed_withdrawal(self, seq: int, target: int) -> bool:
        """Whether the target is an order, and the entry at `seq` is hidden from this seat.

        An order that has been revealed may have been withdrawn while it was hidden.
        """
        return self._stored(target, "kind")[1] == "order" and self._stored(seq, "kind")[1] is None

    def _amends(self, seq: int, column: str, target: int) -> bool:
        """Whether the entry at `seq` is an amendment that sets this column of the target."""
        later = self.seat.campaign.entries.filter(seq=seq).first()
        facts = later.facts if later else None
        return isinstance(facts, Amendment) and (facts.target_column, facts.target) == (column, target)

    def _check_columns(self, row: Row, facts: RawFacts, words: RawFacts) -> None:
        """Check that a row's columns match what was logged, and note the amendments that it claims."""
        seq, _, _, words_text, audience, revealed, struck, voided, rejudged = row[:9]
        try:
            due = columns(facts, words)
        except (TypeError, AttributeError):
            raise Unsound(seq, "has names or words that are not text") from None
        due["at"], due["seat"] = time_of(self.verifier.report.at, facts), self.verifier.seat
        if row[9:] != (expected := _filters(due)):
            name = next(name for name, a, b in zip(_FILTERS, row[9:], expected, strict=True) if a != b)
            raise Unsound(seq, f"is filed wrongly: its “{name}” column does not match its facts")
        if audience != (TABLE if revealed else due["audience"]):
            raise Unsound(seq, "is shown to another audience than the one that it names")
        if not (voided is rejudged is revealed is struck is None):
            if struck and words_text is not None:
                raise Unsound(seq, "is marked as deleted, but still has its words")
            amended = {"voided": voided, "rejudged": rejudged, "revealed": revealed, "struck": struck}
            self._claims |= {(column, seq): by for column, by in amended.items() if by is not None}
        if column := column_set_by(facts["kind"]):
            self._check_amended(seq, column, facts["target"])

    def _check_amended(self, seq: int, column: str, target: int) -> None:
        """Raise `Unsound` unless the target is marked with the seq of its amendment."""
        claimed = self._claims.pop((column, target), None)
        if claimed is None:  # It is sealed, or was read before this entry was made.
            audience, claimed = self._stored(target, column)
            if audience is None and column != "revealed":
                return
        if claimed != seq:
            raise Unsound(target, f"was {column} by #{seq}, but is not marked so")
