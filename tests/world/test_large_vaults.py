import random

from tests.rooms.exploring import drawn
from tests.world.test_vault import notes_of, send


def test_a_picture_of_nearly_the_largest_size_arrives(table):
    padded = drawn() + random.Random(1).randbytes(14_000_000)
    send(table.gm, {"A.md": "![[map.png]]", "map.png": padded}, confirm="yes")
    assert table.campaign.pictures.get().key == notes_of(table.gm)["A"].pictures["map.png"]
