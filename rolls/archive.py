"""Fumble marks and waiting calls, in a campaign's archive."""

from typing import Any

import orjson
from django.db.models import QuerySet
from pydantic import Field

from campaigns.log.kinds import Key, KeyOrEmpty, Seq
from campaigns.models import Campaign
from campaigns.records import Audience, CampaignImport, Record, Shape
from characters.archive import character_in
from characters.models import ATTRIBUTE, RATINGS
from common import db, text
from common.errors import Refused
from rolls.audiences import SEEN_BY
from rolls.call_kinds import Called
from rolls.kinds import MAX_CALLED, Rejudged, Rolled
from rolls.models import Ask, Call, Mark
from rolls.services.calls import MAX_OPEN
from rolls.terms import Terms
from rules.notation import parse_scale, parse_score


class MarkRecord(Record):
    model = Mark
    file = "marks.jsonl"
    changed_by = {"sheet", "entry", "mark"}
    character: Key
    row: KeyOrEmpty
    seq: Seq
    task_seq: Seq

    @classmethod
    def stored(cls, campaign: Campaign) -> QuerySet[Mark]:
        return Mark.objects.filter(character__campaign=campaign).select_related("character").order_by("seq")

    @classmethod
    def written(cls, row: Mark, **given: Any) -> dict[str, Any]:
        return super().written(row, character=row.character.key)

    def save(self, importing: CampaignImport) -> None:
        fumble = importing.entry(self.seq, Rolled, Rejudged)
        if (fumble.outcome, fumble.character) != ("fumble", self.character):
            raise Refused(f"Entry #{self.seq} is not this character’s fumble.")
        importing.entry(self.task_seq, Rolled, Rejudged, Called)
        character = character_in(importing, self.character)
        with db.atomic():
            character.marks.create(**self.model_dump(exclude={"character"}))


class AskShape(Shape):
    model = Ask
    character: Key
    terms: dict[str, str | int]
    rating: str
    score: str
    seen_by: str
    seq: Seq
    audience: Audience
    answer: Seq | None

    def ask(self, importing: CampaignImport, call: Call) -> Ask:
        """Check this record against the log, and build an unsaved `Ask` from it."""
        asking = importing.entry(self.seq, Called)
        if (asking.facts_as(Called).call, asking.audience) != (call.key, self.audience):
            raise Refused(f"Entry #{self.seq} did not make this call to this audience.")
        if self.answer:
            answer = importing.entry(self.answer, Rolled).facts_as(Rolled)
            expected = (self.seq, self.character, call.kind == ATTRIBUTE)
            if (answer.call, answer.character, bool(answer.flipped)) != expected or not answer.rating:
                raise Refused(f"Entry #{self.answer} is not this character’s answer to the call.")
        terms = Terms.sent(self.terms)
        if call.contest and terms.mode != "none":
            raise Refused("A side of a contest has no target or opponent of its own.")
        if call.kind == ATTRIBUTE:
            terms.opposition()
        return Ask(
            call=call,
            character=character_in(importing, self.character),
            rating=text.clean(self.rating, field="rating", required=True),
            score=self.score and str(parse_score(self.score)),
            terms_text=orjson.dumps(terms.chosen()).decode(),
            seen_by=text.one_of(self.seen_by, list(SEEN_BY), field="audience"),
            **self.model_dump(include={"seq", "audience", "answer"}),
        )


class CallRecord(Record):
    model = Call
    file = "calls.jsonl"
    most = MAX_OPEN
    changed_by = {"calls", "entry"}
    key: Key
    kind: str
    contest: bool
    on: str
    clock: KeyOrEmpty = ""
    asks: list[AskShape] = Field(min_length=1, max_length=MAX_CALLED, fail_fast=True)

    @classmethod
    def stored(cls, campaign: Campaign) -> QuerySet[Call]:
        return campaign.calls.filter(open=True).order_by("pk")

    @classmethod
    def written(cls, row: Call, **given: Any) -> dict[str, Any]:
        asks = [
            AskShape.written(ask, character=ask.character.key, terms=ask.terms.chosen())
            for ask in row.asks.select_related("character")
        ]
        return super().written(row, asks=asks)

    def save(self, importing: CampaignImport) -> None:
        kind = text.one_of(self.kind, RATINGS, field="kind")
        if self.contest and (kind, [bool(ask.score) for ask in self.asks]) != (ATTRIBUTE, [True, True]):
            raise Refused("A contest is between the scores of two attributes.")
        on = self.on and parse_scale(self.on)
        call = Call(campaign=importing.campaign, on=on, **self.model_dump(exclude={"on", "asks"}))
        asks = [ask.ask(importing, call) for ask in self.asks]
        with db.atomic():
            call.save()
            Ask.objects.bulk_create(asks)


RECORDS = [MarkRecord, CallRecord]
LEFT_OUT = {
    "Call: open": "Only waiting calls move. The log tells of the others.",
    "Ask: terms_text": "It is written out as `terms`.",
}
