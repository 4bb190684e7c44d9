import re

from django.template.loader import render_to_string

from characters.files.document import file_of, from_document
from characters.harm import find_counting_up
from characters.models import Row
from characters.services import rows
from characters.services.characters import add_characters, duplicate_character, set_foe_term
from characters.shorthand import read_sheet
from common.text import Edit
from rolls.cards.explain import explain
from table.screen import showing
from tests.history.verify.playing import download
from tests.rolls.aiming.conftest import CRITICAL, HIT
from tests.scenes.playing import Play


def test_a_result_is_applied_once(fight):
    roll = fight.attack("Vhey", *HIT, 3)
    assert ">Apply</button>" in fight.gm.get("table").text
    assert ">Apply</button>" not in fight.table.player.get("table").text
    fight.apply(roll)
    fight.apply(roll)
    assert "applied already, as 4 off Health" in fight.apply(roll, status=409, amount="1").text
    assert fight.health("Vhey") == 37
    assert ">Apply</button>" not in fight.gm.get("table").text


def test_a_gm_changes_it_first(fight):
    roll = fight.attack("Vhey", *HIT, 3)
    assert "Health, now 41 of 41" in fight.gm.get("change_impact", roll.seq).text
    fight.apply(roll, status=409, amount="2", way="adds", tracker="Nerve")
    fight.apply(roll, amount="2", way="adds", tracker="Stress")
    assert (fight.health("Vhey"), fight.health("Vhey", "Stress")) == (41, 2)


def test_players_see_hurt_and_down_but_no_numbers(fight):
    table = fight.table
    assert fight.state("Vhey") == "well"
    fight.apply(fight.attack("Vhey", *HIT, 3))
    assert fight.state("Vhey") == "hurt"
    assert r"\"37\"" not in download(table.player).decode()
    assert r"\"37\"" in download(table.gm).decode()
    assert ">37<" not in table.player.get("table").text


def test_someone_who_is_down_is_skipped_until_a_void_stands_them_up(fight):
    roll = fight.attack("Wrecker 1", *HIT, 6)
    fight.apply(roll)
    assert (fight.health("Wrecker 1"), fight.state("Wrecker 1")) == (0, "down")
    assert fight.turns(3) == ["1 Wren", "1 Odo", "1 Wrecker 2"]
    fight.void(roll)
    assert (fight.health("Wrecker 1"), fight.state("Wrecker 1")) == (5, "well")
    fight.apply(roll, status=409)


def test_a_void_leaves_what_the_later_hits_would_have_left(fight):
    first, second = (fight.attack("Wrecker 1", *HIT, 3) for _ in range(2))
    fight.apply(first)
    fight.apply(second)
    assert fight.health("Wrecker 1") == 0
    fight.void(first)
    assert fight.health("Wrecker 1") == 1
    fight.void(second)
    assert fight.health("Wrecker 1") == 5


def test_a_voided_healing_takes_nobody_below_0(fight):
    before = fight.health("Wrecker 1")
    wound = fight.attack("Wrecker 1", *HIT, 3)
    healing = fight.attack("Wrecker 1", *HIT, 3, item="Salve")
    again = fight.attack("Wrecker 1", *HIT, 2)
    for roll in (wound, healing, again):
        fight.apply(roll)
    fight.void(healing)
    assert fight.health("Wrecker 1") == 0
    fight.void(again)
    assert fight.health("Wrecker 1") == before - 4


def test_a_void_takes_back_only_the_healing_that_fitted(fight):
    roll = fight.attack("Wren", *HIT, 6, item="Salve")
    fight.apply(roll)
    assert fight.health("Wren") == 9
    fight.void(roll)
    assert fight.health("Wren") == 7


def test_a_condition_comes_with_its_effect_and_a_void_lifts_only_the_one_it_gave(fight):
    shaken = fight.character("Vhey").rows.filter(name="Shaken")
    first, second = (fight.attack("Vhey", *HIT, item="Net") for _ in range(2))
    fight.apply(first)
    fight.apply(second)
    assert shaken.get().effect.steps == -1
    fight.void(second)
    assert shaken.exists()
    fight.void(first)
    assert not shaken.exists()


def test_rejudging_takes_a_hit_back_and_never_throws_its_dice_twice(fight):
    roll = fight.attack("Vhey", 4, 6, 3)
    fight.apply(roll)
    still = fight.rejudge(roll, "1")
    fight.apply(still)
    assert fight.health("Vhey") == 37
    missed = fight.rejudge(still, "4")
    assert fight.health("Vhey") == 41
    fight.apply(roll, status=409)
    fight.rejudge(missed, "2")
    fight.apply(roll)
    assert fight.health("Vhey") == 37


def test_a_foe_who_has_left_takes_no_more_but_is_still_put_right(fight):
    first, second = (fight.attack("Wrecker 1", *HIT, 1) for _ in range(2))
    fight.apply(first)
    fight("remove_member", "Wrecker 1")
    assert "no longer in play" in fight.apply(second, status=409).text
    fight.void(first)
    assert fight.health("Wrecker 1") == 5


def test_a_campaign_may_apply_at_once_but_never_a_hidden_roll(fight):
    fight.gm.post("edit_setting", field="apply_at_once", value="on")
    fight.attack("Vhey", *HIT, 3)
    assert fight.health("Vhey") == 37
    blind = fight.attack("Vhey", *HIT, 3, seen_by="blind")
    assert fight.health("Vhey") == 37
    fight.rejudge(fight.attack("Vhey", 3, 6, 1), "2")
    assert fight.health("Vhey") == 35
    fight.apply(blind)
    assert fight.table.last.audience == "gm"


def test_a_gm_can_stand_up_someone_at_0_and_a_scene_starts_with_them_down(fight):
    wren = fight.table.wren
    health = wren.rows.get(name="Health")
    fight.gm.post("adjust_tracker", wren, health, by=-7)
    fight("mark_down", "Wren", down="")
    fight.gm.post("adjust_tracker", wren, health, by=-1)
    assert fight.state("Wren") == "hurt"
    fight("end_scene")
    assert Play(fight.table).stage().member(wren.key).state == "down"


def test_the_log_says_which_trackers_of_an_older_release_count_up(fight):
    vhey = fight.character("Vhey")
    fight.gm.post("adjust_tracker", vhey, vhey.rows.get(name="Stress"), by=2)
    fight.gm.post("adjust_tracker", vhey, vhey.rows.get(name="Health"), by=-41)
    Row.objects.update(counts_up=False)
    find_counting_up(fight.table.campaign.characters.all())
    assert [row.name for row in Row.objects.filter(counts_up=True)] == ["Stress"]


def test_a_copy_and_a_file_keep_which_way_each_tracker_counts(fight):
    vhey = fight.character("Vhey")
    fight.gm.post("adjust_tracker", vhey, vhey.rows.get(name="Stress"), by=3)
    fight.gm.post("adjust_tracker", vhey, vhey.rows.get(name="Health"), by=-41)
    sheet = from_document(file_of(vhey, fight.gm.seat))
    copies = [fight.gm.do(duplicate_character, key=vhey.key), *fight.gm.do(add_characters, sheets=[sheet])]
    for copy in copies:
        assert [row.name for row in copy.rows.filter(counts_up=True)] == ["Stress"]


def test_a_screen_says_who_goes_again(fight):
    def screen():
        return render_to_string("table/screen/_showing.html", showing.context(fight.table.campaign))

    fight("next_turn")
    fight.attack("Vhey", *CRITICAL, 1)
    assert "Wren goes again" in screen()
    fight("next_turn")
    assert "goes again" not in screen()


def test_an_item_that_names_a_tracker_takes_from_no_other(fight):
    table = fight.table
    [taunt] = read_sheet("Wren: Stealth 2d8, Taunt (Stealth 1d4 off Stress)").lines[1:]
    table.player.do(rows.add_row, character=table.wren.key, line=taunt)
    [useless_on] = re.findall(
        r'data-useless-on="([^"]*)"\s+data-lacks="Stress"', table.player.get("table").text
    )
    assert fight.character("Wrecker 1").key in useless_on
    assert fight.character("Vhey").key not in useless_on
    assert fight.character("Lookout").key not in useless_on

    fight.gm.post("edit_setting", field="apply_at_once", value="on")
    roll = fight.attack("Wrecker 1", *HIT, 3, item="Taunt")
    assert roll.facts.impact.what == "3 off Stress"
    assert "Wrecker 1 has no Stress" in fight.apply(roll, status=409).text
    assert fight.health("Wrecker 1") == 5
    fight.apply(roll, amount="3", way="takes", tracker="Health")
    assert fight.health("Wrecker 1") == 2


def test_a_total_on_another_scale_is_shown_with_its_target_and_keeps_its_letter(fight):
    table = fight.table
    table.gm.do(set_foe_term, key=fight.character("Vhey").key, edit=Edit("target", "2 C"))
    roll = fight.attack("Vhey", item="Fist", coins=[1] * 8)
    assert explain(roll.facts).far_target == "2 C"
    assert "the target of 2\N{NO-BREAK SPACE}C." in table.player.get("table").text
