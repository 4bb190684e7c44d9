"""Stars."""

from story.services import post
from story.stars.services import set_star
from tests.rooms import Route

ROUTES = {"star": Route("spectator", {"value": "on"})}


def furnish(world):
    world.table.spectator.do(set_star, seq=world.values["seq"])


def plant(world, marker):
    table = world.table
    whisper = table.player.do(post, text=marker, audience="gm")
    hidden = table.player.type("3", seen_by="gm", task=marker)
    for member in (table.gm, table.player):
        member.do(set_star, seq=whisper.seq)
        member.do(set_star, seq=hidden.seq)
    table.gm.do(set_star, seq=world.blind)
