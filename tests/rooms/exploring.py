"""Pictures, tables that roll, search and the vault."""

from io import BytesIO

from PIL import Image

from campaigns.pictures.services import add_picture
from tests.rooms import Route, gets
from world.services import add_note
from world.tables.finding import Part
from world.tables.services import roll_part

ROUTES = gets("spectator", "picture find export_world") | {
    "import_world": Route("gm"),
    "upload_picture": Route("player", {}, 422),
    "roll_table": Route("player", {"table": "changed since", "audience": "table"}, 409),
}


def drawn(size=(8, 8), kind="PNG"):
    Image.new("RGB", size, "teal").save(data := BytesIO(), kind)
    return data.getvalue()


def note(member, title, text="", readers="gm", **more):
    return member.do(add_note, title=title, body=text, audience=readers, **more)


def furnish(world):
    gm = world.table.gm
    world.values["picture"] = add_picture(gm.seat, drawn()).key
    note(gm, "Chart", f"![The bay](picture:{world.values['picture']})\n\n1. Fog\n2. Rain", "table")


def plant(world, marker):
    gm = world.table.gm
    key = add_picture(gm.seat, drawn()).key
    hidden = note(gm, f"{marker} tides", f"![{marker}](picture:{key})\n\n1. {marker} fog\n2. {marker} rain")
    gm.do(roll_part, part=Part(hidden.key))
    return {"picture": key}


def reads(world):
    pages = (world.url("find"), f"/api/campaigns/{world.table.key}/search")
    return [f"{page}?q={words}" for page in pages for words in ("zyzzyva", "fog", "tides", "e")]
