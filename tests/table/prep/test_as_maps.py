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
