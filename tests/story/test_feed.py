"""What the feed shows each reader."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from markupsafe import Markup

from campaigns.live.parts import Drawings, Page, changes_in
from campaigns.models import Seat
from characters.effects import Effect
from characters.models import Character
from characters.services.characters import set_shown
from rolls.cards import markup
from rolls.kinds import Rolled
from rolls.terms import Terms
from story.feed import pages, threads
from story.feed.markup import FEED_LENGTH
from tests.cast import say
from tests.rolls.test_asking import ask, contest
from tests.table.test_table import news_for
from world.services import add_note


def feed(member):
    return [drawn.item for drawn in pages.opening(member.seat)["entries"]]


def call_in(member):
    [item] = [item for item in feed(member) if "data-holds" in item]
    return item


def reads(item):
    return Markup(item).striptags()


def answer(member, character, call=None):
    call = call or character.asks.latest("pk").call
    assert member.post("answer_call", call, character).status_code == 200
    return character.asks.get(call=call).answer


def test_a_call_is_one_item_that_fills_in(table, load_dice):
    ask(table, table.wren, table.odo, task="the tracks", difficulty=3)
    count = len(feed(table.spectator))
    assert reads(call_in(table.spectator)).count("Waiting") == 2
    load_dice(3, 6)
    seq = answer(table.player, table.wren)
    shown = reads(call_in(table.spectator))
    assert len(feed(table.spectator)) == count
    assert "asked for Notice · the tracks · difficulty 3" in shown
    assert "#" not in shown
    assert re.search("Wren.*Failure.*Odo.*Waiting", shown)

    table.gm.post("rejudge", seq, meant=2)
    again = table.last.seq
    assert re.search("Wren.*Re-judged.*Success", reads(call_in(table.other)))
    table.gm.post("void", again, reason="Not her turn")
    table.gm.post("strike", seq - 1)
    table.gm.post("cancel_call", table.odo.asks.get().call)
    shown = call_in(table.other)
    assert "Voided" in shown
    assert "Words deleted" in shown
    assert "the tracks" not in shown
    assert "Waiting" not in shown


def test_each_reader_has_their_share_of_a_hidden_call(table):
    ask(table, table.wren, table.odo, table.npc(), audience="gm")
    seq = answer(table.player, table.wren)
    assert re.search("Each roller and GMs.*Wren.*Odo.*Waiting.*Deckhand.*Waiting", reads(call_in(table.gm)))
    assert not re.search("Odo|Deckhand|Waiting", call_in(table.player))
    assert not re.search("Wren|Deckhand", call_in(table.other))
    assert not any("Notice" in item for item in feed(table.spectator))

    table.gm.post("reveal", seq)
    assert re.search("Wren.*Revealed", reads(call_in(table.other)))
    assert any(f'data-seq="{seq}"' in item for item in feed(table.spectator))


def test_a_contest_holds_its_winner_once_the_reader_may_know(table, load_dice):
    contest(table, table.npc("Giant: Might 30"), table.wren, now="yes")
    assert "Giant wins" in call_in(table.gm)
    assert "Giant" not in "".join(feed(table.player))
    table.gm.post("reveal", table.last.seq)
    assert "Giant wins" in call_in(table.player)
    assert sum("Giant" in item for item in feed(table.player)) == 1


def test_only_the_standing_order_shows(table):
    third = table.player.make("Ox: Might 30")
    ask(table, table.wren, table.odo, third, rating="Might", now="yes")
    assert "1. Ox" in reads(call_in(table.other))
    table.gm.post("void", third.asks.get().answer, reason="Asleep")
    shown = reads(call_in(table.other))
    assert shown.count("Order by Might") == 1
    assert "1. Ox" not in shown


def test_the_stream_draws_each_reader_their_own_share(table):
    ask(table, table.wren, table.odo, audience="gm")
    answer(table.player, table.wren)
    page = Page("call?", "")
    drawings = Drawings()
    due = page.due(changes_in(table.campaign.entries.filter(kind__in=["call", "roll"])))
    mine, theirs = (drawings.markup(each.seat, page, due) for each in (table.player, table.other))
    assert "Wren" in mine
    assert "Odo" not in mine
    assert "Odo" in theirs
    assert "Wren" not in theirs


def test_a_call_stops_waiting_for_someone_who_leaves(table):
    ask(table, table.odo)
    ask(table, table.wren, now="yes")
    table.gm.post("edit_character", table.odo, field="retired", value="on")
    page = Page("stalled_calls?", "")
    drawn = Drawings().markup(table.player.seat, page, page.due(changes_in([table.last])))
    assert "No roll to show" in drawn


def test_a_late_answer_brings_its_call_to_the_newest_page(table):
    ask(table, table.wren)
    for _ in range(FEED_LENGTH):
        table.other.type("3")
    answer(table.player, table.wren)
    assert feed(table.gm)[-1] == call_in(table.gm)


def test_a_large_call_costs_no_more_queries_and_is_cut_short(table, monkeypatch):
    def queries():
        seat = table.gm.seat
        with CaptureQueriesContext(connection) as captured:
            pages.opening(seat)
        return len(captured)

    monkeypatch.setattr(threads, "MOST_ROWS", 4)
    ask(table, table.wren, table.odo, rating="Might", now="yes")
    few = queries()
    ask(table, *(table.npc() for _ in range(9)), rating="Might", now="yes")
    assert queries() == few
    assert "And 5 more" in feed(table.gm)[-1]


def test_the_feed_opens_at_the_first_unread_entry_and_reads_on(table, monkeypatch):
    monkeypatch.setattr(pages, "_MOST_UNREAD", 25)
    seqs = [table.other.type("3").seq for _ in range(30)]
    assert [each.first for each in pages.opening(table.player.seat)["entries"]] == seqs[-FEED_LENGTH:]
    Seat.objects.filter(pk=table.player.seat.pk).update(seen=seqs[1])
    opened = pages.opening(table.player.seat)
    assert [each.first for each in opened["entries"]] == seqs[2:27]
    rest = table.player.get("later", after=opened["later"]).text
    assert list(map(int, re.findall(r'data-seq="(\d+)"', rest))) == seqs[27:]
    assert "Show later" not in rest


@pytest.mark.parametrize(("faces", "wording"), [((5, 8), "Gain a boon."), ((1, 3), "Lose your nerve.")])
def test_a_campaign_words_its_own_criticals_and_fumbles(table, load_dice, faces, wording):
    table.allow(critical_text="Gain a boon.", fumble_text="Lose your nerve.")
    load_dice(*faces)
    table.player.roll(table.wren, "Stealth")
    assert f"Difficulty 2. {wording}" in feed(table.other)[-1]


def test_a_tracker_is_told_as_a_loss(table):
    table.gm.post("edit_row", table.wren, table.wren.rows.get(name="Health"), field="value", value="4")
    assert '<span class="brief">Wren lost 3 Health</span>' in feed(table.player)[-1]


def test_a_portrait_shows_only_while_its_character_does(table):
    npc = table.npc()
    Character.objects.filter(pk=npc.pk).update(portrait_key="abc")
    table.gm.do(set_shown, key=npc.key, shown="face")
    table.gm.roll(npc, "Might")
    assert "<img" in feed(table.player)[-1]
    table.gm.do(set_shown, key=npc.key, shown="hidden")
    table.gm.roll(npc, "Might")
    assert "<img" not in "".join(feed(table.player))
    assert "<img" in feed(table.gm)[-1]


def test_a_roll_is_drawn_once_for_its_reply_its_stream_and_the_page(table, monkeypatch):
    feed(table.other)
    before = table.last.seq
    draw = markup._roll
    drawn = []
    monkeypatch.setattr(markup, "_roll", lambda *args: drawn.append(draw(*args)) or drawn[-1])
    row = f"{table.wren.key}:{table.wren.rows.get(name='Might').key}"
    reply = table.player.post("roll", row=row, audience="table")
    news = table.other.get("news", after=before).text.replace("\ndata: ", "\n")
    pages = [reply.text, news, table.gm.get("table").text]
    assert len(drawn) == 1
    assert all(drawn[0] in page for page in pages)


def test_a_kept_item_follows_all_that_it_is_drawn_from(table, load_dice):
    def card():
        return next(item for item in feed(table.gm) if f'data-seq="{roll.seq}"' in item)

    load_dice(5, 8)
    roll = table.player.roll(table.wren, "Stealth", task="Slip past", seen_by="gm")
    assert "Slip past" in card()
    assert f"{table.player.seat.name} and GMs" in card()
    Seat.objects.filter(pk=table.player.seat.pk).update(name="Renamed")
    assert "Renamed and GMs" in card()
    Character.objects.filter(pk=table.wren.pk).update(portrait_key="abc")
    assert "?v=abc" in card()
    table.allow(critical_text="Gain a boon.")
    assert "Gain a boon." in card()
    for amendment, badge in (("reveal", "Revealed"), ("void", "Voided"), ("strike", "Words deleted")):
        table.gm.post(amendment, roll.seq, reason="A slip")
        assert badge in card()
    assert "Slip past" not in card()


def test_a_said_line_is_text_with_links(table):
    table.player.do(say, line="<b>Look</b>, [[Odo]] and [[Nobody]]")
    said = feed(table.other)[-1].partition('class="story')[2]
    assert "&lt;b&gt;Look" in said
    assert f'{table.odo.key}/">Odo</a> and Nobody' in said


def test_an_answer_names_each_effect(table):
    effect = Effect(steps=-1).data
    table.wren.rows.create(kind="condition", name="Wounded", position=9, value="", effect_data=effect)
    ask(table, table.wren, rating="Stealth", now="yes")
    assert "Wounded: one step down." in call_in(table.other)
    assert "Rolled as" not in call_in(table.other)
    table.player.roll(table.wren, "Stealth", Terms(2, large=2))
    assert "Wounded: one step down. Rolled as d8+d12; the sheet has d8+d10." in feed(table.other)[-1]


def test_a_roll_on_a_table_leads_with_its_line(table):
    def roll(pen, **more):
        rolled = Rolled(roll="sum 1d4", faces=[2], total=2, outcome=None, **more)
        pen.append(rolled, words={"task": "Rumours", "result": "The tide is late"})

    table.gm.do(roll, inner=True)
    table.gm.do(roll)
    inner, outer = feed(table.other)[-2:]
    assert inner.startswith('<li class="event')
    assert "The tide is late" in reads(inner)
    assert "<strong>The tide is late</strong>" in outer
    assert "Total 2 on 1d4." in outer


def test_showing_everyone_a_note_is_one_card(table):
    note = table.gm.do(add_note, title="The reef", body="", audience="gm")
    before = table.last.seq
    table.gm.post("show_note", note.key, everyone="1")
    for drawn in (table.player.get("table").text, news_for(table.player, before)):
        assert "showed a note" in drawn
        assert "shared a note" not in drawn
