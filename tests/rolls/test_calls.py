import pytest

from campaigns.models import Entry
from rolls.call_kinds import Called
from rolls.pending import pending_calls
from tests.archives.zips import exported, imported
from tests.history.verify.playing import verified


def call(table, *characters, **sent):
    keys = [character.key for character in characters]
    sent = {"kind": "ability", "rating": "Notice", "audience": "table", **sent}
    reply = table.gm.post("ask", character=keys, **sent)
    return table.campaign.calls.last() if reply.status_code == 204 else reply


def contest(table, first, second, **sent):
    sent = {"rating": "Might", "audience": "table", **sent}
    assert table.gm.post("ask", character=first.key, versus=second.key, **sent).status_code == 204
    return table.campaign.calls.last()


def waiting(member):
    return [each.ask.character.name for pending in pending_calls(member.seat) for each in pending.waiting]


def test_each_player_answers_once_on_the_gms_terms(table):
    asked = call(table, table.wren, table.odo, difficulty=3, large=0, small=1)
    assert "d8+d10 (not on the sheet) · 43% to succeed" in table.player.get("table").text
    assert "The GM asks for Notice" in table.player.client.get("/").text
    table.player.post("answer_call", asked, table.wren, difficulty=1, audience="gm")
    assert (table.last.raw_facts["roll"], table.last.audience) == ("d8+d10 vs 3", "table")
    assert table.player.post("answer_call", asked, table.wren).status_code == 409
    assert table.player.post("answer_call", asked, table.odo).status_code == 403
    assert waiting(table.gm) == ["Odo"]
    assert ["call" in each.get("waiting").json()["waiting"] for each in (table.player, table.other)] == [
        False,
        True,
    ]


def test_a_gm_rolls_for_someone_absent_as_they_would_have(table):
    table.gm.post("answer_call", call(table, table.odo, audience="gm"), table.odo)
    assert (table.last.seat, table.last.audience) == (table.gm.seat.key, table.other.seat.key)
    assert waiting(table.gm) == []


def test_a_cancelled_call_cannot_be_answered(table):
    asked = call(table, table.wren)
    table.gm.post("cancel_call", asked)
    assert "stopped asking" in table.player.post("answer_call", asked, table.wren).json()["detail"]


def test_a_hidden_call_tells_each_player_only_their_own_part(table):
    call(table, table.wren, table.odo, audience="blind", task="the ambush")
    assert [waiting(each) for each in (table.player, table.spectator)] == [["Wren"], []]
    table.gm.post("strike", table.last.seq)
    assert not table.campaign.entries.filter(words_text__contains="ambush").exists()


def test_a_missing_attribute_is_refused_by_name(table):
    reply = call(table, table.wren, table.odo, kind="attribute", rating="Guns")
    assert "Wren has no attribute called Guns" in reply.json()["detail"]
    assert not table.campaign.calls.exists()


def test_one_attribute_for_several_gives_an_order_across_scales(table, load_dice):
    ship = table.gm.make("Heron: Might 0+1 C")
    load_dice(coins=[0b1, 0b1, 0])
    call(table, table.wren, table.odo, ship, kind="attribute", rating="might", now="yes")
    order = [(side["place"], side["character_name"], side["total"]) for side in table.last.raw_facts["order"]]
    assert order == [(1, "Heron", 6), (2, "Wren", 4), (2, "Odo", 4)]


def test_the_tables_order_neither_lists_nor_waits_for_a_hidden_npc(table):
    npc = table.npc()
    asked = call(table, table.wren, table.odo, npc, kind="attribute", rating="Might")
    table.player.post("answer_call", asked, table.wren)
    table.other.post("answer_call", asked, table.odo)
    assert (table.last.audience, len(table.last.raw_facts["order"]), waiting(table.player)) == (
        "table",
        2,
        [],
    )
    table.gm.post("answer_all", asked)
    assert (table.last.audience, len(table.last.raw_facts["order"])) == ("gm", 3)


def test_a_contest_shows_both_sides_the_conversion_and_the_margin(table, load_dice):
    asked = contest(table, table.wren, table.odo, their_rating="Guns", pips=1)
    assert "3+1 B · 0% to win" in table.player.get("table").text
    load_dice(coins=[0b111, 0b11])
    table.player.post("answer_call", asked, table.wren)
    table.other.post("answer_call", asked, table.odo)
    page = table.spectator.get("entry", table.last.seq).text.replace("\N{NO-BREAK SPACE}", " ")
    for shown in ("Odo wins, 62 to 7", "6 C flipped as 60 B", "by 55"):
        assert shown in page


def test_a_contest_keeps_the_scores_it_started_with(table):
    asked = contest(table, table.wren, table.odo)
    table.player.post("edit_row", table.wren, table.wren.rows.get(name="Might"), field="value", value="99")
    table.gm.post("answer_all", asked)
    assert table.last.raw_facts["roll"] == "3+h B vs 3 B"


def test_a_gm_may_choose_a_contests_scale(table):
    contest(table, table.odo, table.gm.make("Troop: Guns 70"), rating="Guns", on="C", now="yes")
    assert (table.last.raw_facts["roll"], table.last.raw_facts["opponent"]["flipped"]) == (
        "6 C vs 70 B on C",
        "7 C",
    )


def test_against_a_hidden_npc_no_odds_or_result_shows_until_revealed(table):
    asked = contest(table, table.odo, table.npc())
    [pending] = pending_calls(table.other.seat)
    assert pending.waiting[0].preview == "3 B"
    table.gm.post("answer_all", asked)
    assert [each.audience for each in table.campaign.entries.order_by("-seq")[:3]] == ["gm", "gm", "table"]
    result = table.last.seq
    table.gm.post("reveal", result)
    assert all(table.other.get("entry", result - back).status_code == 200 for back in range(3))


def test_a_hidden_npcs_scale_shows_only_if_the_gm_chooses(table):
    table.allow(real_dice=True)
    sent = {"rating": "Guns", "their_rating": "Might"}
    npc = table.npc()
    refused = table.gm.post("ask", character=table.odo.key, versus=npc.key, audience="table", **sent)
    assert "give away" in refused.json()["detail"]
    asked = contest(table, table.odo, npc, audience="blind", **sent)
    assert pending_calls(table.other.seat)[0].waiting[0].preview == "6 C"
    assert "60" not in table.other.post("answer_call", asked, table.odo, faces="x").text


@pytest.mark.parametrize("meant", ["", "3"])
def test_a_hidden_calls_task_does_not_reach_a_fumble_mark(table, load_dice, meant):
    npc = table.npc()
    asked = call(table, npc, rating="Blades", task="the ambush")
    table.gm.post("edit_character", npc, field="shown", value="sheet")
    load_dice(1, 1)
    table.gm.post("answer_call", asked, npc)
    table.gm.post("rejudge", table.last.seq, meant=meant)
    page = table.spectator.get("sheet", npc).text
    assert "Fumbled" in page
    assert "ambush" not in page


def test_a_sheets_new_player_cannot_reach_a_call_they_never_saw(table):
    asked = call(table, table.wren, audience="gm")
    table.gm.post("edit_character", table.wren, field="seat", value=table.other.seat.key)
    assert table.other.post("answer_call", asked, table.wren).status_code == 404
    assert [waiting(each) for each in (table.player, table.other, table.gm)] == [[], [], ["Wren"]]
    assert pending_calls(table.gm.seat)[0].waiting[0].seen_by == "GMs only"
    table.gm.post("answer_all", asked)
    assert table.last.audience == "gm"


def test_an_npc_hidden_after_being_called_leaves_the_players_card(table):
    npc = table.npc()
    table.gm.post("edit_character", npc, field="shown", value="on")
    call(table, table.wren, npc)
    table.gm.post("edit_character", npc, field="shown", value="off")
    assert waiting(table.player) == ["Wren"]


def test_a_player_cannot_stall_a_call(table):
    asked = call(table, table.wren, table.odo, kind="attribute", rating="Might")
    table.player.post("remove_row", table.wren, table.wren.rows.get(name="Might"))
    table.other.post("remove_row", table.odo, table.odo.rows.get(name="Might"))
    table.gm.post("answer_all", asked)
    assert len(table.last.raw_facts["order"]) == 2


def test_a_voided_roll_has_no_place_in_the_order(table):
    asked = call(
        table, table.wren, table.odo, table.gm.make("Kit: Might 2"), kind="attribute", rating="Might"
    )
    table.player.post("answer_call", asked, table.wren)
    table.gm.post("void", table.last.seq, reason="Asleep")
    table.gm.post("answer_all", asked)
    assert {side["character_name"] for side in table.last.raw_facts["order"]} == {"Odo", "Kit"}


def test_voiding_a_side_voids_its_contest_or_cancels_it(table):
    contest(table, table.wren, table.odo, now="yes")
    result = table.last
    table.gm.post("void", result.seq - 2, reason="Wrong attribute")
    assert table.last.raw_facts["target"] == result.seq
    table.player.post("answer_call", contest(table, table.wren, table.odo), table.wren)
    table.gm.post("void", table.last.seq, reason="Too soon")
    assert (table.last.kind, waiting(table.gm)) == ("call.cancel", [])


def orders(member):
    """The names in each order that stands and that this member can read."""
    standing = Entry.objects.visible_to(member.seat).filter(kind="order", voided=None).order_by("seq")
    return [sorted(side.character_name for side in order.facts.order) for order in standing]


def call_might(table, *others):
    """Wren and Odo are asked too, and answer."""
    asked = call(table, table.wren, table.odo, *others, kind="attribute", rating="Might")
    table.player.post("answer_call", asked, table.wren)
    table.other.post("answer_call", asked, table.odo)
    return asked


def show(table, npc, shown):
    table.gm.post("edit_character", npc, field="shown", value=shown)


def seen_by_players(table):
    return list(Entry.objects.visible_to(table.player.seat).order_by("seq").values_list("kind", flat=True))


def test_an_npc_shown_after_being_called_joins_the_order(table):
    npc = table.npc()
    asked = call_might(table, npc)
    show(table, npc, "on")
    table.gm.post("answer_call", asked, npc)
    assert orders(table.player) == orders(table.gm) == [["Deckhand", "Odo", "Wren"]]
    answer = table.campaign.entries.get(kind="roll", character=npc.key)
    assert table.campaign.entries.get(seq=answer.facts.call).audience == "table"


def test_an_npc_hidden_after_being_called_neither_delays_the_order_nor_enters_it(table):
    npc = table.npc()
    show(table, npc, "on")
    asked = call_might(table, npc)
    show(table, npc, "off")
    assert orders(table.player) == [["Odo", "Wren"]]
    before = seen_by_players(table)
    table.gm.post("answer_all", asked)
    assert seen_by_players(table) == before
    assert orders(table.gm)[-1] == ["Deckhand", "Odo", "Wren"]


def test_cancelling_a_call_that_waits_only_for_a_hidden_npc_tells_the_table_nothing(table):
    npc = table.npc()
    show(table, npc, "on")
    asked = call_might(table, npc)
    show(table, npc, "off")
    before = seen_by_players(table)
    table.gm.post("cancel_call", asked)
    assert (table.last.kind, seen_by_players(table)) == ("call.cancel", before)


def test_a_cancelled_call_orders_those_who_answered(table):
    table.gm.post("cancel_call", call_might(table, table.gm.make("Kit: Might 2")))
    assert orders(table.player) == [["Odo", "Wren"]]


def test_a_void_withdraws_each_order_in_its_own_audience(table):
    table.gm.post("answer_all", call_might(table, table.gm.make("Kit: Might 9"), table.npc()))
    table.campaign.calls.all().delete()  # As in a campaign that has been moved.
    top = table.campaign.entries.get(kind="roll", facts_text__contains="Kit")
    table.gm.post("rejudge", top.seq, meant="5")
    before = len(seen_by_players(table))
    table.gm.post("void", table.last.seq, reason="Asleep")
    assert orders(table.gm) == [["Odo", "Wren"], ["Deckhand", "Odo", "Wren"]]
    assert seen_by_players(table)[before:] == ["void", "order.withdraw", "order"]


def test_an_order_of_two_is_withdrawn_with_either_roll(table):
    call_might(table)
    table.gm.post("void", table.last.seq - 1, reason="Asleep")
    assert orders(table.gm) == []


def test_a_revealed_order_takes_the_place_of_the_tables(table):
    table.gm.post("answer_all", call_might(table, table.npc()))
    table.gm.post("reveal", table.last.seq)
    assert orders(table.player) == [["Deckhand", "Odo", "Wren"]]


def test_a_side_of_a_contest_cannot_be_rejudged(table):
    contest(table, table.wren, table.odo, now="yes")
    result = table.last
    assert "Void a contest" in table.gm.post("rejudge", result.seq - 1, meant="1").json()["detail"]
    assert table.last == result


def test_a_retired_character_is_neither_rolled_for_nor_waited_for(table):
    kit = table.gm.make("Kit: Might 2")
    asked = call(table, table.wren, table.odo, kit, kind="attribute", rating="Might")
    table.gm.post("edit_character", kit, field="retired", value="on")
    assert waiting(table.gm) == ["Wren", "Odo"]
    table.gm.post("answer_all", asked)
    assert orders(table.gm) == [["Odo", "Wren"]]
    assert not table.campaign.calls.filter(open=True).exists()


def test_retiring_a_side_cancels_its_contest(table):
    contest(table, table.wren, table.odo)
    table.other.post("edit_character", table.odo, field="retired", value="on")
    assert (table.last.kind, waiting(table.gm)) == ("call.cancel", [])


def test_an_ability_that_nobody_has_is_rolled_untrained_and_such_an_attribute_is_refused(table):
    call(table, table.wren, rating="Haggle", now="yes")
    assert (table.last.facts.rating, table.last.facts.roll) == ("Haggle", "d8+d8 vs 2")
    assert "Did you mean Might?" in call(table, table.wren, kind="attribute", rating="Mihgt").json()["detail"]


def test_a_calls_terms_are_logged_as_data_and_read_as_words(table):
    call(table, table.wren, kind="attribute", rating="Might", mode="target", against="6 C", pips=-2)
    assert table.last.raw_facts["chosen"] == {"target": "6 C", "pips": -2}
    assert pending_calls(table.player.seat)[0].terms == ["target 6 C", "-2 pips"]
    logged_by_1_0 = table.last.raw_facts | {"chosen": {}, "terms": ["difficulty 3"]}
    assert Called.model_validate(logged_by_1_0).sentence({}) == "asked for Might (difficulty 3) from Wren"


def test_withdrawn_orders_verify_and_move(table):
    table.gm.post("answer_all", call_might(table, table.gm.make("Kit: Might 9"), table.npc()))
    table.gm.post("void", table.last.facts.order[0].seq, reason="Asleep")
    moved = imported(table.gm, exported(table.gm))
    assert orders(moved) == orders(table.gm) == [["Odo", "Wren"], ["Deckhand", "Odo", "Wren"]]
    for member in (table.player, table.gm, moved):
        assert verified(member)["sound"]


@pytest.mark.parametrize("now", [True, False])
def test_a_large_cast_rolls_in_several_transactions_and_gets_one_order(table, monkeypatch, now):
    monkeypatch.setattr("rolls.views.calls.ROLLS_AT_ONCE", 2)
    cast = [table.gm.make(f"{name}: Might 2") for name in "ABCDE"]
    asked = call(table, *cast, kind="attribute", rating="Might", **({"now": "yes"} if now else {}))
    if not now:
        table.gm.post("answer_all", asked)
    assert table.campaign.entries.filter(kind="roll").count() == 5
    assert (orders(table.player), table.campaign.entries.filter(kind="order").count()) == ([list("ABCDE")], 1)


def test_a_gm_can_end_a_call_that_version_1_left_waiting_for_the_retired(table):
    kit = table.other.make("Kit: Might 2")
    made = call(table, table.wren, table.odo, kit, kind="attribute", rating="Might")
    for character in (table.wren, table.odo):
        table.gm.post("answer_call", made, character)
    table.campaign.characters.filter(pk=kit.pk).update(retired=True)
    assert (waiting(table.gm), waiting(table.other)) == (["Kit"], [])
    page = table.gm.get("table").text
    assert "Stop asking" in page
    assert "Roll for Kit" not in page
    table.gm.post("cancel_call", made)
    assert (table.last.kind, waiting(table.gm)) == ("order", [])


def test_a_players_card_is_redrawn_when_the_gm_answers_a_blind_call_for_them(table):
    made = call(table, table.wren, table.odo, audience="blind")
    before = table.last.seq
    table.gm.post("answer_call", made, table.wren)
    [told] = Entry.objects.visible_to(table.player.seat).filter(seq__gt=before)
    assert "calls" in told.facts.changes()
    assert waiting(table.player) == []
    assert not Entry.objects.visible_to(table.other.seat).filter(seq__gt=before).exists()
    moved = imported(table.gm, exported(table.gm))
    assert verified(moved)["sound"]
