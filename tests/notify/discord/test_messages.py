import json
import re

from notify.discord.messages import MAX_LENGTH
from rolls.services.calls import Side, answer_all, call_for, start_contest
from rolls.services.mistakes import rejudge_roll, reveal_roll, void_roll
from rolls.services.rolling import Attempt
from rolls.terms import Terms
from story.striking import strike_words
from tests.rooms.aiming import hit


def call(table, *characters, seen_by="table"):
    asked = {"characters": [each.key for each in characters], "kind": "attribute", "rating": "Might"}
    made = table.gm.do(call_for, **asked, terms=Terms(), attempt=Attempt("Heave", seen_by))
    table.gm.do(answer_all, call=made.key)


def test_posting_starts_from_the_saving_and_says_each_roll_once(table, channel, load_dice):
    table.player.type("3", task="Too early")
    channel.connect(table)
    load_dice(8, 5)
    table.player.roll(table.wren, "Stealth", task="Sneak in")
    assert channel.deliver(table) == [
        "Wren rolled Stealth for “Sneak in”: Critical success (d8+d10 vs 2; 8 and 5)."
    ]
    assert channel.deliver(table) == []


def test_calls_orders_and_contests_are_posted(table, connected):
    call(table, table.wren, table.odo)
    first, *rolls, order = connected.deliver(table)
    assert first == "Mara asked for Might from Wren and Odo: “Heave”"
    assert len(rolls) == 2
    assert order.startswith("Order by Might")
    sides = (Side(table.wren.key, "Might"), Side(table.odo.key, "Might"))
    table.gm.do(answer_all, call=table.gm.do(start_contest, sides=sides, attempt=Attempt()).key)
    assert connected.deliver(table)[-1].startswith("Wren rolled Might against Odo’s Might")


def test_nothing_hidden_is_posted_nor_anything_but_rolls_and_calls(table, connected):
    table.player.make("Newcomer: Might 2")
    table.player.type("3", seen_by="gm")
    blind = table.player.type("2d8 vs 1", seen_by="blind")
    table.gm.do(void_roll, seq=table.gm.do(rejudge_roll, seq=blind.seq, meant="4").seq, reason="Oops")
    table.gm.roll(table.npc(), "Blades")
    call(table, table.wren, table.odo, seen_by="gm")
    assert connected.deliver(table) == []
    assert not connected.requests
    assert table.campaign.webhook.cursor == table.last.seq


def test_a_revealed_roll_is_posted_once_whether_or_not_it_had_been_passed(table, connected):
    for passed in (True, False):
        seq = table.player.type("0", task="Lie", seen_by="blind").seq
        if passed:
            assert connected.deliver(table) == []
        table.gm.do(reveal_roll, seq=seq)
        assert connected.deliver(table) == [f"Mara revealed \\#{seq}: Pia rolled 0 B for “Lie”: Total 0."]


def test_a_void_is_told_and_struck_words_are_not(table, connected):
    seq = table.player.type("0", task="Rude").seq
    table.gm.do(strike_words, seq=seq)
    assert connected.deliver(table) == ["Pia rolled 0 B: Total 0."]
    table.gm.do(void_roll, seq=seq, reason="Out of turn")
    assert connected.deliver(table) == [f"Mara voided roll \\#{seq}: Pia rolled 0 B: Total 0 (voided)."]


def test_text_cannot_ping_style_or_link(table, connected):
    task = r"@everyone <@&1> **a** _b_ ~~c~~ ||d|| `e` [f](https://g.example) :h: \ # > -"
    table.player.type("0", task=task)
    [line] = connected.deliver(table)
    assert task in re.sub(r"\\(.)", r"\1", line).replace("\u200b", "")
    assert not re.search(r"[<>*_~|`\[\]/#\\]|[:@]\w|^-", re.sub(r"\\.", "", line))
    sent = json.loads(connected.requests[0].content)
    assert (sent["allowed_mentions"], sent["flags"]) == ({"parse": []}, 4)


def test_many_rolls_are_split_between_messages_in_order(table, connected):
    for n in range(12):
        table.player.type("0", task=f"{n} " + "🎲" * 190)
    lines = []
    while message := connected.deliver(table):
        assert len("\n".join(message).encode("utf-16-le")) <= 2 * MAX_LENGTH
        lines += message
    assert [int(re.search(r"“(\d+)", line)[1]) for line in lines] == list(range(12))
    assert len(connected.requests) == 3


def test_a_line_too_long_for_any_message_is_cut(table, connected):
    call(table, *(table.player.make(f"{'🎲' * 70}{n}: Might 1") for n in range(15)))
    [line] = connected.deliver(table)
    assert line.endswith("…")
    assert len(line.encode("utf-16-le")) <= 2 * MAX_LENGTH
    assert connected.deliver(table)


def test_a_hit_is_posted_with_its_result_and_again_only_if_a_gm_changes_it(table, connected, load_dice):
    table.player.post("add_row", table.wren, kind="item", name="Fist (Might 1d4)")
    load_dice(1, 3, 1, 2)
    first, second = (hit(table.gm, table.wren, table.wren, "Fist") for _ in range(2))
    table.gm.post("apply_impact", first.seq)
    table.gm.post("apply_impact", second.seq, amount="1")
    lines = connected.deliver(table)
    assert lines[0].startswith("Wren rolled Fist at Wren: Success")
    assert lines[0].endswith("3 off Health (1d4; 3).")
    assert [line.partition(", ")[2] for line in lines[2:]] == ["changed to 1 off Health"]
