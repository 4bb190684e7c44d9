"""The index must find exactly what reading every entry would."""

import random

import pytest

from campaigns.log import amend
from campaigns.log.pen import writing
from campaigns.models import Entry
from common import db
from common.text import fold
from rolls.history.filters import Filters
from rolls.history.pages import find
from scenes.posts import say

LINES = (
    "Climb the Café’s wall",
    "龍の巣を探す",
    "Поджечь мост",
    "🐉🔥 run!",
    "100% sure_thing",
    'He said "NOT now" (a*b) OR near^',
    "back\\slash -x",
    "ตามหามังกร",
)
sqlite_only = pytest.mark.skipif(not db.is_sqlite(), reason="PostgreSQL keeps its own index.")


def found(member, limit=50, **query):
    return [entry.seq for entry in find(member.seat, Filters.sent(query), limit=limit)]


def bury(table, count=512):
    """Puts what has been logged beyond the reach of a scan."""
    with writing(table.gm.user, table.key) as pen:
        for _ in range(count):
            pen.append("note.remove")


def said(member, line):
    member.do(say, line=line)
    return member.seat.campaign.seq


@pytest.mark.parametrize("buried", [False, True])
def test_any_part_of_a_word_is_found_in_any_script(table, buried):
    seqs = [said(table.player, line) for line in LINES]
    bury(table, 512 * buried)
    typed = (
        ("CAFE'S", "wall climb", "afé"),
        ("龍", "巣を", "探す"),
        ("МОСТ", "ж"),
        ("🐉", "🔥", "!"),
        ("%", "0%", "e_t"),
        ('"', '"not', "a*b", "OR near^", "("),
        ("\\", "-x"),
        ("มังกร",),
    )
    for seq, searches in zip(seqs, typed, strict=True):
        assert {q: found(table.other, q=q) for q in searches} == dict.fromkeys(searches, [seq])  # noqa: RUF024
    for q in ("wall мост", "c%e", "cl_mb", "wal*", "'; --", "竜", "zzzz"):
        assert found(table.other, q=q) == []


def test_a_long_note_is_found_by_every_word(table):
    words = [f"w{n}龍x" for n in range(300)]
    with writing(table.gm.user, table.key) as pen:
        seq = pen.append("note.add", words={"text": " ".join(words)}).seq
    bury(table)
    seat = table.player.seat
    for word in words:
        assert [entry.seq for entry in find(seat, Filters(q=word), limit=2)] == [seq]


def test_the_index_agrees_with_reading_every_entry(table):
    chance, members = random.Random(4), (table.gm, table.player, table.other)
    keys = [member.seat.key for member in members]
    choices = {
        "character": [table.wren.key, table.odo.key],
        "rating": ["Stealth", "Élan"],
        "outcome": ["fumble", "success", "tie"],
    }
    for member in members * 5:
        with writing(member.user, table.key) as pen:
            for _ in range(90):
                facts = {name: chance.choice(values) for name, values in choices.items()}
                kind, audience = chance.choice(["roll", "sheet.edit"]), chance.choice(["table", "gm", *keys])
                pen.append(kind, facts, words={"task": chance.choice(LINES)}, audience=audience)
    choices |= {"player": keys, "kind": ["roll", "sheet"], "q": ["a", "wall", "龍", "elan sure", "n ("]}
    everything = {member: list(Entry.objects.visible_to(member.seat).order_by("-seq")) for member in members}
    for _ in range(150):
        query = {name: chance.choice(values) for name, values in choices.items() if chance.random() < 0.35}
        member, before, limit = chance.choice(members), chance.randint(400, 1500), chance.choice([3, 500])
        expected = [
            entry.seq
            for entry in everything[member]
            if entry.seq < before
            and all(
                getattr(entry, name) == query.get(name, getattr(entry, name))
                for name in ("character", "outcome")
            )
            and entry.seat == query.get("player", entry.seat)
            and entry.kind.startswith(query.get("kind", ""))
            and entry.rating == query.get("rating", entry.rating).lower()
            and all(word in entry.search for word in fold(query.get("q", "")).split())
        ]
        assert found(member, limit, before=before, **query) == expected[:limit], query


def test_a_search_crosses_the_windows_of_the_index(table):
    seqs = []
    for seq in (2**15 - 2, 2**17 - 2, 2**18 - 2):
        table.allow(seq=seq)  # Skipping seqs stands in for years of play.
        seqs += [said(table.player, "The lighthouse " * 30) for _ in range(3)]
    table.allow(seq=300_000)
    assert found(table.player, q="lighthouse") == seqs[::-1]
    assert found(table.gm, 2, q="lighthouse", before=seqs[4] + 1000) == [seqs[5], seqs[4]]


def test_revealing_and_striking_reach_the_index(table):
    roll = table.player.roll(table.wren, "Stealth", task="poison the well", seen_by="blind")
    bury(table)
    assert (found(table.gm, q="poison"), found(table.player, q="poison")) == ([roll.seq], [])
    table.gm.do(amend.reveal, entry=roll)
    assert found(table.other, q="poison") == [roll.seq]
    table.gm.do(amend.strike, entry=roll)
    assert found(table.gm, q="poison") == []
    assert found(table.other, q="wren stealth") == [roll.seq]
