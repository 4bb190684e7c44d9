"""The live scene has a covered map. Its secrets are who stands where, and what pins lead to."""

from campaigns.pictures.covers import Cover
from campaigns.pictures.pins import Pin
from campaigns.pictures.services import add_picture
from scenes.maps import covering, services
from scenes.services import cast, extras
from tests.rooms import Route, gets
from tests.rooms.exploring import drawn, note

HERE = {"x": "0.5", "y": "0.5"}
AREA = HERE | {"width": "0.2", "height": "0.2"}
ROUTES = {
    **gets("gm", "scene_map picture_map pin_choices"),
    "move_on_map": Route("owner", HERE),
    "point": Route("player", HERE),
    "set_map": Route("gm", {"zones": "Quay, Market", "picture": ""}),
    "show_map": Route("gm", {"picture": "f" * 12}, refusal=409),
    "remove_map": Route("gm", {}),
    "cover": Route("gm", AREA),
    "uncover": Route("gm", AREA),
    "pin": Route("gm", HERE | {"target": "note:gone"}, refusal=422),
    "unpin": Route("gm", HERE | {"target": "note:gone"}),
}


def finish(world):
    gm = world.table.gm
    scene = world.values["scene"]
    picture = world.values["picture"]
    gm.do(covering.add_cover, picture=picture, cover=Cover(0, 0, 0.3, 0.3))
    gm.do(covering.add_pin, picture=picture, pin=Pin(0.5, 0.8, "note", world.values["note"]))
    gm.do(services.set_map, scene=scene, picture=picture, shown=True)
    gm.do(services.move, scene=scene, character=world.table.odo.key, x=0.7, y=0.5)


def plant(world, marker):
    gm = world.table.gm
    scene = world.values["scene"]
    picture = world.values["picture"]
    [lurker] = gm.do(
        cast.add_to_cast, scene=scene, joining=[extras.from_line(gm.seat, f"{marker}: Might 2", "hidden")]
    )
    wrecker = world.table.campaign.characters.filter(name="Wrecker 1").earliest("pk")
    for character, x in ((lurker.character, 0.8), (wrecker, 0.1), (wrecker, 0.2), (world.table.wren, 0.15)):
        gm.post("move_on_map", scene, character, x=x, y=0.1)
    gm.post("cover", picture, x=0.1, y=0.1, width=0.1, height=0.1)
    gm.post("pin", picture, x=0.6, y=0.6, target=f"note:{note(gm, f'{marker} well').key}")
    gm.post("pin", picture, x=0.1, y=0.1, target=f"note:{world.values['note']}")
    unshown = add_picture(gm.seat, drawn()).key
    prepared = world.table.campaign.scenes.create(title=marker)
    gm.post("set_map", prepared, picture=unshown)
    gm.post("cover", unshown, **AREA)
    gm.post("set_map", prepared, zones=marker)


def reads(world):
    return [f"/api/campaigns/{world.table.key}/pictures/{world.values['picture']}"]
