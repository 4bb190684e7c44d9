"""The table's page, parts and menus, as each reader gets them."""

import html
import re
from types import SimpleNamespace

import pytest
from bs4 import BeautifulSoup
from django.db import connection
from django.http import QueryDict
from django.test.utils import CaptureQueriesContext

from campaigns.live import parts
from campaigns.live.listeners import Listener, read
from campaigns.live.parts import PARTS, Drawings, Once, Page, Reader
from rolls.rows import odds_by_dice, on_human_scale, rating_cell
from rolls.terms import Terms


@pytest.fixture
def scene(table):
    table.gm.post("new_scene", title="The False Light")
    table.gm.post("add_to_cast", table.campaign.scene, line="Vhey: Swordplay 2d12, Nerve 31/37")
    return table.campaign.scene


def draw(member, name, *keys):
    return PARTS[name].draw(Reader(member.seat, QueryDict(), "", Once()), *keys)


def drawn_or_gone(member, name, *keys):
    return Drawings().markup(member.seat, Page(name, ""), [(name, keys)])


def queries(act):
    with CaptureQueriesContext(connection) as captured:
        act()
    return len(captured)


def test_a_player_gets_only_the_name_and_face_of_a_shown_npc(table, scene):
    vhey = table.campaign.characters.get(name="Vhey")
    nerve = vhey.rows.get(name="Nerve").key

    def seen_by(member):
        pages = [member.get("table").text, member.get("sheet", vhey).text]
        return [*pages, draw(member, "member", vhey.key), drawn_or_gone(member, "gauge", vhey.key, nerve)]

    assert all("Nerve" in each for each in seen_by(table.gm))
    assert not any(re.search("Nerve|Swordplay", each) for each in seen_by(table.player))
    assert "Vhey" in draw(table.player, "cast")


def test_only_the_player_who_is_up_can_end_the_turn(table, scene):
    table.gm.post("next_turn", scene)
    readers = (table.player, table.other, table.spectator, table.gm)
    assert ["End turn" in draw(each, "turn") for each in readers] == [True, False, False, False]


def test_with_no_scene_only_a_gm_has_rows(table):
    assert "Ask Stealth" in draw(table.gm, "cast")
    assert "Odo" not in draw(table.player, "cast")


def test_a_row_offers_what_its_character_is_best_at_whatever_ails_them(table):
    kit = table.other.make("Kit: Lore 2d6, Bows 2d8, Oars 2d12, Wits 2, Hull 1 C")
    table.gm.post("add_condition", kit, name="Wounded")
    offered = re.findall("Ask (\\w+)", draw(table.gm, "member", kit.key))
    assert offered == ["Oars", "Bows", "Hull", "Lore"]


def test_the_odds_sent_for_each_difficulty_are_those_that_the_server_would_draw():
    for dice, each in odds_by_dice().items():
        for difficulty, (chance, *starts) in enumerate(each, 1):
            cell = rating_cell(dice, Terms(difficulty))
            assert f">{chance}<" in cell
            assert list(map(int, re.findall(r' x="(\d+)%"', cell))) == starts


@pytest.mark.parametrize(
    ("sent", "told"),
    [
        ("difficulty=4&mode=target&against=5&scale=B", {}),
        ("mode=target&against=6&scale=B", {"mode": "target", "against": "6"}),
        ("mode=none&pips=1", {"mode": "none", "pips": 1}),
    ],
)
def test_a_page_tells_only_how_its_terms_depart_from_the_scenes(table, scene, sent, told):
    table.gm.post("edit_scene", scene, field="target", value="5")
    campaign = table.campaign
    assert Terms.at(campaign, QueryDict(sent)).differences_from(Terms.at(campaign, {})) == told


def test_queries_do_not_grow_with_the_cast(table, scene):
    health = table.wren.rows.get(name="Health").key
    parts = [("cast",), ("turn",), ("member", table.wren.key), ("gauge", table.wren.key, health)]
    gm = SimpleNamespace(seat=table.gm.seat)

    def counts():
        pages = [queries(lambda each=each: each.get("table")) for each in (table.gm, table.player)]
        return pages + [queries(lambda part=part: draw(gm, *part)) for part in parts]

    assert table.player.client
    few = counts()
    table.gm.post("add_to_cast", scene, line="Wrecker ×12: Blades 2d8, Health 5/5")
    assert counts() == few
    assert few[2:] == [4, 2, 4, 1]


def test_a_turn_is_drawn_once_for_each_role_and_once_for_whoever_is_up(table, scene, monkeypatch):
    table.gm.post("change_role", table.spectator.seat, value="player")
    before = table.last.seq
    draw = parts._draw
    readers = []
    monkeypatch.setattr(parts, "_draw", lambda reader, *rest: readers.append(reader) or draw(reader, *rest))
    table.gm.post("give_turn", table.campaign.scene, table.odo)
    listeners = [
        Listener(member.seat, before, lambda *_: "", lambda: True, page=parts.Page("banner turn", ""))
        for member in (table.gm, table.player, table.other, table.spectator)
    ]
    replies = read(table.campaign.pk, listeners)
    assert [b"End turn" in reply.chunk for reply in replies] == [False, False, True, False]
    assert [reader.seat.name or reader.seat.role for reader in readers] == ["gm", "player", "Otto"]


def news_for(member, after):
    """What the stream brings to this member's table."""
    follows = html.unescape(re.search(r'data-follows="([^"]*)"', member.get("table").text)[1])
    return member.get("news", after=after, follows=follows).text.replace("\ndata: ", "\n")


def redrawn_for(member, after):
    """The parts in that news, by id."""
    drawn = BeautifulSoup(news_for(member, after), "html.parser").template.find_all(id=True, recursive=False)
    return {each["id"]: each.decode() for each in drawn}


def test_a_clock_redraws_the_ask_cards_list_of_clocks_and_not_its_faces(table, scene):
    before = table.last.seq
    table.gm.post("add_clock", name="The flood", segments="4")
    drawn = redrawn_for(table.gm, before)
    assert "The flood" in drawn["clock-choice"]
    assert "ask-fields" not in drawn


def test_a_fumble_and_its_retry_redraw_one_row_and_not_the_sheet(table, scene, load_dice):
    wren = table.wren.key
    before = table.last.seq
    row = f"r{wren}{table.wren.rows.get(name='Stealth').key}"
    load_dice(1, 1, 8, 8)
    table.player.roll(table.wren, "Stealth", task="the door")
    drawn = redrawn_for(table.player, before)
    assert set(drawn) == {row}
    assert "Fumbled: the door" in drawn[row]
    assert "<button" in drawn[row]
    assert "Fumbled Stealth" in redrawn_for(table.gm, before)[f"m{wren}"]
    assert "data-roll" not in draw(table.other, "rating", wren, row[-12:])

    before = table.last.seq
    table.player.roll(table.wren, "Stealth", task="the door", changed="Got help")
    assert "Fumbled" not in redrawn_for(table.player, before)[row]


def test_a_second_fumble_leaves_the_gms_row_of_the_cast_alone(table, scene, load_dice):
    load_dice(1, 1, 1, 1)
    table.player.roll(table.wren, "Stealth", task="the door")
    before = table.last.seq
    table.player.roll(table.wren, "Stealth", task="the door", changed="Got help")
    assert "<template" not in news_for(table.gm, before)
    assert "Fumbled: the door" in news_for(table.player, before)


def test_a_hidden_fumble_redraws_nothing(table, scene, load_dice):
    before = table.last.seq
    load_dice(1, 1)
    table.player.roll(table.wren, "Stealth", audience="gm")
    assert "<template" not in news_for(table.gm, before)
    assert "<template" not in news_for(table.player, before)


def test_a_fumble_of_an_unlisted_ability_redraws_its_row_and_not_the_cast(table, scene, load_dice):
    wren = table.wren.key
    before = table.last.seq
    load_dice(1, 1)
    table.player.post("roll", row=f"{wren}:", audience="table", task="juggle")
    drawn = redrawn_for(table.player, before)
    assert "Fumbled: juggle" in drawn[f"r{wren}"]
    assert f"m{wren}" not in drawn


def test_a_blind_rolls_reply_draws_no_parts(table):
    sent = {"row": f"{table.wren.key}:", "audience": "blind", "nonce": "n" * 16}
    reply = table.player.client.post(table.player.url("roll"), sent, headers={"X-Follows": "cast calls"})
    assert reply.status_code == 200
    assert "<template" not in reply.text


def test_a_new_difficulty_redraws_its_controls_alone_and_a_new_target_the_sheet(table, scene):
    before = table.last.seq
    table.gm.post("edit_scene", scene, field="difficulty", value=4)
    assert set(redrawn_for(table.gm, before)) == {"terms"}
    drawn = redrawn_for(table.player, before)
    assert set(drawn) == {"terms", "roller-difficulty"}
    assert "The GM set 4" in drawn["roller-difficulty"]
    table.gm.post("edit_scene", scene, field="target", value="6")
    assert "sheet" in redrawn_for(table.player, before)


@pytest.mark.parametrize(("score", "said"), [("4+h A", "Under 1"), ("40 A", "4"), ("5 C", "50")])
def test_a_score_is_given_on_human_scale_without_a_rank_of_0(score, said):
    assert on_human_scale(score) == f"{said} on human scale"
