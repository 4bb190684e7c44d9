"""Starting a scene from a heading, and bringing in opponents and clocks."""

import re
from pathlib import Path

import pytest

from scenes.stage import live_stage
from table.prep.cues import without_number
from twofold.api.tokens import create_token
from world.services import add_note

BOATHOUSE = """## 3. The boathouse

> Tar and wet rope.

The door is barred.

Wrecker x2: Blades 2d8, Health 5/5
**Captain Vhey**: Blades d10+d12, Health 14/14, Difficulty 3

Clock: The roof catches, 6

> [!secret]
> Lookout: Notice 2d10
> Clock: The cutter arrives, 4

## 4. The stair

> A hundred steps.

Wrecker x2: Blades 2d8, Health 5/5
"""


def cast(table, for_gm=True):
    return [member.character.name for member in live_stage(table.campaign, for_gm=for_gm).cast]


def clocks(table):
    return list(table.campaign.clocks.values_list("name", "segments", "hidden"))


def test_one_tap_starts_a_scene_with_its_picture_opponents_clocks_and_party(table, prep, picture):
    hidden, first = picture(), picture()
    pictures = f"> [!secret]\n> ![](picture:{hidden})\n\n![](picture:{first})\n\nThe door"
    note = prep(BOATHOUSE.replace("The door", pictures))
    note.press("Start this scene: The boathouse")
    scene = live_stage(table.campaign).scene
    assert (scene.title, scene.words, scene.picture) == ("The boathouse", "", "")
    assert scene.map.picture == first
    assert cast(table, for_gm=False) == ["Wren", "Odo", "Wrecker 1", "Wrecker 2", "Captain Vhey"]
    assert cast(table)[-1] == "Lookout"
    assert clocks(table) == [("The roof catches", 6, False), ("The cutter arrives", 4, True)]
    assert note.says().count("In the scene") == 3
    assert "Playing" in note.says()
    read = table.player.get("table").text + table.player.get("log_csv").getvalue().decode()
    assert not re.search("barred|wet rope|3\\. The|Lookout|cutter|False Light", read)


def test_starting_again_resumes_and_doubles_nothing(table, prep):
    note = prep(BOATHOUSE)
    start = note.controls("Start this scene: The boathouse")[0]
    lines = [*note.controls("Bring in")[:3], *note.controls("Start: ")]
    note.send(start)
    first = table.campaign.scene
    for control in (start, *lines):
        note.send(control)
    note.press("Start this scene: The stair")
    assert cast(table) == ["Wren", "Odo", "Wrecker 1", "Wrecker 2"]
    note.edit("## 3.", "## Before\n\nWords.\n\n## 7.")
    note.press("Resume this scene: The boathouse")
    assert table.campaign.scene == first
    assert len(cast(table)) == 6
    assert len(clocks(table)) == 2


def test_the_same_line_under_another_heading_brings_in_more(table, prep):
    note = prep(BOATHOUSE)
    note.press("Start this scene: The boathouse")
    note.press("Bring in: Wrecker")
    assert cast(table)[-2:] == ["Wrecker 3", "Wrecker 4"]


def test_marks_outlast_a_reworded_heading_and_go_with_what_they_made(table, prep):
    note = prep(BOATHOUSE.partition("## 4.")[0])
    note.press("Start this scene: The boathouse")
    note.edit("The boathouse", "The shed")
    assert note.says().count("In the scene") == 3
    table.gm.post("remove_member", table.campaign.scene, table.campaign.characters.get(name="Captain Vhey"))
    table.gm.post("remove_clock", table.campaign.clocks.first())
    assert note.controls("Bring in: Captain Vhey")
    assert note.controls("Start: The roof catches")


def test_a_reworded_headings_marks_do_not_pass_to_the_same_line_elsewhere(prep):
    note = prep("## Cellar\n\n> It slams.\n\n## Attic\n\n> It slams.\n\n## Cell\n\n> Quiet.")
    unread = note.controls("Read aloud")[1:]
    note.press("Read aloud")
    note.edit("## Cellar", "## The wine cellar")
    assert note.controls("Read aloud") == unread
    note.send(unread[0])
    assert note.says().count("✓ Read aloud") == 2


def test_a_heading_that_is_corrected_mid_scene_is_still_playing(prep):
    note = prep("## 2. The drowend chapel\n\n> Wet.\n\n## 3. The drowned chapel\n\n> Dry.")
    note.press("Start this scene: The drowend")
    note.edit("drowend", "drowned")
    assert "2. The drowned chapel Playing" in note.says()
    assert "3. The drowned chapel Start this scene" in note.says()


def test_a_heading_that_is_part_of_a_scene_offers_none_until_it_is_chosen(prep):
    text = (
        "# All\n\n> Once.\n\n## Quay\n\nRat x2: Bite 2d6\n\n## Nave\n\n> Wet.\n\n### Foes\n\nEel x2: Bite 2d6"
    )
    unoffered = prep(text).pane().select(".when-chosen")
    assert [each["aria-label"] for each in unoffered] == ["Start this scene: Foes"]


def test_opponents_start_their_headings_scene_if_none_is_live(table, prep):
    prep(BOATHOUSE).press("Bring in: Captain Vhey")
    assert live_stage(table.campaign).scene.title == "The boathouse"
    assert cast(table) == ["Wren", "Odo", "Captain Vhey"]


@pytest.mark.parametrize(
    ("old", "new"),
    [("Health 14/14", "Health 9/9"), ("**Captain", "> [!secret]\n> **Captain"), ("3. The", "A")],
)
def test_a_line_that_has_changed_is_refused(table, prep, old, new):
    note = prep(BOATHOUSE)
    control = note.controls("Bring in: Captain Vhey")[0]
    note.edit(old, new)
    seq = table.campaign.seq
    assert note.send(control).status_code == 409
    assert table.campaign.seq == seq


def test_a_scene_takes_its_lesser_sections_unless_they_are_scenes(table, prep):
    lesser = ["Foes\nRat: Bite 2d6", "2. Cellar\nEel: Bite 2d6", "Loft\n> Dust.\n\nOwl: Beak 2d6"]
    prep("\n\n## ".join(["# Act one", *lesser])).press("Start this scene: Act one")
    assert cast(table) == ["Wren", "Odo", "Rat"]


def test_only_a_heading_with_a_scene_in_it_offers_one_until_it_is_chosen(prep):
    note = prep("## Background\n\nWords.\n\n## Quay\n\n> Gulls.")
    assert [each["aria-label"] for each in note.pane().select(".when-chosen")] == [
        "Start this scene: Background"
    ]
    assert not note.pane(part="at-background").select(".when-chosen")


def test_a_note_with_no_heading_is_one_scene(table, prep):
    prep("> Gulls.\n\nRat: Bite 2d6").press("Start this scene")
    assert live_stage(table.campaign).scene.title == "The False Light"


def test_a_title_says_nothing_that_its_heading_hides(table, prep):
    table.gm.do(add_note, title="Traitor")
    prep("## 2) [[Plots/Traitor|A friend]] calls ||and lies||\n\n> Hello.").press("Start this scene")
    assert live_stage(table.campaign).scene.title == "A friend calls"


@pytest.mark.parametrize(
    "heading", ["3. Quay", "2b) Quay", "IV: Quay", "Room 12 - Quay", "A1 Quay", "2.3 Quay", "Scene 2: Quay"]
)
def test_a_headings_number_is_dropped(heading):
    assert without_number(heading) == "Quay"


@pytest.mark.parametrize("heading", ["10 Dock Street", "A quay", "1847", "Room 12"])
def test_a_number_that_is_part_of_a_title_stays(heading):
    assert without_number(heading) == heading


def test_the_api_prepares_a_headings_scene_once(table, prep, client):
    note = prep(BOATHOUSE).note
    headers = {"Authorization": f"Bearer {create_token(user=table.gm.user, name='test')}"}

    def post(path, **body):
        return client.post(f"/api/{path}", body, content_type="application/json", headers=headers)

    scenes = f"campaigns/{table.key}/scenes"
    made = post(scenes, note=note.key, heading="3. The boathouse").json()["id"]
    assert not table.campaign.scene
    assert post(scenes, note=note.key, heading="the boathouse").json()["id"] == made
    started = post(f"scenes/{made}/start", nonce="n" * 16).json()
    assert (started["title"], len(started["cast"]), len(started["clocks"])) == ("The boathouse", 6, 2)
    assert "no heading “The cellar”" in post(scenes, note=note.key, heading="The cellar").json()["detail"]
    assert post(scenes, note=note.key, title="Both").status_code == 422
    assert post(scenes).status_code == 422
    assert post(scenes, note="f" * 12).status_code == 404


def test_the_manuals_example_has_each_of_its_controls(prep):
    manual = (Path(__file__).parents[3] / "docs/reference/adventures.md").read_text(encoding="utf-8")
    pane = prep(manual.split("```")[1].removeprefix("markdown")).pane()
    labels = [button.text.strip() for button in pane.select(".prose button[hx-vals*=line], [data-ask]")]
    asks = ["Ask Might ≥ 5", "Ask Stealth vs 2"]
    assert labels == ["Start this scene", "Read aloud", *asks, "Bring in", "Start", "Bring in"]
    assert pane.select(".thread")


def test_opponents_and_a_clock_whose_numbers_are_edited_are_not_offered_again(prep):
    note = prep("## Quay\n\nWrecker x2: Blades 2d8, Health 5/5\n\nWrecker x3: Blades 2d6\n\nClock: Tide, 4")
    note.press("Bring in")
    note.press("Start: ")
    note.edit("x2: Blades 2d8, Health 5/5", "x1: Blades 2d10, Health 6/6")
    note.edit("Tide, 4", "Tide, 6")
    assert note.says().count("In the scene") == 1
    assert len(note.controls("Bring in")) == 1
    assert not note.controls("Start: ")
