import json

import pytest

from campaigns.log.verify.outcomes import Wrong, check_impact
from campaigns.log.verify_file import verify_file
from campaigns.models import Entry
from characters.services import rows
from characters.sheets import sheet_of
from common.errors import Missing, Refused
from common.text import Edit
from rolls.cards.sentences import describe
from scenes.stage import live_stage
from table.screen import showing
from tests.api.conftest import Caller
from tests.archives.zips import exported, imported
from tests.history.verify.playing import download
from tests.rolls.aiming.conftest import CRITICAL, FUMBLE, HIT, MISS


def test_one_entry_holds_the_roll_its_foe_and_its_result(fight):
    roll = fight.attack("Vhey", *HIT, 3)
    [described] = describe([roll], {})
    assert described.sentence == (
        "Wren rolled Sabre at Vhey: Success (Stealth d8+d10 vs 3; 5 and 6). 4 off Health (1d6+1; 3)."
    )
    assert fight.health("Vhey") == 41
    assert fight.table.last == roll


def test_a_failure_throws_no_more_dice_and_takes_the_scenes_difficulty(fight):
    fight("edit_scene", field="difficulty", value="1")
    roll = fight.attack("Wrecker 1", *MISS)
    assert roll.facts.roll == "d8+d10 vs 1"
    assert roll.facts.impact is None
    fight.apply(roll, status=409)


def test_an_attribute_is_flipped_at_the_foes_target_or_the_scenes(fight):
    fight("edit_scene", field="target", value="7")
    hit = fight.attack("Vhey", 2, 3, item="Fist")
    assert (hit.facts.roll, hit.facts.impact.change) == ("3+h B >= 4 B", -3)
    assert fight.attack("Wrecker 1", 1, item="Fist").facts.roll == "3+h B >= 7 B"


def test_real_dice_may_include_the_items(fight):
    fight.table.allow(real_dice=True)
    assert (
        fight.attack("Vhey", faces="5 6 then 2").facts.impact.in_full
        == "3 off Health (1d6+1; 2; entered by hand)"
    )
    assert not fight.attack("Vhey", 6, faces="5 6").facts.impact.by_hand
    with pytest.raises(Refused, match="A d6 cannot show 7"):
        fight.attack("Vhey", faces="1 1 then 7")


def test_a_hidden_npc_is_no_foe_for_a_player_and_a_gms_roll_at_it_is_hidden(fight):
    table = fight.table
    with pytest.raises(Missing, match="no such character"):
        fight.attack("Lookout")
    lookout = fight.character("Lookout")
    fight.load_dice(*HIT, 1)
    table.gm.post(
        "aim", rollers=table.wren.key, toward=lookout.key, audience="table", **{"with": "item:Sabre"}
    )
    fight.apply(table.last)
    assert fight.health("Lookout") == 2
    assert "Lookout" not in download(table.player).decode()
    assert lookout.key not in table.player.get("table").text


def test_a_group_attacks_in_one_request_and_its_closed_sheet_stays_closed(fight):
    table = fight.table
    keys = " ".join(fight.character(f"Wrecker {number}").key for number in (1, 2, 3))
    assert f'<option value="{keys}"' in table.gm.get("table").text
    fight.load_dice(*HIT, 2, *MISS, *HIT, 4)
    table.gm.post("aim", rollers=keys, toward=table.wren.key, audience="table", **{"with": "item:Hook"})
    rolls = list(Entry.objects.visible_to(table.player.seat).filter(kind="roll").order_by("seq"))
    assert [roll.facts.impact and roll.facts.impact.change for roll in rolls] == [-2, None, -4]
    assert "Hook" not in download(table.player).decode()
    assert "1d4" not in rolls[1].facts_text


def test_a_closed_sheets_miss_can_be_rejudged_to_a_hit(fight):
    table = fight.table
    fight.load_dice(2, 6, 3)
    sent = {"rollers": fight.character("Wrecker 1").key, "toward": table.wren.key, "with": "item:Hook"}
    table.gm.post("aim", audience="table", **sent)
    again = fight.rejudge(table.campaign.entries.get(kind="roll"), "1")
    assert again.facts.impact.what == "3 off Health"


def test_an_item_whose_rating_or_tracker_has_gone_still_rolls(fight):
    table = fight.table
    vhey = fight.character("Vhey")
    table.player.post(
        "set_aim",
        table.wren,
        table.wren.rows.get(name="Sabre"),
        rating="Stealth",
        does="takes",
        dice="1d6",
        tracker="Health",
    )
    table.player.post("remove_row", table.wren, table.wren.rows.get(name="Stealth"))
    table.gm.do(
        rows.edit_row, character=vhey.key, key=vhey.rows.get(name="Health").key, edit=Edit("name", "Grit")
    )
    table.allow(apply_at_once=True)
    roll = fight.attack("Vhey", *HIT, 3)
    assert (roll.facts.roll, roll.facts.impact.what) == ("d8+d8 vs 3", "3 off Health")
    assert fight.health("Vhey", "Grit") == 41


def test_the_sheets_item_rolls_at_nobody_on_the_pages_terms(fight):
    table = fight.table
    fight.load_dice(*HIT, 3)
    reply = table.player.post(
        "aim", rollers=table.wren.key, difficulty=4, audience="table", **{"with": "item:Sabre"}
    )
    assert "4 damage" in reply.text
    assert table.last.facts.roll == "d8+d10 vs 4"


def test_the_api_aims_and_applies(fight):
    table = fight.table
    player, gm = Caller(table.player), Caller(table.gm)
    foe = table.key + fight.character("Wrecker 1").key
    fight.load_dice(*HIT, 3)
    rolled = player.roll(f"{player.sheet(table.wren)}/rolls", item="sabre", toward=foe).json()
    assert rolled["toward"] == foe
    assert rolled["result"] == {
        "tracker": "Health",
        "change": -4,
        "roll": "sum 1d6+1",
        "faces": [3],
        "applied": False,
    }
    assert player.roll(f"~/results/{rolled['seq']}/apply").status_code == 403
    assert gm.roll(f"~/results/{rolled['seq']}/apply").json()["result"]["applied"]
    assert next(each for each in player.log() if each["seq"] == rolled["seq"])["result"]["applied"]
    assert {each["name"]: each["state"] for each in player.get("~/scene").json()["cast"]}[
        "Wrecker 1"
    ] == "hurt"
    fight.load_dice(*MISS)
    plain = player.roll(
        f"{player.sheet(table.wren)}/rolls", rating="Sailing", toward=fight.character("Vhey").key
    )
    assert plain.json()["roll"] == "d10+d12 vs 3"
    assert "result" not in plain.json()


def test_every_die_verifies_and_a_false_total_does_not(fight, tmp_path):
    roll = fight.attack("Vhey", 3, 6, 4)
    again = fight.rejudge(roll, "2")
    fight.apply(again)
    fight.void(again)
    for reader in (fight.gm, fight.table.player):
        (path := tmp_path / "log.jsonl").write_bytes(download(reader))
        assert verify_file(path)[0].seq == fight.table.campaign.seq
    facts = json.loads(again.facts_text)
    with pytest.raises(Wrong, match="does not follow from its faces"):
        check_impact(facts | {"impact": facts["impact"] | {"total": 6}})
    with pytest.raises(Wrong, match="no success"):
        check_impact(facts | {"outcome": "failure"})


def test_after_a_critical_the_turn_says_go_again_until_the_next_roll(fight):
    table = fight.table
    fight("next_turn")
    critical = fight.attack("Vhey", *CRITICAL, 1)
    assert "Go again" in table.player.get("table").text
    assert "Wren goes again" in table.other.get("table").text
    miss = fight.attack("Vhey", *MISS)
    assert "Go again" not in table.player.get("table").text
    fight.void(miss)
    assert "Go again" in table.player.get("table").text
    table.allow(critical_text="Double it.")
    assert "Go again" not in table.player.get("table").text
    table.allow(critical_text="")
    fight.void(critical)
    fight.attack("Vhey", *CRITICAL, 1, seen_by="blind")
    assert "Go again" not in table.player.get("table").text


def test_a_friends_help_lets_a_fumbled_task_be_tried_again(table, load_dice):
    load_dice(*FUMBLE, *HIT)
    fumble = table.player.roll(table.wren, "Stealth", task="the lock")
    assert ">Help</button>" in table.other.get("sheet", table.wren).text
    assert table.player.post("help_friend", toward=table.wren.key).status_code == 422
    assert table.other.post("help_friend", toward=table.wren.key).status_code == 204
    table.gm.post("rejudge", fumble.seq, meant="3")
    assert not table.wren.marks.exists()
    assert table.player.roll(table.wren, "Stealth", task="the lock").outcome == "success"


def test_a_hit_shows_wherever_rolls_do(fight):
    table = fight.table
    roll = fight.attack("Vhey", *HIT, 3)
    fight.apply(roll, amount="2", way="takes")
    for page in ("table", "history"):
        assert "Applied as 2 off Health" in table.player.get(page).text
    assert "Sabre at Vhey: 4 off Health (1d6+1; 3)" in table.player.get("log_csv").getvalue().decode()
    [shown] = showing.context(table.campaign)["rolls"]
    assert (shown.what, shown.line) == ("Sabre at Vhey", "2 off Health")
    assert "2 off Health" in table.player.get("chronicle").getvalue().decode()


def test_a_moved_campaign_keeps_its_fight(fight):
    table = fight.table
    applied = fight.attack("Vhey", *HIT, 3)
    fight.apply(applied)
    waiting = fight.attack("Vhey", *HIT, 1)
    moved = imported(table.gm, exported(table.gm))
    vhey = moved.seat.campaign.characters.get(name="Vhey")
    assert sheet_of(vhey) == sheet_of(fight.character("Vhey"))
    assert live_stage(moved.seat.campaign).member(vhey.key).state == "hurt"
    moved.post("apply_impact", waiting.seq)
    moved.post("void", applied.seq, reason="Slip")
    assert vhey.rows.get(name="Health").value == "39"
