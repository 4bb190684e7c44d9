"""Verifying in the app, where whoever has the database may have gone around its triggers."""

import pytest
from django.db import transaction

from campaigns.log import export
from campaigns.log.format import digest
from campaigns.log.verify_stored import StoredLog
from campaigns.models import Campaign
from common import db
from rolls.services import mistakes
from story import services as posts
from story.striking import strike_words
from tests.history.verify.playing import edit, fingerprint_of, keep_house, parse, rebuild, verified


@pytest.fixture
def entry(table, seqs):
    """`entry(seq)` is a query that can change or delete it. The test's rollback brings the triggers back."""
    if not db.is_sqlite():
        db.run("SET CONSTRAINTS ALL IMMEDIATE")
    for name in ("entry_update", "entry_delete"):
        db.run(f"DROP TRIGGER {name}" + ("" if db.is_sqlite() else " ON campaigns_entry"))
    return lambda seq: table.campaign.entries.filter(seq=seq)


def test_the_page_offers_the_current_fingerprint(table):
    assert f'data-copy="{fingerprint_of(table.campaign)}"' in table.spectator.get("verify").text


def test_the_result_gives_the_counts(table, seqs):
    keep_house(table)
    end = verified(table.gm)
    assert end["sound"]
    assert "<b>0</b> sealed" in end["html"]
    assert "<b>2</b> entered by hand" in end["html"]


def test_a_player_counts_what_is_hidden_only_as_sealed(table, seqs):
    table.gm.type("2d8 vs 1", faces="3 4", seen_by="blind")
    table.gm.do(strike_words, seq=seqs["blind"])
    html = verified(table.player)["html"]
    assert all(part in html for part in ("<b>2</b> sealed", "<b>1</b> struck", "<b>1</b> entered by hand"))


def test_a_players_result_does_not_depend_on_a_sealed_entry(table, seqs, entry):
    before = verified(table.player)
    entry(seqs["blind"]).update(facts_text="{}", outcome="win", voided=2, words_text=None)
    assert verified(table.player) == before
    assert not verified(table.gm)["sound"]


def test_a_pasted_fingerprint_is_looked_for(table, seqs):
    kept = fingerprint_of(table.campaign)
    table.player.type("2d8 vs 1")
    assert f"still contains {kept}" in verified(table.player, fingerprint=f"“{kept}”.")["html"]
    assert not verified(table.player, fingerprint="3:" + "a" * 20)["sound"]
    refused = table.player.post("verify", fingerprint="<b>")
    assert refused.status_code == 422
    assert "not a fingerprint" in refused.text
    assert "&lt;b&gt;" in refused.text


def test_each_tampering_names_its_entry(table, seqs, entry):
    roll = seqs["roll"]
    said = seqs["said"]
    last = table.campaign.seq
    campaign = Campaign.objects.filter(key=table.key)

    assert verified(table.player)["sound"]

    def change(name, **columns):
        return lambda: entry(seqs[name]).update(**columns)

    def swap():
        for old, new in ((roll, 0), (roll + 1, roll), (0, roll + 1)):
            entry(old).update(seq=new)

    for tamper, seq, problem in (
        (
            change("roll", facts_text=entry(roll).get().facts_text.replace("[", "[1")),
            roll,
            "has been changed",
        ),
        (lambda: entry(roll).delete(), roll, "is missing"),
        (swap, roll, "is missing or out of order"),
        (lambda: entry(last).delete(), last, "is missing"),
        (lambda: campaign.update(seq=2**31 - 1), last + 1, "is missing"),
        (lambda: campaign.update(head="f" * 64), last, "is not the entry that the campaign records"),
        (lambda: entry(last).update(seq=last + 5), last, "is missing"),
        (change("roll", audience="gm"), roll, "was open to the whole table"),
        (change("said", words_text=None, search=""), said, "has lost its words"),
        (change("said", words_text=None, search="", struck=last), said, "has lost its words"),
        (change("said", struck=last), said, "is marked as deleted, but"),
        (change("roll", outcome="win"), roll, "is filed wrongly: its “outcome”"),
        (change("roll", kind="say"), roll, "is filed wrongly: its “kind”"),
        (change("roll", character=""), roll, "is filed wrongly: its “character”"),
        (change("roll", rating="luck"), roll, "is filed wrongly: its “rating”"),
        (change("roll", seat=""), roll, "is filed wrongly: its “seat”"),
        (change("roll", at="2001"), roll, "is filed wrongly: its “at”"),
        (change("struck", search="regrettable"), seqs["struck"], "is filed wrongly: its “search”"),
        (change("roll", voided=last), roll, "is marked as voided"),
        (change("roll", rejudged=2**31 - 1), roll, "is marked as rejudged"),
        (change("voided", voided=None), seqs["voided"], "was voided"),
        (change("rejudged", rejudged=None), seqs["rejudged"], "was rejudged"),
        (change("struck", struck=None), seqs["struck"], "was struck"),
        (change("revealed", audience="gm", revealed=None), seqs["revealed"], "was revealed"),
        (change("blind", audience="table"), seqs["blind"], "is shown to another audience"),
        (change("blind", audience="table", revealed=last), seqs["blind"], "is marked as revealed"),
    ):
        with transaction.atomic():
            tamper()
            found = verified(table.player)
            transaction.set_rollback(True)
        assert not found["sound"]
        assert f"Entry #{seq} {problem}" in found["html"]


def test_an_entry_past_the_recorded_head_is_caught(table, lines, entry):
    Campaign.objects.filter(key=table.key).update(seq=len(lines) - 1, **_head(table, len(lines) - 1))
    assert f"Entry #{len(lines)} is stored outside the chain" in verified(table.player)["html"]


def _head(table, seq):
    later, newest = table.campaign.entries.filter(seq__in=(seq + 1, seq)).order_by("-seq")
    return {"head": parse(later.header)[0]["prev"], "at": newest.at}


def test_only_a_fingerprint_catches_a_careful_cut(table, entry):
    last = table.player.type("2d8 vs 1").seq
    kept = fingerprint_of(table.campaign)
    head = _head(table, last - 1)
    entry(last).delete()
    Campaign.objects.filter(key=table.key).update(seq=last - 1, **head)
    assert verified(table.player)["sound"]
    assert "cut off" in verified(table.player, fingerprint=kept)["html"]


def test_only_a_fingerprint_catches_a_rebuilt_chain(table, lines, seqs, entry):
    kept = fingerprint_of(table.campaign)
    edit(lines, seqs["plain"], faces=[6, 6, 6], total=19, salt="")
    rebuild(lines)
    for seq, line in enumerate(lines, 1):
        entry(seq).update(header=line["header"], facts_text=line["facts"])
    Campaign.objects.filter(key=table.key).update(head=digest("header", lines[-1]["header"]))
    assert verified(table.player)["sound"]
    assert "rewritten" in verified(table.player, fingerprint=kept)["html"]


def test_play_during_a_run_does_not_fail_it(table, monkeypatch):
    monkeypatch.setattr(export, "BATCH", 4)
    for pause, striking in ((1, False), (2, False), (1, True), (2, True), (3, True)):
        rounds = [
            (
                table.player.type("2d8 vs 1").seq,
                table.player.type("2d8 vs 1").seq,
                table.gm.type("2d8 vs 1", seen_by="blind").seq,
                table.player.do(posts.post, text="Oops").seq,
            )
            for _ in range(3)
        ]
        log = StoredLog(table.player.seat)
        steps = log.verify()
        while next(steps) < rounds[pause - 1][0]:
            pass
        for voided, rejudged, hidden, said in rounds:
            table.gm.do(mistakes.void_roll, seq=voided, reason="No")
            table.gm.do(mistakes.rejudge_roll, seq=rejudged, meant="3")
            if striking:
                table.gm.do(
                    mistakes.reveal_roll, seq=table.gm.do(mistakes.rejudge_roll, seq=hidden, meant="3").seq
                )
                table.gm.do(strike_words, seq=said)
        list(steps)
        assert log.verifier.report.seq >= rounds[-1][-1]


def test_sessions_roles_and_settings_must_agree_with_the_log(table):
    table.gm.post("start_session", title="Low Tide")
    table.gm.post("end_session")
    table.gm.post("edit_session", 1, field="summary", value="We won.")
    table.gm.post("change_role", table.other.seat, value="spectator")
    table.gm.post("edit_setting", field="real_dice", value="on")
    sessions = table.campaign.game_sessions
    campaign = Campaign.objects.filter(key=table.key)
    assert verified(table.player)["sound"]
    for tamper, problem in (
        (lambda: sessions.update(last=2**31 - 1), "session 1: its “last”"),
        (lambda: sessions.update(first=1), "session 1: its “first”"),
        (lambda: sessions.update(title="High Tide"), "session 1: its “title”"),
        (lambda: sessions.update(summary=""), "session 1: its “summary”"),
        (lambda: sessions.all().delete(), "does not match session 1"),
        (lambda: sessions.create(number=2, first=1, last=2), "session 2 never began"),
        (lambda: campaign.update(session=1), "session 1: its “open”"),
        (lambda: campaign.update(real_dice=False), "the campaign: its “real_dice”"),
        (lambda: table.campaign.seats.filter(name="Otto").update(role="gm"), "its “role”"),
    ):
        with transaction.atomic():
            tamper()
            found = verified(table.player)
            transaction.set_rollback(True)
        assert not found["sound"]
        assert problem in found["html"]


def test_a_session_that_ends_during_a_run_does_not_fail_it(table):
    table.gm.post("start_session")
    log = StoredLog(table.player.seat)
    table.gm.post("end_session")
    table.gm.post("start_session")
    assert list(log.verify())[-1] == table.campaign.seq - 2


def test_the_result_says_that_names_on_seats_are_not_proved(table):
    assert "names are not in the entries" in verified(table.player)["html"]


def test_the_counts_add_up_to_the_log(table, seqs):
    table.gm.do(strike_words, seq=seqs["by_hand"])
    log = StoredLog(table.player.seat)
    list(log.verify())
    assert sum(count for count, _, _ in log.verifier.report.counts) == table.campaign.seq
