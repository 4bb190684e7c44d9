"""A result's "?", which explains that roll."""

import pytest
from django.utils.html import strip_tags

from rolls.cards.markup import cut
from story.services import post
from tests.scenes.playing import Play


def explained(member, entry):
    reply = member.get("explain_result", entry.seq)
    assert reply.status_code == 200
    return " ".join(strip_tags(reply.text).split())


@pytest.mark.parametrize(
    ("typed", "faces", "sentences"),
    [
        (
            "d8+d12 vs 2",
            "1 12",
            [
                "A d8 and a d12. The faces were entered by hand.",
                "Difficulty 2. A die succeeds on 5 or more, and fumbles on 2 or less.",
                "The d8 shows 1, a fumble. The d12 shows 12, a success.",
                "A fumble cancels a success, so it fails.",
            ],
        ),
        ("2d8 vs 1", "3 8", ["shows 3, which counts for nothing", "8 or more: a critical. Takes no action"]),
        ("2d8 vs 1", "3 4", ["fumbles on 1.", "No die succeeded"]),
        ("2d8 vs 3", "3 4", ["More fumbles than successes. Change something"]),
        ("2d8 vs 2", "5 6", ["A critical also needs", "The chance was 50% to succeed."]),
        ("sum 2d6-1", "2 5", ["2 + 5 − 1 makes 6."]),
        ("d66", "2 5", ["one digit, which makes 25."]),
    ],
)
def test_dice_are_explained_one_by_one(table, typed, faces, sentences):
    table.allow(real_dice=True)
    said = explained(table.other, table.player.type(typed, faces=faces))
    assert [sentence for sentence in sentences if sentence not in said] == []


@pytest.mark.parametrize(
    ("typed", "coins", "sentences"),
    [
        (
            "3+h >= 6",
            [0b11],
            ["3+h: flip 4 coins and add 3.", "A target of 6.", "2 heads, and adds 3, for 5."],
        ),
        ("3", [0b1], ["for 4.", "only gives a total"]),
        ("1 C vs 3 B", [0b1], ["1 C, which is 10 B", "for 3 B.", "The roller has the higher total"]),
    ],
)
def test_coins_are_explained_side_by_side(table, load_dice, typed, coins, sentences):
    load_dice(coins=coins)
    said = explained(table.other, table.player.type(typed))
    assert [sentence for sentence in sentences if sentence not in said] == []


def test_a_contest_names_its_winner(table, load_dice):
    table.gm.post("ask", rating="Might", audience="table", character=table.wren.key, versus=table.odo.key)
    load_dice(coins=[0, 0b111])
    table.gm.post("answer_all", table.campaign.calls.get())
    assert "Odo has the higher total" in explained(
        table.spectator, table.campaign.entries.get(kind="contest")
    )


def test_it_names_effects_and_says_when_the_roll_is_void(table):
    table.gm.post("add_condition", table.wren, name="Wounded")
    roll = table.player.roll(table.wren, "Stealth")
    table.gm.post("void", roll.seq, reason="Too soon")
    said = explained(table.player, roll)
    assert "A d8 and a d8, for Stealth. Wounded" in said
    assert "no longer stands" in said


def test_only_a_roll_that_the_reader_sees_is_explained(table):
    for entry in (table.gm.type("2d8 vs 2", seen_by="gm"), table.gm.do(post, text="Hello")):
        assert table.player.get("explain_result", entry.seq).status_code == 404


def test_a_roll_for_order_only_says_who_goes_when(table, load_dice):
    play = Play(table)
    load_dice(1, 1, 8, 8)
    play("roll_order", rating="ability:Notice")
    fumble = table.campaign.entries.get(outcome="fumble")
    for page in (table.player.get("table").text, explained(table.player, fumble)):
        assert "Goes among the last." in page
        assert "Change something" not in page
        assert "Takes no action" not in page


def test_the_explanation_leads_a_gm_to_where_a_roll_is_voided(table):
    roll = table.player.type("2d8 vs 2")
    assert table.gm.url("entry", roll.seq) in table.gm.get("explain_result", roll.seq).text
    assert "Void it" not in explained(table.player, roll)


@pytest.mark.parametrize(
    ("text", "short"),
    [
        ("Ring the bell", "Ring the bell"),
        ("Ring the evening bell", "Ring the…"),
        ("鐘" * 14, "鐘" * 12 + "…"),
    ],
)
def test_a_quote_is_cut_at_the_end_of_a_word(text, short):
    assert cut(text, 13) == short
