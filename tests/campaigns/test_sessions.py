"""Game sessions that nobody starts, and what a GM can do with them afterwards."""

from io import BytesIO

import orjson
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaigns.kinds import SessionJoined, SessionMoved
from campaigns.live.parts import changes_in
from campaigns.log.format import ROLLS
from campaigns.log.verify_stored import StoredLog
from campaigns.models import Campaign
from campaigns.services.sessions import end_session, start_session
from campaigns.sessions import searching
from campaigns.sessions.dates import dated, session_now
from common.jobs.models import Job
from rolls.services.mistakes import reveal_roll
from scenes.services.scenes import prepare_scene, start_scene
from story.services import post
from story.striking import strike_words
from twofold.archives.importing import import_campaign
from world.services import add_note


@pytest.fixture
def evening(table, log_clock):
    """Plays eight rolls ten minutes apart, waits as long as it is told, and returns their seqs."""

    def play(**then):
        seqs = []
        for _ in range(8):
            seqs.append(table.player.roll(table.wren, "Stealth").seq)
            log_clock.wait(minutes=10)
        log_clock.wait(**then)
        return seqs

    return play


def spans(campaign):
    return list(campaign.game_sessions.values_list("number", "first", "last"))


def write(table, text="She waits."):
    return table.player.do(post, text=text, character=table.wren.key).seq


def begin_scene(table, title):
    table.gm.do(start_scene, scene=table.gm.do(prepare_scene, title=title).key)
    return table.campaign.entries.filter(kind="scene.start").latest("seq").seq


def assert_verifies(table):
    for member in (table.gm, table.player):
        assert list(StoredLog(member.seat).verify())[-1] == table.campaign.seq


def moved(table):
    """The campaign after it has been downloaded and imported."""
    archive = BytesIO(b"".join(table.gm.get("export_campaign")))
    return import_campaign(user=table.gm.user, file=archive).campaign


def forget_sessions(table):
    """Leave the campaign as an upgrade does."""
    table.campaign.game_sessions.filter(marked=False).delete()
    still_open = table.campaign.game_sessions.filter(last=None).first()
    table.allow(pace=None, session=still_open.number if still_open else 0)


def test_prep_and_hidden_play_make_no_session(table):
    table.gm.do(prepare_scene, title="Quay")
    table.gm.do(add_note, title="Tides", audience="table")
    table.gm.roll(table.npc(), "Blades")
    table.player.do(post, text="Psst.", audience="gm")
    table.gm.do(reveal_roll, seq=table.player.roll(table.wren, "Stealth", seen_by="gm").seq)
    assert spans(table.campaign) == []
    forget_sessions(table)
    table.gm.get("sessions")
    assert spans(table.campaign) == []


def test_an_evening_outlasts_dinner_and_midnight_and_is_ended_by_the_clock(table, log_clock, evening):
    first = evening(hours=3)[0]
    evening()
    [session] = dated(table.campaign, table.campaign.game_sessions.all())
    assert (session.first, session.when.hours) == (first, "from 19:00")
    log_clock.wait(hours=4)
    [session] = dated(table.campaign, table.campaign.game_sessions.all())
    assert (session.when.days, session.when.hours) == ("Friday 1 January 2100", "19:00 to 00:30")
    assert session.when.length == "5½ h"
    assert "· Session 1" not in table.player.get("table").text


def test_hidden_play_neither_prolongs_nor_dates_an_evening(table, log_clock, evening):
    evening(hours=3)
    during = table.gm.type("2d8 vs 2", seen_by="gm").seq
    log_clock.wait(hours=1)
    seen = table.other.get("sessions").text.partition("<main")[2]
    after = table.gm.type("2d8 vs 2", seen_by="gm")
    assert table.other.get("sessions").text.partition("<main")[2] == seen
    assert table.campaign.game_sessions.get().last == during
    assert "sessions" not in changes_in([after])


def test_a_roll_is_one_entry_and_only_the_first_costs_more(table, log_clock):
    def queries():
        with CaptureQueriesContext(connection) as made:
            entry = table.player.type("3")
        assert table.last == entry
        return [query["sql"] for query in made if "gamesession" in query["sql"]], changes_in([entry])

    asked, changes = queries()
    assert asked
    assert "sessions" in changes
    for _ in range(10):
        assert queries() == ([], ["log"])


def test_talk_and_a_stray_roll_give_way_to_the_next_evening(table, log_clock, evening):
    one = evening(days=1)
    table.player.do(post, text="See you in a fortnight.")
    log_clock.wait(days=10)
    table.player.type("2d8 vs 2")
    log_clock.wait(days=3)
    two = evening()
    assert spans(table.campaign) == [(1, one[0], one[-1]), (2, two[0], None)]


def test_a_session_that_was_named_does_not_give_way(table, log_clock, evening):
    stray = write(table)
    table.gm.post("edit_session", 1, field="title", value="Prologue")
    log_clock.wait(days=2)
    first = evening()[0]
    assert spans(table.campaign) == [(1, stray, first - 1), (2, first, None)]
    assert_verifies(table)


@pytest.mark.parametrize("hours", [1, 3, 9, 50])
def test_play_by_post_has_a_chapter_for_each_scene(table, log_clock, hours):
    scenes = []
    for title in ("Quay", "Inn"):
        scenes.append(begin_scene(table, title))
        for _ in range(17):
            log_clock.wait(hours=hours)
            write(table)
    assert spans(table.campaign) == [(1, scenes[0], scenes[1] - 1), (2, scenes[1], None)]


def test_an_evening_amid_play_by_post_is_its_own_session(table, log_clock, evening):
    scene = begin_scene(table, "Quay")
    log_clock.wait(days=1)
    rolls = evening(days=1)
    later = write(table)
    assert spans(table.campaign) == [(1, scene, rolls[0] - 1), (2, rolls[0], rolls[-1]), (3, later, None)]


def test_a_session_that_was_started_by_hand_lasts_until_it_is_ended(table, evening):
    found = evening()
    started = table.gm.do(start_session).first
    evening(days=30)
    evening()
    table.gm.do(end_session)
    ended = table.last.seq
    table.player.do(post, text="Good night.")
    assert spans(table.campaign) == [(1, found[0], found[-1]), (2, started, ended)]
    assert_verifies(table)


def test_a_gm_can_end_an_evening_but_not_one_that_is_over(table, evening):
    evening()
    assert table.gm.post("end_session", session=1).status_code == 204
    assert session_now(table.campaign) == 0
    evening(days=1)
    assert table.gm.post("end_session", session=2).status_code == 409
    assert_verifies(table)


def test_splitting_moving_and_joining_keep_numbers_verify_and_travel(table, evening):
    one = evening(days=7)
    two = evening(days=7)
    assert table.gm.post("split_session", 1, at="2100-01-01T19:40").status_code == 204
    table.gm.post("edit_session", 3, field="summary", value="We sank.")
    table.gm.post("edit_session", 2, field="summary", value="We swam.")
    assert (
        table.gm.post("move_session", 1, began="2100-01-01T19:10", ended="2100-01-01T19:20").status_code
        == 204
    )
    assert spans(table.campaign) == [(1, one[1], one[2]), (3, one[4], one[-1]), (2, two[0], two[-1])]
    assert spans(moved(table)) == spans(table.campaign)
    assert_verifies(table)
    assert table.gm.post("join_session", 2, into=1).status_code == 409
    table.gm.post("join_session", 2, into=3)
    assert spans(table.campaign) == [(1, one[1], one[2]), (3, one[4], two[-1])]
    assert table.campaign.game_sessions.last().summary == "We sank.\n\nWe swam."
    assert "Session 3" in table.player.get("recap", 2).text
    assert_verifies(table)


@pytest.mark.parametrize("by_hand", [False, True])
def test_the_open_session_goes_on_after_it_is_split_or_joined(table, log_clock, evening, by_hand):
    first = evening(days=1)[0]
    if by_hand:
        table.gm.do(start_session)
    write(table)
    table.gm.post("join_session", 2, into=1)
    rolls = evening()
    assert spans(table.campaign) == [(1, first, None)]
    table.gm.post("split_session", 1, at="2100-01-02T20:50")
    evening(days=1)
    assert spans(table.campaign) == [(1, first, rolls[2]), (3, rolls[3], None)]
    assert session_now(table.campaign) == (3 if by_hand else 0)
    assert session_now(moved(table)) == (3 if by_hand else 0)
    assert_verifies(table)


@pytest.mark.parametrize(
    ("route", "sent", "problem"),
    [
        ("move_session", {"began": "2100-01-01T19:30"}, "overlap session 1"),
        ("move_session", {"ended": "2100-01-01T19:30"}, "cannot end before"),
        ("move_session", {"began": "2200-01-01T00:00"}, "Nothing happened"),
        ("move_session", {"began": "Friday"}, "Give a date and a time"),
        ("split_session", {"at": "2100-01-01T19:30"}, "after session 2 began"),
    ],
)
def test_a_bad_change_is_refused_with_its_cause(table, evening, route, sent, problem):
    evening(days=7)
    evening()
    before = spans(table.campaign)
    assert problem in table.gm.post(route, 2, **sent).text
    assert spans(table.campaign) == before


def test_an_old_log_is_searched_around_the_sessions_that_a_gm_made(table, evening):
    evening(days=7)
    table.gm.do(start_session)
    evening(days=7)
    table.gm.do(end_session)
    evening()
    live = spans(table.campaign)
    forget_sessions(table)
    assert [span[1:] for span in spans(moved(table))][:2] == [span[1:] for span in live][:2]
    assert "Session 4" in table.player.get("sessions").text
    evening()
    assert spans(table.campaign) == [(3, *live[0][1:]), live[1], (4, *live[2][1:])]
    assert_verifies(table)


def test_a_table_plays_on_while_its_log_is_searched(table, evening, monkeypatch):
    one = evening(days=7)
    forget_sessions(table)
    two = []

    def lock_after_more_play(campaign_id):
        two.extend(evening())
        return Campaign.objects.get(pk=campaign_id)

    monkeypatch.setattr(searching, "lock", lock_after_more_play)
    searching.find_all_sessions()
    assert spans(table.campaign) == [(1, one[0], one[-1]), (2, two[0], None)]


def test_the_entries_about_sessions_are_plain_to_the_verifier_of_2_0(table, evening):
    """It passes any kind that it does not know, unless the kind is a roll's or a fact is named `clock`."""
    evening()
    table.gm.post("split_session", 1, at="2100-01-01T19:40")
    table.gm.post("join_session", 2, into=1)
    kinds = {SessionMoved.kind, SessionJoined.kind}
    logged = [orjson.loads(entry.facts_text) for entry in table.campaign.entries.filter(kind__in=kinds)]
    assert {facts["kind"] for facts in logged} == kinds - set(ROLLS)
    assert not any("clock" in facts for facts in logged)


@pytest.mark.parametrize(("struck", "left"), [(1, "…\n\nWe swam."), (3, "We sank.\n\n…")])
def test_struck_words_leave_the_session_that_they_were_joined_to(table, evening, struck, left):
    for _ in range(3):
        evening(days=7)
    wrote = {}
    for number, summary in ((1, "We sank."), (3, "We swam.")):
        table.gm.post("edit_session", number, field="summary", value=summary)
        wrote[number] = table.last
    table.gm.post("edit_session", 3, field="title", value="Low Tide")
    titled = table.last
    table.gm.post("join_session", 3, into=2)
    table.gm.post("join_session", 2, into=1)
    assert table.campaign.game_sessions.get().title == "Low Tide"
    table.gm.do(strike_words, seq=wrote[struck].seq)
    table.gm.do(strike_words, seq=titled.seq)
    for campaign in (table.campaign, moved(table)):
        assert list(campaign.game_sessions.values_list("title", "summary")) == [("", left)]
        for words in ("Low Tide", wrote[struck].words["summary"]):
            assert not campaign.entries.filter(words_text__contains=words).exists()
    assert_verifies(table)


def test_a_log_that_is_being_searched_is_not_said_to_have_no_session(table, evening, monkeypatch):
    evening(days=7)
    forget_sessions(table)
    job = Job(key="0" * 12, title="Finding the sessions")
    monkeypatch.setattr("history.views.recaps.finding", lambda request, seat: job)
    page = table.player.get("sessions").text
    assert "Finding the sessions" in page
    assert "No game session yet" not in page
