"""A picture in prep, as a scene's map."""

from campaigns.pictures.covers import Cover
from campaigns.pictures.pins import Pin
from scenes.maps import covering
from scenes.maps.models import Map
from tests.rooms.exploring import note


def test_use_as_the_map_starts_a_scene_whose_map_waits_to_be_covered(table, prep, picture):
    key = picture()
    prep(f"## The keep\n\n![](picture:{key})").press("Use as the map")
    assert Map.objects.get(scene__key=table.campaign.scene).picture == key
    assert table.player.get("picture", key).status_code == 404


def test_a_scene_takes_a_picture_with_covers_as_its_map(table, prep, picture):
    view, plan = picture(), picture()
    table.gm.do(covering.add_cover, picture=plan, cover=Cover(0, 0, 0.5, 0.5))
    prep(f"## The keep\n\n![](picture:{view})\n\n![](picture:{plan})").press("Start this scene")
    assert f'id="map-picture" src="{table.player.url("picture", plan)}' in table.player.get("table").text


def test_reading_a_quote_aloud_does_not_say_what_its_picture_is_pinned_to(table, prep, picture):
    key = picture()
    table.gm.do(covering.add_pin, picture=key, pin=Pin(0.5, 0.5, "note", note(table.gm, "The traitor").key))
    written = prep(f"## The keep\n\n> You find a chart. ![](picture:{key})")
    assert "The traitor" in written.says()
    written.press("Read aloud")
    assert "You find a chart" in table.last.words["text"]
    assert "traitor" not in table.last.words["text"]


def test_a_picture_that_is_new_to_the_table_waits_and_can_become_the_banner(table, prep, picture):
    key = picture()
    prep(f"## The keep\n\n![](picture:{key})").press("Start this scene")
    assert table.player.get("picture", key).status_code == 404
    table.gm.post("show_map", table.campaign.scene, picture=key, as_banner=1)
    assert table.player.get("picture", key).status_code == 200
    assert Map.objects.get().scene.picture == key
    assert Map.objects.get().picture == ""


def test_a_picture_that_its_caption_calls_the_banner_does_not_wait(table, prep, picture):
    plan, view = picture(), picture()
    prep(f"## The keep\n\n![](picture:{plan})\n\n![The banner](picture:{view})").press("Start this scene")
    assert table.campaign.scenes.get().picture == view
    assert [table.player.get("picture", key).status_code for key in (plan, view)] == [404, 200]


def test_a_picture_that_the_table_has_seen_is_the_banner_at_once(table, prep, picture):
    key = picture()
    note(table.gm, "A view", f"![](picture:{key})", "table")
    prep(f"## The keep\n\n![](picture:{key})").press("Start this scene")
    assert table.campaign.scenes.get().picture == key


def test_a_map_is_not_also_the_banner(table, prep, picture):
    plan, view = picture(), picture()
    table.gm.do(covering.add_cover, picture=plan, cover=Cover(0, 0, 0.5, 0.5))
    prep(f"## The keep\n\n![](picture:{plan})\n\n![](picture:{view})").press("Start this scene")
    assert table.campaign.scenes.get().picture == view
