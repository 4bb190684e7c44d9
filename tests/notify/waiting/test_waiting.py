import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaigns.log.format import TABLE
from campaigns.models import Seat
from common.db import is_sqlite
from notify.waiting import unread
from notify.waiting.items import waiting_for
from story import services as posts
from story.kinds import Posted, PostEdited
from tests.cast import Member
from tests.factories import GMSeatFactory, SeatFactory
from tests.scenes.playing import Play


def write(member, *named, to=TABLE):
    facts = Posted(mentions=[each.seat.key for each in named])
    return member.do(lambda pen: pen.append(facts, words={"text": "The tide turns."}, audience=to))


def waits(member):
    return [item.sentence for item in waiting_for([member.seat])]


def count(member):
    return len(member.get("waiting").json()["unread"])


def call_on(table, character, audience="table"):
    table.gm.post("ask", character=[character.key], kind="ability", rating="Notice", audience=audience)


def test_unread_is_other_peoples_story_that_still_stands(table):
    table.other.post("edit_character", table.odo, field="concept", value="Bookkeeping")
    write(table.player)
    table.gm.type("3", seen_by="blind")
    assert count(table.player) == 0
    post = write(table.other)
    roll = table.other.type("3")
    _ = write(table.gm)
    assert count(table.player) == 3
    assert table.player.get("waiting", seen=f"0-{post.seq}").json()["unread"] == [roll.seq, roll.seq + 1]
    table.gm.post("strike", post.seq)
    table.gm.post("void", roll.seq, reason="Slip")
    assert count(table.player) == 1
    table.player.post("seen", seen=f"0-{table.campaign.seq}")
    assert count(table.player) == 0


def test_counting_stops_at_the_cap_and_a_buried_whisper_is_still_found(table, monkeypatch):
    monkeypatch.setattr(unread, "MOST_COUNTED", 3)
    monkeypatch.setattr("twofold.views.home.MOST_COUNTED", 3)
    write(table.gm, to=table.player.seat.key)
    for _ in range(6):
        table.other.type("3")
    assert count(table.player) == 4
    home = table.player.client.get("/").text
    assert "3+ unread" in home
    assert "<title>(Whisper · 3+) Your campaigns" in home


def test_whispers_and_mentions_wait_until_they_are_read_or_struck(table):
    write(table.other, table.player)
    whisper = write(table.gm, to=table.player.seat.key)
    write(table.other, to=table.other.seat.key)
    assert waits(table.player) == ["Mara whispered to you", "Otto mentioned you"]
    assert waits(table.gm) == ["Otto whispered to you"]
    assert waits(table.other) == waits(table.spectator) == []
    table.gm.post("strike", whisper.seq)
    assert waits(table.player) == ["Otto mentioned you"]
    table.player.post("seen", seen=f"0-{whisper.seq}")
    assert waits(table.player) == []


def test_other_posts_bury_no_whisper_or_mention(table, monkeypatch):
    monkeypatch.setattr(unread, "MOST_LISTED", 2)
    write(table.gm, to=table.player.seat.key), write(table.other, table.player)
    write(table.player, to=table.player.seat.key)
    for _ in range(3):
        write(table.other), write(table.gm, table.other), write(table.gm, to="gm")
    assert waits(table.player) == ["Mara whispered to you", "Otto mentioned you"]
    assert waits(table.gm) == ["Pia whispered to you"]


def test_a_whisper_opened_by_its_link_stops_waiting_and_nothing_else_does(table):
    write(table.other, table.player)
    whispers = [write(table.gm, to=table.player.seat.key) for _ in range(3)]
    for opened in whispers[1:]:
        table.player.get("table", at=opened.seq)
    assert [item.seq for item in waiting_for([table.player.seat])] == [whispers[0].seq, whispers[0].seq - 1]
    assert count(table.player) == 2


def test_one_gms_whisper_does_not_wait_for_another(table):
    Seat.objects.filter(pk=table.other.seat.pk).update(role="gm")
    write(table.gm, to=table.player.seat.key)
    assert waits(table.other) == []
    assert count(table.other) == 1


def test_a_gms_whisper_to_the_gms_waits_for_the_others(table):
    Seat.objects.filter(pk=table.other.seat.pk).update(role="gm")
    table.gm.post("say", text="/w gm The duke is lying")
    assert waits(table.other) == ["Mara whispered to you"]
    assert waits(table.gm) == []


def test_only_the_stretches_that_were_seen_are_read(table):
    table.player.post("seen", seen=f"0-{table.last.seq}")
    seqs = [write(table.gm, to=table.player.seat.key).seq for _ in range(5)]
    table.player.post("seen", seen=f"{seqs[3]}-999")
    table.player.post("seen", seen=f"{seqs[1]}-{seqs[1]}")
    assert [item.seq for item in waiting_for([table.player.seat])] == [seqs[0], seqs[2]]
    table.player.post("seen", seen=f"{seqs[0]}-{seqs[2]}")
    assert table.player.seat.seen_text == f"0-{seqs[4]}"


def test_a_report_of_what_was_seen_must_be_stretches(table):
    assert "such as 0-12 15-20" in table.player.post("seen", seen="everything").json()["detail"]


def test_an_edit_calls_only_those_whom_it_newly_names(table):
    facts = PostEdited(post=write(table.gm).seq, mentions=[table.other.seat.key])
    table.gm.do(lambda pen: pen.append(facts, words={"text": "@Otto"}))
    assert (waits(table.other), waits(table.player)) == (["Mara mentioned you"], [])
    assert count(table.other) == 1
    assert waiting_for([table.other.seat])[0].url.endswith(f"?at={facts.post}#story")


def test_a_post_counts_once_with_its_rolls_and_edits(table):
    whisper = table.gm.do(posts.post, text="Duck! [[/r 1d20]]", audience=table.player.seat.key)
    assert count(table.player) == 1
    table.player.post("seen", seen=f"0-{table.campaign.seq}")
    table.gm.do(posts.edit_post, seq=whisper.seq, text="Jump! [[/r 1d20]]")
    assert (count(table.player), waits(table.player)) == (0, [])


def test_a_turn_waits_for_its_player_and_an_npcs_for_the_gms(table):
    play = Play(table, "?Lookout")
    play("give_turn", "Wren")
    (turn,) = waiting_for([table.player.seat])
    assert turn[1:4] == ("turn", table.last.seq, "It is your turn, as Wren")
    assert turn.url == table.player.url("sheet", table.wren) + "#story"
    assert waits(table.gm) == waits(table.other) == []
    play("give_turn", "Lookout")
    assert waits(table.gm) == ["It is your turn, as Lookout"]
    assert waiting_for([table.player.seat]) == [turn]
    play("end_scene")
    assert waits(table.gm) == waits(table.player) == []


def test_a_call_waits_even_once_read_but_not_in_an_archived_campaign(table):
    call_on(table, table.wren, "gm")
    table.player.post("seen", seen=f"0-{table.campaign.seq}")
    assert (waits(table.player), waits(table.other)) == (["The GM asks for Notice from Wren"], [])
    assert f'href="{table.player.url("sheet", table.wren)}"' in table.player.client.get("/").text
    table.allow(archived=True)
    assert waits(table.player) == []


def test_home_makes_plain_queries_and_only_for_campaigns_with_news(table):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            home = table.player.client.get("/").text
        for query in (each["sql"] for each in captured if "campaigns_entry" in each["sql"]):
            assert query.count("SELECT") == 1
            assert "JOIN" not in query
        return len(captured), home.count("whispered to you")

    Play(table)("give_turn", "Wren")
    call_on(table, table.wren)
    write(table.gm, to=table.player.seat.key)
    assert table.player.client
    few, _ = queries()
    for _ in range(5):
        gm = GMSeatFactory()
        seat = SeatFactory(campaign=gm.campaign, user=table.player.user, role="player")
        Seat.objects.filter(pk=seat.pk).update(seen=gm.campaign.entries.count())
    assert queries() == (few, 1)
    write(Member(gm.user, gm.campaign.key), to=seat.key)
    assert queries() == (few + 3, 2)


@pytest.mark.parametrize(("who", "pitched"), [("outsider", True), ("gm", True), ("player", False)])
def test_a_player_is_not_pitched_the_sample(table, who, pitched):
    assert ("sample" in getattr(table, who).client.get("/").text) == pitched


@pytest.mark.skipif(not is_sqlite(), reason="It counts the steps that SQLite takes.")
def test_a_longer_absence_is_no_more_work_for_the_database(table, monkeypatch):
    monkeypatch.setattr(unread, "MOST_COUNTED", 2)
    write(table.gm, to=table.player.seat.key)

    def steps_after(rounds):
        for _ in range(rounds):
            write(table.other)
            table.other.type("3")
            table.gm.post("award", character=[table.odo.key], count=1)
        seat = table.player.seat
        steps = []
        connection.connection.set_progress_handler(lambda: steps.append(1), 1)
        unread.unread_by(seat), waiting_for([seat])
        connection.connection.set_progress_handler(None, 1)
        return len(steps)

    steps_after(3)  # The first time also prepares each statement.
    assert steps_after(1) == steps_after(20)
