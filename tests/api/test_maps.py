"""Pins and help, through the API."""

from campaigns.pictures.services import add_picture
from scenes.services.scenes import prepare_scene, start_scene
from tests.rooms.exploring import drawn
from world.services import add_note


def test_pins_are_replaced_and_each_reader_gets_those_that_they_may_read(table, api):
    scene = table.gm.do(prepare_scene, title="Quay").key
    table.gm.do(start_scene, scene=scene)
    picture = add_picture(table.gm.seat, drawn()).key
    well = table.gm.do(add_note, title="Well", audience="table").key
    lair = table.gm.do(add_note, title="Lair").key
    gm = api(table.gm)

    def pin(*targets):
        pins = [{"x": 0.5, "y": 0.5, "kind": "note", "target": table.key + key} for key in targets]
        body = {"picture": picture, "pins": pins}
        return gm.client.put(gm.url(f"scenes/{table.key}{scene}/map"), body, content_type="application/json")

    def titles(member):
        return [each["title"] for each in api(member).get("~/scene").json()["map"]["pins"]]

    pin(well, lair)
    assert titles(table.gm) == ["Well", "Lair"]
    assert titles(table.player) == ["Well"]
    assert pin("0" * 12).status_code == 422
    assert titles(table.gm) == ["Well", "Lair"]
    pin(lair)
    assert titles(table.player) == []


def test_a_friend_helps_after_a_fumble(table, api, load_dice):
    load_dice(1, 1)
    table.player.roll(table.wren, "Stealth", task="the lock")
    path = f"characters/{table.odo.key}/help/{table.wren.key}"
    assert api(table.player).roll(path).status_code == 403
    assert table.wren.marks.exists()
    assert api(table.other).roll(path).json()["kind"] == "sheet.help"
    assert not table.wren.marks.exists()
