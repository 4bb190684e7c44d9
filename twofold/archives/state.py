"""Bringing in everything but the log, a record at a time, through the same cleaners as the pages."""

from io import BytesIO

import orjson

from campaigns.models import Campaign, Entry, Seat, new_key
from campaigns.services.sessions import clean_session_field
from characters.models import ATTRIBUTE, RATINGS, Character, Portrait
from characters.services import portraits
from characters.services.characters import new_row
from characters.sheets import LIMITS, check_lines, clean_field, clean_line
from common import db, text
from common.errors import Refused
from rolls.models import Ask, Call, Mark
from rolls.terms import SEEN_BY, Terms
from rules.notation import parse_scale, parse_score
from twofold.archives import layout, shapes
from twofold.archives.reading import Archive, within
from world.services import clean_note_field


class StateImport:
    """Each record is a short transaction of its own, so other tables keep rolling."""

    def __init__(self, campaign: Campaign, archive: Archive) -> None:
        self.campaign, self.archive = campaign, archive
        self.seats: dict[str, Seat] = {}
        self._characters: dict[str, int] = {}
        self._sessions = 0
        self._ended = 0  # The seq at which the latest game session ended.
        self.open_session = 0

    def seat(self, record: shapes.SeatRecord) -> None:
        name = text.clean(record.name, field="name", required=True)
        with db.atomic():
            self.seats[record.key] = self.campaign.seats.create(**record.model_dump() | {"name": name})

    def sheet(self, record: shapes.SheetRecord) -> None:
        if record.seat and record.seat not in self.seats:
            raise Refused("It belongs to a seat that the archive does not hold.")
        if record.seat and record.hidden:
            raise Refused("Only an NPC can be hidden.")
        lines = check_lines(clean_line(**row.model_dump(exclude={"key"})) for row in record.rows)
        webp = self._portrait(layout.portrait(record.key))
        character = Character(
            campaign=self.campaign,
            seat=self.seats[record.seat] if record.seat else None,
            portrait_key=new_key() if webp else "",
            **record.model_dump(include={"key", "hidden", "retired", "ready", "advances"}),
            **{field: clean_field(field, getattr(record, field)) for field in LIMITS},
        )
        with db.atomic():
            db.insert(character)
            rows = [new_row(character, line, place) for place, line in enumerate(lines)]
            for row, given in zip(rows, record.rows, strict=True):
                row.key = given.key
            db.insert_all(rows)
            if webp:
                Portrait.objects.create(character=character, webp=webp)
        self._characters[record.key] = character.pk

    def _portrait(self, name: str) -> bytes | None:
        if not self.archive.has(name):
            return None
        with within(name):
            data = self.archive.read(name)
            # Stricter than one upload, since an archive may hold thousands that each swell when opened.
            if not portraits.is_resized(data):
                raise Refused(f"It is not a WebP picture {portraits.SIZE} pixels square.")
            return portraits.resize(BytesIO(data), len(data))

    def note(self, record: shapes.NoteRecord) -> None:
        given = record.model_dump(exclude={"key"})
        cleaned = {name: clean_note_field(name, value) for name, value in given.items()}
        with db.atomic():
            self.campaign.notes.create(key=record.key, **cleaned)

    def session(self, record: shapes.SessionRecord) -> None:
        self._sessions += 1
        in_turn = record.number == self._sessions and not self.open_session and self._ended < record.first
        if not in_turn or (record.last and record.last < record.first):
            raise Refused("Game sessions must follow one another, numbered from 1.")
        for seq, kind in ((record.first, "session.start"), (record.last, "session.end")):
            if seq and self._entry(seq, kind).raw_facts["session"] != record.number:
                raise Refused(f"Entry #{seq} belongs to another game session.")
        self._ended, self.open_session = record.last or 0, 0 if record.last else record.number
        title = clean_session_field("title", record.title)
        summary = clean_session_field("summary", record.summary)
        with db.atomic():
            self.campaign.game_sessions.create(**record.model_dump() | {"title": title, "summary": summary})

    def mark(self, record: shapes.MarkRecord) -> None:
        fumble = self._entry(record.seq, "roll", "rejudge")
        if (fumble.outcome, fumble.character) != ("fumble", record.character):
            raise Refused(f"Entry #{record.seq} is not this character’s fumble.")
        self._entry(record.task_seq, "roll", "rejudge", "call")
        mark = Mark(
            character_id=self._character(record.character), **record.model_dump(exclude={"character"})
        )
        with db.atomic():
            db.insert(mark)

    def call(self, record: shapes.CallRecord) -> None:
        kind = text.one_of(record.kind, RATINGS, field="kind")
        if record.contest and (kind, [bool(ask.score) for ask in record.asks]) != (ATTRIBUTE, [True, True]):
            raise Refused("A contest is between the scores of two attributes.")
        on = record.on and parse_scale(record.on)
        call = Call(campaign=self.campaign, key=record.key, kind=kind, contest=record.contest, on=on)
        asks = [self._ask(call, ask) for ask in record.asks]
        with db.atomic():
            db.insert(call)
            for ask in asks:
                ask.call = call
            db.insert_all(asks)

    def _ask(self, call: Call, record: shapes.AskRecord) -> Ask:
        asking = self._entry(record.seq, "call")
        if (asking.raw_facts["call"], asking.audience) != (call.key, record.audience):
            raise Refused(f"Entry #{record.seq} did not make this call to this audience.")
        if record.answer:
            answer = self._entry(record.answer, "roll").raw_facts
            if (
                (answer.get("call"), answer.get("character")) != (record.seq, record.character)
                or ("flipped" in answer) != (call.kind == ATTRIBUTE)
                or not answer.keys() >= {"character_name", "rating"}
            ):
                raise Refused(f"Entry #{record.answer} is not this character’s answer to the call.")
        terms = Terms.sent(record.terms)
        if call.contest and terms.mode != "none":
            raise Refused("A side of a contest has no target or opponent of its own.")
        return Ask(
            character_id=self._character(record.character),
            rating=text.clean(record.rating, field="rating", required=True),
            score=record.score and str(parse_score(record.score)),
            terms_text=orjson.dumps(terms.chosen()).decode(),
            seen_by=text.one_of(record.seen_by, list(SEEN_BY), field="audience"),
            **record.model_dump(include={"seq", "audience", "answer"}),
        )

    def _character(self, key: str) -> int:
        if key not in self._characters:
            raise Refused("It names a character that the archive does not hold.")
        return self._characters[key]

    def _entry(self, seq: int, *kinds: str) -> Entry:
        entry = self.campaign.entries.filter(seq=seq).first()
        if entry is None or entry.kind not in kinds:
            raise Refused(f"The log has no “{kinds[0]}” entry at #{seq}.")
        return entry
