import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from rolls.services.mistakes import rejudge_roll, reveal_roll, void_roll
from story.striking import strike_words
from tests.cast import Member
from tests.samples import play_both_games


def test_the_log_is_paged_newest_first(table, api, monkeypatch):
    player = api(table.player)
    seqs = [table.player.type("3").seq for _ in range(5)][::-1]
    assert [entry["seq"] for entry in player.log(limit=2)] == seqs[:2]
    assert [entry["seq"] for entry in player.log(limit=2, before=seqs[1])] == seqs[2:4]
    assert player.log(before=1) == []
    monkeypatch.setattr("history.api.MAX_PAGE", 3)
    assert len(player.log(limit=10**30)) == 3


def test_the_history_pages_filters_apply(table, api):
    player = api(table.player)
    wanted = table.player.roll(table.wren, "Might", task="Lift the gate")
    table.other.roll(table.odo, "Notice")
    for filters in (
        {"q": "GATE"},
        {"rating": "might"},
        {"character": table.key + table.wren.key},
        {"character": table.wren.key},
        {"player": table.player.seat.key, "from": "2000-01-01"},
    ):
        assert [entry["seq"] for entry in player.log(kind="roll", **filters)] == [wanted.seq]
    assert player.log(**{"from": "9000-01-01"}) == []


@pytest.mark.parametrize(
    "query", [{"limit": 0}, {"limit": "x"}, {"before": "9" * 30}, {"q": "\a"}, {"from": "x"}]
)
def test_a_bad_filter_is_named(table, api, refused, query):
    assert refused(api(table.player).get("~/log", **query), 422).startswith(f"{next(iter(query))}: ")


def test_each_reader_gets_only_what_they_may_see(table, api):
    for audience in ("table", "gm", "blind"):
        table.player.type("3", task=f"for-{audience}", seen_by=audience)
    for member, seen in ((table.gm, 3), (table.player, 2), (table.other, 1), (table.spectator, 1)):
        caller = api(member)
        audiences = ["table", "gm", "blind"][:seen]
        assert [entry["audience"] for entry in caller.log(kind="roll")] == audiences[::-1]
        for path in ("~/log.csv", "~/log.jsonl"):
            text = caller.get(path).getvalue().decode()
            assert [each for each in ("table", "gm", "blind") if f"for-{each}" in text] == audiences


def test_the_spreadsheet_takes_filters(table, api):
    table.player.type("3")
    assert len(api(table.player).get("~/log.csv", kind="roll").getvalue().splitlines()) == 2


def test_an_entry_shows_what_was_done_to_it(table, api):
    seq = table.player.type("2d8 vs 1", task="Rude words", seen_by="blind").seq
    again = table.gm.do(rejudge_roll, seq=seq, meant="4").seq
    table.gm.do(void_roll, seq=again, reason="Wrong turn")
    table.gm.do(reveal_roll, seq=seq)
    table.gm.do(strike_words, seq=seq)
    log = {entry["seq"]: entry for entry in api(table.other).log()}
    assert log[seq]["rejudged"] == again
    assert log[again]["roll"] == "d8+d8 vs 4"
    assert log[log[again]["voided"]]["kind"] == "void"
    assert {"text": "Wrong turn"} in [entry["words"] for entry in api(table.gm).log()]
    assert [log[log[seq][done]]["kind"] for done in ("revealed", "struck")] == ["reveal", "strike"]
    assert "Rude" not in repr(log)


def test_a_whole_evening_fits_the_schema_holds_no_salts_and_takes_few_queries(table, api):
    gm = api(Member(table.gm.user, play_both_games(table.gm.user).key))
    with CaptureQueriesContext(connection) as made:
        log = gm.log(limit=1000)
    assert len({entry["kind"] for entry in log}) > 8
    assert "'salt'" not in repr(log)
    assert len(made) <= 9  # Borrowed tasks take up to three, stars one and applied results one.
