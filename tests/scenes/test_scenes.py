import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaigns.models import Entry
from characters.services import characters, conditions, rows
from characters.services.characters import hand_over, set_shown
from scenes.services import scenes
from scenes.stage import live_stage
from tests.api.conftest import Caller
from tests.archives.zips import exported, imported, pack, unpack
from tests.scenes.playing import Play


def undo(member, reply):
    return member.client.post(json.loads(reply["HX-Trigger"])["twofold:undo"]["url"], {"nonce": "u" * 16})


def change(play, name, tracker, *changes):
    who = play.character(name)
    for each in changes:
        play.gm.do(rows.change_tracker, character=who.key, key=who.rows.get(name=tracker).key, change=each)


@pytest.mark.parametrize("count", ["Wrecker ×3", "Wrecker x3", "Wrecker X3", "Wrecker*3", "3x Wrecker"])
def test_one_line_puts_extras_in_by_name_and_face(table, count):
    play = Play(table)
    play.add(f"{count}: Blades 2d8, Health 5/5")
    assert play.names(gm=False)[2:] == ["Wrecker 1", "Wrecker 2", "Wrecker 3"]
    second = play.character("Wrecker 2")
    assert (second.extra, second.shown, second.rows.get(name="Health").value) == (True, "face", "5")
    assert "Wrecker" not in table.gm.get("party").text


def test_names_that_only_look_like_counts_are_names(table):
    assert Play(table, "Max 2: Bite 2d8", "Agent X 9: Guns 2d8").names()[2:] == ["Max 2", "Agent X 9"]


def test_visible_extras_do_not_count_around_hidden_ones(table):
    play = Play(table, "Rat x2: Bite 2d6", "?Rat x2: Bite 2d6", "Rat: Bite 2d6")
    assert play.names(gm=False)[2:] == ["Rat 1", "Rat 2", "Rat 3"]


@pytest.mark.parametrize(
    "line",
    [
        " ",
        "Rat x0: Bite 2d6",
        "Rat x31: Bite 2d6",
        "Rat x2: Bite 2d7",
        "×2: Bite 2d6",
        "Wren x2",
        "Wren",
        "Rat x2 Bite",
    ],
)
def test_a_bad_line_is_refused_beside_its_field(table, line):
    play = Play(table)
    before = table.campaign.seq, table.campaign.characters.count()
    assert table.gm.post("add_to_cast", play.key, line=line).json()["field"] == "line"
    assert (table.campaign.seq, table.campaign.characters.count()) == before


def test_the_roster_is_searched_and_copied(table):
    npc = table.npc("Déckhand: Blades d8+d10, Health 4/4")
    play = Play(table)
    found = table.gm.get("cast_choices", play.key, line="deck x2").text
    assert "Déckhand ×2" in found
    assert "Wren" not in table.gm.get("cast_choices", play.key).text
    play("add_to_cast", character=npc.key, copies="2")
    play.add("déckhand")
    assert play.names()[2:] == ["Déckhand 1", "Déckhand 2", "Déckhand"]


def test_the_cast_has_a_limit(table):
    play = Play(table, "Rat x20", "Bat x20")
    assert "at most 50" in play.add("Cat x9", status=422).text
    assert "At most 30" in play("roll_order", rating="ability:Notice", status=422).text


def test_a_prepared_scene_and_its_extras_are_unseen_until_it_starts(table):
    before = Entry.objects.visible_to(table.player.seat).count()
    play = Play(table, "Wrecker x2: Blades 2d8", "?Lookout: Bows 2d8", start=False)
    play("edit_scene", field="difficulty", value="4")
    assert Entry.objects.visible_to(table.player.seat).count() == before
    assert table.player.get("scene", play.key).status_code == 404
    assert (play.character("Wrecker 1").hidden, table.campaign.difficulty) == (True, 2)
    play("start_scene")
    assert play.names(gm=False) == ["Wren", "Odo", "Wrecker 1", "Wrecker 2"]
    assert "The False Light" in table.player.get("scene", play.key).text
    assert table.campaign.difficulty == 4


def test_a_scene_gives_way_and_is_resumed_where_it_was(table):
    first = Play(table, "Wrecker: Health 5/5")
    first("edit_scene", field="target", value="6")
    first.turns(2)
    table.gm.do(conditions.apply_offered, character=table.wren.key, name="Shaken")
    table.wren.rows.filter(name="Shaken").update(ends_with_scene=True)
    table.gm.post("say", text="In the first")
    second = Play(table)
    table.gm.post("say", text="In the second")
    assert (table.campaign.target, first.character("Wrecker").retired) == ("", True)
    assert not table.wren.rows.filter(name="Shaken").exists()
    first("next_turn", status=409)
    first("start_scene")
    assert (first.up(), table.campaign.target, first.character("Wrecker").retired) == ("1 Odo", "6 B", False)
    page = table.player.get("history", scene=first.key).text
    assert "In the first" in page
    assert "In the second" not in page
    second("end_scene", status=409)
    first("end_scene")
    assert (table.campaign.scene, table.campaign.target) == ("", "")


def test_the_beaten_are_cleared_at_once_and_put_back(table):
    play = Play(table, "Rat x3: Health 2/2", "?Bat: Health 1/1")
    change(play, "Rat 1", "Health", "-2")
    for name in ("Wren", "Rat 3", "Bat"):
        play("mark_down", name, down="1")
    everyone = play.names()
    reply = play("clear_beaten")
    assert play.names() == ["Wren", "Odo", "Rat 2"]
    play("clear_beaten", status=409)
    assert undo(table.gm, reply).status_code == 204
    assert play.names() == everyone
    assert not any("Bat" in entry.facts_text for entry in Entry.objects.visible_to(table.player.seat))


def test_a_prepared_scene_is_removed_with_undo_and_a_played_one_stays(table):
    play = Play(table, "Rat: Health 1/1", start=False)
    reply = play("remove_scene")
    assert "The False Light" not in table.gm.get("scenes").text
    undo(table.gm, reply)
    play("start_scene")
    assert play.names(gm=False) == ["Wren", "Odo", "Rat"]
    play("remove_scene", status=409)


def test_a_call_stops_waiting_for_extras_who_leave_together(table):
    play = Play(table, "Rat x3: Might 1")
    asked = [member.character.key for member in play.stage().cast]
    table.gm.post("ask", character=asked, rating="Might", audience="table")
    call = table.campaign.calls.get()
    for character in (table.wren, table.odo):
        table.gm.post("answer_call", call, character)
    play("end_scene")
    assert (table.campaign.calls.get().open, Entry.objects.filter(kind="order").count()) == (False, 1)


def test_a_tracker_that_counts_up_does_not_beat_its_owner(table):
    play = Play(table, "Thug x4: Stress 0/6, Health 5/5, Ammo 2/2", "Ogre x2: Wounds 0/3")
    play("clear_beaten", status=409)
    change(play, "Thug 1", "Stress", "+2", "-2")
    change(play, "Thug 2", "Stress", "+2")
    change(play, "Thug 2", "Health", "-7")
    change(play, "Thug 3", "Ammo", "-2")
    change(play, "Ogre 2", "Wounds", "4/4", "-4")
    play("clear_beaten")
    assert play.names()[2:] == ["Thug 1", "Thug 3", "Thug 4", "Ogre 1"]


def test_extras_are_kept_and_have_a_limit_apart_from_the_roster(table, monkeypatch):
    monkeypatch.setattr(characters, "MAX_EXTRAS", 3)
    monkeypatch.setattr(characters, "MAX_CHARACTERS", 4)
    play = Play(table, "Rat x3: Health 1/1")
    assert "at most 3 NPCs typed" in play.add("Bat", status=422).text
    table.npc()
    table.gm.do(hand_over, key=play.character("Rat 1").key, seat=table.player.seat.key)
    play("end_scene")
    assert [play.character(name).retired for name in ("Rat 1", "Rat 2")] == [False, True]
    play("start_scene")
    assert play.names() == ["Wren", "Odo", "Rat 1", "Rat 2", "Rat 3"]


@pytest.mark.parametrize("choices", [["hidden"], ["face", "hidden"]])
def test_an_extra_that_is_hidden_before_its_scene_starts_stays_hidden(table, choices):
    play = Play(table, "Rat x2: Bite 2d6", start=False)
    for shown in choices:
        table.gm.do(set_shown, key=play.character("Rat 2").key, shown=shown)
    assert table.last.audience == ("table" if "face" in choices else "gm")
    play("start_scene")
    assert play.names(gm=False) == ["Wren", "Odo", "Rat 1"]


def test_striking_reaches_the_title_and_secrets_stay_out_of_open_entries(table):
    play = Play(table)
    table.gm.post("strike", table.last.seq)
    assert play.stage().scene.title == "Untitled scene"
    play("edit_scene", field="words", value="Something rude.")
    table.gm.post("strike", table.last.seq - 1)
    assert (play.stage().scene.words, table.last.kind, table.last.audience) == ("", "erase", "table")
    play("edit_scene", field="words", value="See [[Wren]].\n\n> [!secret]\n> A trap.")
    page = table.player.get("scene", play.key).text
    assert ">Wren</a>." in page
    assert "A trap" not in page + table.player.get("log_jsonl").getvalue().decode()
    play("edit_scene", field="words", value="Mine", was="Something older", status=409)


@pytest.mark.parametrize(("open_words", "audience"), [("", "gm"), ("Something rude.\n\n", "table")])
def test_the_table_hears_of_struck_words_only_if_it_could_read_some(table, open_words, audience):
    play = Play(table)
    play("edit_scene", field="words", value=f"{open_words}> [!secret]\n> A trap.")
    table.gm.post("strike", table.campaign.entries.filter(kind="scene.write", audience="gm").get().seq)
    assert (play.stage().scene.words, table.last.kind, table.last.audience) == ("", "erase", audience)


def test_the_live_scene_takes_two_queries_whatever_its_cast(table):
    Play(table, "Rat x20: Bite 2d6").turns(1)
    campaign = table.campaign
    with CaptureQueriesContext(connection) as queries:
        stage = live_stage(campaign)
        assert (len(stage.groups), stage.up[0].character.name, stage.next[0].character.name) == (
            22,
            "Wren",
            "Odo",
        )
    assert len(queries) == 2


def test_the_api_plays_a_scene(table):
    gm = Caller(table.gm)
    player = Caller(table.player)
    npc = table.npc()
    wren = table.key + table.wren.key
    cast = [{"character": wren}, {"character": npc.key}, {"character": npc.key, "copies": 2, "shown": "face"}]
    assert player.post("~/scenes", title="No").status_code == 403
    assert gm.post("~/scenes", title="No", cast=[{"character": "f" * 12}]).status_code == 422
    scene = "scenes/" + gm.post("~/scenes", title="Ambush", difficulty=3, cast=cast).json()["id"]
    assert gm.get("~/scene").status_code == player.roll(f"{scene}/next").status_code == 404
    started = gm.roll(f"{scene}/start").json()
    assert (started["round"], started["turn"], started["difficulty"], len(started["cast"])) == (0, None, 3, 4)
    for _ in range(2):
        assert gm.post(f"{scene}/next", nonce="n" * 16).json()["turn"] == wren
    assert gm.roll(f"{scene}/next", round=0, turn=None).json()["turn"] == wren
    seen = player.roll(f"{scene}/next").json()
    assert [each["name"] for each in seen["cast"]] == ["Wren", "Deckhand 1", "Deckhand 2"]
    assert (seen["turn"], gm.get("~/scene").json()["turn"]) == (
        seen["cast"][1]["character"],
        table.key + npc.key,
    )
    assert gm.roll(f"{scene}/end").json()["live"] is False
    assert player.get("~/scene").status_code == 404


def test_scenes_move_with_their_campaign(table):
    Play(table, "Rat x2: Bite 2d6")
    play = Play(table, "Bat x2: Notice 2d6", "?Spy: Notice 2d8")
    play("roll_order", rating="ability:Notice")
    play("give_turn", "Spy")
    Play(table, "Cat: Claws 2d8", start=False)
    files = unpack(exported(table.gm))
    moved = imported(table.gm, pack(files))
    assert unpack(exported(moved))["scenes.jsonl"] == files["scenes.jsonl"]
    assert [each.character.name for each in live_stage(moved.seat.campaign, for_gm=True).up] == ["Spy"]
    assert moved.post("start_scene", moved.seat.campaign.scenes.latest("pk")).status_code == 204
    assert live_stage(moved.seat.campaign).cast[-1].character.name == "Cat"


def test_whoever_has_joined_since_a_scene_was_prepared_is_in_it_unless_left_out(table):
    play = Play(table, start=False)
    play("remove_member", "Odo")
    table.other.make("Kit: Might 2")
    table.gm.do(hand_over, key=table.npc("Hero: Might 4").key, seat=table.player.seat.key)
    play("start_scene")
    assert play.names(gm=False) == ["Wren", "Kit", "Hero"]
    assert [each.character_name for each in table.last.facts.characters] == ["Wren", "Kit", "Hero"]


def test_a_cast_that_was_chosen_without_someone_starts_without_them(table):
    scene = table.gm.do(scenes.prepare_scene, title="Alone", joining=[table.wren])
    table.gm.post("start_scene", scene)
    assert [each.character for each in live_stage(table.campaign).cast] == [table.wren]


def test_the_conditions_prepared_for_a_scene_outlast_the_one_before(table):
    Play(table, "Rat: Bite 2d6")
    later = Play(table, "Wrecker: Blades 2d8", start=False)
    for name in ("Wren", "Rat", "Wrecker"):
        table.gm.do(conditions.apply_offered, character=later.character(name).key, name="Shaken")
    later("start_scene")
    assert [each.name for each in table.campaign.characters.filter(rows__name="Shaken")] == ["Wrecker"]


def test_hidden_extras_give_their_numbers_up_to_visible_ones(table):
    play = Play(table, "?Wrecker x2: Blades 2d8")
    before = table.campaign.seq
    play.add("Wrecker x2: Blades 2d8")
    assert play.names()[2:] == ["Wrecker 3", "Wrecker 4", "Wrecker 1", "Wrecker 2"]
    assert play.names(gm=False)[2:] == ["Wrecker 1", "Wrecker 2"]
    told = table.campaign.entries.filter(seq__gt=before).count()
    before = table.campaign.seq
    play.add("Rat x2: Bite 2d8")
    assert table.campaign.entries.filter(seq__gt=before).count() == told


@pytest.mark.parametrize(
    ("sent", "joins"),
    [
        ({"line": "Broth"}, "Brother Eel"),
        ({"line": "eel"}, "Brother Eel"),
        ({"line": "Broth x1"}, "Brother Eel 1"),
        ({"line": "rot"}, "rot"),
        ({"line": "Broth: Might 2"}, "Broth"),
        ({"line": "Broth", "as_typed": "yes"}, "Broth"),
    ],
)
def test_a_half_typed_name_adds_whoever_is_suggested_for_it(table, sent, joins):
    table.npc("Brother Eel: Might 2")
    play = Play(table)
    suggested = table.gm.get("cast_choices", play.key, line=sent["line"]).text
    assert ('class="current"' in suggested) == (joins.startswith("Brother") or "as_typed" in sent)
    play("add_to_cast", **sent)
    assert play.names()[2:] == [joins]
