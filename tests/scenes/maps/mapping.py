"""A scene on a map, whose one room is painted in a colour that only GMs may get."""

import json
import re
from io import BytesIO

from PIL import Image, ImageChops

from campaigns.pictures.services import add_picture
from tests.scenes.playing import Play

ROOM = {"x": 0.31, "y": 0.23, "width": 0.28, "height": 0.31}
IN_THE_ROOM = {"x": 0.45, "y": 0.4}
GROUND = (128, 128, 128)


def planted(size=(400, 300), colour=(255, 0, 255), mode="RGB"):
    """The colour reaches the room's very edges, which fall within pixels and between a codec's blocks."""
    image = Image.new("RGB", size, GROUND)
    left, top = (ROOM["x"] * size[0], ROOM["y"] * size[1])
    right, bottom = (left + ROOM["width"] * size[0], top + ROOM["height"] * size[1])
    image.paste(colour, tuple(map(round, (left, top, right, bottom))))
    image.convert(mode).save(data := BytesIO(), "PNG", compress_level=1)
    return data.getvalue()


def trace_in(data):
    """How much redder than green any pixel is: 0 for the ground and the paint, and 255 for the room."""
    red, green, _ = Image.open(BytesIO(data)).convert("RGB").split()
    return ImageChops.subtract(red, green).getextrema()[1]


def places_in(markup):
    found = re.search(r"""id="places"[^>]* data-at='([^']*)'""", markup)
    return found and json.loads(found[1])


class Mapped(Play):
    def __init__(self, table, *lines, size=(400, 300)):
        super().__init__(table, *lines, start=False)
        self.picture = add_picture(self.gm.seat, planted(size)).key
        self("set_map", picture=self.picture)
        self.on_picture("cover", **ROOM)
        self("start_scene")

    def on_picture(self, name, status=204, **sent):
        reply = self.gm.post(name, self.picture, **sent)
        assert reply.status_code == status, reply.content
        return reply

    def seen_by(self, member):
        """The places on this member's table by name, or None if it has no map."""
        places = places_in(member.get("table").text)
        names = dict(self.table.campaign.characters.values_list("key", "name"))
        return places and {names[key]: tuple(place) for key, place in places.items()}

    def news(self, member, since):
        """What a page that was open for the seat `since` is sent."""
        query = {"after": since.campaign.seq, "tally": since.tally, "follows": "map places"}
        return member.get("news", **query).text
