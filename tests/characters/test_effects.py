import json
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from characters.effects import Effect, improves
from characters.files.document import as_document, from_document
from characters.files.party import as_csv, party_of
from characters.files.reading import understand
from characters.item_dice import pieces
from characters.models import Character
from characters.rated import ratings_of
from characters.services import conditions, rows
from characters.services.characters import add_characters, set_shown
from characters.sheets import clean_line, clean_sheet, sheet_of
from common.errors import Forbidden, Refused
from rolls.pending import pending_calls
from rolls.services import calls
from rolls.services.rolling import Attempt
from rolls.terms import Terms
from twofold.api.tokens import create_token

HELP = Effect(1, 1, ("Stealth", "Might"), True)
HARM = Effect(-1, -1, (), True)


def thing(table, character, name="Cloak", effect=HELP, text="", quantity=1):
    line = clean_line("item", name, text, quantity=quantity, effect=effect)
    return table.gm.do(rows.add_row, character=character.key, line=line)


def rolled(character):
    return {each.name: each.value for each in ratings_of(character.rows.all())}


def has(character, kind="item"):
    return {row.name: row.quantity for row in character.rows.filter(kind=kind)}


def villain(table):
    npc = table.npc("Vhey: Blades d8+d10, Might 4, Health 9/9")
    table.gm.post("edit_character", npc, field="shown", value="on")
    npc.refresh_from_db()
    return npc


def readable_log(member):
    return "".join(e.facts_text + str(e.words) for e in member.seat.campaign.entries.visible_to(member.seat))


def charging(table):
    table.allow(charge_advances=True)


def test_effects_are_summed_before_they_apply_and_adjustments_come_after(table):
    wren = table.wren
    thing(table, wren, effect=Effect(2, 0, ("sailing",)))
    table.player.post("add_condition", wren, name="Wounded")
    assert rolled(wren) == {"Stealth": "d8+d8", "Sailing": "d12+d12", "Might": "3 B"}
    facts = table.player.roll(wren, "Sailing", Terms(3, large=-1)).raw_facts
    assert facts["roll"] == "d10+d12 vs 3"
    assert sorted(facts["effects"], key=lambda each: each["kind"]) == [
        {"kind": "condition", "name": "Wounded", "steps": -1},
        {"kind": "item", "name": "Cloak", "steps": 2},
    ]
    facts = table.player.roll(wren, "Might").raw_facts
    assert (facts["roll"], facts["sheet"]) == ("3 B", "3+h B")


def test_an_effect_needs_its_switch_on_and_its_item_in_hand(table):
    wren = table.wren
    cloak = thing(table, table.wren, quantity=2)
    assert rolled(wren)["Stealth"] == "d10+d10"
    table.player.post("set_effect", wren, cloak, switch="off")
    assert (rolled(wren)["Stealth"], table.last.facts.sentence({})) == ("d8+d10", "switched off Wren’s Cloak")
    table.player.post("set_effect", wren, cloak, switch="on")
    table.player.post("edit_row", wren, cloak, field="quantity", value="-5")
    assert (rolled(wren)["Stealth"], has(wren)) == ("d8+d10", {"Cloak": 0})


def test_the_editor_sets_an_effect_and_it_follows_a_renamed_rating(table):
    wren = table.wren
    cloak = thing(table, table.wren, effect=None)
    assert "Stealth" in table.player.get("row_menu", wren, cloak, effect="").text
    table.player.post("set_effect", wren, cloak, steps=1, on=["Stealth"], also="Swim, stealth", was="")
    assert table.player.post("set_effect", wren, cloak, steps=2, was="").status_code == 409
    assert table.player.post("set_effect", wren, cloak, steps=7).json()["field"] == "steps"
    table.player.post("edit_row", wren, wren.rows.get(name="Stealth"), field="name", value="Sneak")
    assert wren.rows.get(name="Cloak").effect == Effect(1, 0, ("Sneak", "Swim"))


def test_calls_contests_and_unlisted_abilities_use_effects(table):
    gm = table.gm
    wren = table.wren
    gm.post("add_condition", wren, name="Inspired")
    asked = {"kind": "ability", "rating": "Swim", "terms": Terms(), "attempt": Attempt()}
    call = gm.do(calls.call_for, characters=[wren.key], **asked)
    assert pending_calls(table.player.seat)[0].waiting[0].preview.startswith("d8+d10")
    answer = table.player.do(calls.answer_call, call=call.key, character=wren.key)
    assert answer.facts.roll == "d8+d10 vs 2"
    sides = (calls.Side(wren.key, "Might"), calls.Side(table.odo.key, "Might"))
    gm.post("answer_all", gm.do(calls.start_contest, sides=sides, attempt=Attempt()))
    assert table.last.facts.roll == "3+1 B vs 3 B"


def test_a_roll_takes_the_scenes_terms_and_no_more_queries_for_effects(table, load_dice):
    def roll(name):
        row = f"{table.wren.key}:{table.wren.rows.get(name=name).key}"
        load_dice(6, 6)
        with CaptureQueriesContext(connection) as queries:
            table.player.post("roll", row=row, audience="table")
        return table.last.facts.roll, len(queries)

    table.allow(difficulty=4, target="5 B")
    assert roll("Might")[0] == "3+h B >= 5 B"
    notation, count = roll("Stealth")
    thing(table, table.wren)
    assert (notation, roll("Stealth")) == ("d8+d10 vs 4", ("d10+d10 vs 4", count))


def test_conditions_are_remembered_and_can_end_with_the_scene(table):
    gm = table.gm
    spy = table.npc()
    gm.post("add_condition", table.wren, new="", name="Soaked", steps=-1, ends="on")
    gm.post("add_condition", spy, new="", name="Possessed", ends="on")
    picker = table.other.get("conditions", table.odo).text
    assert ("Soaked" in picker, "Possessed" in picker) == (True, False)
    assert table.other.post("add_condition", table.odo, name="Possessed").status_code == 422
    for name in ("soaked", "soaked", "Wounded"):
        assert table.other.post("add_condition", table.odo, name=name).status_code == 204
    assert rolled(table.odo)["Notice"] == "d8+d8"
    gm.do(conditions.end_with_scene, npcs=[spy])
    assert [has(each, "condition") for each in (table.wren, table.odo, spy)] == [{}, {"Wounded": 1}, {}]
    assert "Possessed" not in readable_log(table.player)


def test_only_a_gm_rewrites_or_forgets_a_remembered_condition(table):
    table.gm.post("add_condition", table.wren, new="", name="Soaked", steps=-1)
    table.other.post("add_condition", table.odo, new="", name="Soaked", steps=3)
    undo = json.loads(table.gm.post("forget_condition", name="Soaked")["HX-Trigger"])["twofold:undo"]["url"]
    assert "soaked" not in conditions.offered(table.gm.seat)
    table.gm.client.post(undo)
    assert conditions.offered(table.player.seat)["soaked"].effect == Effect(-1)


@pytest.mark.parametrize(
    ("before", "after", "is_gain"),
    [
        (None, Effect(1, active=False), True),
        (Effect(1, on=("A",)), Effect(1), True),
        (Effect(1, on=("A",)), Effect(1, on=("B",)), True),
        (Effect(-1), Effect(-1, on=("A",)), True),
        (Effect(1, -1, active=True), Effect(1, -1, active=False), True),
        (Effect(1, active=False), Effect(1, active=True), False),
        (Effect(2), Effect(1, on=("A",)), False),
        (None, Effect(-1), False),
    ],
)
def test_what_counts_as_a_gain(before, after, is_gain):
    assert improves(before, after) == is_gain


def test_where_advances_are_charged_a_player_gains_nothing_from_effects(table):
    pia = table.player
    wren = table.wren
    early = thing(table, wren, "Early")
    pia.post("remove_row", wren, early)
    undo = table.last.seq
    cloak = thing(table, wren)
    curse = thing(table, wren, "Curse", HARM)
    table.gm.post("add_condition", wren, name="Wounded")
    charging(table)
    seq = table.last.seq
    tries = [
        pia.post("add_condition", wren, name="Inspired"),
        pia.post("add_condition", wren, new="", name="Lucky", pips=1),
        pia.post("remove_row", wren, wren.rows.get(name="Wounded")),
        pia.post("set_effect", wren, cloak, steps=1),
        pia.post("set_effect", wren, curse, switch="off"),
        pia.post("set_effect", wren, curse),
        pia.post("remove_row", wren, curse),
        pia.post("edit_row", wren, curse, field="quantity", value="0"),
        pia.post("give_item", wren, curse, to=table.odo.key),
        pia.post("give_item", wren, cloak, to=table.odo.key),
        pia.post("edit_row", wren, wren.rows.get(name="Sailing"), field="name", value="Swim"),
        pia.post("undo_removal", wren, undo),
        pia.post("duplicate_character", wren),
    ]
    assert ([reply.status_code for reply in tries], table.last.seq) == ([403] * len(tries), seq)
    with pytest.raises(Forbidden):
        pia.do(add_characters, sheets=[clean_sheet("Lark", lines=[clean_line("item", "Ring", effect=HELP)])])
    for state in ("off", "on"):
        assert pia.post("set_effect", wren, cloak, switch=state).status_code == 204
    pia.post("remove_row", wren, cloak)
    pia.post("undo_removal", wren, table.last.seq)
    assert wren.rows.get(name="Cloak").effect == HELP
    assert table.gm.post("remove_row", wren, curse).status_code == 204


def test_giving_splits_and_joins_stacks_and_a_strike_follows_the_text(table):
    pia = table.player
    wren = table.wren
    odo = table.odo
    arrows = thing(table, wren, "Arrows", None, "Barbed", 12)
    added = table.last.seq
    assert pia.post("give_item", wren, arrows, to=odo.key, quantity=13).json()["field"] == "quantity"
    pia.post("give_item", wren, arrows, to=odo.key, quantity=5)
    assert (has(wren), has(odo)) == ({"Arrows": 7}, {"Arrows": 5})
    assert (table.last.audience, table.last.facts.sentence({})) == ("table", "gave Wren’s Arrows ×5 to Odo")
    pia.post("give_item", wren, arrows, to=odo.key)
    assert (has(wren), has(odo)) == ({}, {"Arrows": 12})
    table.gm.post("strike", added)
    assert odo.rows.get(name="Arrows").value == ""


def test_gifts_to_and_from_a_closed_sheet_name_only_the_open_one(table):
    wren = table.wren
    spy = table.npc("Spy")
    vhey = villain(table)
    rope = thing(table, wren, "Rope", None, quantity=2)
    key = thing(table, spy, "Key", None)
    assert table.player.post("give_item", wren, rope, to=spy.key).status_code == 404
    since = table.last.seq
    table.player.post("give_item", wren, rope, to=vhey.key, quantity=1)
    table.gm.post("give_item", wren, rope, to=spy.key)
    table.gm.post("give_item", spy, key, to=wren.key)
    assert [has(each) for each in (wren, spy, vhey)] == [{"Key": 1}, {"Rope": 1}, {"Rope": 1}]
    seen = table.campaign.entries.visible_to(table.other.seat).filter(seq__gt=since).order_by("seq")
    assert [entry.kind for entry in seen] == ["sheet.edit", "sheet.remove", "sheet.add"]
    assert not any(name in entry.facts_text for entry in seen for name in ("Spy", "Vhey"))


def test_a_face_only_roll_shows_conditions_and_keeps_the_sheet_for_gms(table, load_dice):
    vhey = villain(table)
    thing(table, vhey, "Zyzzyva", Effect(2), "Deals 2d6")
    table.gm.post("add_condition", vhey, name="Wounded")
    load_dice(1, 1, 3, 3)
    roll = table.gm.roll(vhey, "Blades")
    assert (roll.audience, roll.facts.roll, roll.facts.row) == ("table", "d10+d10 vs 2", "")
    assert [str(reason) for reason in roll.facts.effects] == ["Wounded: one step down"]
    assert (table.last.audience, table.last.facts.sheet, len(table.last.facts.effects)) == ("gm", "d8+d10", 2)
    assert vhey.marks.get().row == vhey.rows.get(name="Blades").key
    table.gm.post("roll", row=f"{vhey.key}:{vhey.rows.get(name='Zyzzyva').key}", dice="2d6", audience="table")
    assert table.last.facts.total == 6
    log = readable_log(table.player)
    page = table.player.get("sheet", vhey).text
    assert ("Zyzzyva" in log, "d8+d10" in log.split("Vhey", 1)[1], "Wounded" in log) == (False, False, True)
    assert [word in page for word in ("Zyzzyva", "Health", "Fumbled", "Wounded")] == [False] * 3 + [True]


def test_a_contests_odds_do_not_give_away_a_face_only_score(table):
    sides = (calls.Side(table.wren.key, "Might"), calls.Side(villain(table).key, "Might"))
    table.gm.do(calls.start_contest, sides=sides, attempt=Attempt())
    own, gms = (pending_calls(member.seat)[0].waiting[0].preview for member in (table.player, table.gm))
    assert ("%" in own, "%" in gms) == (False, True)


def test_the_api_shows_an_npc_in_three_ways(table):
    npc = table.npc()
    table.gm.post("edit_character", npc, field="tags", value="Crew,  crew, Smugglers,")

    def call(member, method, body=None):
        token = {"Authorization": f"Bearer {create_token(user=member.user, name='Test')}"}
        url = f"/api/characters/{table.key}{npc.key}"
        return member.client.generic(method, url, json.dumps(body), "application/json", headers=token)

    assert call(table.player, "PATCH", {"shown": "sheet"}).status_code == 404
    assert call(table.gm, "PATCH", {"shown": "all"}).status_code == 422
    assert call(table.gm, "PATCH", {"shown": "face"}).json()["shown"] == "face"
    assert call(table.player, "PATCH", {"shown": "sheet"}).status_code == 403
    assert call(table.player, "GET").json() == {"format": "twofold.character/1", "name": "Deckhand"}
    call(table.gm, "PATCH", {"shown": "sheet"})
    assert call(table.player, "GET").json()["tags"] == ["Crew", "Smugglers"]


def test_dice_in_an_items_text_roll(table):
    text = "Deals 2d6+1, or d8+d10 vs 3; not 3d0, AD20 or 2 d"
    assert [piece for piece, rolls in pieces(text) if rolls] == ["2d6+1", "d8+d10 vs 3"]
    row = f"{table.wren.key}:{thing(table, table.wren, 'Sabre', text=text).key}"
    assert table.player.post("roll", row=row, dice="9d6", audience="table").status_code == 409
    assert table.player.post("roll", row=row, dice="2d6+1", audience="table").status_code == 200
    assert (table.last.facts.roll, table.last.words["task"]) == ("sum 2d6+1", "Sabre")


def test_files_copies_and_print_carry_it_all(table):
    sabre = {
        "name": "Fine sabre",
        "quantity": 1,
        "effect": {"steps": 1, "pips": 0, "on": ["Blades"], "active": True},
    }
    file = {
        "format": "twofold.character/1",
        "name": "Vhey",
        "tags": ["Crew", "Villain"],
        "items": [
            sabre,
            {"name": "Arrows: long", "text": "Barbed", "quantity": 0},
            {"name": "Plank ×2"},
            {"name": "Map [+1 step]", "quantity": 3, "effect": {"steps": -2, "pips": 4}},
        ],
        "conditions": [
            {"name": "Prone", "ends_with_scene": True},
            {"name": "Lame", "effect": {"steps": 0, "pips": -1, "on": ["Grace", "Might"]}},
        ],
        "npc": True,
        "face_only": True,
    }
    sheet = from_document(file)
    [vhey] = table.gm.do(add_characters, sheets=[sheet])
    table.gm.do(add_characters, sheets=[sheet], extra=True)
    assert as_document(sheet_of(vhey, table.gm.seat)) == file
    party = party_of(table.gm.seat)
    assert (len(party), len(party_of(table.player.seat))) == (3, 2)
    assert understand(b"".join(as_csv(party)), "party.csv").sheets[2] == sheet
    table.gm.post("duplicate_character", vhey)
    copy = Character.objects.get(name="Vhey 2")
    assert (copy.shown, copy.tags, sheet_of(copy).lines) == ("hidden", "Crew, Villain", sheet.lines)
    printed = table.gm.get("print_character", vhey).text
    assert all(words in printed for words in ("one step up on Blades", "×3", "Prone", "Crew, Villain"))
    with pytest.raises(Refused, match=r"items\[0\]\.effect"):
        from_document({"name": "X", "items": [{"name": "Y", "effect": {"step": 1}}]})


def test_only_an_npc_can_show_less_than_its_sheet(table):
    with pytest.raises(Refused):
        table.gm.do(set_shown, key=table.wren.key)
    vhey = villain(table)
    table.gm.post("edit_character", vhey, field="seat", value=table.player.seat.key)
    assert Character.objects.get(pk=vhey.pk).shown == "sheet"


def test_a_sheets_notes_link_and_hold_no_secret(table):
    pia = table.player
    wren = table.wren
    pia.post("edit_character", wren, field="notes", value="Owes [[Odo]].")
    page = pia.get("sheet", wren).text
    assert re.search(rf"Owes <a [^>]*{table.odo.key}[^>]*>Odo</a>", page)
    assert page.count(pia.url("about_character", wren)) == 1
    assert pia.post("edit_character", wren, field="notes", value="> [!secret] Spy").status_code == 422
