"""What a change redraws, for whom, and at what cost."""

import inspect
import re
from dataclasses import replace

import pytest

from campaigns.live import parts
from campaigns.live.listeners import Listener, read
from campaigns.live.parts import Page
from tests.cast import Table


@pytest.fixture
def table(db):
    return Table()


def post(member, follows, name, *args, **data):
    sent = {"nonce": "n" * 16, **data}
    return member.client.post(
        member.url(name, *args), sent, headers={"HX-Request": "true", "X-Follows": follows}
    )


def news(member, follows, after):
    return member.get("news", after=after, follows=follows).text


def squeezed(markup):
    return re.sub(r"\s+", " ", markup.replace("\ndata: ", "\n")).strip()


def drawn_in(text):
    return squeezed(re.search(r"<template data-parts[^>]*>(.*)</template>", text, re.DOTALL)[1])


@pytest.mark.parametrize(
    ("follows", "change", "due"),
    [
        ("tracker", "tracker:a:b", [("tracker", ("a", "b"))]),
        ("tracker:a", "tracker:a:b", [("tracker", ("a", "b"))]),
        ("tracker:z sheet:a", "tracker:a:b", []),
        ("card sheet:z", "sheet:a", [("card", ("a",))]),
        ("sheet:a", "roster", [("sheet", ("a",))]),
        ("heading card tracker:a", "campaign", [("heading", ())]),
    ],
)
def test_a_change_redraws_only_the_parts_that_follow_it(follows, change, due):
    assert Page(follows, "").due([change]) == due


def test_the_reply_the_stream_and_the_page_draw_a_part_alike(table):
    health = table.wren.rows.get(name="Health")
    before = table.last.seq
    reply = post(table.player, "tracker", "adjust_tracker", table.wren, health, by=-1)
    assert 'value="6"' in drawn_in(reply.text)
    assert drawn_in(reply.text) == drawn_in(news(table.player, "tracker", before))
    assert drawn_in(reply.text) in squeezed(table.player.get("table").text)
    assert "<button" not in drawn_in(news(table.other, "tracker", before))


def test_a_part_is_drawn_for_the_pages_own_choices(table):
    before = table.last.seq
    table.player.post("edit_character", table.wren, field="concept", value="Smuggler")
    drawn = drawn_in(news(table.player, f"sheet:{table.wren.key}?difficulty=4", before))
    assert drawn[:2000] in squeezed(table.player.get("table", difficulty=4).text)
    assert drawn != drawn_in(news(table.player, f"sheet:{table.wren.key}", before))


def test_a_part_is_drawn_once_for_each_distinct_view(table, monkeypatch):
    table.gm.post("change_role", table.spectator.seat, value="player")
    before = table.last.seq
    draw = parts._draw
    readers = []
    monkeypatch.setattr(parts, "_draw", lambda reader, *rest: readers.append(reader) or draw(reader, *rest))
    table.player.post("adjust_tracker", table.wren, table.wren.rows.get(name="Health"), by=-1)
    members = (table.gm, table.player, table.other, table.spectator) * 2
    listeners = [
        Listener(m.seat, before, lambda *_: "", lambda: True, page=Page("tracker", "")) for m in members
    ]
    assert all(b"event: parts" in reply.chunk for reply in read(table.campaign.pk, listeners))
    assert [(reader.seat.name, reader.seat.role) for reader in readers] == [
        ("", "gm"),
        ("Pia", "player"),
        ("", "player"),
    ]


def test_a_reply_and_the_stream_draw_a_part_once_between_them(table, monkeypatch):
    before = table.last.seq
    draw = parts._draw
    readers = []
    monkeypatch.setattr(parts, "_draw", lambda reader, *rest: readers.append(reader) or draw(reader, *rest))
    reply = post(
        table.player, "tracker", "adjust_tracker", table.wren, table.wren.rows.get(name="Health"), by=-1
    )
    assert drawn_in(reply.text) == drawn_in(news(table.player, "tracker", before))
    assert len(readers) == 1


def test_the_reply_to_a_gm_who_steps_down_is_drawn_for_a_player(table):
    npc = table.npc()
    table.gm.post("change_role", table.other.seat, value="gm")
    assert npc.name in news(table.gm, "party", table.last.seq - 1)
    reply = post(table.gm, "party", "change_role", table.gm.seat, value="player")
    assert table.wren.name in drawn_in(reply.text)
    assert npc.name not in reply.text


def test_a_shared_drawing_holds_no_seats_secret(table, monkeypatch):
    """As when a call is made between finding whom a part is personal to and drawing it."""
    table.gm.post(
        "ask",
        character=[table.wren.key],
        kind="ability",
        rating="Stealth",
        audience="gm",
        task="the secret door",
    )
    page = Page("calls", "")
    drawings = parts.Drawings()
    assert "secret door" in parts.Drawings().markup(table.player.seat, page, [("calls", ())])
    monkeypatch.setitem(parts.PARTS, "calls", replace(parts.PARTS["calls"], personal_to=lambda campaign: ()))
    drawings.markup(table.player.seat, page, [("calls", ())])
    assert "secret door" not in drawings.markup(table.other.seat, page, [("calls", ())])


def test_the_reply_to_a_blind_roll_does_not_tell_whether_it_fumbled(table, load_dice):
    load_dice(1, 1, 8, 8)
    row = f"{table.wren.key}:{table.wren.rows.get(name='Stealth').key}"
    follows = f"calls sheet:{table.wren.key} rating:{table.wren.key}"
    replies = [post(table.player, follows, "roll", row=row, audience="blind", nonce=n * 16) for n in "ab"]
    fumbled, passed = (re.sub(r"#\d+", "#", reply.text) for reply in replies)
    assert fumbled == passed


def test_a_page_learns_that_its_npc_has_been_hidden(table):
    npc = table.npc()
    table.gm.post("edit_character", npc, field="shown", value="on")
    before = table.last.seq
    table.gm.post("edit_character", npc, field="shown", value="off")
    assert drawn_in(news(table.player, f"sheet:{npc.key}", before)) == "<p data-gone></p>"


def test_polling_passes_a_run_of_hidden_entries(table):
    before = table.last.seq
    hidden = table.gm.type("3", seen_by="gm")
    assert news(table.player, "calls", before) == f"event: reached\ndata: {hidden.seq}\n\n"


@pytest.mark.parametrize("follows", ["nothing", "sheet:a b:c", "sheet:../x", "calls " * 33])
def test_a_page_that_names_no_known_part_is_told_to_reload(table, follows):
    assert "out of date" in news(table.player, follows, 0)


@pytest.mark.parametrize("name", sorted(parts.PARTS))
def test_a_part_declares_the_keys_that_its_function_takes(name):
    _, *keys = inspect.signature(parts.PARTS[name].draw).parameters.values()
    required = [key for key in keys if key.default is key.empty]
    assert parts.PARTS[name].key_counts == range(len(required), len(keys) + 1)
