"""A note with `hero: true` is a ready-made character."""

import pytest

from characters.services.characters import create_character, set_retired
from common.errors import Conflict, Missing
from scenes.services.scenes import end_scene
from tests.archives.zips import exported, imported
from tests.cast import Member
from tests.factories import SeatFactory
from world import services
from world.heroes.reading import heroes_in
from world.heroes.services import take_hero

FRONT = "---\nhero: true\ndescription: Her brother’s ship never came in.\n---\n"
LARK = """Lark Fenn
Poacher

Stealth d10+d12, Bows 2d10, Etiquette 2d6, Health 6/6
Difficulty 3

Gear:
- Sling (Bows 1d4)
- Net (Stealth, Tangled)

Notes: She owes the [[Keeper]] a boat. %%He drowned her brother.%%

> [!secret]
> She lit the lamp herself.
"""


def write_hero(table, body=LARK, title="Lark"):
    return table.gm.do(services.add_note, title=title, body=FRONT + body, audience="gm").key


def newcomer(table):
    return Member(SeatFactory(campaign=table.campaign, role="player").user, table.key)


def test_a_hero_is_offered_by_name_hook_and_what_they_are_best_at(table):
    write_hero(table)
    [hero] = heroes_in(table.campaign)
    assert (hero.name, hero.hook) == ("Lark Fenn", "Her brother’s ship never came in.")
    assert hero.known_for == ["Stealth", "Bows", "Sling"]
    assert not hero.is_taken


def test_whoever_takes_a_hero_gets_all_but_the_secrets(table):
    key = write_hero(table)
    player = newcomer(table)
    assert "Lark Fenn" in player.get("table").text
    assert player.post("take_hero", hero=key)["HX-Redirect"] == player.url("table")

    lark = player.seat.characters.get()
    assert [row.name for row in lark.rows.all() if row.aim] == ["Sling", "Net"]
    assert lark.difficulty == 3
    assert "lit the lamp" in lark.gm_note and "drowned" in lark.gm_note and "hero:" not in lark.gm_note
    seen = "".join(player.get(name).text for name in ("table", "history", "party"))
    assert "owes the" in seen and "lit the lamp" not in seen and "drowned" not in seen


@pytest.mark.parametrize(
    "body",
    [
        "Stealth 2d10, Health 6/6",
        "# Lark\n\n**Stealth** 2d10\nHealth 6/6\n\n## Hook\n\nShe owes a boat.",
        "## Abilities\n- Stealth: 2d10\n\n## Trackers\n- Health: 6/6",
        "![[lark.png]]\n\nLark: Stealth 2d10, Health 6/6",
        "| Ability | Dice |\n|---|:-:|\n| **Stealth** | 2d10 |\n| Health | 6/6 |",
        "# Lark\n\n| Stealth | Health |\n|---|---|\n| 2d10 | 6/6 |",
        "A poacher.\n\nStealth | d10 + d10\n--|--\nHealth | 6/6",
        "| Name | Stealth | Health |\n|-|-|-|\n| Lark | 2d10 | 6/6 |",
        "*A poacher*\n\nStealth 2d10, Health 6/6",
    ],
)
def test_a_hero_can_be_written_as_people_write_notes(table, body):
    write_hero(table, body)
    [hero] = heroes_in(table.campaign)
    assert (hero.name, [line.name for line in hero.sheet.lines]) == ("Lark", ["Stealth", "Health"])


def test_a_heros_tables_lose_no_remark_and_list_their_gear(table):
    rows = "| Ability | Dice | Why |\n|-|-|-|\n| Lore | 2d8 | from books |\n| Bows | 2d10 | |"
    gear = "| Item | Detail |\n|-|-|\n| Rope | 50 feet |\n| Sling (Bows 1d4) | |"
    write_hero(table, f"# Lark\n_A poacher_\n\n## Abilities\n\n{rows}\n\n## Gear\n\n{gear}")
    sheet = heroes_in(table.campaign)[0].sheet
    assert [line.name for line in sheet.lines] == ["Lore", "Bows", "Rope", "Sling"]
    assert (sheet.concept, sheet.notes) == ("A poacher", "Lore: from books")


@pytest.mark.parametrize("top", ["# Lark\n\n", ""])
def test_a_gap_under_each_heading_makes_no_second_character(table, top):
    parts = [
        "## Looks\n\nTall and grey.",
        "## Backstory\n\nShe ran.",
        "## Abilities\n\n- Bows: 2d8",
        "## Gear\n\n- Rope\n- Sling (Bows 1d4)",
        "## Bonds\n\n- Odo: my brother",
        "## Personality\n\nShy.",
        "## Trackers\n\n- Health 4/4",
    ]
    write_hero(table, top + "\n\n".join(parts))
    [hero] = heroes_in(table.campaign)
    assert hero.name == "Lark"
    assert {line.name for line in hero.sheet.lines} >= {"Bows", "Rope", "Sling", "Health"}


def test_a_hook_is_plain_words_that_do_not_say_where_its_links_lead(table):
    table.gm.do(services.add_note, title="The Drowned King", body="A villain.", audience="gm")
    hook = "*Raised* by [[The Drowned King|a stranger]] at [[Spoilers/The mill#The murder]]"
    body = f'---\nhero: true\ndescription: "{hook}"\n---\nStealth 2d10'
    table.gm.do(services.add_note, title="Eel", body=body, audience="gm")
    assert heroes_in(table.campaign)[0].hook == "Raised by a stranger at The mill"


def test_a_callout_that_is_titled_for_the_gm_stays_off_the_sheet(table):
    callouts = "> [!tip] Play her\n> Slowly.\n\n> [!warning]- GM only\n> She is the spy.\n>\n> Since May."
    lark = table.player.do(take_hero, key=write_hero(table, f"Stealth 2d10\n\n{callouts}"))
    assert "Slowly" in lark.notes and "[!" not in lark.notes
    assert all(words in lark.gm_note and words not in lark.notes for words in ("the spy", "Since May"))


def test_a_hero_that_cannot_be_read_is_not_offered_and_its_gm_is_told_why(table):
    key = write_hero(table, "Lark\nStealth d7+d9")
    assert heroes_in(table.campaign) == []
    assert "not d7" in table.gm.get("note", key).text
    with pytest.raises(Conflict):
        table.player.do(take_hero, key=key)


def test_a_hero_goes_to_one_player_until_their_character_retires(table):
    key = write_hero(table)
    lark = table.player.do(take_hero, key=key)
    assert table.player.do(take_hero, key=key) == lark
    assert "Someone else has just taken Lark Fenn" in table.other.post("take_hero", hero=key).text
    assert heroes_in(imported(table.gm, exported(table.gm)).seat.campaign)[0].is_taken

    table.gm.do(set_retired, key=lark.key, retired=True)
    assert table.other.do(take_hero, key=key) != lark


def test_only_a_gms_standing_note_is_a_hero(table):
    own = table.player.do(services.add_note, title="Me", body="Me").key
    table.gm.do(services.change_note, key=own, body=FRONT + "Stealth 2d12")
    removed = write_hero(table)
    table.gm.do(services.remove_note, key=removed)
    assert heroes_in(table.campaign) == []
    for key in (own, removed, "\0"):
        with pytest.raises(Missing):
            table.player.do(take_hero, key=key)


def test_no_budget_limits_a_hero(table):
    table.allow(charge_advances=True, starting_steps=0)
    lark = newcomer(table).do(take_hero, key=write_hero(table))
    assert lark.rows.get(name="Stealth").value == "d10+d12"


def test_a_latecomer_joins_the_live_scene_and_a_second_character_does_not(table):
    table.gm.post("new_scene", title="The quay", start="on")
    scene = table.campaign.scenes.get(key=table.campaign.scene)
    late = newcomer(table)
    late.do(take_hero, key=write_hero(table))
    late.make("Hound: Notice 2d12")
    assert "Lark Fenn" in (names := [each.character.name for each in scene.members.all()])
    assert "Hound" not in names

    table.gm.do(end_scene, scene=scene.key)
    newcomer(table).make("Ivo: Notice 2d8")
    assert scene.members.count() == len(names)


def test_a_players_own_character_can_be_hit_like_the_heroes(table):
    assert newcomer(table).do(create_character, name="Early").target == ""
    for name, target in (("Mouse", "4 A"), ("Bees", "10 B"), ("Tess", "6")):
        write_hero(table, f"Might 3\nTarget {target}", name)
    made = newcomer(table).do(create_character, name="Dot")
    made.refresh_from_db()
    assert made.target == "6 B"
