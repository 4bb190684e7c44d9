import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaigns.services.sessions import end_session, start_session
from common.errors import Refused
from history.filters import Filters
from history.pages import find
from story.services import post


def found(member, limit=50, **query):
    return [entry.seq for entry in find(member.seat, Filters.sent(query), limit=limit)]


def test_each_filter_narrows_and_they_combine(table, load_dice):
    load_dice(8, 9, 1, 1, 1, 2)
    sneak = table.player.roll(table.wren, "Stealth").seq
    sail = table.gm.roll(table.wren, "Sailing").seq
    look = table.other.roll(table.odo, "Notice").seq
    assert found(table.gm, kind="roll") == [look, sail, sneak]
    assert found(table.gm, kind="roll", character=table.wren.key) == [sail, sneak]
    assert found(table.gm, kind="roll", player=table.gm.seat.key) == [sail]
    assert found(table.gm, rating=" STEALTH ") == [sneak]
    assert found(table.gm, outcome="fumble") == [look, sail]
    assert found(table.gm, outcome="fumble", before=look) == [sail]
    assert found(table.gm, outcome="critical", character=table.odo.key) == []


def test_a_kind_is_exact_or_a_family(table):
    assert len(found(table.gm, kind="character")) == 2
    assert found(table.gm, kind="character") == found(table.gm, kind="character.create")
    assert found(table.gm, kind="character.hide") == []


def test_a_game_session_holds_its_own_entries(table):
    first = table.gm.do(start_session).first
    table.player.type("2d8 vs 2")
    table.gm.do(end_session)
    table.player.type("2d8 vs 2")
    second = table.gm.do(start_session).first
    table.player.type("2d8 vs 2")
    assert found(table.player, session=1) == [first + 2, first + 1, first]
    assert found(table.player, session=2) == [second + 1, second]
    with pytest.raises(Refused, match="no session 3"):
        found(table.player, session=3)


def test_days_begin_and_end_in_the_campaigns_zone(table, monkeypatch):
    table.allow(time_zone="Asia/Tokyo")
    seqs = []
    for at in ("01T14:59:59.999", "01T15:00:00.000", "02T14:59:59.999", "02T15:00:00.000"):
        monkeypatch.setattr("campaigns.log.append.now", lambda at=at: f"2100-03-{at}Z")
        table.player.do(post, text="Hello")
        seqs.append(table.last.seq)
    assert found(table.gm, **{"from": "2100-03-02", "to": "2100-03-02"}) == [seqs[2], seqs[1]]
    assert found(table.gm, **{"from": "2100-03-03"}) == [seqs[3]]
    assert found(table.gm, **{"from": "2100-03-04"}) == found(table.gm, to="1999-01-01") == []


def test_days_are_found_after_the_clock_went_back(table, monkeypatch):
    seqs = []
    for day in ("05", "09", "02", "05", "03"):
        monkeypatch.setattr("campaigns.log.append.now", lambda day=day: f"2100-03-{day}T12:00:00.000Z")
        seqs.append(table.player.type("2d8 vs 2").seq)
    days = {"from": "2100-03-03", "to": "2100-03-05"}
    assert found(table.gm, kind="roll", **days) == [seqs[4], seqs[3], seqs[0]]


@pytest.mark.parametrize("query", [{"rating": "Stealth"}, {"rating": "Unheard"}, {"to": "2099-01-01"}])
def test_a_rare_filter_costs_no_more_as_the_log_grows(table, monkeypatch, query):
    monkeypatch.setattr("campaigns.log.search.BATCH", 2)
    table.player.roll(table.wren, "Stealth")
    monkeypatch.setattr("campaigns.log.append.now", lambda: "2100-03-01T12:00:00.000Z")
    costs = set()
    for _ in range(2):
        for _ in range(6):
            table.other.type("2d8 vs 2")
        with CaptureQueriesContext(connection) as queries:
            seqs = found(table.gm, **query)
        costs.add((len(queries), *seqs))
    assert len(costs) == 1


@pytest.mark.parametrize(
    ("query", "field", "cause"),
    [
        ({"character": "Wren"}, "character", "takes a key"),
        ({"player": "\0"}, "player", "takes a key"),
        ({"rating": "a\0"}, "rating", "control character"),
        ({"outcome": "great"}, "outcome", "one of: critical"),
        ({"kind": "sheet."}, "kind", "one of: rolls"),
        ({"session": "0"}, "session", "whole number"),
        ({"before": "9" * 30}, "before", "whole number"),
        ({"from": "2025-02-30"}, "from", "year-month-day"),
        ({"to": "9999-12-31"}, "to", "years 1970"),
        ({"from": "2025-03-02", "to": "2025-03-01"}, "to", "before the first"),
        ({"q": "x" * 201}, "q", "the most is 200"),
        ({"q": " ".join("abcdefghijklm")}, "q", "at most 12 words"),
    ],
)
def test_a_bad_filter_names_its_cause(query, field, cause):
    with pytest.raises(Refused, match=cause) as refusal:
        Filters.sent(query)
    assert refusal.value.field == field
